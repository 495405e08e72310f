package web

import (
	"errors"
	"net/http"
	"net/netip"

	"facelive/capture"
	"facelive/internal/cameras/onvif"
)

type foundWebcam struct {
	Name    string `json:"name"`
	Source  string `json:"source"`
	Problem string `json:"problem,omitempty"`
}

// discover lists the webcams even where no probe can be sent.
func (s *server) discover(w http.ResponseWriter, r *http.Request) error {
	to, err := netip.ParseAddrPort(s.Hub.Settings().Discovery)
	if err != nil {
		return err
	}
	release, err := s.previews.take("searches and previews can be made at once")
	if err != nil {
		return err
	}
	defer release()
	found, err := onvif.Discover(r.Context(), to)
	if err != nil && r.Context().Err() == nil {
		s.Log.Warn("cannot look for cameras on the network", "reason", err)
	}
	webcams := []foundWebcam{}
	for _, webcam := range capture.Webcams() {
		webcams = append(webcams, foundWebcam{webcam.Name, webcam.Source, webcam.Problem})
	}
	return reply(w, map[string]any{"webcams": webcams, "cameras": append([]onvif.Camera{}, found...)})
}

func (s *server) listStreams(w http.ResponseWriter, r *http.Request) error {
	var camera struct{ Address, Username, Password string }
	if err := readJSON(w, r, &camera); err != nil {
		return err
	}
	release, err := s.previews.take("searches and previews can be made at once")
	if err != nil {
		return err
	}
	defer release()
	streams, err := onvif.Streams(r.Context(), camera.Address, camera.Username, camera.Password)
	switch {
	case err == nil:
		return reply(w, streams)
	case errors.Is(err, onvif.ErrAddress):
		return problem{status: http.StatusBadRequest, Message: err.Error(), Field: "address"}
	case errors.Is(err, onvif.ErrPassword): // 401 would mean facelive's own password
		return problem{status: http.StatusUnprocessableEntity, Message: err.Error(), Field: "password"}
	}
	return problem{status: http.StatusUnprocessableEntity, Message: err.Error(), Field: "address"}
}
