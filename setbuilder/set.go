// Package setbuilder keeps a track's sliding image set: a bounded number of good,
// varied samples. It also says when another sample is worth its cost.
//
// Nothing here depends on who is enrolled, so a set can be named again later,
// against another gallery, without its video.
package setbuilder

import (
	"math"
	"slices"
	"time"

	"facelive/face"
)

// Capacity is the most samples that a set holds.
const Capacity = 16

const (
	eager    = 2                      // samples taken as fast as they come
	spacing  = 350 * time.Millisecond // closer frames are near copies, and add nothing
	check    = 950 * time.Millisecond // a full set still looks for a swapped face, less often as it ages
	halfLife = time.Minute            // of a sample's worth, so that the set slides
	better   = 1.2                    // the gain in quality that is worth a sample
)

// Set is one track's samples. The zero value is an empty set.
// It is not safe for concurrent use.
type Set struct {
	// Frugal makes it want only its first few samples, much better views, and rare checks.
	Frugal bool
	// Cosine, if set, stands for the plain one in [Set.Likeness].
	Cosine func(a, b []float32) float64

	samples []face.Sample
	mean    face.Vector
	latest  face.Sample
	first   time.Duration
	offered int
}

// Samples returns the members, oldest first. The slice is the caller's.
func (s *Set) Samples() []face.Sample { return slices.Clone(s.samples) }

// Offered returns how many samples have been added, including those that left.
func (s *Set) Offered() int { return s.offered }

// Wants reports whether a face of this quality and width, seen at this time,
// should be turned into a sample.
func (s *Set) Wants(at time.Duration, quality, size float64) bool {
	if s.offered == 0 {
		return true
	}
	var best float64
	for _, sample := range s.samples {
		best = max(best, sample.Quality)
	}
	waited := at - s.latest.Time
	switch {
	case s.Frugal && s.offered > eager:
		return waited >= 3*check || waited >= spacing && quality > better*better*best
	case waited >= min(max(check, (at-s.first)/3), 3*check):
		return true
	case quality < best/2:
		return false
	case s.offered < eager:
		return true
	default:
		return waited >= spacing && (s.offered < enough(size) || quality > better*best)
	}
}

// enough is how many samples a face of this width needs: small faces are noisy,
// and noise averages out.
func enough(size float64) int {
	return min(max(int(140/size), 3), Capacity)
}

// Add puts a sample in the set and returns the ID that it gave it. A full set
// drops its least useful member, which may be the new one.
func (s *Set) Add(sample face.Sample) int {
	s.offered++
	sample.ID = s.offered
	s.latest = sample
	if s.offered == 1 {
		s.first = sample.Time
	}
	s.samples = append(s.samples, sample)
	if len(s.samples) > Capacity {
		i := s.leastUseful(sample.Time)
		s.samples = slices.Delete(s.samples, i, i+1)
	}
	s.mean, _ = face.Mean(s.samples)
	return sample.ID
}

// leastUseful finds the sample that is poorest, oldest and most like another.
func (s *Set) leastUseful(now time.Duration) int {
	worst, lowest := 0, math.Inf(1)
	for i, sample := range s.samples {
		var twin float64
		for j, other := range s.samples {
			if j != i {
				twin = max(twin, sample.Vector.Dot(other.Vector))
			}
		}
		// Novelty is capped: a sample unlike all others is more often bad than new.
		novelty := 0.1 + min(1-twin, 0.2)
		worth := sample.Quality * novelty * math.Exp2(-float64(now-sample.Time)/float64(halfLife))
		if worth < lowest {
			worst, lowest = i, worth
		}
	}
	return worst
}

// Likeness returns the cosine between v and the set: its mean, or its latest
// sample if that is closer, as it is while a head turns. An empty set gives 0.
func (s *Set) Likeness(v face.Vector) float64 {
	if s.offered == 0 {
		return 0
	}
	if s.Cosine != nil {
		return max(s.Cosine(s.mean, v), s.Cosine(s.latest.Vector, v))
	}
	return max(s.mean.Dot(v), s.latest.Vector.Dot(v))
}
