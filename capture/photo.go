package capture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // these let image.DecodeConfig read a size from a header
	_ "image/jpeg"
	_ "image/png"
	"io"
	"os"

	"gocv.io/x/gocv"
	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"
)

// Limits on a photo, checked before it is decoded. The largest phone cameras give 200 megapixels.
const (
	maxPhotoPixels = 210_000_000
	maxPhotoBytes  = 256 << 20
)

// ErrNotPhoto means that the data is in no known picture format. It may be a video.
var ErrNotPhoto = errors.New("not a picture (JPEG, PNG, HEIC, AVIF, WebP, TIFF, BMP or GIF)")

var errEmpty = errors.New("empty file")

// ReadPhoto reads a picture file. The format is told by content, not by name.
func ReadPhoto(path string) (*Frame, error) {
	file, size, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	head := make([]byte, 64)
	n, _ := io.ReadFull(file, head) // a short file is judged by what it has
	if _, _, err := image.DecodeConfig(bytes.NewReader(head[:n])); errors.Is(err, image.ErrFormat) && !isHEIF(head[:n]) {
		return nil, ErrNotPhoto
	}
	if size > maxPhotoBytes {
		return nil, fmt.Errorf("too large: %d MB, and the limit for a photo is %d MB", size>>20, maxPhotoBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return DecodePhoto(data)
}

// DecodePhoto decodes a picture and turns it upright as its EXIF tag says.
func DecodePhoto(data []byte) (*Frame, error) {
	if len(data) == 0 {
		return nil, errEmpty
	}
	if isHEIF(data) {
		return decodeHEIF(data)
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		return nil, ErrNotPhoto
	}
	if err != nil {
		return nil, fmt.Errorf("the picture's header cannot be read: %w", err)
	}
	if err := checkPhotoSize(config.Width, config.Height); err != nil {
		return nil, err
	}
	// The error that gocv returns here may be another call's; only Empty can be trusted.
	bgr := gocv.NewMat()
	defer bgr.Close()
	_ = gocv.IMDecodeIntoMat(data, gocv.IMReadColor, &bgr)
	if bgr.Empty() {
		return nil, fmt.Errorf("the %s picture is damaged or cut short", format)
	}
	return FromMat(bgr)
}

func checkPhotoSize(width, height int) error {
	if pixels := float64(width) * float64(height); pixels > maxPhotoPixels {
		return fmt.Errorf("too large: %d×%d is %.0f megapixels, and the limit is %d", width, height, pixels/1e6, maxPhotoPixels/1_000_000)
	}
	return nil
}

// openFile opens a file that has something in it. Its errors leave out the path,
// which callers put in front.
func openFile(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, 0, errors.Unwrap(err)
	case info.IsDir():
		return nil, 0, errors.New("this is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, 0, errors.New("not an ordinary file")
	case info.Size() == 0:
		return nil, 0, errEmpty
	}
	file, err := os.Open(path)
	return file, info.Size(), errors.Unwrap(err)
}
