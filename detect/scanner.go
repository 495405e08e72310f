package detect

import (
	"image"
	"slices"
	"time"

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

func (l Limits) allow(f *capture.Frame, p face.Point) bool {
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
	return l.allow(f, p)
}

// sweepEvery is how often the whole picture is searched, changed or not.
const sweepEvery = 5 * time.Second

// Scanner finds the faces in a stream of frames at a small part of the cost of
// searching each. It looks in a window around each face that is expected, and
// searches for new ones only where the picture has changed.
// It is not safe for concurrent use.
type Scanner struct {
	detector Detector
	limits   Limits

	size      image.Point
	grid      *motionGrid
	scales    []float64 // frame pixels per tile pixel, coarsest first
	nextSweep time.Duration
}

// NewScanner returns a scanner for one stream.
func NewScanner(d Detector, limits Limits) *Scanner { return &Scanner{detector: d, limits: limits} }

// Find returns the faces in the stream's next frame.
func (s *Scanner) Find(f *capture.Frame, expected []face.Box) ([]face.Detection, error) {
	if f.Bounds().Size() != s.size {
		s.resize(f)
	}
	var faces []face.Detection
	for _, box := range expected {
		d, ok, err := follow(s.detector, f, box)
		if err != nil {
			return nil, err
		}
		if ok && !among(faces, d.Box) && s.limits.allow(f, d.Box.Centre()) {
			faces = append(faces, d)
		}
	}

	cells := s.grid.changed(f)
	if f.Time >= s.nextSweep {
		cells, s.nextSweep = s.grid.all(), f.Time+sweepEvery
	}
	cells = slices.DeleteFunc(cells, func(i int) bool { return !s.limits.allowCell(f, s.grid.centre(i), s.grid.side) })
	cells = s.unexplained(cells, faces)
	for _, scale := range s.scales {
		for _, tile := range s.cover(cells, scale) {
			var err error
			if faces, err = s.search(f, tile, faces); err != nil {
				return nil, err
			}
		}
		cells = s.unexplained(cells, faces)
	}
	// Cells under a face keep their old look, which returns when the face moves on.
	for _, i := range cells {
		s.grid.settle(i, f.Time)
	}
	return faces, nil
}

// resize lays out the scales: from the one that shows the smallest face wanted,
// by factors of three, to the one that shows the whole frame in a tile.
func (s *Scanner) resize(f *capture.Frame) {
	s.size, s.nextSweep = f.Bounds().Size(), f.Time
	finest := max(1, float64(min(f.Width, f.Height))/1080)
	if s.limits.MinFace > 0 {
		finest = max(s.limits.MinFace/smallest, finest/2)
	}
	whole := max(float64(f.Width)/tileWidth, float64(f.Height)/tileHeight)
	s.scales = []float64{whole}
	for scale := finest; scale < 0.75*whole; scale *= 3 {
		s.scales = slices.Insert(s.scales, 1, scale)
	}
	s.grid = newMotionGrid(f.Width, f.Height, smallest*min(finest, max(whole, 1)))
}

// unexplained drops the cells whose change a known face accounts for.
func (s *Scanner) unexplained(cells []int, faces []face.Detection) []int {
	for _, d := range faces {
		head := face.Around(d.Box.Centre(), 1.5*d.Box.W+s.grid.side, 1.4*d.Box.H+s.grid.side)
		cells = slices.DeleteFunc(cells, func(i int) bool { return head.Contains(s.grid.centre(i)) })
	}
	return cells
}

// cover places few tiles so that every cell lies well inside one. It takes a
// band of rows at a time, and within it as many columns as a tile spans.
func (s *Scanner) cover(cells []int, scale float64) []face.Box {
	const margin = 20 // tile pixels: half of the largest face that the next scale up may miss
	w, h := tileWidth*scale, tileHeight*scale
	frameW, frameH := float64(s.size.X), float64(s.size.Y)
	// A tile needs no margin along the frame's own edge.
	reach := func(from, span, limit float64) float64 {
		if end := max(from-margin*scale, 0) + span; end < limit-1 {
			return end - margin*scale
		}
		return 2 * (limit + s.grid.side)
	}
	place := func(low, high, span, limit float64) float64 {
		if span >= limit {
			return (limit - span) / 2
		}
		return min(max((low+high-span)/2, 0), limit-span)
	}
	var tiles []face.Box
	left := make([]face.Point, len(cells)) // sorted by row, as cells is
	for k, i := range cells {
		left[k] = s.grid.centre(i)
	}
	for len(left) > 0 {
		low := left[0]
		bottom := reach(low.Y, h, frameH)
		for _, p := range left {
			if p.Y <= bottom {
				low.X = min(low.X, p.X)
			}
		}
		right, high := reach(low.X, w, frameW), low
		left = slices.DeleteFunc(left, func(p face.Point) bool {
			inside := p.Y <= bottom && p.X <= right
			if inside {
				high = face.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
			}
			return inside
		})
		tiles = append(tiles, face.Box{X: place(low.X, high.X, w, frameW), Y: place(low.Y, high.Y, h, frameH), W: w, H: h})
	}
	return tiles
}

// search adds the new faces of a tile. Each is confirmed in a window, which also
// gives it the same kind of box and landmarks that it will get when followed.
func (s *Scanner) search(f *capture.Frame, tile face.Box, faces []face.Detection) ([]face.Detection, error) {
	candidates, err := look(s.detector, f, tile, tileWidth, tileHeight)
	if err != nil {
		return nil, err
	}
	for _, c := range candidates {
		if among(faces, c.Box) || !s.limits.allow(f, c.Box.Centre()) {
			continue
		}
		d, ok, err := follow(s.detector, f, c.Box)
		if err != nil {
			return nil, err
		}
		if ok && max(d.Score, c.Score) >= scoreToFind && d.Box.W >= s.limits.MinFace &&
			!among(faces, d.Box) && s.limits.allow(f, d.Box.Centre()) {
			faces = append(faces, d)
		}
	}
	return faces, nil
}
