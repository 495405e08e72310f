package web

import (
	"net/http"
	"net/url"

	"facelive/internal/cameras"
	"facelive/internal/config"
	"facelive/internal/setup"
)

func (s *server) addCamera(w http.ResponseWriter, r *http.Request) error {
	var patch setup.Patch
	if err := readJSON(w, r, &patch); err != nil {
		return err
	}
	camera, err := s.Setup.AddCamera(patch)
	if err != nil {
		return err
	}
	w.Header().Set("Location", s.Config.Access.BasePath+"/api/cameras/"+url.PathEscape(camera.Name()))
	return replyWith(w, http.StatusCreated, camera.Status())
}

func (s *server) changeCamera(w http.ResponseWriter, r *http.Request) error {
	before, err := s.Hub.Camera(r.PathValue("camera"))
	if err != nil {
		return err
	}
	var patch setup.Patch
	if err := readJSON(w, r, &patch); err != nil {
		return err
	}
	if len(patch) == 0 {
		return refuse(http.StatusBadRequest, "give paused, as true or false, or another setting")
	}
	camera, err := s.Setup.ChangeCamera(before.Name(), patch)
	if err != nil {
		return err
	}
	if camera != before {
		s.Peers.EndSender(before.Name())
	}
	return reply(w, camera.Status())
}

func (s *server) removeCamera(w http.ResponseWriter, r *http.Request) error {
	camera, err := s.Hub.Camera(r.PathValue("camera"))
	if err != nil {
		return err
	}
	err = s.Setup.RemoveCamera(camera.Name())
	if err == nil {
		s.Peers.EndSender(camera.Name())
	}
	return done(w, err)
}

// cameraSettings never shows a password, nor any part of an address that was not given in the app.
func (s *server) cameraSettings(w http.ResponseWriter, r *http.Request) error {
	c, err := s.Setup.Camera(r.PathValue("camera"))
	if err != nil {
		return err
	}
	hasPassword := c.Password != ""
	c.Source, c.Substream, c.Password, c.Paused = config.Masked(c.Source), config.Masked(c.Substream), "", false
	if c.Origin != config.FromApp {
		c.Source, c.Substream, c.Username = "", "", ""
	}
	return reply(w, struct {
		config.Camera
		HasPassword bool          `json:"has_password"`
		Origin      config.Origin `json:"origin"`
	}{c, hasPassword, c.Origin})
}

func (s *server) preview(w http.ResponseWriter, r *http.Request) error {
	var patch setup.Patch
	if err := readJSON(w, r, &patch); err != nil {
		return err
	}
	settings, err := s.Setup.Edited(r.URL.Query().Get("camera"), patch)
	if err != nil {
		return err
	}
	release, err := s.previews.take("previews can be made at once")
	if err != nil {
		return err
	}
	defer release()
	f, err := s.Hub.Preview(r.Context(), settings)
	if is[cameras.Unreachable](err) {
		return refuse(http.StatusUnprocessableEntity, "%v", err)
	}
	if err != nil {
		return err
	}
	jpeg, err := f.JPEG(85)
	if err != nil {
		return err
	}
	return send(w, "image/jpeg", jpeg)
}

// keepSender lets a sender that sends nothing while it is paused keep its camera, and learn when it is resumed.
func (s *server) keepSender(w http.ResponseWriter, r *http.Request) error {
	name, err := senderName(r)
	if err != nil {
		return err
	}
	camera, err := s.Hub.AddGuest(config.Camera{Name: name, Source: config.Whip})
	if err != nil {
		return err
	}
	camera.Hear()
	return reply(w, camera.Status())
}
