package gallery

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"facelive/detect"
	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/internal/store"
	"facelive/models"
	"facelive/recognize"
)

// DescribeSightings makes this pack's sets from the crops of those sightings that have none.
func (l *Library) DescribeSightings(ctx context.Context, ids []string, progress jobs.Progress) error {
	const part = 64 // sets that are stored at once
	done := 0
	for some := range slices.Chunk(ids, part) {
		var mutex sync.Mutex
		sets := map[string][]face.Sample{}
		err := jobs.Each(ctx, some, "", jobs.Silent, func(id string) error {
			samples, err := l.describeSighting(id)
			if len(samples) > 0 {
				mutex.Lock()
				defer mutex.Unlock()
				sets[id] = samples
			}
			return err
		})
		done += len(some)
		if err == nil && len(sets) > 0 {
			err = l.Store.AddSets(l.Pack.Network(), sets)
			progress("Describing faces with "+l.Pack.Name(), done, len(ids))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// describeSighting returns nothing for a sighting that has a set, or no crop.
func (l *Library) describeSighting(id string) (samples []face.Sample, err error) {
	if _, err := l.Store.Samples(id, l.Pack.Network()); !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	crops, err := l.Store.Crops(id)
	if err != nil {
		return nil, err
	}
	for _, stored := range crops {
		crop, d, err := locate(l.Pack, stored)
		if crop == nil { // one damaged picture must not stop all naming
			continue
		}
		if err != nil {
			return nil, err
		}
		look := detect.Assess(crop, d)
		for _, mirrored := range []bool{false, true} {
			sample := look.Sample(d)
			sample.Vector, err = l.Pack.Describe(crop, d.Landmarks, mirrored)
			if err != nil {
				return nil, err
			}
			samples = append(samples, sample)
		}
	}
	return samples, nil
}

// SecondVectors returns the second network's vectors of a sighting's best crops. They are made when first asked for, and stored.
func (l *Library) SecondVectors(sighting string) (vectors []face.Vector, err error) {
	pack := l.Pack.Second()
	if pack == nil {
		return nil, nil
	}
	samples, err := l.Store.Samples(sighting, pack.Network())
	if errors.Is(err, store.ErrNotFound) {
		samples, err = l.describeBestCrops(sighting, pack)
	}
	for _, s := range samples {
		vectors = append(vectors, s.Vector)
	}
	return vectors, err
}

func (l *Library) describeBestCrops(sighting string, pack *models.Pack) (samples []face.Sample, err error) {
	crops, err := l.Store.Crops(sighting)
	if err != nil {
		return nil, err
	}
	for i, stored := range crops[:min(len(crops), recognize.SecondCrops)] {
		crop, d, err := locate(pack, stored)
		if crop == nil { // one damaged picture must not stop all naming
			continue
		}
		if err != nil {
			return nil, err
		}
		v, err := pack.Describe(crop, d.Landmarks, i == 1)
		if err != nil {
			return nil, err
		}
		samples = append(samples, face.Sample{Vector: v, Quality: 1})
	}
	if len(samples) == 0 {
		return nil, nil
	}
	return samples, l.Store.AddSets(pack.Network(), map[string][]face.Sample{sighting: samples})
}

// refusals returns the faces that are not each person, as [recognize.Gallery.Refusing] takes them.
func (l *Library) refusals(ctx context.Context, progress jobs.Progress) (map[string][]face.Vector, error) {
	ids, err := l.Store.Undescribed(l.Pack.Network(), true)
	if err == nil {
		err = l.DescribeSightings(ctx, ids, progress)
	}
	if err != nil {
		return nil, err
	}
	all, err := l.Store.Refusals(l.Pack.Network())
	byPerson := map[string][]face.Vector{}
	for _, r := range all {
		byPerson[r.Person] = append(byPerson[r.Person], r.Mean)
	}
	return byPerson, err
}

// rulings are by visit.
type rulings map[string][]store.Ruling

func (l *Library) loadRulings() (rulings, error) {
	all, err := l.Store.Rulings()
	byVisit := rulings{}
	for _, r := range all {
		byVisit[r.Visit] = append(byVisit[r.Visit], r)
	}
	return byVisit, err
}

// Overrule lays what a user has decided of a camera's track over its verdict, and reports whether they gave it its name.
func (l *Library) Overrule(visit string, track int, v recognize.Verdict) (_ recognize.Verdict, byHand bool) {
	for _, r := range (*l.rulings.Load())[visit] {
		switch {
		case track < r.First || track > r.Last:
		case r.Person != "":
			return recognize.Verdict{Status: recognize.Known, Person: r.Person, Name: r.Name, Confidence: 1, Evidence: v.Evidence}, true
		case r.Dismissed, v.Person != "" && strings.Contains(r.NotPeople, v.Person):
			return recognize.Verdict{Status: recognize.Unknown, Dismissed: r.Dismissed, Evidence: v.Evidence}, false
		}
	}
	return v, false
}
