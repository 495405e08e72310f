package pipeline

import (
	"cmp"
	"slices"
	"time"

	"facelive/face"
)

// secondVectors returns the second network's vectors of so many of a track's best crops, or more. It costs twice
// as much as the first, so a crop that it has described gives way only to a far better one.
func (p *Pipeline) secondVectors(s *trackState, crops int) ([]face.Vector, error) {
	const farBetter = 1.4
	network := p.pack.Second()
	if network == nil {
		return nil, nil
	}
	bestFirst := func(a, b face.Sample) int { return cmp.Compare(b.Quality, a.Quality) }
	s.seconds = slices.DeleteFunc(s.seconds, func(known face.Sample) bool { return s.crops[known.ID].Picture == nil })
	crops = max(crops, len(s.seconds))
	for _, sample := range slices.SortedStableFunc(slices.Values(s.set.Samples()), bestFirst) {
		crop := s.crops[sample.ID]
		if crop.Picture == nil || slices.ContainsFunc(s.seconds, func(known face.Sample) bool { return known.ID == sample.ID }) {
			continue
		}
		if len(s.seconds) == crops && sample.Quality < farBetter*s.seconds[crops-1].Quality {
			break
		}
		began := time.Now()
		v, err := network.Describe(crop.Picture, crop.Detection.Landmarks, sample.ID%2 == 0)
		p.options.Timed("second", began)
		if err != nil {
			return nil, err
		}
		sample.Vector = v
		s.seconds = append(s.seconds[:min(len(s.seconds), crops-1)], sample)
		slices.SortStableFunc(s.seconds, bestFirst)
	}
	vectors := make([]face.Vector, len(s.seconds))
	for i, sample := range s.seconds {
		vectors[i] = sample.Vector
	}
	return vectors, nil
}
