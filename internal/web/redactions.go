package web

import (
	"errors"
	"math"
	"mime"
	"net/http"
	"path/filepath"
	"strconv"
	"time"

	"facelive/internal/history/redact"
	"facelive/internal/store"
)

func (s *server) redactionRoutes() []route {
	return []route{
		{"GET /api/videos/{id}/redaction", administrator, s.inReview(s.showRedaction)},
		{"PUT /api/videos/{id}/redaction", administrator, s.inReview(s.chooseRedaction)},
		{"DELETE /api/videos/{id}/redaction", administrator, s.inReview(s.dropRedaction)},
		{"POST /api/videos/{id}/redaction/analysis", administrator, s.inReview(s.startRedaction(redact.Analysing))},
		{"GET /api/videos/{id}/redaction/tracks/{track}/face.jpg", administrator, s.inReview(s.redactionFace)},
		{"GET /api/videos/{id}/redaction/preview.jpg", administrator, s.inReview(s.redactionPreview)},
		{"POST /api/videos/{id}/redaction/file", administrator, s.inReview(s.startRedaction(redact.Rendering))},
		{"GET /api/videos/{id}/redaction/file", administrator, s.inReview(s.redactedFile)},
	}
}

type fileHandler = func(w http.ResponseWriter, r *http.Request, path string) error

func (s *server) inReview(handle fileHandler) handler {
	return s.atFile(func(w http.ResponseWriter, r *http.Request, path string) error {
		err := handle(w, r, path)
		if is[redact.Conflict](err) {
			return refuse(http.StatusConflict, "%v", err)
		}
		return err
	})
}

func (s *server) showRedaction(w http.ResponseWriter, r *http.Request, _ string) error {
	review, err := s.reviews.Review(r.PathValue("id"))
	if err != nil {
		return err
	}
	return reply(w, review)
}

func (s *server) chooseRedaction(w http.ResponseWriter, r *http.Request, path string) error {
	var choice redact.Choice
	err := readJSON(w, r, &choice)
	if err == nil {
		err = s.reviews.Choose(r.PathValue("id"), choice)
	}
	if err != nil {
		return err
	}
	return s.showRedaction(w, r, path)
}

func (s *server) dropRedaction(w http.ResponseWriter, r *http.Request, _ string) error {
	return done(w, s.reviews.Drop(r.PathValue("id")))
}

func (s *server) startRedaction(state redact.State) fileHandler {
	return func(w http.ResponseWriter, r *http.Request, path string) error {
		if err := s.reviews.Start(r.PathValue("id"), state); err != nil {
			return err
		}
		return s.showRedaction(w, r, path)
	}
}

func (s *server) redactionFace(w http.ResponseWriter, r *http.Request, _ string) error {
	track, _ := strconv.Atoi(r.PathValue("track")) // no track is number 0
	jpeg, err := s.reviews.Portrait(r.PathValue("id"), track)
	if err != nil {
		return err
	}
	return send(w, "image/jpeg", jpeg)
}

func (s *server) redactionPreview(w http.ResponseWriter, r *http.Request, path string) error {
	at, errAt := number(r, "ms", 0, math.MaxInt32)
	mask, err := s.reviews.Mask(r.PathValue("id"))
	if err := errors.Join(errAt, err); err != nil {
		return err
	}
	release, err := s.previews.take("previews can be made at once")
	if err != nil {
		return err
	}
	defer release()
	if mask.OfPhoto() {
		s.decoding.Lock()
		defer s.decoding.Unlock()
	}
	frame, err := mask.Preview(r.Context(), path, time.Duration(at)*time.Millisecond)
	if err != nil {
		return err
	}
	view, err := frame.Fit(1920, 1920)
	if err != nil {
		return err
	}
	jpeg, err := view.JPEG(85)
	if err != nil {
		return err
	}
	return send(w, "image/jpeg", jpeg)
}

func (s *server) redactedFile(w http.ResponseWriter, r *http.Request, _ string) error {
	path, first, err := s.reviews.File(r.PathValue("id"), callerOf(r.Context()).ID)
	if err != nil {
		return err
	}
	if first || r.Header.Get("Range") == "" { // a player asks for many ranges
		s.logExport(r, store.DidExportRedaction, r.PathValue("id"))
	}
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": filepath.Base(path)}))
	return serveFile(w, r, path, "application/octet-stream")
}
