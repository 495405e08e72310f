// Package face holds the few values that every stage of facelive speaks: boxes,
// landmarks, vectors and samples. Coordinates are pixels of the upright picture,
// from its top left corner.
package face

import (
	"image"
	"math"
)

// Point is a position in a picture.
type Point struct{ X, Y float64 }

// Distance returns the length of the line from p to q.
func (p Point) Distance(q Point) float64 { return math.Hypot(p.X-q.X, p.Y-q.Y) }

// Landmarks are the two eyes, the tip of the nose and the two corners of the
// mouth. Each pair runs from left to right as seen.
type Landmarks [5]Point

// Box is a rectangle given by its top left corner and its size.
type Box struct{ X, Y, W, H float64 }

// Around returns the box of the given size whose centre is c.
func Around(c Point, w, h float64) Box { return Box{c.X - w/2, c.Y - h/2, w, h} }

// Centre returns the middle of the box.
func (b Box) Centre() Point { return Point{b.X + b.W/2, b.Y + b.H/2} }

// Side returns the side of a square of the same area. Unlike the width, it
// changes little when a head turns.
func (b Box) Side() float64 { return math.Sqrt(b.W * b.H) }

// Grow returns the box scaled about its centre.
func (b Box) Grow(factor float64) Box { return Around(b.Centre(), b.W*factor, b.H*factor) }

// Contains reports whether p lies in the box.
func (b Box) Contains(p Point) bool {
	return p.X >= b.X && p.X < b.X+b.W && p.Y >= b.Y && p.Y < b.Y+b.H
}

// Rect returns the box rounded to whole pixels.
func (b Box) Rect() image.Rectangle {
	round := func(v float64) int { return int(math.Round(v)) }
	return image.Rect(round(b.X), round(b.Y), round(b.X+b.W), round(b.Y+b.H))
}

// Covered returns the share of b that lies under other, from 0 to 1.
func (b Box) Covered(other Box) float64 {
	w := min(b.X+b.W, other.X+other.W) - max(b.X, other.X)
	h := min(b.Y+b.H, other.Y+other.H) - max(b.Y, other.Y)
	if w <= 0 || h <= 0 {
		return 0
	}
	return w * h / (b.W * b.H)
}

// IoU returns the area that two boxes share, divided by the area of their union.
func (b Box) IoU(other Box) float64 {
	shared := b.Covered(other) * b.W * b.H
	if shared == 0 {
		return 0
	}
	return shared / (b.W*b.H + other.W*other.H - shared)
}

// Detection is one face found in one picture.
type Detection struct {
	Box       Box
	Landmarks Landmarks
	Score     float64 // how sure the detector is, from 0 to 1
}

// Moved returns the detection in other coordinates. The mapping may shift and
// scale each axis, but not turn or mirror the picture.
func (d Detection) Moved(to func(Point) Point) Detection {
	a, b := to(Point{d.Box.X, d.Box.Y}), to(Point{d.Box.X + d.Box.W, d.Box.Y + d.Box.H})
	d.Box = Box{a.X, a.Y, b.X - a.X, b.Y - a.Y}
	for i, p := range d.Landmarks {
		d.Landmarks[i] = to(p)
	}
	return d
}
