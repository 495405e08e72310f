package web

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"facelive/internal/history"
	"facelive/internal/history/export"
	"facelive/internal/history/export/selects"
	"facelive/internal/store"
)

func (s *server) exportRoutes() []route {
	return []route{
		{"GET /api/appearances.csv", administrator, s.exportSearch("text/csv", "csv", s.writeSheet)},
		{"GET /api/appearances.vtt", administrator, s.exportSearch("text/vtt", "vtt", s.writeSubtitles)},
		{"GET /api/appearances.edl", administrator, s.exportSearch("text/plain", "edl", s.writeTimeline("edl"))},
		{"GET /api/appearances.fcpxml", administrator, s.exportSearch("application/octet-stream", "fcpxml", s.writeTimeline("fcpxml"))},
		{"GET /api/appearances.xmeml", administrator, s.exportSearch("application/octet-stream", "xml", s.writeTimeline("xmeml"))},
		{"POST /api/sidecars", administrator, s.writeSidecars},
	}
}

type exporter func(io.Writer, *http.Request, []store.Appearance) error

func (s *server) exportSearch(mediaType, extension string, write exporter) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var text bytes.Buffer
		found, err := s.find(w, r)
		if err == nil {
			err = write(&text, r, found)
		}
		if err != nil {
			return err
		}
		s.logExport(r, store.DidExportAppearances, peopleIn(found)...)
		attach(w, fmt.Sprintf("%s %s.%s", history.Title(found), time.Now().Format(time.DateOnly), extension))
		return send(w, mediaType+"; charset=utf-8", text.Bytes())
	}
}

var (
	unfitForFiles = regexp.MustCompile(`[\pC/\\:*?"<>|]|^\.`)
	notPlain      = regexp.MustCompile(`[^\w .()-]`)
)

// attach has a browser save the reply under a name. The plain form is for clients that know no other, such as curl.
func attach(w http.ResponseWriter, name string) {
	name = unfitForFiles.ReplaceAllString(name, "_")
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s"; filename*=utf-8''%s`,
		notPlain.ReplaceAllString(name, "_"), strings.ReplaceAll(url.QueryEscape(name), "+", "%20")))
}

func (s *server) writeSheet(w io.Writer, r *http.Request, found []store.Appearance) error {
	played, _, err := s.History.AsPlayed(r.Context(), found)
	if err != nil {
		return err
	}
	return export.CSV(w, played, r.URL.Query().Get("dates") == "true")
}

func (s *server) writeSubtitles(w io.Writer, r *http.Request, found []store.Appearance) error {
	played, _, err := s.History.AsPlayed(r.Context(), found)
	if err != nil {
		return err
	}
	return export.VTT(w, played)
}

func (s *server) writeTimeline(format string) exporter {
	return func(w io.Writer, r *http.Request, found []store.Appearance) error {
		timeline, err := s.History.Timeline(r.Context(), history.Title(found), found)
		if err == nil {
			err = history.TimelineFormats[format](timeline, w)
		}
		if errors.Is(err, selects.ErrSeveralRates) {
			return history.Mistake(err.Error())
		}
		return err
	}
}

func (s *server) writeSidecars(w http.ResponseWriter, r *http.Request) error {
	found, err := s.find(w, r)
	if err != nil {
		return err
	}
	result, err := s.History.WriteSidecars(r.Context(), found, filterOf(r).Files)
	s.logExport(r, store.DidExportAppearances, peopleIn(found)...)
	if err != nil {
		return err
	}
	return reply(w, result)
}
