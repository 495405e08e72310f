// Package redact hides faces in a video or a photo so that it can be published.
//
// It takes two passes. [Analyse] finds every face and makes a [Plan] of whole tracks, which holds
// no opinion on whom to hide. A [Choice] lays that over it, as a [Mask], and [Render] paints the
// mask on the file. So a user can choose again, and only the second pass is repeated.
//
// Boxes are shares of the picture as a player shows it, so they suit a frame of any size.
package redact

import (
	"cmp"
	"slices"
	"time"

	"facelive/face"
	"facelive/recognize"
)

// Plan is where the faces of one file are. It holds no vectors.
type Plan struct {
	Photo         bool
	Width, Height int // of its first frame
	Frames        int
	Last          time.Duration // the time of its last frame
	Interval      time.Duration // the usual time between frames
	// Quarters is how far it had to be turned for its faces to be upright.
	Quarters int
	Tracks   []*Track // by their start
	// Notes say, in words for a user, what limits the analysis.
	Notes []string
}

// Track is one face from its first sighting to its last.
type Track struct {
	// Number counts a plan's tracks from 1.
	Number int
	// Verdict is for the whole track. It is known only if nothing in the track speaks against that.
	Verdict recognize.Verdict
	// Portrait is a JPEG picture of its best view, or nil.
	Portrait []byte

	path path
	// trails are where the face may be while it is not seen: before, after and in the gaps of its path.
	trails []path
	// blends are where it may show through another face, in a dissolve.
	blends   []path
	from, to time.Duration // of all three

	stranger bool     // it was seen well, and is nobody enrolled even at the lowest strictness
	like     []string // the people whom it could be
	likely   []string // those of them whom it is likely to be
	apart    []string // the people who were seen beside it
	doubts   []Doubt
}

// Start returns the time of its first sighting.
func (t *Track) Start() time.Duration { return t.path[0].at }

// End returns the time of its last sighting.
func (t *Track) End() time.Duration { return t.path.last().at }

// spot is where a face is at a time.
type spot struct {
	at  time.Duration
	box face.Box
}

// path is spots in order of time. The face moves straight from each to the next.
type path []spot

func (p path) last() spot { return p[len(p)-1] }

// around returns the spots on either side of a time, which are the same if one is at it.
func (p path) around(at time.Duration) (before, after spot, ok bool) {
	if len(p) == 0 || at < p[0].at || at > p.last().at {
		return spot{}, spot{}, false
	}
	i, exact := slices.BinarySearchFunc(p, at, func(s spot, at time.Duration) int { return cmp.Compare(s.at, at) })
	if exact {
		return p[i], p[i], true
	}
	return p[i-1], p[i], true
}

// within returns the spots from one time to another.
func (p path) within(from, to time.Duration) path {
	byTime := func(s spot, at time.Duration) int { return cmp.Compare(s.at, at) }
	i, _ := slices.BinarySearchFunc(p, from, byTime)
	j, _ := slices.BinarySearchFunc(p, to+1, byTime)
	return p[i:max(i, j)]
}

func between(a, b spot, at time.Duration) face.Box {
	if a.at == b.at {
		return a.box
	}
	share := float64(at-a.at) / float64(b.at-a.at)
	mix := func(x, y float64) float64 { return x + share*(y-x) }
	return face.Box{X: mix(a.box.X, b.box.X), Y: mix(a.box.Y, b.box.Y), W: mix(a.box.W, b.box.W), H: mix(a.box.H, b.box.H)}
}

func union(a, b face.Box) face.Box {
	x, y := min(a.X, b.X), min(a.Y, b.Y)
	return face.Box{X: x, Y: y, W: max(a.X+a.W, b.X+b.W) - x, H: max(a.Y+a.H, b.Y+b.H) - y}
}

func scaled(b face.Box, x, y float64) face.Box {
	return face.Box{X: b.X * x, Y: b.Y * y, W: b.W * x, H: b.H * y}
}

// turned returns where a box lies once the picture is turned clockwise by some quarters.
func turned(b face.Box, quarters int) face.Box {
	for range quarters & 3 {
		b = face.Box{X: 1 - b.Y - b.H, Y: b.X, W: b.H, H: b.W}
	}
	return b
}
