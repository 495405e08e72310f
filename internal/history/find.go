package history

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"facelive/internal/store"
	"facelive/recognize"
)

// Matches are the sightings that show a person, whether or not they have the name.
type Matches struct {
	// Certain have the name, or would get it at the highest strictness. None is another person's.
	Certain []string
	// Doubtful may show them. Each confidence is that of being them, and the likeliest is first.
	Doubtful []store.Appearance
	// Unchecked counts the nameless sightings that could not be compared, since they have only another network's vectors.
	Unchecked int
}

// Find looks for a person by their face.
func (h *History) Find(ctx context.Context, person string) (m Matches, err error) {
	if err := h.Name(ctx); err != nil {
		return m, err
	}
	if err := h.describe(ctx); err != nil {
		return m, err
	}
	m.Certain, err = h.store.OwnSightings(person)
	if err != nil {
		return m, err
	}
	photos, err := h.faceOf(ctx, person, m.Certain)
	if err != nil || len(photos) == 0 {
		return m, err
	}
	m.Unchecked, err = h.store.Incomparable(h.network())
	if err != nil {
		return m, err
	}
	return m, h.findMore(ctx, person, photos, &m)
}

// faceOf returns a person's photos or, if they have none left, their sightings in that form.
func (h *History) faceOf(ctx context.Context, person string, sightings []string) ([]recognize.Photo, error) {
	const enough = 32
	if err := h.library.Refresh(ctx, h.progress); err != nil {
		return nil, err
	}
	photos, err := h.library.Photos(person)
	if err != nil || len(photos) > 0 {
		return photos, err
	}
	for _, id := range sightings[:min(len(sightings), enough)] {
		samples, err := h.store.Samples(id, h.network())
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		var photo recognize.Photo
		for _, s := range samples {
			photo = append(photo, s.Vector)
		}
		photos = append(photos, photo)
	}
	return photos, nil
}

func (h *History) findMore(ctx context.Context, person string, photos []recognize.Photo, m *Matches) error {
	centre := recognize.Centre(photos)
	means, err := h.sightingsNear(ctx, centre, false)
	if err != nil {
		return err
	}
	suspects, err := h.store.Suspects(person, slices.Collect(maps.Keys(means)))
	own := map[string]bool{}
	for _, id := range m.Certain {
		own[id] = true
	}
	suspects = slices.DeleteFunc(suspects, func(s store.Suspect) bool { return own[s.ID] })
	if err != nil || len(suspects) == 0 {
		return err
	}
	// Everybody else stays in the gallery, so that a face which is as like another person is not certain.
	everyone, errGallery := h.library.With(person, photos)
	rule, errRule := h.library.Pack.Rule(recognize.Fused, recognize.High)
	if err := cmp.Or(errGallery, errRule); err != nil {
		return err
	}
	opinions := make([]store.Opinion, len(suspects))
	for i, s := range suspects {
		opinions[i].Sighting = s.ID
	}
	if err := h.judge(ctx, opinions, everyone, always(rule)); err != nil {
		return err
	}
	doubtful := map[string]float64{}
	for i, s := range suspects {
		o := opinions[i]
		if o.Evidence.Best == nil || o.Evidence.Best.Person != person {
			o.Confidence = 0
		}
		switch {
		case o.Person == person && !s.Parted && cmp.Or(s.Opinion, person) == person:
			m.Certain = append(m.Certain, s.ID)
		case o.Confidence > hopeless, s.Opinion == person, means[s.ID] != nil && h.library.Pack.ThresholdMetric().Cosine(means[s.ID], centre) > h.library.Pack.Thresholds().Same:
			doubtful[s.ID] = o.Confidence
		}
	}
	m.Doubtful, err = h.appearancesAt(doubtful)
	slices.SortStableFunc(m.Doubtful, func(a, b store.Appearance) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return err
}
