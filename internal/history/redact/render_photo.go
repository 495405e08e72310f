package redact

import (
	"bytes"
	"errors"
	"image"
	"os"
	"slices"

	"gocv.io/x/gocv"

	"facelive/capture"
)

// renderPhoto encodes the pixels anew, upright, so that no tag, thumbnail or depth map comes along.
// Outside what is painted, they keep their full colour, depth and transparency.
func (m *Mask) renderPhoto(source, target string) error {
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	f, err := capture.DecodePhoto(data)
	if err != nil {
		return err
	}
	if f.Width != m.plan.Width || f.Height != m.plan.Height {
		return errChanged
	}
	areas := m.Paint(f)
	painted, err := f.BGR()
	defer painted.Close() //nolint:staticcheck // the Mat is open even after an error
	if err != nil {
		return err
	}
	extension, picture := extensionOf(target), painted
	own := decodeWhole(data, extension)
	defer own.Close()
	// OpenCV reads no HEIC, and does not turn an AVIF as its file says.
	if isHEIF := len(data) > 8 && string(data[4:8]) == "ftyp"; !isHEIF && own.Cols()&^1 == f.Width && own.Rows()&^1 == f.Height {
		picture = own
		for _, area := range areas {
			err = errors.Join(err, paste(painted, area, own))
		}
	}
	if err != nil {
		return err
	}
	quality := map[string][]int{".jpg": {gocv.IMWriteJpegQuality, 95}, ".jpeg": {gocv.IMWriteJpegQuality, 95}, ".webp": {gocv.IMWriteWebpQuality, 95}}[extension]
	encoded, err := encode(picture, extension, quality)
	if err != nil {
		return err
	}
	return os.WriteFile(target, withColourOf(data, encoded), 0o666)
}

// decodeWhole returns a picture upright, with as much as a file of that extension can hold. It is empty on failure.
func decodeWhole(data []byte, extension string) gocv.Mat {
	flags := gocv.IMReadColor
	if slices.Contains([]string{".png", ".tif", ".tiff"}, extension) {
		flags |= gocv.IMReadAnyDepth
	}
	colour, whole := gocv.NewMat(), gocv.NewMat()
	_ = gocv.IMDecodeIntoMat(data, flags, &colour) // the error may be another call's
	if depth := colour.Type() & 7; depth != gocv.MatTypeCV8U && depth != gocv.MatTypeCV16U {
		_ = gocv.IMDecodeIntoMat(data, gocv.IMReadColor, &colour)
	}
	if extension != ".jpg" && extension != ".jpeg" {
		_ = gocv.IMDecodeIntoMat(data, gocv.IMReadUnchanged, &whole)
	}
	// Transparency is read only with EXIF's turn ignored, so it will do only if that changes nothing.
	opaque := gocv.NewMat()
	defer opaque.Close()
	if whole.Channels() == 4 && gocv.CvtColor(whole, &opaque, gocv.ColorBGRAToBGR) == nil && opaque.Cols() == colour.Cols() && bytes.Equal(opaque.ToBytes(), colour.ToBytes()) {
		colour, whole = whole, colour
	}
	whole.Close()
	return colour
}

// paste copies an area of 8-bit colour into a picture of any kind, which may have one more column and row.
func paste(painted gocv.Mat, area image.Rectangle, picture gocv.Mat) error {
	to := area
	if to.Max.X == painted.Cols() {
		to.Max.X = picture.Cols()
	}
	if to.Max.Y == painted.Rows() {
		to.Max.Y = picture.Rows()
	}
	from, place, part := painted.Region(area), picture.Region(to), gocv.NewMat()
	defer func() { _ = errors.Join(from.Close(), place.Close(), part.Close()) }()
	err := gocv.Resize(from, &part, to.Size(), 0, 0, gocv.InterpolationNearestNeighbor)
	if picture.Channels() == 4 {
		err = errors.Join(err, gocv.CvtColor(part, &part, gocv.ColorBGRToBGRA))
	}
	scale := float32(1)
	if picture.Type()&7 == gocv.MatTypeCV16U {
		scale = 257
	}
	return errors.Join(err, part.ConvertToWithParams(&place, picture.Type(), scale, 0))
}

func encode(picture gocv.Mat, extension string, settings []int) ([]byte, error) {
	if longest := map[string]int{".webp": 16383, ".jpg": 65500, ".jpeg": 65500}[extension]; longest > 0 && max(picture.Cols(), picture.Rows()) > longest {
		return nil, errors.New("the picture is too long for that kind of file; write FILE.png")
	}
	if settings == nil {
		settings = []int{gocv.IMWritePngCompression, 3} // gocv needs one, and other formats ignore it
	}
	buffer, err := gocv.IMEncodeWithParams(gocv.FileExt(extension), picture, settings)
	if err != nil {
		return nil, err
	}
	defer buffer.Close()
	return bytes.Clone(buffer.GetBytes()), nil
}
