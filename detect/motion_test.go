package detect

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"facelive/capture"
)

func TestMotionGrid(t *testing.T) {
	f, g := capture.NewFrame(64, 48), newMotionGrid(64, 48, 16)
	light := func(value byte) { // the cell in row 1, column 2
		for y := 16; y < 32; y++ {
			for x := 32; x < 48; x++ {
				f.Pix[y*f.Width+x] = value
			}
		}
	}
	g.changed(f)
	for _, i := range g.all() {
		g.settle(i, 0)
	}
	f.Time = backOff
	light(16 + leastChange)
	assert.Empty(t, g.changed(f))
	light(200)
	assert.Equal(t, []int{6}, g.changed(f))

	g.settle(6, f.Time)
	light(100)
	f.Time += backOff
	assert.Empty(t, g.changed(f), "a second miss puts the search off for longer")
	f.Time += backOff
	assert.Equal(t, []int{6}, g.changed(f))
}
