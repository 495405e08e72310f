// Package homeassistant shows the cameras and the people on an MQTT broker, with Home
// Assistant's discovery. It keeps a picture of what should be retained there, and brings
// the broker in line with it, so an outage or a restart on either side leaves nothing stale.
package homeassistant

import (
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"facelive/internal/cameras"
	"facelive/internal/config"
	"facelive/internal/engine/enroll"
	"facelive/internal/notify"
	"facelive/internal/store"
	"facelive/recognize"
)

// Options are a bridge's settings and sources.
type Options struct {
	config.MQTT
	Store *store.Store
	Hub   *cameras.Hub
	// Link returns a link to a sighting's picture, or nothing.
	Link func(sighting string) string
	Log  *slog.Logger
}

// Bridge is safe for concurrent use.
type Bridge struct {
	Options

	mutex     sync.Mutex
	people    map[string]store.Person
	revision  int64
	erasures  int64
	seen      map[string]store.LastSeen // by person
	latest    map[string]string         // the last person, by camera
	faces     map[spot]face
	turns     map[string]int    // by camera, the slot of its latest face
	strangers map[string]report // by visit
	events    []event
	edition   int // rises when people or seen change
}

// slots is how many recent faces a camera shows. Each arrival has one to itself until so many more
// have come, since a phone fetches the picture some time after the event.
const slots = 6

// spot is one of a camera's slots, from 1, or 0 for its latest face.
type spot struct {
	camera string
	slot   int
}

// report is that of a stranger, who counts as there for a moment even if they have just left.
type report struct {
	camera string
	until  time.Time
	over   bool // their visit is
}

type face struct {
	jpeg   []byte
	person string
	until  time.Time
}

type event struct {
	notify.Notice
	told time.Time
	slot int
}

// fresh is how long an event waits for the broker. An old one would set off automations too late.
const fresh = 10 * time.Second

// New starts from the stored sightings.
func New(options Options) (*Bridge, error) {
	b := &Bridge{
		Options: options, revision: -1,
		seen: map[string]store.LastSeen{}, latest: map[string]string{}, faces: map[spot]face{}, turns: map[string]int{}, strangers: map[string]report{},
	}
	seen, err := b.Store.LastSeen()
	for _, s := range seen {
		b.see(s)
	}
	return b, err
}

func (b *Bridge) see(s store.LastSeen) {
	if !s.Time.Before(b.seen[s.Person].Time.Time) {
		b.seen[s.Person] = s
		b.edition++
	}
	if last := b.seen[b.latest[s.Camera]]; last.Camera != s.Camera || !s.Time.Before(last.Time.Time) {
		b.latest[s.Camera] = s.Person
	}
}

// Tell takes a notice. It waits for no network.
func (b *Bridge) Tell(n notify.Notice) {
	visit, is := n.Data.(notify.Visit)
	if !is {
		return
	}
	var picture face
	if visit.To == nil {
		picture = b.faceOf(visit, n.Person)
	}
	if b.Pictures && visit.Sighting != nil {
		visit.Picture = b.Link(*visit.Sighting)
		n.Data = visit
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch {
	case n.Person != "":
		b.see(store.LastSeen{Person: n.Person, Camera: n.Camera, Time: store.Moment{Time: n.Time}})
	case visit.To == nil:
		b.strangers[visit.Visit] = report{camera: n.Camera, until: time.Now().Add(5 * time.Second)}
	default:
		b.strangers[visit.Visit] = report{n.Camera, b.strangers[visit.Visit].until, true}
	}
	var slot int
	if picture.jpeg != nil {
		slot = b.turns[n.Camera]%slots + 1
		b.turns[n.Camera], b.faces[spot{n.Camera, 0}], b.faces[spot{n.Camera, slot}] = slot, picture, picture
	}
	b.dropOldEvents()
	b.events = append(b.events, event{n, time.Now(), slot})
}

func (b *Bridge) dropOldEvents() {
	b.events = slices.DeleteFunc(b.events, func(e event) bool { return time.Since(e.told) > fresh })
}

// faceOf returns no picture if the face is hidden, or has gone. A picture is kept
// on the broker as long as a sighting is in the database, and an hour at least.
func (b *Bridge) faceOf(v notify.Visit, person string) face {
	status, days := recognize.Known, b.Hub.Settings().Keep.Days
	if person == "" {
		status, days = recognize.Unknown, b.Hub.Settings().Keep.StrangerDays
	}
	camera, err := b.Hub.Camera(v.Camera)
	if err != nil || camera.Settings().Blur.Hides(status) {
		return face{}
	}
	if camera.Settings().Role == config.KioskRole { // it keeps no sightings, and shows no stranger
		days = 0
	}
	if camera.Settings().Role == config.KioskRole && person == "" {
		return face{}
	}
	track, found := camera.Track(v.Track)
	if !found {
		return face{}
	}
	jpeg, _ := enroll.WholeSet(track)[0].Picture.JPEG(85) // without it, the last one stays
	return face{jpeg, person, time.Now().Add(max(24*time.Duration(days), 1) * time.Hour)}
}

// catchUp takes in who is enrolled and in view now, and forgets whoever has been erased.
func (b *Bridge) catchUp(here []cameras.Event, now time.Time) error {
	state, err := b.Store.State()
	if err != nil {
		return err
	}
	if state.Revision != b.revision {
		people, err := b.Store.People()
		if err != nil {
			return err
		}
		b.people, b.revision = map[string]store.Person{}, state.Revision
		for _, p := range people {
			b.people[p.ID] = p
		}
		b.edition++
	}
	maps.DeleteFunc(b.seen, func(person string, _ store.LastSeen) bool { return b.people[person].ID == "" })
	for _, e := range here {
		if person := e.Track.Verdict.Person; person != "" && now.Sub(b.seen[person].Time.Time) > time.Minute {
			b.see(store.LastSeen{Person: person, Camera: e.Camera, Time: store.Moment{Time: now.UTC().Round(time.Second)}})
		}
	}
	for at, f := range b.faces {
		// A stranger may have been named since, and be the one who is erased.
		if now.After(f.until) || b.people[f.person].Photos == 0 && (f.person != "" || state.Erasures+state.Purges != b.erasures) {
			delete(b.faces, at)
		}
	}
	maps.DeleteFunc(b.strangers, func(_ string, r report) bool { return r.over && now.After(r.until) })
	b.erasures = state.Erasures + state.Purges
	return nil
}
