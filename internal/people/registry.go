// Package people is the only way to change who is who: it enrols, corrects, moves, merges,
// withdraws and erases. The command line, the routes, the kiosk and the Go package all call it.
package people

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"sync"

	"golang.org/x/sync/semaphore"

	"facelive/internal/base/jobs"
	"facelive/internal/engine/gallery"
	"facelive/internal/history"
	"facelive/internal/store"
)

// Registry is safe for concurrent use. A change has reached the library's snapshot when its method
// returns. The names of stored sightings that it only bears on follow at the next [history.History.Name].
type Registry struct {
	library  *gallery.Library
	store    *store.Store
	history  *history.History
	author   string      // of decisions
	actor    store.Actor // in the log
	progress jobs.Progress
	changing *sync.Mutex         // lets one change be made at a time
	reading  *semaphore.Weighted // bounds the memory for decoding files
}

// New returns a registry whose decisions are recorded as an author's. A library with no pack can still
// merge and erase, though it then finds nobody by their face.
func New(library *gallery.Library, h *history.History, author string) *Registry {
	return &Registry{
		library: library, store: library.Store, history: h, author: author, actor: store.Actor{Via: author}, progress: jobs.Silent,
		changing: new(sync.Mutex), reading: semaphore.NewWeighted(2),
	}
}

// By returns the same registry for another author.
func (r *Registry) By(author string) *Registry {
	other := *r
	other.author, other.actor = author, store.Actor{Via: author}
	return &other
}

// As returns the same registry for an account. Its decisions bear the name, if one is given, and the log has the id.
func (r *Registry) As(account, name string) *Registry {
	other := *r
	other.author, other.actor.Account = cmp.Or(name, r.author), account
	return &other
}

// Log records what the author has done. The registry's own changes are logged unasked.
func (r *Registry) Log(action store.Action, ids ...string) error {
	if err := r.store.Log(r.actor, action, ids...); err != nil {
		return fmt.Errorf("that is done, but could not be logged: %w", err)
	}
	return nil
}

// logged logs a change that has been made. It does not take names.
func (r *Registry) logged(failure error, action store.Action, ids ...string) error {
	if failure != nil {
		return failure
	}
	return r.Log(action, ids...)
}

func number(id int64) string { return strconv.FormatInt(id, 10) }

// Showing returns the same registry, with its slow steps shown.
func (r *Registry) Showing(progress jobs.Progress) *Registry {
	shown := *r
	shown.progress, shown.history = progress, r.history.Showing(progress)
	return &shown
}

// change makes one, and then publishes it.
func (r *Registry) change(ctx context.Context, do func() error) error {
	r.changing.Lock()
	defer r.changing.Unlock()
	if err := do(); err != nil || r.library.Pack == nil {
		return err
	}
	return r.library.Refresh(context.WithoutCancel(ctx), r.progress)
}

// decide is like change, for one that is a decision.
func (r *Registry) decide(ctx context.Context, do func() (store.Decision, error)) (d store.Decision, err error) {
	err = r.change(ctx, func() error {
		d, err = do()
		return err
	})
	return d, err
}

// Add makes a person with no photo. Unless namesake is set, somebody who has that name is returned instead.
func (r *Registry) Add(name string, namesake bool) (store.Person, error) {
	return r.store.AddPerson(name, namesake)
}

// Rename gives a person another name.
func (r *Registry) Rename(ctx context.Context, person, name string) error {
	return r.change(ctx, func() error { return r.store.Rename(person, name) })
}

// Undo takes a decision back, and returns it as it was.
func (r *Registry) Undo(ctx context.Context, decision int64) (store.Decision, error) {
	d, err := r.decide(ctx, func() (store.Decision, error) { return r.store.Undo(decision) })
	return d, r.logged(err, store.DidUndo, number(decision))
}
