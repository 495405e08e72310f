package people

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"facelive/internal/store"
)

// Scope says how much of a person goes. Their face always does.
type Scope string

// The scopes.
const (
	Everything Scope = "everything"
	Consent    Scope = "consent"    // it is withdrawn; their PIN and attendance stay
	Membership Scope = "membership" // they are deactivated; their attendance stays
)

// Erasure says what goes with a person, or has gone.
type Erasure struct {
	store.Holdings
	// Doubtful may show them too. They stay unless they are chosen.
	Doubtful []store.Appearance `json:"doubtful"`
	// Warnings say what could not be looked through or removed.
	Warnings []string `json:"warnings"`

	sightings []string
}

// SightingIDs returns the ids of those that go.
func (e Erasure) SightingIDs() []string { return e.sightings }

// Log reports what was left, where nobody could be asked.
func (e Erasure) Log(log *slog.Logger) {
	var ids []string
	for _, a := range e.Doubtful {
		ids = append(ids, a.ID)
	}
	if len(ids) > 0 {
		log.Warn("some faces may show somebody who was erased, and are left among the strangers", "sightings", ids)
	}
	for _, warning := range e.Warnings {
		log.Warn("an erasure may not be complete", "reason", warning)
	}
}

// PlanErasure finds a person by their face, says what erasing them would take, and changes nothing.
// chosen are those of the doubtful sightings that a user has said show them.
func (r *Registry) PlanErasure(ctx context.Context, person string, scope Scope, chosen []string) (e Erasure, err error) {
	if _, err := r.store.Person(person); err != nil {
		return e, err
	}
	e, err = r.find(ctx, person)
	if err != nil {
		return e, err
	}
	for _, id := range chosen {
		i := slices.IndexFunc(e.Doubtful, func(a store.Appearance) bool { return a.ID == id })
		switch {
		case i >= 0:
			e.sightings, e.Doubtful = append(e.sightings, id), slices.Delete(e.Doubtful, i, i+1)
		case !slices.Contains(e.sightings, id):
			return e, Mistake(fmt.Sprintf("%q is not among the doubtful faces, so nothing was erased", id))
		}
	}
	e.Holdings, err = r.store.Holdings(person, e.sightings)
	if scope != Everything {
		e.Records = 0
	}
	return e, err
}

func (r *Registry) find(ctx context.Context, person string) (e Erasure, err error) {
	e.Doubtful, e.Warnings = []store.Appearance{}, []string{}
	if r.library.Pack == nil {
		e.Warnings = append(e.Warnings, "with no model pack, faces that do not have their name were not looked through")
		e.sightings, err = r.store.OwnSightings(person)
		return e, err
	}
	matches, err := r.history.Find(ctx, person)
	e.sightings, e.Doubtful = matches.Certain, append(e.Doubtful, matches.Doubtful...)
	if matches.Unchecked > 0 {
		e.Warnings = append(e.Warnings, fmt.Sprintf("%d nameless faces have no picture and were seen with another model pack, so they were not looked through", matches.Unchecked))
	}
	return e, err
}

// Erase removes what [Registry.PlanErasure] says, from the files and from every process's memory.
func (r *Registry) Erase(ctx context.Context, person string, scope Scope, chosen []string) (Erasure, error) {
	e, err := r.PlanErasure(ctx, person, scope, chosen)
	if err != nil {
		return e, err
	}
	erase := map[Scope]func(string, []string) error{Everything: r.store.Erase, Consent: r.store.Withdraw, Membership: r.store.Deactivate}[scope]
	if err := r.change(ctx, func() error { return erase(person, e.sightings) }); err != nil {
		return e, err
	}
	action := map[Scope]store.Action{Everything: store.DidErase, Consent: store.DidWithdraw, Membership: store.DidDeactivate}[scope]
	if err := r.Log(action, person); err != nil {
		e.Warnings = append(e.Warnings, err.Error())
	}
	if _, err := r.store.Sweep(); err != nil {
		e.Warnings = append(e.Warnings, err.Error())
	}
	return e, nil
}

// RemovePhotos erases photos, and returns how many there were. Before somebody's last
// goes it notes which sightings show them, or erasing them later could not find those.
func (r *Registry) RemovePhotos(ctx context.Context, photos ...string) (removed int, err error) {
	byOwner := map[store.Person][]string{}
	for _, id := range photos {
		owner, err := r.store.Owner(id)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return 0, err
		}
		byOwner[owner] = append(byOwner[owner], id)
	}
	theirs := map[store.Person]Erasure{}
	for owner, ids := range byOwner {
		if len(ids) < owner.Photos {
			continue
		}
		theirs[owner], err = r.find(ctx, owner.ID)
		if err != nil {
			return 0, err
		}
	}
	var unlogged error
	err = r.change(ctx, func() error {
		for owner, ids := range byOwner {
			if err := r.store.ErasePhotos(owner.ID, ids, theirs[owner].sightings); err != nil {
				return err
			}
			removed += len(ids)
			unlogged = errors.Join(unlogged, r.Log(store.DidErasePhotos, append([]string{owner.ID}, ids...)...))
		}
		return nil
	})
	return removed, errors.Join(err, unlogged)
}

// EraseStranger removes a stranger's sightings, and the decisions about them.
func (r *Registry) EraseStranger(ctx context.Context, stranger int64) error {
	err := r.change(ctx, func() error { return r.store.EraseStranger(stranger) })
	return r.logged(err, store.DidEraseStranger, number(stranger))
}

// DeleteSighting removes one. A decision about it stays, with one crop.
func (r *Registry) DeleteSighting(ctx context.Context, id string) error {
	err := r.change(ctx, func() error { return r.store.DeleteSighting(id) })
	return r.logged(err, store.DidEraseSighting, id)
}
