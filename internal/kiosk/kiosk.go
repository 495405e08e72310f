// Package kiosk is a check-in desk: it attends to the nearest face, keeps the
// records, and tells a screen what to show.
//
// Each screen has a desk, which is the state machine in state.go, and each camera a scene. Where there is
// a screen, a face makes a record in two steps: the desk offers a greeting, and writes the record when
// the screen answers that it has shown it. So whatever is lost between the two, no record is made unseen.
package kiosk

import (
	"cmp"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"facelive/capture"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/internal/kiosk/attendance"
	"facelive/internal/people"
)

// Options are a kiosk's settings.
type Options struct {
	// Turn asks for a head turn before a face counts.
	Turn      bool
	SelfEnrol bool
	// Cooldown is the time after a record in which coming back makes no other.
	Cooldown time.Duration
	// Words are from [LoadWords], and take the place of the built-in ones of their language.
	Words map[string]string
	// SiteName heads the screen.
	SiteName string
	// Languages are tags, of which the first is the default. With none, the screen has only Words.
	Languages []string
	Silent    bool
	// Zone, if set, takes the place of the book's.
	Zone *time.Location
	Log  *slog.Logger
}

// Kiosk has a desk for each screen. It is safe for concurrent use.
type Kiosk struct {
	library *gallery.Library
	people  *people.Registry
	book    attendance.Book
	log     *slog.Logger
	now     func() time.Time

	mutex      sync.Mutex
	options    Options
	configured time.Time
	desks      map[Place]*desk
	scenes     map[string]*scene
	tablets    map[string]time.Time
	// lingering holds when each person was last seen, for those who have not gone since their record.
	lingering map[string]time.Time
	// hadScreen is what the store says of the server's camera, and firstLook when that first gave a picture.
	hadScreen bool
	firstLook time.Time
}

// Place is where a request comes from.
type Place struct {
	Camera string
	// Fixed means that the camera is the server's, and not the screen's own.
	Fixed bool
	// Screen is the name that a page has given itself. One that has none cannot say what it has shown, nor open a form.
	Screen string
	// Device is whose wrong PINs are counted together, whatever its pages call themselves.
	Device string
}

// New returns a kiosk.
func New(library *gallery.Library, registry *people.Registry, book attendance.Book, options Options) *Kiosk {
	k := &Kiosk{
		library: library, people: registry, book: book, log: options.Log, now: time.Now, hadScreen: library.Store.HadScreen(),
		desks: map[Place]*desk{}, scenes: map[string]*scene{}, tablets: map[string]time.Time{}, lingering: map[string]time.Time{},
	}
	k.Configure(options)
	return k
}

// Configure applies all options at once, but for Log. Open screens follow.
func (k *Kiosk) Configure(options Options) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	options.Zone = cmp.Or(options.Zone, k.book.Zone)
	k.options, k.configured = options, time.Now()
}

// Options returns those in force.
func (k *Kiosk) Options() Options {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.options
}

// Saw notes that a tablet's screen has asked.
func (k *Kiosk) Saw(tabletID string) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.tablets[tabletID] = k.now()
}

// LastSeen returns when a tablet's screen last asked, or the zero time if it has not since the server started.
func (k *Kiosk) LastSeen(tabletID string) time.Time {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.tablets[tabletID]
}

// Refusal is a key of the screen's words.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// forgetTime is how long a desk or a scene that is not in use is kept.
const forgetTime = time.Minute

func (k *Kiosk) desk(at Place) *desk {
	now := k.now()
	if k.desks[at] == nil {
		maps.DeleteFunc(k.desks, func(_ Place, d *desk) bool { return now.Sub(d.asked) > forgetTime && now.After(d.until) })
		k.desks[at] = &desk{place: at, state: waiting}
	}
	d := k.desks[at]
	d.settle(now)
	return d
}

func (k *Kiosk) scene(camera string) *scene {
	if k.scenes[camera] == nil {
		maps.DeleteFunc(k.scenes, func(_ string, s *scene) bool { return k.now().Sub(s.looked) > forgetTime })
		k.scenes[camera] = &scene{refused: map[string]time.Time{}}
	}
	return k.scenes[camera]
}

// desksAt returns a camera's desks that have a screen, or an enrolment.
func (k *Kiosk) desksAt(camera string, now time.Time) (desks []*desk) {
	for at, d := range k.desks {
		d.settle(now)
		if at.Camera == camera && (d.isOpen(now) || d.state == enrolling) {
			desks = append(desks, d)
		}
	}
	return desks
}

// Look takes each analysed frame of a camera, with its faces. A fixed camera is the server's. Only that records with no screen.
func (k *Kiosk) Look(camera string, fixed bool, f *capture.Frame, faces []pipeline.Face) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	now, s := k.now(), k.scene(camera)
	person := s.see(now, f, faces, k.options.Turn)
	if !s.frozen { // or its last visitor would never have gone, for any screen
		keepSeen(k.lingering, faces, now, k.absence())
	}
	desks := k.desksAt(camera, now)
	for _, d := range desks {
		switch d.state {
		case enrolling:
			k.guide(d, s)
		case greeting:
			if d.greeting.person == person { // their track broke, or they typed their PIN before they looked up
				s.visitor.served, person = true, ""
			}
		}
	}
	alone := fixed && k.hasNoScreen(desks, now)
	if alone && person != "" {
		desks = append(desks, k.desk(Place{Camera: camera, Fixed: true}))
	}
	if person == "" || len(desks) == 0 || slices.ContainsFunc(desks, func(d *desk) bool { return !d.isFree(now) }) {
		return
	}
	if g := k.offer(s, desks, person); g != nil && alone {
		_ = k.confirm(desks[0]) // it is logged, and tried again
	}
}

// hasNoScreen reports whether the server's camera is on its own. After a restart, a page that was open gets time to come back.
func (k *Kiosk) hasNoScreen(desks []*desk, now time.Time) bool {
	if k.firstLook.IsZero() {
		k.firstLook = now
	}
	if len(desks) > 0 || k.hadScreen && now.Sub(k.firstLook) < screenGone {
		return false
	}
	k.noteScreen(false)
	return true
}

func (k *Kiosk) noteScreen(open bool) {
	if open != k.hadScreen && k.library.Store.NoteScreen(open) == nil { // or else it is tried again
		k.hadScreen = open
	}
}

// absence is how long somebody must be out of view to have gone.
func (k *Kiosk) absence() time.Duration {
	return min(max(k.options.Cooldown, 3*time.Second), 30*time.Second)
}
