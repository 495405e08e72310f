package people

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"facelive/internal/base/spans"
	"facelive/internal/store"
)

// Answers are a user's to "Is this Ada?", as sightings' ids. The first few in Yes give a photo each, if they are fit to.
type Answers struct {
	Yes, No []string
	// Together overrides a [SeenTogether].
	Together bool
}

const mostAnswers = 500

// Answer records a refusal of all that are not the person, and then a confirmation of all that are: both or neither.
func (r *Registry) Answer(ctx context.Context, person string, a Answers) ([]store.Decision, error) {
	p, err := r.store.Person(person)
	if err == nil {
		err = r.checkAnswers(p, a)
	}
	if err != nil {
		return nil, err
	}
	var made []store.Decision
	for _, c := range []Correction{{Kind: store.Refused, Person: p, many: a.No}, {Kind: store.Confirmed, Person: p, many: a.Yes}} {
		if len(c.many) == 0 {
			continue
		}
		d, err := r.Correct(ctx, c)
		if err != nil && d.ID == 0 && len(made) > 0 {
			_, errUndo := r.Undo(context.WithoutCancel(ctx), made[0].ID)
			err = errors.Join(err, errUndo)
		}
		if err != nil {
			return nil, err
		}
		made = append(made, d)
	}
	return made, nil
}

func (r *Registry) checkAnswers(p store.Person, a Answers) error {
	all := slices.Concat(a.Yes, a.No)
	switch {
	case len(all) == 0 || len(all) > mostAnswers:
		return Mistake(fmt.Sprintf("give from 1 to %d faces, in yes and no", mostAnswers))
	case len(slices.Compact(slices.Sorted(slices.Values(all)))) < len(all):
		return Mistake("a face can have only one answer")
	}
	yes, errYes := r.store.AppearancesWith(a.Yes)
	no, errNo := r.store.AppearancesWith(a.No)
	if err := cmp.Or(errYes, errNo); err != nil {
		return err
	}
	if len(yes)+len(no) < len(all) {
		return fmt.Errorf("one of these faces was %w; it may just have been erased", store.ErrNotFound)
	}
	for _, face := range yes {
		if face.Person != nil && *face.Person != p.ID {
			return Mistake(fmt.Sprintf("a face in %s has been named %s meanwhile", face.Source, *face.Name))
		}
	}
	if a.Together {
		return nil
	}
	for i, j := range spans.Overlaps(yes, store.Appearance.Span) {
		if !yes[i].Picture && !yes[j].Picture {
			return SeenTogether(fmt.Sprintf("two of these faces are side by side in %s", yes[i].Source))
		}
	}
	return r.checkNotBeside(a.Yes, p)
}
