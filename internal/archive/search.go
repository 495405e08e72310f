package archive

import (
	"context"
	"math"
	"slices"

	"facelive/face"
	"facelive/internal/enroll"
	"facelive/internal/gallery"
	"facelive/internal/store"
	"facelive/recognize"
)

// Search returns a person's appearances, in order of file and time. The person is a name or an id.
func (a *Archive) Search(ctx context.Context, nameOrID string, f Filter) ([]store.Appearance, error) {
	if err := a.Relabel(ctx); err != nil {
		return nil, err
	}
	found, err := a.appearancesOf(nameOrID)
	if err != nil {
		return nil, err
	}
	return a.filter(found, f)
}

func (a *Archive) appearancesOf(nameOrID string) ([]store.Appearance, error) {
	person, err := a.store.Find(nameOrID)
	if err != nil {
		return nil, err
	}
	return a.store.AppearancesOf(person.ID)
}

// Unusable is a photo in which there is no face to search for.
type Unusable struct{ error }

func (u Unusable) Unwrap() error { return u.error }

// SearchPhoto is like [Archive.Search], for a face in a file, picked as by [enroll.Options].
// It stores nothing of it. Each confidence is that of being that face.
func (a *Archive) SearchPhoto(ctx context.Context, path string, pick int, f Filter) ([]store.Appearance, error) {
	if err := a.Relabel(ctx); err != nil {
		return nil, err
	}
	if err := a.library.Refresh(ctx, a.progress); err != nil {
		return nil, err
	}
	enroller, err := enroll.New(ctx, a.library, enroll.Options{Face: pick, Force: true}, gallery.Silent)
	if err != nil {
		return nil, err
	}
	offer := enroller.Read(ctx, store.Person{}, path)
	if offer.Err != nil {
		return nil, Unusable{offer.Err}
	}
	var photos []recognize.Photo
	for _, p := range offer.Photos {
		photos = append(photos, p.Vectors)
	}
	found, err := a.like(ctx, photos)
	if err != nil {
		return nil, err
	}
	return a.filter(found, f)
}

// like returns the tracks that would be named as these photos' person, if nobody else were enrolled.
func (a *Archive) like(ctx context.Context, photos []recognize.Photo) ([]store.Appearance, error) {
	guest, err := a.library.Guest(photos)
	if err != nil {
		return nil, err
	}
	rule, err := a.rule()
	if err != nil {
		return nil, err
	}
	var opinions []store.Opinion
	centre := []face.Vector{recognize.Centre(photos)}
	if err := a.store.ScanMeans(a.library.Pack.Name(), func(track string, mean []byte) {
		if a.near(mean, centre) {
			opinions = append(opinions, store.Opinion{Track: track})
		}
	}); err != nil {
		return nil, err
	}
	if err := a.judge(ctx, opinions, guest, rule); err != nil {
		return nil, err
	}
	var ids []string
	confidence := map[string]float64{}
	for _, o := range slices.DeleteFunc(opinions, func(o store.Opinion) bool { return o.Person == "" }) {
		ids, confidence[o.Track] = append(ids, o.Track), math.Round(o.Confidence*1e4)/1e4
	}
	found, err := a.store.AppearancesWith(ids)
	for i := range found {
		found[i].Confidence = confidence[found[i].ID]
	}
	return found, err
}

// ScreenTime returns the seconds that appearances last.
func ScreenTime(appearances []store.Appearance) (seconds float64) {
	for _, a := range appearances {
		seconds += a.End - a.Start
	}
	return toMilliseconds(seconds)
}

func toMilliseconds(seconds float64) float64 { return math.Round(1000*seconds) / 1000 }
