package web

import (
	"errors"
	"net/http"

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
		{"POST /kiosk/choice", tablet, s.atDesk(s.choose)},
		{"POST /kiosk/pin", tablet, s.atDesk(s.byPIN)},
		{"POST /kiosk/enrolment", tablet, s.atDesk(s.beginEnrolment)},
		{"DELETE /kiosk/enrolment", tablet, s.atDesk(s.cancelEnrolment)},
		{"POST /kiosk/enrolment/looks", tablet, s.atDesk(s.takeLook)},
	}
}

func deskPage(w http.ResponseWriter, _ *http.Request, _ string) error {
	return send(w, "text/html; charset=utf-8", assets.Kiosk)
}

func (s *server) deskScreen(w http.ResponseWriter, _ *http.Request, camera string) error {
	return reply(w, s.Kiosk.Screen(camera))
}

func (s *server) deskPicture(w http.ResponseWriter, r *http.Request, camera string) error {
	r.SetPathValue("camera", camera)
	return s.mjpeg(w, r)
}

func (s *server) cancelEnrolment(w http.ResponseWriter, _ *http.Request, camera string) error {
	s.Kiosk.Cancel(camera)
	return done(w, nil)
}

func (s *server) takeLook(w http.ResponseWriter, _ *http.Request, camera string) error {
	taken, err := s.Kiosk.Capture(camera)
	if err != nil {
		return err
	}
	return reply(w, map[string]int{"taken": taken, "wanted": kiosk.Looks})
}

// atDesk gives a handler the camera of the screen that asks.
func (s *server) atDesk(handle func(w http.ResponseWriter, r *http.Request, camera string) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		if !s.hasKiosk() {
			return errNoKiosk
		}
		camera := s.Hub.Settings().KioskCamera()
		if tablet, paired := s.tablet(r); camera == "" && paired {
			camera = "tablet-" + tablet.ID[:8]
		} else if camera == "" {
			camera = "screen"
		}
		err := handle(w, r, camera)
		if refusal, is := errors.AsType[kiosk.Refusal](err); is {
			p := problem{status: http.StatusUnprocessableEntity, Message: s.Kiosk.Words[string(refusal)]}
			if refusal == "too_many" {
				p.status = http.StatusTooManyRequests
			}
			return p
		}
		return err
	}
}

func (s *server) hasKiosk() bool { return s.Hub.Settings().HasKiosk() }

var errNoKiosk = refuse(http.StatusNotFound, "this is no kiosk; start one with `facelive kiosk`, or set kiosk.enabled")

func (s *server) deskSetup(w http.ResponseWriter, r *http.Request, _ string) error {
	if cookie, err := r.Cookie(tabletCookie); err == nil { // or the browser would drop it after a year
		s.setCookie(w, r, tabletCookie, cookie.Value)
	}
	consent, err := s.Library.Store.Setting(store.ConsentText)
	if err != nil {
		return err
	}
	return reply(w, map[string]any{"words": s.Kiosk.Words, "consent": consent, "self_enrol": s.Kiosk.SelfEnrol, "own_camera": s.Hub.Settings().KioskCamera() == ""})
}

func (s *server) deskFrame(w http.ResponseWriter, r *http.Request, camera string) error {
	if s.Hub.Settings().KioskCamera() != "" {
		return refuse(http.StatusConflict, "this kiosk uses the server's camera")
	}
	r.SetPathValue("camera", camera)
	return s.receiveFrameAs(w, r, config.KioskRole)
}

func (s *server) choose(w http.ResponseWriter, r *http.Request, camera string) error {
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
	return done(w, s.Kiosk.Choose(camera, choice.Record, choice.Kind))
}

func (s *server) byPIN(w http.ResponseWriter, r *http.Request, camera string) error {
	var given struct {
		ID, PIN  string
		Withdraw bool
	}
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	if given.Withdraw {
		return done(w, s.Kiosk.Withdraw(r.Context(), camera, given.ID, given.PIN))
	}
	return done(w, s.Kiosk.CheckIn(camera, given.ID, given.PIN))
}

func (s *server) beginEnrolment(w http.ResponseWriter, r *http.Request, camera string) error {
	var who kiosk.Applicant
	if err := readJSON(w, r, &who); err != nil {
		return err
	}
	return done(w, s.Kiosk.Begin(camera, who))
}
