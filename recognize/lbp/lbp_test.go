package lbp

import (
	"image"
	"image/draw"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUniformPatternsHaveABinEach(t *testing.T) {
	var want, got [Bins]int
	for i := range want {
		want[i] = 1
	}
	want[Bins-1] = 256 - 58
	for _, bin := range binOf {
		got[bin]++
	}
	assert.Equal(t, want, got)
}

func TestKnownPatterns(t *testing.T) {
	for name, c := range map[string]struct {
		pix []byte
		bin int
	}{
		"peak":      {[]byte{0, 0, 0, 0, 5, 0, 0, 0, 0}, 0},
		"flat":      {[]byte{5, 5, 5, 5, 5, 5, 5, 5, 5}, 57},
		"edge":      {[]byte{9, 9, 9, 0, 5, 0, 0, 0, 0}, binOf[0b111]},
		"chequered": {[]byte{9, 0, 9, 0, 5, 0, 9, 0, 9}, 58},
	} {
		assert.Equal(t, float32(1), Histograms(&image.Gray{Pix: c.pix, Stride: 3, Rect: image.Rect(0, 0, 3, 3)}, 1)[c.bin], name)
	}
}

func TestHistograms(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	picture := image.NewGray(image.Rect(0, 0, 40, 30))
	for i := range picture.Pix {
		picture.Pix[i] = byte(random.IntN(100))
	}
	part := picture.SubImage(image.Rect(3, 5, 36, 28)).(*image.Gray)
	values := Histograms(part, 4)
	sums := make([]float32, 16)
	for i, v := range values {
		sums[i/Bins] += v
	}
	for _, sum := range sums {
		assert.InDelta(t, 1, sum, 1e-5)
	}

	brighter := image.NewGray(image.Rectangle{Max: part.Rect.Size()})
	draw.Draw(brighter, brighter.Rect, part, part.Rect.Min, draw.Src)
	for i, v := range brighter.Pix {
		brighter.Pix[i] = 2*v + 30
	}
	assert.Equal(t, values, Histograms(brighter, 4), "neither light nor the layout in memory matters")

	for side := range 3 {
		assert.Equal(t, make([]float32, 4*Bins), Histograms(image.NewGray(image.Rect(0, 0, side, 9)), 2))
	}
}
