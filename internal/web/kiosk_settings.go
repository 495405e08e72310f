package web

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"time"

	"facelive/internal/config"
	"facelive/internal/kiosk"
	"facelive/internal/kiosk/logo"
	"facelive/internal/setup"
	"facelive/internal/store"
)

type shownKiosk struct {
	config.Kiosk
	// Cooldown may be finer, or longer, than the setting when a flag gives it.
	Cooldown float64 `json:"cooldown_seconds"`
	// Running is also true when only a camera's role turns it on.
	Running bool `json:"running"`
	// Camera is the server's own, if the kiosk uses one.
	Camera           string           `json:"camera"`
	CameraStrictness string           `json:"camera_strictness"`
	LogoVersion      string           `json:"logo"`
	KnownLanguages   []kiosk.Language `json:"known_languages"`
	OwnWords         bool             `json:"own_words"`
	ServerZone       string           `json:"server_timezone"`
	CanPair          bool             `json:"can_pair"`
	Fixed            []string         `json:"fixed"`
}

func (s *server) showKiosk(w http.ResponseWriter, _ *http.Request) (err error) {
	settings := s.Hub.Settings()
	shown := shownKiosk{
		Kiosk: settings.Kiosk, Cooldown: settings.Kiosk.Cooldown().Seconds(), Running: settings.HasKiosk(), KnownLanguages: kiosk.Languages(),
		OwnWords: settings.Kiosk.Words != "", ServerZone: time.Now().Format("UTC-07:00"), CanPair: s.Token != "", Fixed: s.Setup.FixedOfKiosk(),
	}
	shown.Languages = append([]string{}, shown.Languages...)
	for _, camera := range settings.WithRole(config.KioskRole) {
		shown.Camera, shown.CameraStrictness = camera.Name, string(camera.Strictness)
	}
	shown.Timezone, err = s.Library.Store.Setting(store.Zone)
	if err == nil {
		shown.LogoVersion, err = s.Library.Store.LogoVersion()
	}
	if err != nil {
		return err
	}
	return reply(w, shown)
}

func (s *server) changeKiosk(w http.ResponseWriter, r *http.Request) error {
	var patch setup.Patch
	if err := readJSON(w, r, &patch); err != nil {
		return err
	}
	if err := s.Setup.ChangeKiosk(patch); err != nil {
		return err
	}
	return s.showKiosk(w, r)
}

func (s *server) logo(w http.ResponseWriter, _ *http.Request) error {
	picture, err := s.Library.Store.Logo()
	if err != nil {
		return err
	}
	return send(w, "image/png", picture)
}

// unlessLogoIsGiven keeps a handler from a logo that the settings file gives.
func (s *server) unlessLogoIsGiven(handle handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if slices.Contains(s.Setup.FixedOfKiosk(), "logo") {
			return refuse(http.StatusConflict, "kiosk.logo is given by the settings file; change it there")
		}
		return handle(w, r)
	}
}

func (s *server) changeLogo(w http.ResponseWriter, r *http.Request) error {
	file, err := io.ReadAll(http.MaxBytesReader(w, r.Body, logo.MaxBytes))
	if err != nil {
		return err
	}
	s.decoding.Lock()
	defer s.decoding.Unlock()
	picture, err := logo.Read(bytes.NewReader(file))
	if err != nil {
		return refuse(http.StatusUnprocessableEntity, "%v", err)
	}
	return done(w, s.Library.Store.SetLogo(picture))
}

func (s *server) removeLogo(w http.ResponseWriter, _ *http.Request) error {
	return done(w, s.Library.Store.RemoveLogo())
}
