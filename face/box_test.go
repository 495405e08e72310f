package face

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBoxGeometry(t *testing.T) {
	b := Box{10, 20, 4, 16}
	assert.Equal(t, Point{12, 28}, b.Centre())
	assert.Equal(t, b, Around(b.Centre(), 4, 16))
	assert.Equal(t, 8.0, b.Side())
	assert.Equal(t, Box{8, 12, 8, 32}, b.Grow(2))
	assert.True(t, b.Contains(Point{10, 20}))
	assert.False(t, b.Contains(Point{14, 20}), "the far edges are outside")
	assert.False(t, b.Contains(Point{10, 36}), "the far edges are outside")
	assert.Equal(t, image.Rect(-1, 1, 2, 3), Box{-0.6, 0.6, 2.4, 2.4}.Rect())
	assert.Equal(t, 5.0, Point{1, 1}.Distance(Point{4, 5}))
}

func TestOverlap(t *testing.T) {
	b := Box{0, 0, 10, 10}
	for name, c := range map[string]struct {
		other        Box
		covered, iou float64
	}{
		"same":         {b, 1, 1},
		"half":         {Box{5, 0, 10, 10}, 0.5, 1.0 / 3},
		"inside":       {Box{2, 2, 5, 5}, 0.25, 0.25},
		"around":       {b.Grow(2), 1, 0.25},
		"touching":     {Box{10, 0, 10, 10}, 0, 0},
		"off a corner": {Box{20, 20, 10, 10}, 0, 0},
		"empty":        {Box{5, 5, 0, 0}, 0, 0},
	} {
		assert.InDelta(t, c.covered, b.Covered(c.other), 1e-12, name)
		assert.InDelta(t, c.iou, b.IoU(c.other), 1e-12, name)
		assert.InDelta(t, c.iou, c.other.IoU(b), 1e-12, name)
	}
}

func TestMoved(t *testing.T) {
	d := Detection{Box{1, 2, 3, 4}, Landmarks{4: {2, 3}}, 0.9}
	moved := d.Moved(func(p Point) Point { return Point{2*p.X + 10, 3 * p.Y} })
	assert.Equal(t, Detection{Box{12, 6, 6, 12}, Landmarks{{10, 0}, {10, 0}, {10, 0}, {10, 0}, {14, 9}}, 0.9}, moved)
}
