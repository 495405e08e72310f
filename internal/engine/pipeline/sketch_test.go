package pipeline

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
	"facelive/face"
)

func TestASketchKnowsItsFaceAtAnySizeAndNoOther(t *testing.T) {
	// A face is a pattern of blotches, with landmarks in the usual places.
	draw := func(pattern int, width float64) (*capture.Frame, face.Landmarks) {
		f := capture.NewFrame(200, 200)
		for i := range f.Width * f.Height {
			x, y := int(8*(float64(i%200)-100)/width+20), int(8*(float64(i/200)-100)/width+20)
			f.Pix[i] = byte((x*x*pattern + y*y*y + x*y*7) % 11 * 20)
		}
		var landmarks face.Landmarks
		for i, p := range [5][2]float64{{-0.2, -0.2}, {0.2, -0.2}, {0, 0}, {-0.16, 0.2}, {0.16, 0.2}} {
			landmarks[i] = face.Point{X: 100 + p[0]*width, Y: 100 + p[1]*width}
		}
		return f, landmarks
	}
	f, landmarks := draw(1, 80)
	sketch := sketchOf(f, landmarks, 0)
	f, landmarks = draw(1, 130)
	require.True(t, fitsSketch(sketch, f, landmarks))
	for pattern := 2; pattern < 9; pattern++ {
		f, landmarks = draw(pattern, 80)
		assert.False(t, fitsSketch(sketch, f, landmarks), pattern)
	}
}
