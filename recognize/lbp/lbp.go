// Package lbp describes a grey picture by histograms of uniform local binary
// patterns, LBP(8,1), as the ADNT paper does.
package lbp

import (
	"image"
	"math/bits"
)

// Bins is the length of one block's histogram: 58 uniform patterns, and one bin
// for all others.
const Bins = 59

// binOf numbers the patterns that change between 0 and 1 at most twice round the circle.
var binOf = func() (table [256]int) {
	next := 0
	for pattern := range table {
		table[pattern] = Bins - 1
		if p := uint8(pattern); bits.OnesCount8(p^bits.RotateLeft8(p, 1)) <= 2 {
			table[pattern] = next
			next++
		}
	}
	return table
}()

var circle = [8]image.Point{{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}}

// Histograms divides the picture into blocks×blocks parts and returns their
// histograms, row by row. Each sums to 1, or to 0 if its part has no pixels.
func Histograms(picture *image.Gray, blocks int) []float32 {
	values, totals := make([]float32, blocks*blocks*Bins), make([]float32, blocks*blocks)
	inner := picture.Rect.Inset(1)
	for y := inner.Min.Y; y < inner.Max.Y; y++ {
		for x := inner.Min.X; x < inner.Max.X; x++ {
			at, pattern := picture.PixOffset(x, y), 0
			for bit, step := range circle {
				if picture.Pix[at+step.Y*picture.Stride+step.X] >= picture.Pix[at] {
					pattern |= 1 << bit
				}
			}
			block := (y-inner.Min.Y)*blocks/inner.Dy()*blocks + (x-inner.Min.X)*blocks/inner.Dx()
			values[block*Bins+binOf[pattern]]++
			totals[block]++
		}
	}
	for i := range values {
		values[i] /= max(totals[i/Bins], 1)
	}
	return values
}
