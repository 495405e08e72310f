package detect

import (
	"errors"
	"image"
	"image/color"
	"math/cmplx"

	"gocv.io/x/gocv"

	"facelive/capture"
	"facelive/face"
)

// Align returns a square BGR crop, turned and scaled so that the landmarks fall
// as near as they can to the template, which is in fractions of the crop.
// The caller closes the Mat, even after an error.
func Align(f *capture.Frame, landmarks, template face.Landmarks, side int) (gocv.Mat, error) {
	crop := gocv.NewMat()
	for i, p := range template {
		template[i] = face.Point{X: p.X * float64(side), Y: p.Y * float64(side)}
	}
	a, b := similarity(template, landmarks)
	middle, scale := a*complex(float64(side)/2, float64(side)/2)+b, cmplx.Abs(a)
	span := 1.5*scale*float64(side) + 4 // holds the crop at any angle
	r := face.Around(face.Point{X: real(middle), Y: imag(middle)}, span, span).Rect().Intersect(f.Bounds())
	if !(scale > 0.01) || r.Dx() < 4 || r.Dy() < 4 {
		return crop, errors.New("the face's landmarks lie outside the picture or on one spot")
	}

	// Convert only that part, and shrink a large face properly before it is warped.
	area, shrink := face.Box{X: float64(r.Min.X &^ 1), Y: float64(r.Min.Y &^ 1), W: float64(r.Dx() &^ 1), H: float64(r.Dy() &^ 1)}, 1.0
	if scale > 1.5 {
		shrink = scale
	}
	view, err := f.SmoothView(area, int(area.W/shrink), int(area.H/shrink))
	if err != nil {
		return crop, err
	}
	bgr, err := view.BGR()
	defer bgr.Close() //nolint:staticcheck // the Mat is open even after an error
	if err != nil {
		return crop, err
	}
	for i, p := range landmarks {
		landmarks[i] = view.FromSource(p)
	}
	a, b = similarity(landmarks, template)
	warp := gocv.NewMatWithSize(2, 3, gocv.MatTypeCV64F)
	defer warp.Close()
	for i, v := range [6]float64{real(a), -imag(a), real(b), imag(a), real(a), imag(b)} {
		warp.SetDoubleAt(i/3, i%3, v)
	}
	return crop, gocv.WarpAffineWithParams(bgr, &crop, warp, image.Pt(side, side), gocv.InterpolationLinear, gocv.BorderReplicate, color.RGBA{})
}

// similarity fits to ≈ a·from + b by least squares, taking points as complex numbers.
func similarity(from, to face.Landmarks) (a, b complex128) {
	var meanFrom, meanTo, cross, spread complex128
	for i := range from {
		meanFrom += complex(from[i].X, from[i].Y) / 5
		meanTo += complex(to[i].X, to[i].Y) / 5
	}
	for i := range from {
		p, q := complex(from[i].X, from[i].Y)-meanFrom, complex(to[i].X, to[i].Y)-meanTo
		cross += cmplx.Conj(p) * q
		spread += cmplx.Conj(p) * p
	}
	a = cross / spread
	return a, meanTo - a*meanFrom
}
