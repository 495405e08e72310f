package capture

import (
	"errors"
	"image"
	"math"

	"gocv.io/x/gocv"

	"facelive/face"
)

// View is a part of a frame at another scale.
type View struct {
	*Frame
	from, to image.Rectangle // the same pixels, in the source and in the view
}

// ToSource returns where a point of the view lies in the frame it was cut from.
func (v View) ToSource(p face.Point) face.Point { return carry(p, v.to, v.from) }

// FromSource is the inverse of [View.ToSource].
func (v View) FromSource(p face.Point) face.Point { return carry(p, v.from, v.to) }

func carry(p face.Point, from, to image.Rectangle) face.Point {
	return face.Point{
		X: float64(to.Min.X) + (p.X-float64(from.Min.X))*float64(to.Dx())/float64(from.Dx()),
		Y: float64(to.Min.Y) + (p.Y-float64(from.Min.Y))*float64(to.Dy())/float64(from.Dy()),
	}
}

// View returns an area of the frame, scaled to a size. Whatever lies outside the
// frame is black. It is quick, and grainy when it shrinks by more than half.
func (f *Frame) View(area face.Box, width, height int) (View, error) {
	return f.view(area, width, height, gocv.InterpolationLinear)
}

// SmoothView is like [Frame.View], but averages the pixels that it shrinks.
func (f *Frame) SmoothView(area face.Box, width, height int) (View, error) {
	if area.W < 1.5*float64(width) {
		return f.View(area, width, height)
	}
	return f.view(area, width, height, gocv.InterpolationArea)
}

// Fit returns a copy of the whole frame, shrunk if need be to fit a size.
func (f *Frame) Fit(width, height int) (View, error) {
	w, h := float64(f.Width), float64(f.Height)
	scale := min(1, float64(width)/w, float64(height)/h)
	return f.SmoothView(face.Box{W: w, H: h}, int(math.Round(w*scale)), int(math.Round(h*scale)))
}

func (f *Frame) view(area face.Box, width, height int, how gocv.InterpolationFlags) (View, error) {
	v := View{Frame: NewFrame(width, height)}
	v.Time = f.Time
	whole := evenRect(area)
	v.from = whole.Intersect(f.Bounds())
	if !v.from.Empty() {
		a := carry(face.Point{X: float64(v.from.Min.X), Y: float64(v.from.Min.Y)}, whole, v.Bounds())
		b := carry(face.Point{X: float64(v.from.Max.X), Y: float64(v.from.Max.Y)}, whole, v.Bounds())
		v.to = evenRect(face.Box{X: a.X, Y: a.Y, W: b.X - a.X, H: b.Y - a.Y}).Intersect(v.Bounds())
	}
	if v.to.Empty() { // all black; any mapping will do
		v.from, v.to = v.Bounds(), v.Bounds()
		return v, nil
	}
	return v, eachPlane(f, v.Frame, func(i int, source, target gocv.Mat) error {
		from, to := v.from, v.to
		if i > 0 {
			from = image.Rectangle{from.Min.Div(2), from.Max.Div(2)}
			to = image.Rectangle{to.Min.Div(2), to.Max.Div(2)}
		}
		part, place := source.Region(from), target.Region(to)
		defer part.Close()
		defer place.Close()
		return gocv.Resize(part, &place, to.Size(), 0, 0, how)
	})
}

// evenRect rounds a box to even coordinates, so that it covers whole chroma samples.
func evenRect(b face.Box) image.Rectangle {
	even := func(v float64) int { return 2 * int(math.Round(v/2)) }
	x, y := even(b.X), even(b.Y)
	return image.Rect(x, y, x+even(b.W), y+even(b.H))
}

func eachPlane(from, to *Frame, do func(i int, source, target gocv.Mat) error) error {
	var err error
	for i := range 3 {
		a, b := from.Plane(i), to.Plane(i)
		source, target := wrap(a.Pix, a.Stride, a.Rect.Dy()), wrap(b.Pix, b.Stride, b.Rect.Dy())
		err = errors.Join(err, do(i, source, target), source.Close(), target.Close())
	}
	return err
}

// orientation is one of the eight ways to turn and mirror a picture.
type orientation struct{ transpose, flipX, flipY bool }

// Turned returns the frame turned clockwise by a number of quarters.
func (f *Frame) Turned(quarters int) (*Frame, error) {
	turns := [4]orientation{{}, {true, true, false}, {false, true, true}, {true, false, true}}
	return f.oriented(turns[quarters&3])
}

func (f *Frame) oriented(o orientation) (*Frame, error) {
	if o == (orientation{}) {
		return f, nil
	}
	out := blankFrame(f.Width, f.Height)
	out.Time = f.Time
	if o.transpose {
		out.Width, out.Height = f.Height, f.Width
	}
	return out, eachPlane(f, out, func(_ int, source, target gocv.Mat) error {
		var err error
		if o.transpose {
			err = gocv.Transpose(source, &target)
		} else {
			err = source.CopyTo(&target)
		}
		if o.flipX {
			err = errors.Join(err, gocv.Flip(target, &target, 1))
		}
		if o.flipY {
			err = errors.Join(err, gocv.Flip(target, &target, 0))
		}
		return err
	})
}

// Thumbnail fills pix, which is width values wide, with the brightness at evenly
// spread points of an area. Points outside the frame take the nearest edge.
func (f *Frame) Thumbnail(area face.Box, pix []byte, width int) {
	height := len(pix) / width
	columns := make([]int, width)
	for i := range columns {
		columns[i] = min(max(int(area.X+area.W*(float64(i)+0.5)/float64(width)), 0), f.Width-1)
	}
	for j := range height {
		y := min(max(int(area.Y+area.H*(float64(j)+0.5)/float64(height)), 0), f.Height-1)
		source, target := f.Pix[y*f.Width:][:f.Width], pix[j*width:][:width]
		for i, x := range columns {
			target[i] = source[x]
		}
	}
}
