package sentry

import (
	"math"
	"slices"
	"time"

	"facelive/capture"
)

// Sizes watches how large a camera's packets are, and decodes none. A still scene costs an encoder
// about the same at each place in its group of pictures, and whatever moves costs more. The zero value is ready to use.
type Sizes struct {
	// groups holds the running total of bytes after each frame of the last few, keyframes aside. The last is under way.
	groups   [][]float64
	key      float64 // the latest keyframe's bytes
	began    time.Duration
	interval time.Duration
	slack    float64 // the share by which false alarms have raised the bar
}

// Grew takes each unit of video, and reports whether the last few were clearly larger than usual.
func (s *Sizes) Grew(u capture.Unit) bool {
	const remembered, window, longest = 4, 4, 1000
	if u.Key {
		if s.groups != nil {
			s.interval, s.slack = u.DTS-s.began, 0.99*s.slack
		}
		s.groups, s.key, s.began = append(s.groups[max(len(s.groups)-remembered, 0):], []float64{0}), float64(len(u.Data)), u.DTS
		return false
	}
	last := len(s.groups) - 1
	if last < 0 || len(s.groups[last]) > longest {
		return last >= 0
	}
	at := len(s.groups[last])
	s.groups[last] = append(s.groups[last], s.groups[last][at-1]+float64(len(u.Data)))
	cost := func(group []float64, at int) float64 { return group[at] - group[max(at-window, 0)] }
	var before []float64
	for _, group := range s.groups[:last] {
		if at < len(group) {
			before = append(before, cost(group, at))
		}
	}
	if len(before) == 0 { // in a first group, there are only its own earlier frames to go by
		return at > 2*window && cost(s.groups[last], at) > 1.5*cost(s.groups[last], at-window)+leastGrowth
	}
	// Groups in which somebody moved are no measure, so it goes by one of the quietest.
	slices.Sort(before)
	return cost(s.groups[last], at) > (1.25+s.slack)*before[len(before)/4]+leastGrowth
}

// FalseAlarm says that packets grew and nothing had moved, as when an encoder is unsteady.
// The bar rises for some minutes, but only if keyframes will show what sizes then miss.
func (s *Sizes) FalseAlarm() {
	if s.keysAreNear() {
		s.slack += 0.25 + s.slack
	}
}

func (s *Sizes) keysAreNear() bool { return s.interval > 0 && s.interval < 2600*time.Millisecond }

// leastGrowth is fewer bytes than the smallest face costs as it moves, and more than a clock's digit.
const leastGrowth = 300

// Suffice reports whether keyframes and sizes together will notice a visit. They do if keyframes
// are too close for one to pass between, or if a still scene costs so little that any movement stands out.
func (s *Sizes) Suffice() bool {
	const little = 1.0 / 50
	if len(s.groups) == 0 {
		return false
	}
	least := math.Inf(1)
	for _, group := range s.groups {
		if frames := len(group) - 1; frames >= 10 {
			least = min(least, group[frames]/float64(frames))
		}
	}
	return s.keysAreNear() || least < little*s.key
}
