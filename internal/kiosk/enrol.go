package kiosk

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
)

const (
	// Looks is how many pictures a self-enrolment takes.
	Looks = 3
	// An application waits this long for approval, and only so many wait at once.
	applicationLife, mostApplications = 14 * 24 * time.Hour, 200
	// The applicant has this long to come into view, and may then be out of it for this long.
	timeToAppear, timeAway = 10 * time.Second, 3 * time.Second
	// timeToFace is how long they get to look up from the form, before the first picture.
	timeToFace = 1200 * time.Millisecond
)

// selfEnrolment is a self-enrolment under way. It belongs to one face, and ends if that goes.
type selfEnrolment struct {
	application store.Application
	// guided means that the desk takes the pictures as the head turns. A screen with no name asks for each.
	guided bool
	track  int
	// began is when the face came, and seen when it was last there. Until then both are when the form was sent.
	began, seen time.Time
	crops       []pipeline.Crop
	places      []float64 // of the nose, in each
}

// Progress is how far a self-enrolment is.
type Progress struct {
	Name   string `json:"name"`
	Taken  int    `json:"taken"`
	Wanted int    `json:"wanted"`
	// Hint is a key of the words, or empty.
	Hint string `json:"hint"`
}

func (e *selfEnrolment) progress(s *scene, now time.Time) *Progress {
	p := &Progress{Name: e.application.Name, Taken: len(e.crops), Wanted: Looks}
	switch {
	case s.isBlind(now):
		p.Hint = "no_camera"
	case s.say == "closer" || s.say == "dark" || s.say == "face":
		p.Hint = s.say
	case !s.visitor.near || s.visitor.track != e.track:
		p.Hint = "no_face"
	}
	return p
}

// isLeft reports whether the applicant has walked off.
func (e *selfEnrolment) isLeft(now time.Time) bool {
	if e.track == 0 {
		return e.guided && now.Sub(e.seen) > timeToAppear
	}
	return e.guided && now.Sub(e.seen) > timeAway
}

// follow reports whether the visitor is the applicant. The first to stand at the desk is.
func (e *selfEnrolment) follow(v *visitor, now time.Time) bool {
	if v.near && e.track == 0 {
		e.track, e.began = v.track, now
	}
	if !v.near || v.track != e.track {
		return false
	}
	e.seen = now
	return true
}

// wants reports whether the head is where the next picture needs it: straight, to one side, and to the other.
// The last two lie a whole swing apart, which no flat picture manages.
func (e *selfEnrolment) wants(t *turn, now time.Time) bool {
	switch {
	case !t.seen:
		return false
	case len(e.crops) == 0:
		return now.Sub(e.began) >= timeToFace
	case len(e.crops) == 1:
		return math.Abs(t.place-e.places[0]) >= 0.6*swing
	}
	return t.done && math.Copysign(1, e.places[0]-e.places[1])*(t.place-e.places[0]) >= 0.4*swing
}

// Applicant is what somebody types to enrol, and the text that they agreed to.
type Applicant struct {
	Name, ID, PIN, Consent string
}

// Begin starts a self-enrolment. Somebody who has an id already proves it by their PIN.
func (k *Kiosk) Begin(at Place, who Applicant) error {
	s := k.library.Store
	consent, errConsent := s.Setting(store.ConsentText)
	others, errOthers := s.Applications()
	if err := errors.Join(errConsent, errOthers); err != nil {
		return err
	}
	if !k.Options().SelfEnrol || who.Consent != consent || len(others) >= mostApplications {
		return Refusal("start_again")
	}
	name, errName := store.CleanName(who.Name)
	badge, errBadge := store.CleanName(PlainDigits(who.ID))
	hash, errPIN := HashPIN(strings.TrimSpace(who.PIN))
	if errors.Join(errName, errBadge, errPIN) != nil {
		return Refusal("bad_details")
	}
	a := store.Application{Name: name, Badge: badge, PIN: hash, Consent: consent}
	switch _, err := k.memberWith(who.ID); {
	case err == nil:
		m, err := k.identify(at, who.ID, who.PIN)
		if errors.Is(err, Refusal("wrong_pin")) {
			return Refusal("id_taken")
		}
		if err != nil {
			return err
		}
		a.Person, a.Name, a.Badge = &m.Person, m.Name, m.Badge
	case !errors.Is(err, store.ErrNotFound):
		return err
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	d, now := k.desk(at), k.now()
	for _, other := range k.desks {
		if other.settle(now); other != d && other.state == enrolling {
			others = append(others, other.enrolment.application)
		}
	}
	if slices.ContainsFunc(others, func(other store.Application) bool { return isSameID(other.Badge, badge) }) {
		return Refusal("id_applied")
	}
	d.on(applying, now)
	d.enrolment = &selfEnrolment{application: a, guided: at.Screen != "", began: now, seen: now}
	if seen := k.scene(at.Camera); !seen.isBlind(now) {
		d.enrolment.follow(&seen.visitor, now)
	}
	return nil
}

// Cancel drops a self-enrolment, with its pictures.
func (k *Kiosk) Cancel(at Place) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if d := k.desk(at); d.state == enrolling {
		d.on(tapCancel, k.now())
	}
}

// guide gives an enrolment the latest look.
func (k *Kiosk) guide(d *desk, s *scene) {
	e, v, now := d.enrolment, &s.visitor, k.now()
	switch {
	case e.guided && s.frozen:
	case !e.follow(v, now):
		if v.near {
			d.tell("enrol_left", now)
		}
	case e.guided && v.frame != nil && e.wants(&v.turn, now):
		if err := k.take(d, v); err != nil && !errors.Is(err, Refusal("id_applied")) {
			k.log.Error("an application could not be stored", "reason", err)
		}
	}
}

// Capture returns how many pictures there are. For a screen with no name, it first takes the next, if the face is fit for it.
func (k *Kiosk) Capture(at Place) (taken int, err error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	d, s := k.desk(at), k.scene(at.Camera)
	e, v := d.enrolment, &s.visitor
	if e == nil {
		return 0, Refusal("start_again")
	}
	if !e.guided && v.frame != nil && k.now().Sub(s.looked) <= time.Second && e.follow(v, k.now()) {
		err = k.take(d, v)
	}
	return len(e.crops), err
}

// take adds a picture. The last one files the application.
func (k *Kiosk) take(d *desk, v *visitor) error {
	e := d.enrolment
	crop, err := pipeline.NewCrop(v.frame, v.face.Detection)
	if err == nil {
		v.frame, e.crops, e.places = nil, append(e.crops, crop), append(e.places, v.turn.place)
		if len(e.crops) < Looks {
			return nil
		}
		err = k.file(e)
	}
	news := "applied"
	switch {
	case errors.Is(err, store.ErrApplied):
		news, err = "id_applied", Refusal("id_applied")
	case err != nil:
		news = "failed"
	}
	v.served = true // they did not come to check in
	d.tell(news, k.now())
	return err
}

func (k *Kiosk) file(e *selfEnrolment) (err error) {
	photos := make([]store.Photo, len(e.crops))
	for i, crop := range e.crops {
		photos[i] = store.Photo{Detection: crop.Detection, FoundBy: k.library.Pack.Base()}
		photos[i].Crop, err = crop.Picture.JPEG(93)
		if err != nil {
			return err
		}
	}
	return k.library.Store.Apply(e.application, photos)
}

// Expire erases applications that nobody has answered, now and then, until ctx ends.
func (k *Kiosk) Expire(ctx context.Context) {
	for hourly := time.Tick(time.Hour); ; {
		if err := k.library.Store.ExpireApplications(time.Now().Add(-applicationLife)); err != nil && ctx.Err() == nil {
			k.log.Error("old applications could not be erased", "reason", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-hourly:
		}
	}
}
