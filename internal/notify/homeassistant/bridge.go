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
	Log   *slog.Logger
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
	faces     map[string]face           // by camera
	strangers map[string]bool           // the visits of those who were reported
	events    []event
	edition   int // rises when people or seen change
}

type face struct {
	jpeg   []byte
	person string
	until  time.Time
}

type event struct {
	notify.Notice
	told time.Time
}

// fresh is how long an event waits for the broker. An old one would set off automations too late.
const fresh = 10 * time.Second

// New starts from the stored sightings.
func New(options Options) (*Bridge, error) {
	b := &Bridge{
		Options: options, revision: -1,
		seen: map[string]store.LastSeen{}, latest: map[string]string{}, faces: map[string]face{}, strangers: map[string]bool{},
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
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch {
	case n.Person != "":
		b.see(store.LastSeen{Person: n.Person, Camera: n.Camera, Time: store.Moment{Time: n.Time}})
	case visit.To == nil:
		b.strangers[visit.Visit] = true
	default:
		delete(b.strangers, visit.Visit)
	}
	if picture.jpeg != nil {
		b.faces[n.Camera] = picture
	}
	b.dropOldEvents()
	b.events = append(b.events, event{n, time.Now()})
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
	for camera, f := range b.faces {
		// A stranger may have been named since, and be the one who is erased.
		if now.After(f.until) || b.people[f.person].Photos == 0 && (f.person != "" || state.Erasures+state.Purges != b.erasures) {
			delete(b.faces, camera)
		}
	}
	b.erasures = state.Erasures + state.Purges
	return nil
}
