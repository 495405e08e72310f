// Package kiosk is a check-in desk: it attends to the nearest face, keeps the
// records, and tells a screen what to show.
package kiosk

import (
	"cmp"
	"errors"
	"log/slog"
	"maps"
	"sync"
	"time"

	"facelive/capture"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/internal/kiosk/attendance"
	"facelive/internal/people"
	"facelive/internal/store"
)

// Options are a kiosk's settings.
type Options struct {
	// Turn asks for a head turn before a face counts.
	Turn      bool
	SelfEnrol bool
	// Cooldown is the time after a record in which coming back makes no other.
	Cooldown time.Duration
	Words    map[string]string
	// SiteName heads the screen.
	SiteName string
	// Languages are tags, of which the first is the default. With none, the screen has only Words.
	Languages []string
	Silent    bool
	// Zone, if set, takes the place of the book's.
	Zone *time.Location
	Log  *slog.Logger
}

// Kiosk has a desk for each camera. It is safe for concurrent use.
type Kiosk struct {
	Options
	library *gallery.Library
	people  *people.Registry
	book    attendance.Book
	now     func() time.Time

	mutex   sync.Mutex
	desks   map[string]*desk
	tablets map[string]time.Time
	// lingering holds when each person was last seen, for those who have not gone since their record.
	lingering map[string]time.Time
}

// New returns a kiosk.
func New(library *gallery.Library, registry *people.Registry, book attendance.Book, options Options) *Kiosk {
	return &Kiosk{Options: options, library: library, people: registry, book: book, now: time.Now, desks: map[string]*desk{}, lingering: map[string]time.Time{}}
}

// Configure applies all options at once, and open screens follow. A nil Log stays as it is.
func (k *Kiosk) Configure(options Options) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	options.Log = cmp.Or(options.Log, k.Log)
	k.Options, k.book.Zone = options, cmp.Or(options.Zone, k.book.Zone)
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

// Screen is what a desk's screen shows.
type Screen struct {
	// Say is a key of the words.
	Say      string    `json:"say"`
	Greeting *Greeting `json:"greeting"`
}

// Greeting is a record that is on disk, and can still be changed from the screen.
type Greeting struct {
	Record string     `json:"record"`
	Name   string     `json:"name"`
	Kind   store.Kind `json:"kind"`
	Time   time.Time  `json:"time"`

	person string
	until  time.Time
	made   bool // by this greeting, and not within the cool-down before it
	track  int
}

// greetingTime is how long a greeting shows and can be changed.
const greetingTime = 4 * time.Second

func (k *Kiosk) desk(camera string) *desk {
	if k.desks[camera] == nil {
		k.desks[camera] = &desk{}
	}
	d := k.desks[camera]
	if d.greeting != nil && k.now().After(d.greeting.until) {
		d.greeting = nil
	}
	if d.enrolment != nil && k.now().After(d.enrolment.until) {
		d.enrolment = nil
	}
	return d
}

// Screen returns what to show for a camera.
func (k *Kiosk) Screen(camera string) Screen {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	d := k.desk(camera)
	s := Screen{Say: d.say}
	if d.isBlind(k.now()) {
		s.Say = "no_camera"
	}
	if k.library.Store.CheckFolder() != nil {
		s.Say = "failed"
	}
	if d.greeting != nil {
		s.Greeting = new(*d.greeting)
	}
	return s
}

// Look takes each analysed frame of a camera, with its faces.
func (k *Kiosk) Look(camera string, f *capture.Frame, faces []pipeline.Face) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	now, d := k.now(), k.desk(camera)
	maps.DeleteFunc(k.lingering, func(_ string, seen time.Time) bool { return now.Sub(seen) >= k.absence() })
	for _, f := range faces {
		if _, lingers := k.lingering[f.Verdict.Person]; lingers {
			k.lingering[f.Verdict.Person] = now
		}
	}
	if d.isBlind(now) { // a track can outlast the gap, but nobody saw who stood there in it
		d.visitor = visitor{}
	}
	d.looked = now
	person := d.attend(f, faces, k.Turn)
	if person == "" {
		return
	}
	switch err := k.greet(d, person, "face"); {
	case errors.Is(err, store.ErrNotFound):
		d.visitor.refused = true
	case err != nil:
		k.Log.Error("a check-in could not be stored", "reason", err)
		d.visitor.failed = true
	default:
		d.visitor.served, d.greeting.track = true, d.visitor.track
	}
}

// absence is how long somebody must be out of view to have gone.
func (k *Kiosk) absence() time.Duration { return min(max(k.Cooldown, 3*time.Second), 30*time.Second) }

// greet makes a record, unless the person has one from a moment ago, and then shows it.
func (k *Kiosk) greet(d *desk, person, via string) error {
	if err := k.library.Store.CheckFolder(); err != nil { // a repeated greeting writes nothing, and would not notice
		return err
	}
	member, err := k.library.Store.Member(person)
	if err == nil && !member.Active {
		err = store.ErrNotFound
	}
	if err != nil {
		return err
	}
	now := k.now()
	r, err := k.library.Store.LastRecord(person, now)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	stayed := via == "face" && now.Sub(k.lingering[person]) < k.absence()
	made := err != nil || now.Sub(r.Time.Time) >= k.Cooldown && !stayed
	if made {
		r = store.Record{Person: person, Kind: attendance.Likely(r, now, k.book.Zone), Time: store.Moment{Time: now}, Via: via}
		r.ID, err = k.library.Store.AddRecord(r, "")
		if err != nil {
			return err
		}
	}
	k.lingering[person] = now
	d.greeting = &Greeting{Record: r.ID, Name: member.Name, Kind: r.Kind, Time: r.Time.In(k.book.Zone), person: person, until: now.Add(greetingTime), made: made}
	if made {
		k.Log.Info("checked "+string(r.Kind), "person", person, "via", via)
	}
	return nil
}

// Choose changes the record that is being greeted. Void means "not me".
func (k *Kiosk) Choose(camera, record string, kind store.Kind) error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	d, now := k.desk(camera), k.now()
	g := d.greeting
	if g == nil || g.Record != record {
		return Refusal("start_again")
	}
	var err error
	switch {
	case kind == g.Kind: // they agree, and the next person need not wait
		g.until = now.Add(time.Second / 2)
		return nil
	case kind == store.Void:
		if g.made {
			err = k.library.Store.Correct(record, kind, nil, `"not me" at the kiosk`)
			delete(k.lingering, g.person)
		}
		if err == nil {
			d.greeting, d.visitor.refused = nil, d.visitor.track == g.track
		}
		return err
	case g.made:
		err = k.library.Store.Correct(record, kind, nil, "changed at the kiosk")
	default: // the earlier record was right when it was made
		r := store.Record{Person: g.person, Kind: kind, Time: store.Moment{Time: now}, Via: "face"}
		if g.track == 0 {
			r.Via = "pin"
		}
		r.ID, err = k.library.Store.AddRecord(r, "")
		if err == nil {
			g.Record, g.Time, g.made = r.ID, now.In(k.book.Zone), true
		}
	}
	if err == nil {
		g.Kind, g.until = kind, now.Add(greetingTime/2)
	}
	return err
}
