package detect

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
)

// lit returns a frame of 8×4 cells, of which some are bright.
func lit(at time.Duration, cells ...int) *capture.Frame {
	f := capture.NewFrame(128, 64)
	f.Time = at
	for _, c := range cells {
		for i := range 256 {
			f.Pix[(c/8*16+i/16)*f.Width+c%8*16+i%16] = 200
		}
	}
	return f
}

func settled() *motionGrid {
	g := newMotionGrid(128, 64, 16)
	g.changed(lit(0))
	g.settle(g.all(), 0)
	return g
}

func TestAChangeLastsUntilItIsSearched(t *testing.T) {
	g := settled()
	assert.Empty(t, g.changed(lit(tick)))
	assert.Equal(t, []int{5, 9}, g.changed(lit(2*tick, 5, 9)))
	g.settle([]int{5}, 2*tick)
	assert.Equal(t, []int{9}, g.changed(lit(3*tick, 5, 9)))
	assert.Empty(t, g.changed(lit(4*tick)), "the usual view, uncovered, is no change")
}

func TestWhatStaysBecomesUsual(t *testing.T) {
	g := settled()
	g.settle(g.changed(lit(0, 5)), 0)
	g.changed(lit(2*lasting, 5))
	assert.Equal(t, []int{5}, g.changed(lit(3*lasting)))
}

func TestGrainIsNoChange(t *testing.T) {
	g, f, random := settled(), lit(tick, 5), rand.New(rand.NewPCG(1, 1))
	for i := range f.Pix {
		f.Pix[i] += byte(random.IntN(14))
	}
	assert.Equal(t, []int{5}, g.changed(f))
}

func TestBlobs(t *testing.T) {
	blobs := settled().blobs([]int{0, 7, 8, 14, 17})
	require.Len(t, blobs, 2, "a row's end does not touch the next one's start")
	assert.ElementsMatch(t, []int{0, 8, 17}, blobs[0].cells)
	assert.Equal(t, [2]float64{32, 48}, [2]float64{blobs[0].box.W, blobs[0].box.H})
}
