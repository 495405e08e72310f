package pipeline

import (
	"gonum.org/v1/gonum/floats"

	"facelive/capture"
	"facelive/face"
)

// minSameSketch is the correlation of two sketches from which they are taken to show one face. In the
// test scenes, none of 58 swaps came above 0.7, and over half of the other changes did.
const minSameSketch = 0.72

// sketchOf returns a face's fine detail, laid out by its landmarks. Unlike a thumbnail, it stays much
// the same as the face comes closer or tilts, and it costs a thousandth of a vector. shift is in face widths.
func sketchOf(f *capture.Frame, landmarks face.Landmarks, shift complex128) []float64 {
	// Points are complex numbers here. The least-squares fit of the usual places to the landmarks is z ↦ scale·z + centre.
	usual := [5]complex128{-0.2 - 0.216i, 0.2 - 0.216i, 0.004i, -0.16 + 0.214i, 0.16 + 0.214i}
	var centre, cross, spread complex128
	for i, p := range landmarks {
		conjugate := complex(real(usual[i]), -imag(usual[i]))
		centre, cross, spread = centre+complex(p.X, p.Y)/5, cross+conjugate*complex(p.X, p.Y), spread+conjugate*usual[i]
	}
	const side, reach = 2 * patchSide, 3
	step := cross / spread / side
	corner := centre + step*(side*(shift-(0.5+0.546i))+0.5+0.5i)
	var p patch
	for y := range side {
		for x := range side {
			z := corner + step*complex(float64(x), float64(y))
			p[y/2*patchSide+x/2] += float64(f.Pix[min(max(int(imag(z)), 0), f.Height-1)*f.Width+min(max(int(real(z)), 0), f.Width-1)])
		}
	}
	return p.detail(reach)
}

// fitsSketch reports whether a face is that of a sketch, allowing for jitter in its landmarks.
func fitsSketch(sketch []float64, f *capture.Frame, landmarks face.Landmarks) bool {
	const jitter = 0.035
	for _, shift := range [...]complex128{0, 1, -1, 1i, -1i, 1 + 1i, 1 - 1i, -1 + 1i, -1 - 1i} {
		if sketch != nil && floats.Dot(sketch, sketchOf(f, landmarks, jitter*shift)) >= minSameSketch {
			return true
		}
	}
	return false
}
