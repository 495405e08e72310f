package history

import (
	"image"
	"math"
	"slices"

	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
)

// boxesOf returns a track's path through a picture of some size, less the boxes that a player can work out from their neighbours.
func boxesOf(path []pipeline.Position, size image.Point) []store.Box {
	units := func(pixels float64, side int) int16 {
		return int16(min(max(math.Round(store.WholeSide*pixels/float64(side)), math.MinInt16), math.MaxInt16))
	}
	boxes := make([]store.Box, len(path))
	for i, p := range path {
		b := p.Box
		boxes[i] = store.Box{Milliseconds: uint32(p.Time.Milliseconds()), X: units(b.X, size.X), Y: units(b.Y, size.Y), W: units(b.W, size.X), H: units(b.H, size.Y)}
	}
	var kept []store.Box
	for last, i := 0, 0; i < len(boxes); i++ {
		if i == 0 || i == len(boxes)-1 || !isStraight(boxes[last:i+2]) {
			kept, last = append(kept, boxes[i]), i
		}
	}
	return kept
}

// isStraight reports whether the first box and the last can stand for those between.
func isStraight(boxes []store.Box) bool {
	const (
		longest   = 1000 // milliseconds; a player takes a longer gap for a face that is out of view
		tolerance = 0.05 // of the face's size
	)
	a, z := boxes[0], boxes[len(boxes)-1]
	span := float64(z.Milliseconds) - float64(a.Milliseconds)
	return span > 0 && span <= longest && !slices.ContainsFunc(boxes, func(b store.Box) bool {
		share := (float64(b.Milliseconds) - float64(a.Milliseconds)) / span
		strays := func(from, to, own, size int16) bool {
			return math.Abs(float64(from)*(1-share)+float64(to)*share-float64(own)) > tolerance*float64(size)
		}
		return strays(a.X, z.X, b.X, b.W) || strays(a.Y, z.Y, b.Y, b.H) || strays(a.W, z.W, b.W, b.W) || strays(a.H, z.H, b.H, b.H)
	})
}
