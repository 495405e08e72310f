package web

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	"facelive/assets"
	"facelive/internal/config"
	"facelive/internal/kiosk"
	"facelive/internal/store"
)

func (s *server) deskRoutes() []route {
	return []route{
		{"GET /kiosk/{$}", tablet, s.atDesk(deskPage)},
		{"GET /kiosk/setup", tablet, s.atDesk(s.deskSetup)},
		{"GET /kiosk/screen", tablet, s.atDesk(s.deskScreen)},
		{"POST /kiosk/frames", tablet, s.atDesk(s.deskFrame)},
		{"GET /kiosk/picture.mjpeg", tablet, endless(s.atDesk(s.deskPicture))},
		{"POST /kiosk/shown", tablet, s.atDesk(s.shown)},
		{"POST /kiosk/taps", tablet, s.atDesk(s.tap)},
		{"POST /kiosk/choice", tablet, s.atDesk(s.choose)},
		{"POST /kiosk/pin", tablet, s.atDesk(s.byPIN)},
		{"POST /kiosk/enrolment", tablet, s.atDesk(s.beginEnrolment)},
		{"DELETE /kiosk/enrolment", tablet, s.atDesk(s.cancelEnrolment)},
		{"POST /kiosk/enrolment/looks", tablet, s.atDesk(s.takeLook)},
	}
}

// atDesk tells a handler where the screen that asks is.
func (s *server) atDesk(handle func(http.ResponseWriter, *http.Request, kiosk.Place) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if !s.hasKiosk() {
			return errNoKiosk
		}
		at, err := s.place(r)
		if err == nil {
			err = handle(w, r, at)
		}
		refusal, is := errors.AsType[kiosk.Refusal](err)
		if !is {
			return err
		}
		status := http.StatusUnprocessableEntity
		if refusal == "too_many" {
			status = http.StatusTooManyRequests
		}
		setup, _ := s.Kiosk.Setup() // it has the words even then
		// With the key, a screen can say it in the language that it is showing.
		return replyWith(w, status, map[string]string{"error": setup.Words[string(refusal)], "say": string(refusal)})
	}
}

var screenName = regexp.MustCompile(`^[a-z0-9]{0,12}$`)

func (s *server) place(r *http.Request) (kiosk.Place, error) {
	at := kiosk.Place{Camera: s.Hub.Settings().KioskCamera(), Screen: r.URL.Query().Get("screen"), Device: "screen"}
	if !screenName.MatchString(at.Screen) {
		return at, refuse(http.StatusBadRequest, "a screen's name has up to 12 small letters and digits")
	}
	if tablet, paired := s.tablet(r); paired {
		at.Device = "tablet-" + tablet.ID[:8]
		s.Kiosk.Saw(tablet.ID)
	}
	switch at.Fixed = at.Camera != ""; {
	case !at.Fixed:
		at.Camera = strings.TrimSuffix(at.Device+"-"+at.Screen, "-")
	case at.Screen == "": // all such share the desk that the camera has when it is on its own
		at.Device = ""
	}
	return at, nil
}

func deskPage(w http.ResponseWriter, _ *http.Request, _ kiosk.Place) error {
	return send(w, "text/html; charset=utf-8", assets.Kiosk)
}

func (s *server) deskScreen(w http.ResponseWriter, r *http.Request, at kiosk.Place) error {
	screen := s.Kiosk.Await(r.Context(), at, r.URL.Query().Get("after"))
	setup, _ := s.setupAt(at) // a store that fails must not keep the screen from saying so
	return reply(w, struct {
		kiosk.Screen
		Setup string `json:"setup"`
	}{screen, setup.Version})
}

func (s *server) deskPicture(w http.ResponseWriter, r *http.Request, at kiosk.Place) error {
	r.SetPathValue("camera", at.Camera)
	return s.mjpeg(w, r)
}

func (s *server) shown(w http.ResponseWriter, r *http.Request, at kiosk.Place) error {
	var offer struct{ ID string }
	if err := readJSON(w, r, &offer); err != nil {
		return err
	}
	return done(w, s.Kiosk.Shown(at, offer.ID))
}

func (s *server) tap(w http.ResponseWriter, r *http.Request, at kiosk.Place) error {
	var given struct{ Tap string }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	return done(w, s.Kiosk.Tap(at, given.Tap))
}

func (s *server) cancelEnrolment(w http.ResponseWriter, _ *http.Request, at kiosk.Place) error {
	s.Kiosk.Cancel(at)
	return done(w, nil)
}

func (s *server) takeLook(w http.ResponseWriter, _ *http.Request, at kiosk.Place) error {
	taken, err := s.Kiosk.Capture(at)
	if err != nil {
		return err
	}
	return reply(w, map[string]int{"taken": taken, "wanted": kiosk.Looks})
}

func (s *server) hasKiosk() bool { return s.Hub.Settings().HasKiosk() }

var errNoKiosk = refuse(http.StatusNotFound, "this is no kiosk; start one with `facelive kiosk`, or set kiosk.enabled")

func (s *server) deskSetup(w http.ResponseWriter, r *http.Request, at kiosk.Place) error {
	if cookie, err := r.Cookie(tabletCookie); err == nil { // or the browser would drop it after a year
		s.setCookie(w, r, tabletCookie, cookie.Value)
	}
	setup, err := s.setupAt(at)
	if err != nil {
		return err
	}
	return reply(w, setup)
}

type screenSetup struct {
	kiosk.Setup
	OwnCamera bool `json:"own_camera"`
}

func (s *server) setupAt(at kiosk.Place) (screenSetup, error) {
	setup, err := s.Kiosk.Setup()
	setup.Version += "-" + at.Camera
	return screenSetup{setup, !at.Fixed}, err
}

func (s *server) deskFrame(w http.ResponseWriter, r *http.Request, at kiosk.Place) error {
	if at.Fixed {
		return refuse(http.StatusConflict, "this kiosk uses the server's camera")
	}
	r.SetPathValue("camera", at.Camera)
	return s.receiveFrameAs(w, r, config.KioskRole)
}

func (s *server) choose(w http.ResponseWriter, r *http.Request, at kiosk.Place) error {
	var choice struct {
		Record string
		Kind   store.Kind
	}
	if err := readJSON(w, r, &choice); err != nil {
		return err
	}
	if err := checkKind(choice.Kind); err != nil {
		return err
	}
	return done(w, s.Kiosk.Choose(at, choice.Record, choice.Kind))
}

func (s *server) byPIN(w http.ResponseWriter, r *http.Request, at kiosk.Place) error {
	var given struct {
		ID, PIN  string
		Withdraw bool
	}
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	if given.Withdraw {
		return done(w, s.Kiosk.Withdraw(r.Context(), at, given.ID, given.PIN))
	}
	return done(w, s.Kiosk.CheckIn(at, given.ID, given.PIN))
}

func (s *server) beginEnrolment(w http.ResponseWriter, r *http.Request, at kiosk.Place) error {
	var who kiosk.Applicant
	if err := readJSON(w, r, &who); err != nil {
		return err
	}
	return done(w, s.Kiosk.Begin(at, who))
}
