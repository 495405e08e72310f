// Package setup holds a running server's settings: those of its file and flags, and beneath them
// those made in the web app, which it stores. A change takes effect at once.
package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"facelive/internal/cameras"
	"facelive/internal/config"
	"facelive/internal/store"
	"facelive/recognize"
)

// Options are what the settings belong to.
type Options struct {
	Store *store.Store
	Hub   *cameras.Hub
	// Command is run or kiosk. Each has settings of its own, since the two may share a folder.
	Command string
	// Admit, if set, may refuse settings before they are stored.
	Admit func(config.Config) error
	// Changed, if set, is told of new settings, after the hub.
	Changed func(config.Config) error
	Log     *slog.Logger
}

// Setup is safe for concurrent use.
type Setup struct {
	Options

	mutex  sync.Mutex
	given  config.Config
	webcam []config.Camera // the one that was found, if any
	made   made
}

// made is what was set in the app.
type made struct {
	Cameras []config.Camera `json:"cameras,omitempty"`
	// NoWebcam means that the webcam that is used by default has been removed, or is now among Cameras.
	NoWebcam      bool                 `json:"no_webcam,omitempty"`
	Strictness    recognize.Strictness `json:"strictness,omitempty"`
	Days          *uint16              `json:"days,omitempty"`
	StrangerDays  *uint16              `json:"stranger_days,omitempty"`
	ClipGigabytes *float64             `json:"clip_gigabytes,omitempty"`
	BaseURL       string               `json:"base_url,omitempty"`
	Alerts        config.Alerts        `json:"alerts,omitzero"`
	MQTT          *config.MQTT         `json:"mqtt,omitempty"`
	Webhooks      []config.Webhook     `json:"webhooks,omitempty"`
	Kiosk         Patch                `json:"kiosk,omitempty"`
}

// Conflict is a change that the server's other settings do not allow.
type Conflict struct{ error }

func (c Conflict) Unwrap() error { return c.error }

// Open reads what was made in the app. Unless the given settings name cameras, it asks findWebcam, if that is set.
func Open(options Options, given config.Config, findWebcam func() []config.Camera) (*Setup, error) {
	s := &Setup{Options: options, given: given}
	text, err := s.Store.Setting(store.SetupOf(s.Command))
	if err == nil {
		err = json.Unmarshal([]byte(text), &s.made)
	}
	if err != nil {
		return nil, fmt.Errorf("read the settings that were made in the app: %w", err)
	}
	if findWebcam != nil && len(given.Cameras) == 0 && !s.made.NoWebcam && !slices.ContainsFunc(s.made.Cameras, isWebcam) {
		s.webcam = findWebcam()
	}
	s.dropRefusedKiosk()
	return s, nil
}

func isWebcam(c config.Camera) bool { return c.Kind() == config.Webcam }

// Settings returns all of them, as they are now.
func (s *Setup) Settings() config.Config {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.merged(s.given, s.made)
}

// merged lays the given settings over those made in the app.
func (s *Setup) merged(given config.Config, m made) config.Config {
	c := given
	if !given.IsFixed("strictness") {
		c.Strictness = cmp.Or(m.Strictness, c.Strictness)
	}
	if !given.IsFixed("keep.days") {
		c.Keep.Days = *cmp.Or(m.Days, &c.Keep.Days)
	}
	if !given.IsFixed("keep.stranger_days") {
		c.Keep.StrangerDays = *cmp.Or(m.StrangerDays, &c.Keep.StrangerDays)
	}
	if !given.IsFixed("keep.clip_gigabytes") {
		c.Keep.ClipGigabytes = *cmp.Or(m.ClipGigabytes, &c.Keep.ClipGigabytes)
	}
	if k, err := kioskWith(given, m.Kiosk); err == nil { // it was checked when it was made
		c.Kiosk = k
	}
	c.BaseURL = cmp.Or(given.BaseURL, m.BaseURL)
	if !given.IsFixed("mqtt") && m.MQTT != nil {
		c.MQTT = *m.MQTT
		c.MQTT.CA = given.MQTT.CA
	}
	c.Cameras, c.Webhooks = slices.Clone(c.Cameras), beside(given.Webhooks, m.Webhooks)
	c.Alerts = config.Alerts{Destinations: beside(given.Alerts.Destinations, m.Alerts.Destinations), Rules: beside(given.Alerts.Rules, m.Alerts.Rules)}
	for _, camera := range s.ownCameras(m) {
		if camera.Origin = config.FromApp; camera.Check(c.Cameras) == nil { // or else the file has taken its name, or the kiosk
			c.Cameras = append(c.Cameras, camera)
		}
	}
	return c
}

// ownCameras returns those that the app may change.
func (s *Setup) ownCameras(m made) []config.Camera {
	if m.NoWebcam {
		return m.Cameras
	}
	return slices.Concat(s.webcam, m.Cameras)
}

// Apply takes the settings of the file and the flags, at the start or anew, and has everything follow them.
func (s *Setup) Apply(given config.Config) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	settings := s.merged(given, s.made)
	if err := s.admit(settings); err != nil {
		return err
	}
	if hidden := len(given.Cameras) + len(s.ownCameras(s.made)) - len(settings.Cameras); hidden > 0 {
		s.Log.Warn("cameras that were added in the app do not run, since the settings give their name, or the kiosk, to another", "count", hidden)
	}
	s.given = given
	return s.apply(settings)
}

func (s *Setup) admit(settings config.Config) error {
	if s.Admit == nil {
		return nil
	}
	return s.Admit(settings)
}

func (s *Setup) apply(settings config.Config) error {
	err := s.Hub.Configure(settings)
	if s.Changed != nil {
		err = errors.Join(err, s.Changed(settings))
	}
	return err
}

// change edits a copy of what was made, and stores and applies that if it can run.
// edit is also given the settings as they stand. Any further steps come between storing and applying.
func (s *Setup) change(edit func(m *made, now config.Config) error, steps ...func() error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	m := s.made
	m.Cameras, m.Webhooks = slices.Clone(m.Cameras), slices.Clone(m.Webhooks)
	m.Alerts = config.Alerts{Destinations: slices.Clone(m.Alerts.Destinations), Rules: slices.Clone(m.Alerts.Rules)}
	if err := edit(&m, s.merged(s.given, s.made)); err != nil {
		return err
	}
	settings := s.merged(s.given, m)
	if err := s.admit(settings); err != nil {
		return Conflict{err}
	}
	text, err := json.Marshal(m)
	if err == nil {
		err = s.Store.SetSetting(store.SetupOf(s.Command), string(text))
	}
	if err != nil {
		return err
	}
	s.made = m
	for _, step := range steps {
		err = errors.Join(err, step())
	}
	return errors.Join(err, s.apply(settings))
}
