package history

import (
	"cmp"
	"math"
	"slices"

	"facelive/internal/store"
)

// Search returns a person's appearances, in files and then on cameras, by the names as they stand.
// The person is a name or an id. With none, it returns everybody's in the filter's files.
func (h *History) Search(nameOrID string, f Filter) (found []store.Appearance, err error) {
	if nameOrID == "" && len(f.Files) > 0 {
		found, err = h.appearancesIn(f.Files)
	} else {
		found, err = h.appearancesOf(nameOrID)
	}
	if err != nil {
		return nil, err
	}
	return h.filter(found, f)
}

func (h *History) appearancesOf(nameOrID string) ([]store.Appearance, error) {
	person, err := h.store.Find(nameOrID)
	if err != nil {
		return nil, err
	}
	return h.store.AppearancesOf(person.ID)
}

func (h *History) appearancesIn(patterns []string) ([]store.Appearance, error) {
	videos, err := h.videosMatching(patterns)
	if err != nil {
		return nil, err
	}
	found := []store.Appearance{}
	for video := range videos {
		more, err := h.store.AppearancesIn(video)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	slices.SortStableFunc(found, func(a, b store.Appearance) int { return cmp.Compare(a.Source, b.Source) })
	return found, nil
}

// ScreenTime returns the seconds that appearances last.
func ScreenTime(appearances []store.Appearance) (seconds float64) {
	for _, a := range appearances {
		seconds += a.End - a.Start
	}
	return toMilliseconds(seconds)
}

func toMilliseconds(seconds float64) float64 { return math.Round(1000*seconds) / 1000 }
