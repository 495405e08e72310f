// Package logo turns a picture into the small PNG file that a kiosk's screens show.
package logo

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // a logo may be any of these
	_ "image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"
)

const (
	side       = 512 // pixels, at most, as it is stored
	mostPixels = 16_000_000
	// MaxBytes is the largest file that is read.
	MaxBytes = 8 << 20
)

var errUnreadable = errors.New("a logo must be a whole PNG, JPEG, GIF or WebP picture")

// Read keeps nothing of a file but its pixels.
func Read(r io.Reader) ([]byte, error) {
	file, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case err != nil || size.Width < 1 || size.Height < 1:
		return nil, errUnreadable
	case len(file) > MaxBytes || size.Width > mostPixels/size.Height:
		return nil, fmt.Errorf("a logo can have at most %d MB and %d million pixels; scale it down", MaxBytes>>20, mostPixels/1_000_000)
	}
	given, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, errUnreadable
	}
	longest := max(size.Width, size.Height, side)
	small := image.NewRGBA(image.Rect(0, 0, max(size.Width*side/longest, 1), max(size.Height*side/longest, 1)))
	draw.BiLinear.Scale(small, small.Bounds(), given, given.Bounds(), draw.Src, nil)
	var encoded bytes.Buffer
	err = png.Encode(&encoded, small)
	return encoded.Bytes(), err
}
