package web

import (
	"context"
	"net/http"
	"path/filepath"
	"strconv"

	"facelive/internal/base/jobs"
	"facelive/internal/cameras"
	"facelive/internal/config"
	"facelive/internal/engine/demo"
	"facelive/internal/engine/enroll"
	"facelive/internal/store"
)

func (s *server) cameraStatuses(who caller) []cameras.Status {
	statuses := []cameras.Status{}
	for _, c := range s.Hub.Cameras() {
		if status := c.Status(); who.sees(status.ID) {
			statuses = append(statuses, status)
		}
	}
	return statuses
}

func (s *server) listCameras(w http.ResponseWriter, r *http.Request) error {
	return reply(w, s.cameraStatuses(callerOf(r.Context())))
}

func (s *server) composeDemo() (string, error) {
	path := filepath.Join(s.Scratch, "demo.mp4")
	return path, demo.Meeting().Write(path)
}

func (s *server) startDemo(w http.ResponseWriter, _ *http.Request) error {
	path, err := s.demoClip()
	if err != nil {
		return err
	}
	camera, err := s.Hub.AddGuest(config.Camera{Name: "demo", Source: path, Loop: true})
	if err != nil {
		return err
	}
	return replyWith(w, http.StatusCreated, camera.Status())
}

// freshCamera first takes in any erasure, even one that another process made a moment ago.
func (s *server) freshCamera(ctx context.Context, name string) (*cameras.Camera, error) {
	if err := s.Library.Refresh(ctx, jobs.Silent); err != nil {
		return nil, err
	}
	return s.Hub.Camera(name)
}

// trackNumber returns 0 for what is no number, and no track has that.
func trackNumber(r *http.Request) int {
	number, _ := strconv.Atoi(r.PathValue("track"))
	return number
}

func (s *server) trackCrop(w http.ResponseWriter, r *http.Request) error {
	camera, err := s.freshCamera(r.Context(), r.PathValue("camera"))
	if err != nil {
		return err
	}
	t, found := camera.Track(trackNumber(r))
	if !found {
		return cameras.ErrTrackGone
	}
	if camera.Settings().Blur.Hides(t.Verdict.Status) {
		return cameras.ErrBlurred
	}
	jpeg, err := enroll.WholeSet(t)[0].Picture.JPEG(85)
	if err != nil {
		return err
	}
	return send(w, "image/jpeg", jpeg)
}

func (s *server) nameTrack(w http.ResponseWriter, r *http.Request) error {
	given := correctionRequest{Kind: store.Named, Camera: r.PathValue("camera"), Track: trackNumber(r)}
	if err := readJSON(w, r, &given.subject); err != nil {
		return err
	}
	d, err := s.correct(r.Context(), w, given)
	if err != nil {
		return err
	}
	if d.PhotosAdded == 0 {
		return s.replyPerson(w, http.StatusOK, *d.Person)
	}
	return s.replyPerson(w, http.StatusCreated, *d.Person)
}
