package history

import (
	"cmp"
	"slices"

	"facelive/internal/base/spans"
	"facelive/internal/store"
)

// worthAsking is the confidence above which a user is asked about a face that got no name. Below it, about one in twenty is right.
const worthAsking = 0.3

// Question is the near misses of one person.
type Question struct {
	Person store.Person `json:"person"`
	Count  int          `json:"count"`
}

// Questions returns everybody who has near misses. Those with the most faces to gain come first.
func (h *History) Questions() ([]Question, error) {
	misses, errMisses := h.nearMisses("")
	people, errPeople := h.store.People()
	questions, gain := []Question{}, map[string]float64{}
	for _, p := range people {
		for _, m := range misses[p.ID] {
			gain[p.ID] += m.Confidence
		}
		if gain[p.ID] > 0 {
			questions = append(questions, Question{p, len(misses[p.ID])})
		}
	}
	slices.SortStableFunc(questions, func(a, b Question) int { return cmp.Compare(gain[b.Person.ID], gain[a.Person.ID]) })
	return questions, cmp.Or(errMisses, errPeople)
}

// NearMisses returns so many of the nameless faces that came closest to a person, the likeliest
// first, and how many there are. Each confidence is that of being them.
func (h *History) NearMisses(person string, most int) (some []store.Appearance, count int, err error) {
	all, err := h.nearMisses(person)
	if err != nil {
		return nil, 0, err
	}
	misses, confidence := all[person], map[string]float64{}
	for _, m := range misses[:min(len(misses), most)] {
		confidence[m.ID] = m.Confidence
	}
	some, err = h.appearancesAt(confidence)
	slices.SortStableFunc(some, func(a, b store.Appearance) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return some, len(misses), err
}

// nearMisses are by person. None was in view beside that person.
func (h *History) nearMisses(person string) (map[string][]store.NearMiss, error) {
	all, err := h.store.NearMisses(person, worthAsking)
	if err != nil {
		return nil, err
	}
	byPerson := map[string][]store.NearMiss{}
	for _, m := range all {
		byPerson[m.Person] = append(byPerson[m.Person], m)
	}
	for id, misses := range byPerson {
		seen, err := h.store.SpansOf(id)
		if err != nil {
			return nil, err
		}
		var theirs []spans.Span
		for _, m := range misses {
			theirs = append(theirs, m.Span)
		}
		met := meeting(theirs, seen)
		byPerson[id] = nil
		for i, m := range misses {
			if !met[i] {
				byPerson[id] = append(byPerson[id], m)
			}
		}
	}
	return byPerson, nil
}

// meeting marks those of some spans that share a moment with one of some others.
func meeting(these, others []spans.Span) map[int]bool {
	met := map[int]bool{}
	for i, j := range spans.Overlaps(slices.Concat(these, others), func(s spans.Span) spans.Span { return s }) {
		if min(i, j) < len(these) && max(i, j) >= len(these) {
			met[min(i, j)] = true
		}
	}
	return met
}
