package web

import (
	"math"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"facelive/capture"
	"facelive/internal/base/jobs"
	"facelive/internal/engine/overlay"
	"facelive/internal/history"
	"facelive/internal/store"
)

func (s *server) videoRoutes() []route {
	return []route{
		{"GET /api/videos", administrator, s.listVideos},
		{"GET /api/videos/{id}", administrator, s.showVideo},
		{"GET /api/videos/{id}/file", administrator, s.atFile(videoFile)},
		{"GET /api/videos/{id}/clip.mp4", administrator, s.atFile(s.videoClip)},
		{"GET /api/videos/{id}/picture.jpg", administrator, s.atFile(s.indexedPhoto)},
	}
}

func (s *server) listVideos(w http.ResponseWriter, r *http.Request) error {
	videos, err := s.Library.Store.Videos()
	if err == nil {
		videos, err = page(r, matching(r, videos, func(v store.Video) string { return v.Source }))
	}
	if err != nil {
		return err
	}
	return reply(w, videos)
}

func (s *server) showVideo(w http.ResponseWriter, r *http.Request) error {
	video, err := s.Library.Store.Video(r.PathValue("id"))
	if err == nil {
		err = s.awaitJob(w, r, jobs.Grouping)
	}
	if err != nil {
		return err
	}
	appearances, err := s.Library.Store.AppearancesIn(video.ID)
	if err != nil {
		return err
	}
	return reply(w, struct {
		store.Video
		Appearances []store.Appearance `json:"appearances"`
	}{video, appearances})
}

// atFile gives a handler the path of an indexed file. A request names only an id, so no other file can be reached.
func (s *server) atFile(handle func(w http.ResponseWriter, r *http.Request, path string) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		if s.Hub.Settings().Blur != overlay.BlurNone {
			return refuse(http.StatusForbidden, "recordings are not shown while faces are blurred")
		}
		path, err := s.History.Locate(r.PathValue("id"))
		if err != nil {
			return err
		}
		return handle(w, r, path)
	}
}

// videoFile names no type by the file's name, which could make it a page. A browser tells video by its content.
func videoFile(w http.ResponseWriter, r *http.Request, path string) error {
	return serveFile(w, r, path, "application/octet-stream")
}

func serveFile(w http.ResponseWriter, r *http.Request, path, mediaType string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	w.Header().Set("Content-Type", mediaType)
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

func (s *server) videoClip(w http.ResponseWriter, r *http.Request, _ string) error {
	const length = 20 * time.Second
	start, err := number(r, "start", 0, math.MaxInt32)
	if err != nil {
		return err
	}
	release, err := s.cutters.take("clips can be made at once")
	if err != nil {
		return err
	}
	defer release()
	dir, err := os.MkdirTemp(s.Scratch, "clip")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	from, path := time.Duration(start)*time.Second, filepath.Join(dir, "clip.mp4")
	if _, err := s.History.WriteReel(r.Context(), []history.Clip{{Video: r.PathValue("id"), From: from, To: from + length}}, path); err != nil {
		return err
	}
	return serveFile(w, r, path, "video/mp4")
}

func (s *server) indexedPhoto(w http.ResponseWriter, _ *http.Request, path string) error {
	s.decoding.Lock()
	defer s.decoding.Unlock()
	photo, err := capture.ReadPhoto(path)
	if err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	view, err := photo.Fit(1920, 1920)
	if err != nil {
		return err
	}
	jpeg, err := view.JPEG(88)
	if err != nil {
		return err
	}
	return send(w, "image/jpeg", jpeg)
}
