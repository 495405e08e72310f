package history

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/internal/engine/enroll"
	"facelive/internal/store"
	"facelive/recognize"
)

// Unusable is a photo in which there is no face to search for.
type Unusable struct{ error }

func (u Unusable) Unwrap() error { return u.error }

// SearchPhoto is like [History.Search], for a face in a file, picked as by [enroll.Options].
// It stores nothing of it. Each confidence is that of being that face.
func (h *History) SearchPhoto(ctx context.Context, path string, pick int, f Filter) ([]store.Appearance, error) {
	_, found, err := h.SearchFace(ctx, path, enroll.Options{Face: pick}, f)
	return found, err
}

// SearchFace is like [History.SearchPhoto], and also returns the face that it sought, as a JPEG.
func (h *History) SearchFace(ctx context.Context, path string, which enroll.Options, f Filter) (sought []byte, found []store.Appearance, err error) {
	if err := h.Name(ctx); err != nil {
		return nil, nil, err
	}
	if err := h.describe(ctx); err != nil {
		return nil, nil, err
	}
	which.Force = true
	enroller, err := enroll.New(ctx, h.library, which, jobs.Silent)
	if err != nil {
		return nil, nil, err
	}
	offer := enroller.Read(ctx, store.Person{}, path)
	if offer.Err != nil {
		return nil, nil, Unusable{offer.Err}
	}
	var photos []recognize.Photo
	for _, p := range offer.Photos {
		photos = append(photos, p.Vectors)
	}
	found, err = h.like(ctx, photos)
	if err == nil {
		found, err = h.filter(found, f)
	}
	return offer.Photos[0].Crop, found, err
}

// like returns the sightings that would be named as these photos' person, if nobody else were
// enrolled. Mean vectors are enough for the plain cases, and far cheaper.
func (h *History) like(ctx context.Context, photos []recognize.Photo) ([]store.Appearance, error) {
	guest := recognize.Person{ID: "guest", Mean: recognize.Centre(photos)}
	rule, errRule := h.rule(recognize.Mean)
	near, errScan := h.sightingsNear(ctx, guest.Mean, true)
	if err := cmp.Or(errRule, errScan); err != nil {
		return nil, err
	}
	alone := recognize.NewMeanGallery([]recognize.Person{guest}, h.library.Pack.Metric())
	var opinions []store.Opinion
	for id, mean := range near {
		// If one night-time glimpse of the mean would leave no doubt, the set need not be read.
		glimpse, err := recognize.NewJudge(rule).Update(alone, []face.Sample{{Vector: mean, Quality: 1, Size: math.MaxInt16, Grey: true}})
		if err != nil {
			return nil, err
		}
		opinions = append(opinions, store.Opinion{Sighting: id, Verdict: glimpse, Judged: glimpse.Person != "" && glimpse.Confidence >= beyondDoubt})
	}
	if err := h.judge(ctx, opinions, alone, always(rule)); err != nil {
		return nil, err
	}
	if err := h.settle(ctx, opinions, photos); err != nil {
		return nil, err
	}
	matches := map[string]float64{}
	for _, o := range opinions {
		if o.Person != "" {
			matches[o.Sighting] = o.Confidence
		}
	}
	return h.appearancesAt(matches)
}

// appearancesAt returns some sightings, given by id with the confidence to show.
func (h *History) appearancesAt(confidence map[string]float64) ([]store.Appearance, error) {
	found, err := h.store.AppearancesWith(slices.Collect(maps.Keys(confidence)))
	for i := range found {
		found[i].Confidence = math.Round(confidence[found[i].ID]*1e4) / 1e4
	}
	return found, err
}

// settle judges the doubtful opinions again in full. Only they need a model to be trained.
func (h *History) settle(ctx context.Context, opinions []store.Opinion, photos []recognize.Photo) error {
	doubtful := func(o store.Opinion) bool { return o.Confidence > hopeless && o.Confidence < beyondDoubt }
	if !slices.ContainsFunc(opinions, doubtful) {
		return nil
	}
	for i, o := range opinions {
		opinions[i].Judged = !doubtful(o)
	}
	if err := h.library.Refresh(ctx, h.progress); err != nil {
		return err
	}
	guest, errGuest := h.library.Guest(photos)
	rule, errRule := h.rule(recognize.Fused)
	if err := cmp.Or(errGuest, errRule); err != nil {
		return err
	}
	return h.judge(ctx, opinions, guest, always(rule))
}
