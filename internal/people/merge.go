package people

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"facelive/internal/store"
)

// Merge makes two people one, under the second's name. Unless forced, it refuses two who were in view together.
func (r *Registry) Merge(ctx context.Context, from, into string, force bool) (store.Decision, error) {
	if from == into {
		return store.Decision{}, store.ErrSamePerson
	}
	if err := r.catchUp(ctx); err != nil {
		return store.Decision{}, err
	}
	d, err := r.decide(ctx, func() (store.Decision, error) {
		theirs, errFrom := r.store.AppearancesOf(from)
		others, errInto := r.store.AppearancesOf(into)
		if err := cmp.Or(errFrom, errInto); err != nil {
			return store.Decision{}, err
		}
		met := meetings(theirs, others)
		if len(met) == 0 {
			return r.store.Merge(from, into, r.author, nil)
		}
		if !force {
			return store.Decision{}, SeenTogether(fmt.Sprintf("%s and %s were both seen in %s", *theirs[0].Name, *others[0].Name, met[0].Source))
		}
		var keep []string
		for _, a := range slices.Concat(theirs, others) {
			keep = append(keep, a.ID)
		}
		return r.store.Merge(from, into, r.author, keep)
	})
	return d, r.logged(err, store.DidMerge, from, into)
}

// catchUp names the sightings, for a change that goes by their names.
func (r *Registry) catchUp(ctx context.Context) error {
	if r.library.Pack == nil {
		return nil
	}
	return r.history.Name(ctx)
}

// MovePhoto gives a photo, and the sighting that it was taken from, to a person, who is made if they have no id.
func (r *Registry) MovePhoto(ctx context.Context, photo string, to store.Person) (store.Decision, error) {
	d, err := r.decide(ctx, func() (store.Decision, error) {
		if _, err := r.store.Photo(photo); err != nil {
			return store.Decision{}, err
		}
		faces, err := r.store.FacesBehind(photo)
		if err != nil {
			return store.Decision{}, err
		}
		facts := append([]store.Fact{{Kind: store.Is, Photo: photo}}, factsOn(faces, store.Is, "")...)
		return r.store.Decide(store.Draft{Kind: store.Moved, Author: r.author, Person: to, Facts: facts})
	})
	if err != nil || d.Person == nil {
		return d, err
	}
	return d, r.Log(store.DidMovePhoto, *d.Person, photo)
}

// MergeStrangers makes two strangers one, under the second's number.
func (r *Registry) MergeStrangers(ctx context.Context, from, into int64) (store.Decision, error) {
	d, err := r.decide(ctx, func() (store.Decision, error) { return r.store.MergeStrangers(from, into, r.author) })
	return d, r.logged(err, store.DidMergeStrangers, number(from), number(into))
}

// TellApart says that two people are not one, so that they are never suggested as a pair.
func (r *Registry) TellApart(ctx context.Context, person, other string) (store.Decision, error) {
	return r.decide(ctx, func() (store.Decision, error) { return r.store.TellApart(person, other, r.author) })
}

// TellStrangersApart is like [Registry.TellApart]. Naming either of the two then does not name the other.
func (r *Registry) TellStrangersApart(ctx context.Context, a, b int64) (store.Decision, error) {
	return r.decide(ctx, func() (store.Decision, error) { return r.store.TellStrangersApart(a, b, r.author) })
}

// MoveFace takes a sighting from its stranger, and gives it to another or, for zero, to a new one.
func (r *Registry) MoveFace(ctx context.Context, sighting string, into int64) (store.Decision, error) {
	return r.decide(ctx, func() (store.Decision, error) { return r.store.MoveFace(sighting, into, r.author) })
}
