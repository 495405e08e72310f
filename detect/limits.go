package detect

import (
	"math"
	"slices"

	"facelive/capture"
	"facelive/face"
)

// Limits say which faces are wanted. Areas are fractions of the frame, from 0 to
// 1, and a face is in an area when its centre is.
type Limits struct {
	// MinFace is the least width in pixels. Zero means 16, or more above 1080p.
	MinFace float64
	// Watch is the area to look in. The zero box means everywhere.
	Watch  face.Box
	Ignore []face.Box
	// Inside and Outside are like Watch and Ignore, for areas of any shape. A face must be in one of Inside, if there are any.
	Inside, Outside []Polygon
}

// Allow reports whether a face with this centre is wanted.
func (l Limits) Allow(f *capture.Frame, p face.Point) bool { return l.allowWithin(f, p, 0) }

// allowWithin lets a point lie so many pixels short of the polygons that are watched.
func (l Limits) allowWithin(f *capture.Frame, p face.Point, reach float64) bool {
	p = face.Point{X: p.X / float64(f.Width), Y: p.Y / float64(f.Height)}
	reach /= float64(min(f.Width, f.Height))
	return (l.Watch == face.Box{} || l.Watch.Contains(p)) &&
		(len(l.Inside) == 0 || slices.ContainsFunc(l.Inside, func(a Polygon) bool { return a.contains(p) || a.distance(p) < reach })) &&
		!slices.ContainsFunc(l.Ignore, func(b face.Box) bool { return b.Contains(p) }) &&
		!slices.ContainsFunc(l.Outside, func(a Polygon) bool { return a.contains(p) })
}

// allowCell judges a cell by its point nearest the watched area, which may be too narrow to hold any cell's centre.
func (l Limits) allowCell(f *capture.Frame, p face.Point, side float64) bool {
	if l.Watch != (face.Box{}) {
		middle := l.Watch.Centre()
		p.X = min(max(middle.X*float64(f.Width), p.X-side/2), p.X+side/2)
		p.Y = min(max(middle.Y*float64(f.Height), p.Y-side/2), p.Y+side/2)
	}
	return l.allowWithin(f, p, side/math.Sqrt2)
}

// Polygon is the corners of an area, in order. Where its edges cross, the even-odd rule says what is inside.
type Polygon []face.Point

func (a Polygon) contains(p face.Point) (inside bool) {
	for i, from := range a {
		to := a[(i+1)%len(a)]
		if (from.Y > p.Y) != (to.Y > p.Y) && p.X < from.X+(to.X-from.X)*(p.Y-from.Y)/(to.Y-from.Y) {
			inside = !inside
		}
	}
	return inside
}

// distance is to the nearest edge.
func (a Polygon) distance(p face.Point) float64 {
	nearest := math.Inf(1)
	for i, from := range a {
		dx, dy := a[(i+1)%len(a)].X-from.X, a[(i+1)%len(a)].Y-from.Y
		along := min(max(((p.X-from.X)*dx+(p.Y-from.Y)*dy)/max(dx*dx+dy*dy, 1e-12), 0), 1)
		nearest = min(nearest, p.Distance(face.Point{X: from.X + along*dx, Y: from.Y + along*dy}))
	}
	return nearest
}
