package redact

import (
	"slices"
	"time"

	"facelive/face"
	"facelive/internal/engine/pipeline"
)

// Mask says what is hidden at any time. It is safe for concurrent use.
type Mask struct {
	plan   *Plan
	choice Choice
	hidden map[*Track]bool
}

// Mask lays a choice over the plan.
func (p *Plan) Mask(c Choice) *Mask {
	m := &Mask{p, c, map[*Track]bool{}}
	for _, t := range p.Tracks {
		hidden, flipped := c.Flips[t.key()]
		if !flipped {
			hidden, _ = c.decide(t)
		}
		m.hidden[t] = hidden
	}
	return m
}

// cover is an area to hide. It gives way to a kept face that is in view, except in its core.
type cover struct{ area, core face.Box }

// withMargin takes in the hair, the ears and the chin, and the detector's error.
func withMargin(b face.Box) face.Box {
	const side, above, below = 0.19, 0.17, 0.12
	return face.Box{X: b.X - side*b.W, Y: b.Y - above*b.H, W: (1 + 2*side) * b.W, H: (1 + above + below) * b.H}
}

// at returns what is hidden at a time, and the kept faces that are in view.
func (m *Mask) at(at time.Duration) (covers []cover, kept []face.Box) {
	for _, t := range m.plan.Tracks {
		switch {
		case at < t.from || at > t.to:
		case m.hidden[t]:
			covers = t.appendCovers(covers, at)
		default:
			if box, seen := t.seenAt(at); seen {
				kept = append(kept, box.Grow(1.08))
			}
		}
	}
	for _, b := range m.choice.Boxes {
		if now := seconds(at); m.plan.Photo || now >= b.From && now <= b.To {
			covers = append(covers, cover{b.box(), b.box()})
		}
	}
	return covers, kept
}

func (t *Track) seenAt(at time.Duration) (face.Box, bool) {
	before, after, ok := t.path.around(at)
	return between(before, after, at), ok && after.at-before.at <= gap
}

func (t *Track) appendCovers(covers []cover, at time.Duration) []cover {
	own := len(covers)
	// Guesses that agree make one cover, which looks calmer than several.
	add := func(c cover) {
		for i, other := range covers[own:] {
			if c.area.IoU(other.area) > 0.5 && (c.core == face.Box{} || other.core == face.Box{}) {
				if c.core == (face.Box{}) {
					c.core = other.core
				}
				covers[own+i] = cover{union(c.area, other.area), c.core}
				return
			}
		}
		covers = append(covers, c)
	}
	if before, after, ok := t.path.around(at); ok {
		c := cover{area: withMargin(sweep(before, after, at))}
		if after.at-before.at <= gap {
			c.core = between(before, after, at)
		}
		add(c)
	}
	for _, p := range t.trails {
		if before, after, ok := p.around(at); ok {
			add(cover{area: withMargin(between(before, after, at))})
		}
	}
	for _, p := range t.blends {
		if before, after, ok := p.around(at); ok {
			area := withMargin(between(before, after, at))
			add(cover{area, area})
		}
	}
	return covers
}

// sweep is where a face may be between two sightings. It may have made its move early or late.
func sweep(a, b spot, at time.Duration) face.Box {
	slack := min((b.at-a.at)/3, at-a.at, b.at-at)
	return union(between(a, b, at-slack), between(a, b, at+slack))
}

// overlapped reports whether a hidden face ever lies over much of a kept one.
func (m *Mask) overlapped(t *Track) bool {
	var covers []cover
	for _, other := range m.plan.Tracks {
		if !m.hidden[other] {
			continue
		}
		for _, s := range t.path.within(other.from, other.to) {
			covers = other.appendCovers(covers[:0], s.at)
			if slices.ContainsFunc(covers, func(c cover) bool { return s.box.Covered(c.core) > 0.1 }) {
				return true
			}
		}
	}
	return false
}

// Faces returns what an overlay marks at a time, in an upright frame of a size. A kept face bears no name while it is covered.
func (m *Mask) Faces(at time.Duration, width, height int) (faces []pipeline.Face) {
	covers, _ := m.at(at)
	for _, t := range m.plan.Tracks {
		box, seen := t.seenAt(at)
		covered := !m.hidden[t] && slices.ContainsFunc(covers, func(c cover) bool { return box.Covered(c.core) > 0.9 })
		if seen && !covered && !slices.Contains(t.doubts, Glimpsed) {
			faces = append(faces, pipeline.Face{Track: t.Number, Box: scaled(turned(box, m.plan.Quarters), float64(width), float64(height)), Verdict: t.Verdict})
		}
	}
	return faces
}
