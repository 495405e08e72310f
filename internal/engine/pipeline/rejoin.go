package pipeline

import (
	"slices"
	"time"

	"facelive/face"
)

// maxHoldBack is the longest that a new track is held back while it may be an old one.
const maxHoldBack = 350 * time.Millisecond

// rejoin merges a new track into a lost one nearby that shows the same face, and
// returns the track that the face now belongs to. Somebody who comes from behind a
// pillar first shows half a face, which is too little to match. So a new track that is
// somewhat like a lost one is held back, unannounced, for a few more samples.
func (p *Pipeline) rejoin(s *trackState) *trackState {
	thresholds, samples := p.pack.Thresholds(), s.set.Samples()
	if s.id != 0 || len(samples) == 0 {
		return s
	}
	latest := samples[len(samples)-1]
	var old *trackState
	likeness := 2 * thresholds.Different / 3
	partlyCovered := false
	for _, t := range p.tracker.LostNear(s.motion) {
		// A much poorer face just where a track was is usually that same face, partly
		// covered, and not somebody else after a cut.
		clearer := func(known face.Sample) bool { return 0.6*known.Quality > latest.Quality }
		partlyCovered = partlyCovered || t.DisplacedBy(s.motion) && slices.ContainsFunc(p.states[t].set.Samples(), clearer)
		if l := p.likeness(p.states[t], latest.Vector, latest.Quality, latest.Size); l > likeness {
			old, likeness = p.states[t], l
		}
	}
	s.heldBack = partlyCovered || old != nil && s.motion.Seen-s.motion.Start < maxHoldBack
	if old == nil || likeness < thresholds.Same {
		return s
	}
	p.tracker.Join(old.motion, s.motion)
	p.forget(s)
	old.absorb(s, latest)
	return old
}

// absorb takes over a young track's path, and only the sample that matched: its
// earlier ones may show half a face.
func (s *trackState) absorb(young *trackState, sample face.Sample) {
	s.path = slices.Concat(s.path, young.path)
	s.look, s.detection, s.detectedAt = young.look, young.detection, young.detectedAt
	s.sketch = young.sketch
	s.add(sample, young.crops[sample.ID])
}
