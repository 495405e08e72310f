// Package gallery derives from stored photos all that recognition needs, and
// publishes it as immutable snapshots.
package gallery

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/internal/store"
	"facelive/models"
	"facelive/recognize"
)

// Library is a store as one model pack sees it. It is safe for concurrent use.
type Library struct {
	Store *store.Store
	Pack  *models.Pack

	snapshot atomic.Pointer[recognize.Gallery]
	rulings  atomic.Pointer[rulings]
	purges   atomic.Int64
	training sync.Mutex // held while the slow parts are derived

	mutex   sync.Mutex // guards the rest
	shared  *recognize.Shared
	version int64       // of shared
	state   store.State // at the snapshot
	people  []recognize.Person
	seconds []recognize.Person // the same people, by the second network
	refused map[string][]face.Vector
	onPurge func(gone []recognize.Person)
}

// New returns a library whose snapshot is empty until it is updated.
func New(s *store.Store, pack *models.Pack) *Library {
	l := &Library{Store: s, Pack: pack, state: store.State{Revision: -1}, onPurge: func([]recognize.Person) {}}
	l.rulings.Store(&rulings{})
	l.snapshot.Store(recognize.NewGallery(nil, nil, nil))
	return l
}

// OnPurge has forget called when any process has erased a face at a user's wish, as the snapshot
// changes. It is given those who were in the gallery and are no longer.
func (l *Library) OnPurge(forget func(gone []recognize.Person)) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.onPurge = forget
}

// Purges returns the store's count of purges, as far as [Library.OnPurge] has told of them.
func (l *Library) Purges() int64 { return l.purges.Load() }

// Gallery returns the newest snapshot.
func (l *Library) Gallery() *recognize.Gallery { return l.snapshot.Load() }

// Update derives whatever is missing, and publishes a snapshot. It can be cut
// off at any point, and the next call goes on from there.
func (l *Library) Update(ctx context.Context, progress jobs.Progress) error {
	if err := l.Refresh(ctx, progress); err != nil {
		return err
	}
	l.training.Lock()
	defer l.training.Unlock()
	if err := l.train(ctx, progress); err != nil {
		return err
	}
	return l.Refresh(ctx, progress)
}

// Refresh is the quick part of [Library.Update]. It publishes the people as they
// are now, with the shared models at hand, so that a change takes effect while
// those are being learned again.
func (l *Library) Refresh(ctx context.Context, progress jobs.Progress) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	state, err := l.Store.State()
	if err != nil || state.Revision == l.state.Revision {
		return err
	}
	people, err := l.Centres(ctx, progress)
	if err != nil {
		return err
	}
	stored, err := l.Store.Shared(l.Pack.Network())
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if err == nil && stored.Version != l.version {
		if shared := l.decodeShared(stored); shared != nil {
			l.shared, l.version = shared, stored.Version
		}
	}
	seconds, errSeconds := l.secondCentres(ctx, progress)
	refused, errRefused := l.refusals(ctx, progress)
	decided, errDecided := l.loadRulings()
	if err := cmp.Or(errSeconds, errRefused, errDecided); err != nil {
		return err
	}
	if state.Purges != l.state.Purges {
		defer l.purges.Store(state.Purges)
		defer l.onPurge(missing(l.people, people))
	}
	l.state, l.people, l.seconds, l.refused = state, people, seconds, refused
	if l.shared == nil {
		people = nil
	}
	shared, version := l.shared, l.version
	l.rulings.Store(&decided)
	snapshot := recognize.NewGallery(people, shared, func(id string) (*recognize.Profile, error) { return l.profile(id, shared, version) })
	l.snapshot.Store(l.seconded(snapshot, seconds).Refusing(refused))
	return nil
}

func (l *Library) seconded(g *recognize.Gallery, seconds []recognize.Person) *recognize.Gallery {
	if l.Pack.Second() == nil {
		return g
	}
	return g.Seconded(l.Pack.Second().Metric(), seconds)
}

func missing(before, now []recognize.Person) []recognize.Person {
	stays := map[string]bool{}
	for _, p := range now {
		stays[p.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(before), func(p recognize.Person) bool { return stays[p.ID] })
}

// profile loads a person's profile, or fits one if it is not stored yet.
func (l *Library) profile(id string, shared *recognize.Shared, version int64) (*recognize.Profile, error) {
	profile := new(recognize.Profile)
	if model, err := l.Store.Profile(id, version); err == nil && profile.UnmarshalBinary(model) == nil {
		return profile, nil
	}
	photos, err := l.Photos(id)
	if err != nil || len(photos) == 0 {
		return nil, err
	}
	return shared.Fit(photos)
}

// Guest returns a gallery of one person who is not enrolled, and stores nothing.
func (l *Library) Guest(photos []recognize.Photo) (*recognize.Gallery, error) {
	return l.beside(nil, "guest", photos)
}

// With returns the snapshot with some photos standing for a person, and stores nothing. No face is dismissed in it.
func (l *Library) With(person string, photos []recognize.Photo) (*recognize.Gallery, error) {
	l.mutex.Lock()
	others := slices.DeleteFunc(slices.Clone(l.people), func(p recognize.Person) bool { return p.ID == person })
	refused, seconds := maps.Clone(l.refused), l.seconds
	l.mutex.Unlock()
	delete(refused, "")
	everyone, err := l.beside(others, person, photos)
	if err != nil {
		return nil, err
	}
	return l.seconded(everyone, seconds).Refusing(refused), nil
}

func (l *Library) beside(others []recognize.Person, person string, photos []recognize.Photo) (_ *recognize.Gallery, err error) {
	l.mutex.Lock()
	shared, version := l.shared, l.version
	l.mutex.Unlock()
	if shared == nil {
		shared, err = recognize.LearnUnder(l.Pack.Metric(), [][]recognize.Photo{photos})
		if err != nil {
			return nil, err
		}
	}
	profile, err := shared.Fit(photos)
	everyone := append(others, recognize.Person{ID: person, Mean: recognize.Centre(photos)})
	return recognize.NewGallery(everyone, shared, func(id string) (*recognize.Profile, error) {
		if id == person {
			return profile, nil
		}
		return l.profile(id, shared, version)
	}), err
}

// Watch keeps the snapshot current until ctx ends, whichever process changes the store.
// It calls changed after each change, since the slow parts are then due.
func (l *Library) Watch(ctx context.Context, log *slog.Logger, changed func()) {
	seen := int64(-1)
	for wait := time.Duration(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		wait = 200 * time.Millisecond
		state, err := l.Store.State()
		if err == nil && state.Revision != seen {
			err = l.Refresh(ctx, jobs.Silent)
		}
		if err != nil && ctx.Err() == nil {
			log.Error("the gallery cannot be updated", "reason", err)
			wait = 10 * time.Second
		}
		if err == nil && state.Revision != seen {
			seen = state.Revision
			changed()
		}
	}
}
