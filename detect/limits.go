package detect

import (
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
}

// Allow reports whether a face with this centre is wanted.
func (l Limits) Allow(f *capture.Frame, p face.Point) bool {
	p = face.Point{X: p.X / float64(f.Width), Y: p.Y / float64(f.Height)}
	return (l.Watch == face.Box{} || l.Watch.Contains(p)) &&
		!slices.ContainsFunc(l.Ignore, func(b face.Box) bool { return b.Contains(p) })
}

// allowCell judges a cell by its point nearest the middle of the watched area,
// which may be too narrow to hold any cell's centre.
func (l Limits) allowCell(f *capture.Frame, p face.Point, side float64) bool {
	if l.Watch != (face.Box{}) {
		middle := l.Watch.Centre()
		p.X = min(max(middle.X*float64(f.Width), p.X-side/2), p.X+side/2)
		p.Y = min(max(middle.Y*float64(f.Height), p.Y-side/2), p.Y+side/2)
	}
	return l.Allow(f, p)
}
