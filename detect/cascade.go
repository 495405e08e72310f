package detect

/*
#cgo pkg-config: opencv4
#cgo linux LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>

// opencv_library returns the path of the OpenCV library that this program loaded.
static const char *opencv_library(void) {
  Dl_info info;
  return dladdr(dlsym(RTLD_DEFAULT, "cvGetErrStatus"), &info) ? info.dli_fname : "";
}
*/
import "C"

import (
	"fmt"
	"image"
	"path/filepath"

	"gocv.io/x/gocv"

	"facelive/capture"
	"facelive/face"
)

// Cascade is the Viola-Jones detector that comes with OpenCV. It finds upright,
// frontal faces from about 24 pixels. It is not safe for concurrent use.
type Cascade struct {
	classifier gocv.CascadeClassifier
}

// NewCascade loads the cascade from beside the OpenCV library.
func NewCascade() (*Cascade, error) {
	path := filepath.Join(filepath.Dir(C.GoString(C.opencv_library())), "../share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml")
	c := &Cascade{gocv.NewCascadeClassifier()}
	if !c.classifier.Load(path) {
		c.Close()
		return nil, fmt.Errorf("OpenCV's face cascade is missing from %s; install facelive again", path)
	}
	return c, nil
}

// usualLandmarks are where a face's features lie in the cascade's square, which
// says nothing of them itself.
var usualLandmarks = face.Landmarks{{X: 0.31, Y: 0.39}, {X: 0.69, Y: 0.39}, {X: 0.5, Y: 0.59}, {X: 0.35, Y: 0.77}, {X: 0.65, Y: 0.77}}

// Detect implements [Detector]. A cascade gives no score, so every face gets the same.
func (c *Cascade) Detect(picture *capture.Frame) ([]face.Detection, error) {
	grey, err := gocv.NewMatFromBytes(picture.Height, picture.Width, gocv.MatTypeCV8UC1, picture.Plane(0).Pix)
	if err != nil {
		return nil, err
	}
	defer grey.Close()
	step, least, most := 1.25, image.Pt(24, 24), image.Point{}
	if picture.Width == windowSide { // a finer step steadies the box, and the size is known
		step, least, most = 1.1, image.Pt(32, 32), image.Pt(62, 62)
	}
	var found []face.Detection
	for _, r := range c.classifier.DetectMultiScaleWithParams(grey, step, 2, 0, least, most) {
		unit := face.Detection{Box: face.Box{X: 0.08, W: 0.84, H: 1.05}, Landmarks: usualLandmarks, Score: 0.84}
		found = append(found, unit.Moved(func(p face.Point) face.Point {
			return face.Point{X: float64(r.Min.X) + p.X*float64(r.Dx()), Y: float64(r.Min.Y) + p.Y*float64(r.Dy())}
		}))
	}
	return found, nil
}

// Close frees the cascade.
func (c *Cascade) Close() { c.classifier.Close() }
