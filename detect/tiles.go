package detect

import (
	"slices"

	"facelive/face"
)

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
