package pipeline

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"facelive/capture"
	"facelive/face"
)

const (
	patchSide = 20
	// cellSide is how many points across are read for each cell of a patch.
	cellSide = 3
)

// patch is the brightness of a fixed part of the picture, summed over some frames. The sums,
// over cells and over time, average out a camera's noise.
type patch [patchSide * patchSide]float64

func (p *patch) add(f *capture.Frame, area face.Box) {
	const side = patchSide * cellSide
	var pix [side * side]byte
	f.Thumbnail(area, pix[:], side)
	for i, v := range pix {
		p[i/side/cellSide*patchSide+i%side/cellSide] += float64(v)
	}
}

// detail returns each inner cell less the mean of those so far from it, scaled to unit length.
// That takes out the light's level, its strength and its slope.
func (p *patch) detail(reach int) []float64 {
	detail := make([]float64, 0, len(p))
	for y := reach; y < patchSide-reach; y++ {
		for x := reach; x < patchSide-reach; x++ {
			i := y*patchSide + x
			around := p[i-reach] + p[i+reach] + p[i-reach*patchSide] + p[i+reach*patchSide]
			detail = append(detail, p[i]-around/4)
		}
	}
	floats.Scale(1/max(math.Sqrt(floats.Dot(detail, detail)), 1), detail)
	return detail
}
