package redact

import (
	"image"
	"math"
	"slices"

	"facelive/capture"
	"facelive/face"
)

// Style is how a face is hidden.
type Style string

// The styles.
const (
	Blur   Style = "blur"
	Mosaic Style = "mosaic"
	Fill   Style = "fill"
)

// Styles are all of them.
var Styles = []Style{Blur, Mosaic, Fill}

// black is Y, U and V in video range.
var black = [3]float32{16, 128, 128}

// Paint hides what the mask says in a frame, and returns where it painted.
func (m *Mask) Paint(f *capture.Frame) (painted []image.Rectangle) {
	covers, kept := m.at(f.Time)
	pixels := func(b face.Box) face.Box { return scaled(b, float64(f.Width), float64(f.Height)) }
	var spared []image.Rectangle
	for _, box := range kept {
		spared = append(spared, outward(pixels(box)))
	}
	for _, c := range covers {
		p := patch{style: m.choice.Style, solid: outward(pixels(c.area)), core: outward(pixels(c.core))}
		if p.style == Blur {
			p.feather = min(p.solid.Dx(), p.solid.Dy()) / 24 &^ 1
		}
		whole := p.solid.Inset(-p.feather).Intersect(f.Bounds())
		if !p.solid.Overlaps(f.Bounds()) {
			continue
		}
		for _, r := range spared {
			if r.Overlaps(whole) {
				p.spared = append(p.spared, r)
			}
		}
		p.paint(f.Plane(0), black[0])
		half := p.halved()
		half.paint(f.Plane(1), black[1])
		half.paint(f.Plane(2), black[2])
		painted = append(painted, whole)
	}
	return painted
}

// outward rounds a box up to whole samples of colour.
func outward(b face.Box) image.Rectangle {
	down, up := func(v float64) int { return 2 * int(math.Floor(v/2)) }, func(v float64) int { return 2 * int(math.Ceil(v/2)) }
	return image.Rect(down(b.X), down(b.Y), up(b.X+b.W), up(b.Y+b.H))
}

// patch is a cover in the pixels of one plane.
type patch struct {
	style       Style
	solid, core image.Rectangle
	feather     int // how far it fades out beyond solid
	spared      []image.Rectangle
}

func (p patch) halved() patch {
	half := func(r image.Rectangle) image.Rectangle { return image.Rectangle{r.Min.Div(2), r.Max.Div(2)} }
	h := patch{style: p.style, solid: half(p.solid), core: half(p.core), feather: p.feather / 2}
	for _, r := range p.spared {
		h.spared = append(h.spared, half(r))
	}
	return h
}

// paint leaves only the means of a few cells, however large the face. A blur is those same means, spread
// smoothly, so unlike a filter's it holds nothing to sharpen.
func (p patch) paint(plane *image.Gray, fill float32) {
	var means [cells][cells]float32
	if p.style == Fill {
		means[0][0] = fill
	} else {
		means = cellMeans(plane, p.solid)
	}
	whole := p.solid.Inset(-p.feather).Intersect(plane.Rect)
	columns := p.weigh(whole.Min.X, whole.Max.X, p.solid.Min.X, p.solid.Max.X)
	for j, row := range p.weigh(whole.Min.Y, whole.Max.Y, p.solid.Min.Y, p.solid.Max.Y) {
		var line [cells]float32
		for k, share := range row.shares {
			for i := range line {
				line[i] += share * means[k][i]
			}
		}
		y := whole.Min.Y + j
		pix := plane.Pix[plane.PixOffset(whole.Min.X, y):][:len(columns)]
		crossesKept := slices.ContainsFunc(p.spared, func(r image.Rectangle) bool { return y >= r.Min.Y && y < r.Max.Y })
		a, b, c, d, e := line[0], line[1], line[2], line[3], line[4] // in registers
		for i := range columns {
			if crossesKept && p.spares(image.Pt(whole.Min.X+i, y)) {
				continue
			}
			w := &columns[i]
			value := w.shares[0]*a + w.shares[1]*b + w.shares[2]*c + w.shares[3]*d + w.shares[4]*e
			if opacity := row.opacity * w.opacity; opacity < 1 {
				value += (1 - opacity) * (float32(pix[i]) - value)
			}
			pix[i] = byte(value + 0.5)
		}
	}
}

func (p patch) spares(at image.Point) bool {
	for _, r := range p.spared {
		if at.In(r) {
			return !at.In(p.core)
		}
	}
	return false
}

// cells is how many there are along each side of a cover. The face spans under four.
const cells = 5

// steps is at how many places in a cell a blur's shares are known.
const steps = 128

// gaussian holds those shares, for a deviation of 0.7 cells.
var gaussian = func() (table [cells * steps][cells]float32) {
	for i := range table {
		var sum float32
		for k := range cells {
			distance := (float64(i)+0.5)/steps - float64(k) - 0.5
			table[i][k] = float32(math.Exp(-distance * distance))
			sum += table[i][k]
		}
		for k := range cells {
			table[i][k] /= sum
		}
	}
	return table
}()

// weight says what a column or a row is made of.
type weight struct {
	shares  [cells]float32
	opacity float32
}

// weigh returns the weights from one pixel to another, along a side that is solid from low to high.
func (p patch) weigh(from, to, low, high int) []weight {
	weights := make([]weight, max(to-from, 0))
	for i := range weights {
		w, at := &weights[i], from+i
		w.opacity = 1 - float32(max(low-at, at-high+1, 0))/float32(p.feather+1)
		switch place := (float64(at-low) + 0.5) * cells / float64(high-low); p.style {
		case Fill:
			w.shares[0] = 1
		case Blur:
			w.shares = gaussian[min(max(int(place*steps), 0), len(gaussian)-1)]
		default:
			w.shares[int(place)] = 1
		}
	}
	return weights
}

// cellMeans gives a cell outside the plane the nearest edge.
func cellMeans(plane *image.Gray, r image.Rectangle) (means [cells][cells]float32) {
	span := func(i, low, length, limit int) (from, to int) {
		from = min(max(low+i*length/cells, 0), limit-1)
		return from, min(max(low+(i+1)*length/cells, from+1), limit)
	}
	for j := range cells {
		top, bottom := span(j, r.Min.Y, r.Dy(), plane.Rect.Dy())
		for i := range cells {
			left, right := span(i, r.Min.X, r.Dx(), plane.Rect.Dx())
			sum := 0
			for y := top; y < bottom; y++ {
				for _, v := range plane.Pix[y*plane.Stride:][left:right] {
					sum += int(v)
				}
			}
			means[j][i] = float32(sum) / float32((bottom-top)*(right-left))
		}
	}
	return means
}
