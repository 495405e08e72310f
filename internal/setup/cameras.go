package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"facelive/internal/cameras"
	"facelive/internal/config"
)

// Edited returns a camera's settings with a patch laid over them, or a new camera's if name is empty. It stores nothing.
func (s *Setup) Edited(name string, patch Patch) (config.Camera, error) {
	if name == "" {
		return edited(config.Camera{}, patch)
	}
	own, err := s.Camera(name)
	if err == nil && own.Origin != config.FromApp {
		if !patch.Only("paused", "rotate") {
			return own, errNotOwn(own)
		}
		change, err := patched(config.Camera{Rotate: own.Rotate}, patch)
		own.Paused, own.Rotate = change.Paused, change.Rotate
		return own, err
	}
	if err != nil {
		return own, err
	}
	return edited(own, patch)
}

// Camera returns a running camera's own settings, before the server's fill them in.
func (s *Setup) Camera(name string) (config.Camera, error) {
	c, err := s.Hub.Camera(name)
	if err != nil {
		return config.Camera{}, err
	}
	all := s.Settings().Cameras
	if i := indexOfCamera(all, c.Name()); i >= 0 {
		return all[i], nil
	}
	return c.Settings(), nil
}

func errNotOwn(c config.Camera) error {
	where := map[config.Origin]string{
		config.FromFile: "is in the settings file; change it there", config.FromCommandLine: "is on the command line; change it there",
		config.Guest: "came with its sender; add it, with the source whip, to give it settings",
	}[c.Origin]
	return Conflict{fmt.Errorf("this camera %s. It can be paused and turned here", where)}
}

// edited never lets a source be a file, nor a stored password go to another host.
func edited(before config.Camera, patch Patch) (config.Camera, error) {
	c, err := patched(before, patch)
	if err != nil {
		return c, err
	}
	c.Origin, c.Name = config.FromApp, strings.TrimSpace(c.Name)
	c.Source, err = config.Unmasked(strings.TrimSpace(c.Source), before.Source)
	if err != nil {
		return c, config.Mistake{Place: "source", Advice: err.Error()}
	}
	c.Substream, err = config.Unmasked(strings.TrimSpace(c.Substream), before.Substream)
	if sub := (config.Camera{Source: c.Substream}); err == nil {
		err = sub.TakeCredentials() // only to refuse what would be shown in part
	}
	if err != nil {
		return c, config.Mistake{Place: "substream", Advice: err.Error()}
	}
	if c.Source == "" || c.Kind() == config.File {
		return c, config.Mistake{Place: "source", Advice: "give a camera's address, such as rtsp://192.0.2.10/stream, a webcam's number, or whip; a file cannot be a camera here"}
	}
	if err := c.Check(nil); err != nil {
		return c, err
	}
	moved := before.Password != "" && !patch.has("password") && !config.SameHost(c.Source, before.Source)
	if moved {
		c.Password = ""
	}
	if err := c.TakeCredentials(); err != nil {
		return c, err
	}
	if moved && c.Password == "" && c.Kind() == config.Network {
		return c, config.Mistake{Place: "password", Advice: config.ErrTypeAgain.Error()}
	}
	return c, nil
}

// AddCamera starts a camera, for good.
func (s *Setup) AddCamera(patch Patch) (*cameras.Camera, error) {
	c, err := edited(config.Camera{}, patch)
	if err != nil {
		return nil, err
	}
	paused := c.Paused
	c.Paused = false // the switch is stored apart
	err = s.change(func(m *made, now config.Config) error {
		if len(now.Cameras) >= config.MostCameras {
			return Conflict{fmt.Errorf("a server takes %d cameras at most", config.MostCameras)}
		}
		m.Cameras = append(slices.DeleteFunc(m.Cameras, func(hidden config.Camera) bool { return hidden.Name == c.Name }), c)
		return s.checkBeside(c, now.Cameras)
	}, func() error { return s.Store.SetPaused(c.Name, paused) })
	if err != nil {
		return nil, err
	}
	return s.Hub.Camera(c.Name)
}

func (s *Setup) checkBeside(c config.Camera, others []config.Camera) error {
	if c.Name == "" {
		return config.Mistake{Place: "name", Advice: "give the camera a name"}
	}
	guest, err := s.Hub.Camera(c.Name)
	if indexOfCamera(others, c.Name) >= 0 || err == nil && guest.Settings().Origin == config.Guest && guest.Settings().Kind() != c.Kind() {
		return nameTaken(c.Name)
	}
	return c.Check(others)
}

func nameTaken(name string) error {
	return Conflict{config.Mistake{Place: "name", Advice: fmt.Sprintf("another camera is called %q; choose another name", name)}}
}

// ChangeCamera takes any setting for a camera of the app's. Another can only be paused, and turned until the server stops.
func (s *Setup) ChangeCamera(name string, patch Patch) (*cameras.Camera, error) {
	running, err := s.Hub.Camera(name)
	if err != nil {
		return nil, err
	}
	name = running.Name()
	c, err := s.Edited(name, patch)
	switch {
	case err != nil:
		return nil, err
	case c.Origin == config.FromApp && !patch.Only("paused"):
		running, err = s.replaceCamera(name, patch)
	case patch.has("rotate"):
		running.SetRotation(c.Rotate)
	}
	if err == nil && patch.has("paused") {
		err = running.SetPaused(c.Paused)
	}
	return running, err
}

func (s *Setup) replaceCamera(name string, patch Patch) (*cameras.Camera, error) {
	var c config.Camera
	var others config.Config
	err := s.change(func(m *made, now config.Config) error {
		i, err := s.own(m, name)
		if err == nil {
			c, err = edited(m.Cameras[i], patch)
		}
		if err != nil {
			return err
		}
		c.Paused, others = false, now
		m.Cameras[i], others.Cameras = c, slices.DeleteFunc(now.Cameras, func(other config.Camera) bool { return other.Name == name })
		for k, h := range m.Webhooks {
			m.Webhooks[k].Cameras = renamed(h.Cameras, name, c.Name)
		}
		for k, r := range m.Alerts.Rules {
			m.Alerts.Rules[k].Cameras = renamed(r.Cameras, name, c.Name)
		}
		if _, err := s.Hub.Camera(c.Name); err == nil && c.Name != name { // a guest's too, whose id it would take
			return nameTaken(c.Name)
		}
		return s.checkBeside(c, others.Cameras)
	}, func() error {
		if c.Name == name {
			return nil
		}
		return errors.Join(s.Hub.Configure(others), s.Store.RenameCamera(name, c.Name))
	})
	if err != nil {
		return nil, err
	}
	return s.Hub.Camera(c.Name)
}

func renamed(names []string, from, to string) []string {
	names = slices.Clone(names)
	if i := slices.Index(names, from); i >= 0 {
		names[i] = to
	}
	return names
}

// RemoveCamera stops a camera of the app's, or a guest. Its sightings stay until they expire.
func (s *Setup) RemoveCamera(name string) error {
	c, err := s.Camera(name)
	if err != nil {
		return err
	}
	if c.Origin != config.FromApp {
		return s.Hub.RemoveGuest(c.Name)
	}
	return s.change(func(m *made, _ config.Config) error {
		i, err := s.own(m, c.Name)
		if err == nil {
			m.Cameras = slices.Delete(m.Cameras, i, i+1)
		}
		return err
	})
}

// own returns a camera's index among those that were made, which the default webcam joins when it is first changed.
func (s *Setup) own(m *made, name string) (int, error) {
	if indexOfCamera(s.webcam, name) >= 0 && !m.NoWebcam {
		m.Cameras, m.NoWebcam = s.ownCameras(*m), true
	}
	if i := indexOfCamera(m.Cameras, name); i >= 0 {
		return i, nil
	}
	return 0, cameras.ErrNoCamera
}

func indexOfCamera(all []config.Camera, name string) int {
	return slices.IndexFunc(all, func(c config.Camera) bool { return c.Name == name })
}
