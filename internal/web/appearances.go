package web

import (
	"bytes"
	"io"
	"net/http"
	"slices"

	"facelive/internal/base/jobs"
	"facelive/internal/history"
	"facelive/internal/store"
)

func filterOf(r *http.Request) history.Filter {
	query := r.URL.Query()
	return history.Filter{With: query["with"], Files: query["file"], Cameras: query["camera"], From: query.Get("from"), To: query.Get("to")}
}

func (s *server) find(w http.ResponseWriter, r *http.Request) ([]store.Appearance, error) {
	who := r.URL.Query().Get("person")
	if who == "" {
		return nil, refuse(http.StatusBadRequest, "give person, as a name or an id")
	}
	if err := s.awaitJob(w, r, jobs.Naming); err != nil {
		return nil, err
	}
	return s.History.Search(who, filterOf(r))
}

func (s *server) search(w http.ResponseWriter, r *http.Request) error {
	found, err := s.find(w, r)
	if err != nil {
		return err
	}
	return replyFound(w, r, found)
}

func (s *server) searchPhoto(w http.ResponseWriter, r *http.Request) error {
	face, err := number(r, "face", 0, 1000)
	if err != nil {
		return err
	}
	return s.withUpload(w, r, func(path string) error {
		s.decoding.Lock()
		defer s.decoding.Unlock()
		found, err := s.History.SearchPhoto(r.Context(), path, face, filterOf(r))
		switch {
		case is[history.Unusable](err):
			return refusal(err)
		case err != nil:
			return err
		}
		return replyFound(w, r, found)
	})
}

func replyFound(w http.ResponseWriter, r *http.Request, found []store.Appearance) error {
	some, err := page(r, found)
	if err != nil {
		return err
	}
	return reply(w, map[string]any{"count": len(found), "seconds": history.ScreenTime(found), "appearances": some})
}

func (s *server) exportSearch(mediaType, name string, write func(io.Writer, []store.Appearance) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		var text bytes.Buffer
		found, err := s.find(w, r)
		if err == nil {
			err = write(&text, found)
		}
		if err != nil {
			return err
		}
		s.logExport(r, store.DidExportAppearances, peopleIn(found)...)
		w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
		return send(w, mediaType+"; charset=utf-8", text.Bytes())
	}
}

func peopleIn(found []store.Appearance) (ids []string) {
	for _, a := range found {
		if a.Person != nil && !slices.Contains(ids, *a.Person) {
			ids = append(ids, *a.Person)
		}
	}
	return ids
}
