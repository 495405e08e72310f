package people

import (
	"bytes"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/internal/store"
)

var seeds = flag.Int("seeds", 3, "how many random sequences of changes to try")

// statement is what a user has said, kept apart from the store so that the two can be compared.
type statement struct {
	id     int64
	kind   store.DecisionKind
	faces  []string // by key
	others []string // from which the first differs
	// person is as they were then. For a merge it is who stayed, and from is who went.
	person, from string
}

// model makes random changes to a site, and knows what must follow from them.
type model struct {
	*site
	said   []statement
	faces  map[string]store.Track // by key, which is the place and the start
	named  map[string]string      // everybody who ever was, by id
	onDoor map[string]string      // the ids of the camera's sightings
}

func TestEveryStandingDecisionHoldsAndNothingStaysOfTheErased(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			m := &model{newSite(t, seed), nil, map[string]store.Track{}, map[string]string{}, map[string]string{}}
			m.film("a")
			m.film("b")
			changes := []func(){
				m.enrol, m.sight, m.name, m.name, m.name, m.nameStranger, m.refuse, m.refuse, m.dismiss, m.movePhoto, m.part,
				m.merge, m.undoOne, m.undoOne, m.reindex, m.expire, m.erase,
			}
			for step := range 60 {
				change := m.random.IntN(len(changes))
				changes[change]()
				if m.random.IntN(3) == 0 {
					m.names()
				}
				m.check(fmt.Sprint("step ", step, ", change ", change))
			}
			for len(everyone(t, m.library)) > 0 {
				m.erase()
			}
		})
	}
}

func pick[T any](m *model, from []T) (one T, found bool) {
	if len(from) == 0 {
		return one, false
	}
	return from[m.random.IntN(len(from))], true
}

func (m *model) newTrack(place string, who int, start float64) store.Track {
	key := fmt.Sprint(place, start)
	m.faces[key] = m.track(who, start)
	return m.faces[key]
}

// film has five people, each beside the next.
func (m *model) film(name string) {
	var tracks []store.Track
	for i := range 10 {
		tracks = append(tracks, m.newTrack(name, i%5, 0.75*float64(i)))
	}
	m.index(name, tracks...)
}

func (m *model) sight() {
	start := float64(3 * len(m.onDoor))
	m.onDoor[fmt.Sprint("door", start)] = m.see(m.newTrack("door", m.random.IntN(5), start))
}

// present returns the sightings that are there, by key.
func (m *model) present() map[string]store.Appearance {
	present := map[string]store.Appearance{}
	for _, name := range []string{"a", "b"} {
		all, err := m.store.AppearancesWith(m.ids(name))
		require.NoError(m.t, err)
		for _, a := range all {
			present[fmt.Sprint(name, a.Start)] = a
		}
	}
	for key, id := range m.onDoor {
		if found, _ := m.store.AppearancesWith([]string{id}); len(found) > 0 {
			present[key] = found[0]
		}
	}
	return present
}

func (m *model) keys(keep func(store.Appearance) bool) (keys []string) {
	for key, a := range m.present() {
		if keep(a) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (m *model) anyFace() (string, store.Appearance, bool) {
	key, found := pick(m, m.keys(func(store.Appearance) bool { return true }))
	return key, m.present()[key], found
}

func (m *model) anyPerson() (store.Person, bool) { return pick(m, everyone(m.t, m.library)) }

// someone is enrolled, or is new.
func (m *model) someone() store.Person {
	if p, found := m.anyPerson(); found && m.random.IntN(3) > 0 {
		return p
	}
	return store.Person{Name: fmt.Sprintf("Person %08x", m.random.Uint32())}
}

func (m *model) note(d store.Decision, err error, s statement) {
	require.NoError(m.t, err)
	s.id, s.kind = d.ID, d.Kind
	if d.Person != nil {
		s.person, m.named[*d.Person] = *d.Person, *d.Name
	}
	if !slices.ContainsFunc(m.said, func(earlier statement) bool { return earlier.id == d.ID }) {
		m.said = append(m.said, s)
	}
}

func (m *model) enrol() {
	p := m.enrolAs(m.someone().Name, m.random.IntN(5))
	m.named[p.ID] = p.Name
}

func (m *model) correct(kind store.DecisionKind, person store.Person) {
	if key, a, found := m.anyFace(); found {
		d, err := m.Correct(m.t.Context(), Correction{Kind: kind, Sighting: a.ID, Person: person, Force: true, Together: true})
		m.note(d, err, statement{faces: []string{key}})
	}
}

func (m *model) name()    { m.correct(store.Named, m.someone()) }
func (m *model) dismiss() { m.correct(store.Dismissed, store.Person{}) }

func (m *model) refuse() {
	if p, found := m.anyPerson(); found {
		m.correct(store.Refused, p)
	}
}

// anyStranger returns one with their faces.
func (m *model) anyStranger() (id int64, keys []string) {
	m.names()
	strangers, err := m.history.Strangers()
	require.NoError(m.t, err)
	s, _ := pick(m, strangers)
	return s.ID, m.keys(func(a store.Appearance) bool { return slices.Contains(store.IDsOf(s.Tracks), a.ID) })
}

func (m *model) nameStranger() {
	if id, keys := m.anyStranger(); len(keys) > 0 {
		d, err := m.Correct(m.t.Context(), Correction{Kind: store.Named, Stranger: id, Person: m.someone(), Force: true, Together: true})
		m.note(d, err, statement{faces: keys})
	}
}

func (m *model) part() {
	if _, keys := m.anyStranger(); len(keys) > 1 {
		d, err := m.MoveFace(m.t.Context(), m.present()[keys[0]].ID, 0)
		m.note(d, err, statement{faces: keys[:1], others: keys[1:]})
	}
}

func (m *model) movePhoto() {
	entries, _ := m.store.PhotoEntries()
	photo, found := pick(m, entries)
	if !found {
		return
	}
	behind, _ := m.store.FacesBehind(photo.ID)
	keys := m.keys(func(a store.Appearance) bool { return slices.Contains(behind, a.ID) })
	d, err := m.MovePhoto(m.t.Context(), photo.ID, m.someone())
	m.note(d, err, statement{faces: keys})
	owner, _ := m.store.Owner(photo.ID)
	require.Equal(m.t, *d.Person, owner.ID)
}

func (m *model) merge() {
	from, _ := m.anyPerson()
	into, _ := m.anyPerson()
	if from.ID == into.ID {
		return
	}
	s := statement{from: from.ID}
	d, err := m.Merge(m.t.Context(), from.ID, into.ID, false)
	if errors.Is(err, store.ErrSeenAtOnce) {
		s.faces = m.keys(func(a store.Appearance) bool {
			return a.Person != nil && (*a.Person == from.ID || *a.Person == into.ID)
		})
		d, err = m.Merge(m.t.Context(), from.ID, into.ID, true)
	}
	m.note(d, err, s)
}

func (m *model) undoOne() {
	decisions, _ := m.store.Decisions(store.DecisionFilter{Limit: 100})
	if d, found := pick(m, decisions); found {
		m.undo(d)
		m.said = slices.DeleteFunc(m.said, func(s statement) bool { return s.id == d.ID })
	}
}

func (m *model) reindex() {
	name, _ := pick(m, []string{"a", "b"})
	present := m.present()
	m.readings[name] = slices.DeleteFunc(m.readings[name], func(t store.Track) bool { return present[fmt.Sprint(name, t.Start)].ID == "" })
	m.forget(name)
	m.index(name)
	// What was said of strangers alone goes with a video that is forgotten.
	for i := range m.said {
		inVideo := func(key string) bool { return key[:1] == name }
		if m.said[i].kind == store.Parted {
			m.said[i].faces, m.said[i].others = slices.DeleteFunc(m.said[i].faces, inVideo), slices.DeleteFunc(m.said[i].others, inVideo)
		}
	}
}

func (m *model) expire() { require.NoError(m.t, m.store.ExpireSightings(time.Now(), time.Now())) }

// heir returns who somebody was when a decision was made, or for zero is now.
func (m *model) heir(person string, before int64) string {
	for _, s := range m.said {
		if s.from == person && person != "" && (before == 0 || s.id < before) {
			person = s.person
		}
	}
	return person
}

func (m *model) erase() {
	person, found := m.anyPerson()
	if !found {
		return
	}
	m.names()
	traces, before := m.tracesOf(person.ID), m.present()
	_, err := m.Erase(m.t.Context(), person.ID, Everything, nil)
	require.NoError(m.t, err)
	after, files := m.present(), m.files()
	for key, a := range before {
		if a.Person != nil {
			require.Equal(m.t, *a.Person != person.ID, after[key].ID != "", "theirs go, and nobody else's: %s", key)
		}
	}
	for what, trace := range traces {
		require.False(m.t, bytes.Contains(files, trace) && !strings.HasPrefix(what, "id of "), what)
	}
	m.dropLog() // it alone may keep an id
	files = m.files()
	for what, trace := range traces {
		require.False(m.t, bytes.Contains(files, trace), what)
	}
	var gone []int64
	for _, s := range m.said {
		if m.heir(s.person, 0) == person.ID {
			gone = append(gone, s.id)
		}
	}
	m.said = slices.DeleteFunc(m.said, func(s statement) bool { return slices.Contains(gone, s.id) })
}

func (m *model) dropLog() {
	db, err := sql.Open("sqlite3", filepath.Join(m.dir, "facelive.db")+"?_secure_delete=on")
	require.NoError(m.t, err)
	defer db.Close()
	_, err = db.Exec("DELETE FROM log; PRAGMA wal_checkpoint(TRUNCATE)")
	require.NoError(m.t, err)
}

// tracesOf returns a person's ids, names, crops and vectors, but for any that a user has given to somebody else too.
func (m *model) tracesOf(person string) map[string][]byte {
	traces := map[string][]byte{}
	for id, name := range m.named {
		if m.heir(id, 0) == person {
			traces["id of "+name], traces["name "+name], traces["key "+name] = []byte(id), []byte(name), []byte(store.NameKey(name))
		}
	}
	var crops, others [][]byte
	entries, _ := m.store.PhotoEntries()
	for _, entry := range entries {
		photo, _ := m.store.Photo(entry.ID)
		switch {
		case entry.Person != person:
			others = append(others, photo.Crop)
		case photo.Sighting == "" && entry.Digest[0] != 's':
			crops = append(crops, photo.Crop)
		}
	}
	for key, a := range m.present() {
		t := m.faces[key]
		if a.Person != nil && *a.Person == person && !slices.ContainsFunc(others, func(crop []byte) bool { return bytes.Equal(crop, t.Best.Crop) }) {
			mean, _ := face.Mean(t.Samples)
			crops, traces["mean of "+key], traces["sample of "+key] = append(crops, t.Best.Crop), mean.Pack()[:400], t.Samples[0].Vector.Pack()[:400]
		}
	}
	for i, crop := range crops {
		traces[fmt.Sprint("crop ", i)] = crop[len(crop)-200:]
	}
	return traces
}

// check holds each face to the last that was said of it.
func (m *model) check(when string) {
	present, byHand := m.present(), map[string]bool{}
	for key, a := range present {
		is, isNot, nobody := "", map[string]bool{}, false
		for _, s := range m.said {
			person := m.heir(s.person, 0)
			switch {
			case !slices.Contains(s.faces, key) || s.kind == store.Parted:
			case s.kind == store.Dismissed:
				is, nobody = "", true
			case s.kind != store.Refused:
				is, nobody = s.person, false
				delete(isNot, person)
			case m.heir(is, s.id) == s.person:
				is, isNot[person] = "", true
			case m.heir(is, 0) != person:
				isNot[person] = true
			}
		}
		shown := ""
		if a.Person != nil {
			shown = *a.Person
		}
		byHand[key] = is != ""
		if is != "" {
			require.Equal(m.t, m.named[m.heir(is, 0)], m.named[shown], "%s: %s", when, key)
		}
		require.False(m.t, isNot[shown] || nobody && shown != "", "%s: %s is %s", when, key, m.named[shown])
	}
	for _, s := range m.said {
		for _, other := range s.others {
			if len(s.faces) == 0 || present[s.faces[0]].ID == "" || present[other].ID == "" {
				continue
			}
			a, b := present[s.faces[0]], present[other]
			require.False(m.t, a.Stranger != nil && b.Stranger != nil && *a.Stranger == *b.Stranger, "%s: %s and %s are one stranger", when, s.faces[0], other)
			require.False(m.t, a.Person != nil && b.Person != nil && *a.Person == *b.Person && (!byHand[s.faces[0]] || !byHand[other]), "%s: %s and %s have one name", when, s.faces[0], other)
		}
	}
}
