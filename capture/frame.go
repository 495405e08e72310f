// Package capture gives timed frames from files, webcams and network cameras,
// reads photos, and encodes frames as H.264.
//
// A [Demuxer] gives a network camera's frames still encoded, to be kept or passed
// on, and a [Decoder] decodes them.
//
// Whatever the source, a [Frame] is upright, has square pixels and lives in Go's
// memory. Frames are safe to share between goroutines as long as nobody writes to them.
package capture

import (
	"errors"
	"fmt"
	"image"
	"time"

	"gocv.io/x/gocv"
)

// Frame is one picture, as 8-bit YUV 4:2:0 in video range. That is what decoders
// give and encoders take, so only the parts that a network looks at are ever
// converted to colour.
type Frame struct {
	Width, Height int // both even
	// Pix holds the Y plane, then U, then V, with no padding.
	Pix []byte
	// Time is the time in the stream, from its first frame.
	Time time.Duration
}

// NewFrame returns a black frame. Odd sizes are rounded down.
func NewFrame(width, height int) *Frame {
	f := blankFrame(width, height)
	luma, chroma := f.Pix[:f.Width*f.Height], f.Pix[f.Width*f.Height:]
	fill(luma, 16)
	fill(chroma, 128)
	return f
}

func blankFrame(width, height int) *Frame {
	const overrun = 64 // libswscale's vector code may write past the last row
	width, height = max(width&^1, 2), max(height&^1, 2)
	size := width * height * 3 / 2
	return &Frame{Width: width, Height: height, Pix: make([]byte, size, size+overrun)}
}

func fill(pix []byte, value byte) {
	pix[0] = value
	for done := 1; done < len(pix); done *= 2 {
		copy(pix[done:], pix[:done])
	}
}

// FromMat converts an 8-bit BGR picture, which stays the caller's.
func FromMat(bgr gocv.Mat) (*Frame, error) {
	if bgr.Type() != gocv.MatTypeCV8UC3 || min(bgr.Cols(), bgr.Rows()) < 2 {
		return nil, errors.New("the picture is empty or not 8-bit colour")
	}
	f := blankFrame(bgr.Cols(), bgr.Rows())
	even := bgr.Region(f.Bounds())
	defer even.Close()
	yuv := wrap(f.Pix, f.Width, f.Height*3/2)
	defer yuv.Close()
	return f, gocv.CvtColor(even, &yuv, gocv.ColorBGRToYUVI420)
}

// Bounds returns the frame's rectangle.
func (f *Frame) Bounds() image.Rectangle { return image.Rect(0, 0, f.Width, f.Height) }

// Plane returns the Y, U or V plane, for i of 0, 1 or 2. It shares the frame's memory.
func (f *Frame) Plane(i int) *image.Gray {
	w, h, start := f.Width, f.Height, 0
	if i > 0 {
		start = w*h + (i-1)*w*h/4
		w, h = w/2, h/2
	}
	return &image.Gray{Pix: f.Pix[start : start+w*h], Stride: w, Rect: image.Rect(0, 0, w, h)}
}

// BGR returns the frame in colour. The caller closes the Mat, even after an error.
func (f *Frame) BGR() (gocv.Mat, error) {
	yuv := wrap(f.Pix, f.Width, f.Height*3/2)
	defer yuv.Close()
	bgr := gocv.NewMat()
	return bgr, gocv.CvtColor(yuv, &bgr, gocv.ColorYUVToBGRIYUV)
}

// JPEG encodes the frame at a quality from 1 to 100.
func (f *Frame) JPEG(quality int) ([]byte, error) {
	bgr, err := f.BGR()
	defer bgr.Close() //nolint:staticcheck // the Mat is open even after an error
	if err != nil {
		return nil, err
	}
	encoded, err := gocv.IMEncodeWithParams(gocv.JPEGFileExt, bgr, []int{gocv.IMWriteJpegQuality, quality})
	if err != nil {
		return nil, fmt.Errorf("encode JPEG: %w", err)
	}
	defer encoded.Close()
	return append([]byte(nil), encoded.GetBytes()...), nil
}

// wrap returns a one-channel Mat over pix, which OpenCV then reads or writes in place.
func wrap(pix []byte, width, height int) gocv.Mat {
	// gocv does not check the length, and fails only for an empty slice.
	m, err := gocv.NewMatFromBytes(height, width, gocv.MatTypeCV8UC1, pix[:width*height])
	if err != nil {
		return gocv.NewMat()
	}
	return m
}
