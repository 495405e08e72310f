package detect

import (
	"errors"
	"image"

	"gocv.io/x/gocv"

	"facelive/capture"
	"facelive/face"
)

// YuNet is the detector of Wu, Peng and Yu (2023), on OpenCV's OpenVINO backend.
// It is not safe for concurrent use.
type YuNet struct {
	model []byte
	nets  map[image.Point]gocv.FaceDetectorYN // one for each input size
}

// NewYuNet takes the bytes of the ONNX file.
func NewYuNet(model []byte) *YuNet {
	return &YuNet{model, map[image.Point]gocv.FaceDetectorYN{}}
}

// Detect implements [Detector]. The first picture of each size takes a tenth of a second.
func (y *YuNet) Detect(picture *capture.Frame) ([]face.Detection, error) {
	size := picture.Bounds().Size()
	net, loaded := y.nets[size]
	if !loaded {
		net = gocv.NewFaceDetectorYNFromBytesWithParams("onnx", y.model, nil, size, scoreToFollow, 0.3, 500,
			int(gocv.NetBackendOpenVINO), int(gocv.NetTargetCPU))
		if net == (gocv.FaceDetectorYN{}) { // any method would crash
			return nil, errors.New("OpenCV cannot load the face detector; run `facelive doctor`")
		}
		y.nets[size] = net
	}
	bgr, err := picture.BGR()
	defer bgr.Close() //nolint:staticcheck // the Mat is open even after an error
	if err != nil {
		return nil, err
	}
	rows := gocv.NewMat()
	defer rows.Close()
	if net.Detect(bgr, &rows) != 1 {
		return nil, errors.New("the face detector does not run on the OpenVINO backend; run `facelive doctor`")
	}
	found := make([]face.Detection, rows.Rows())
	for i := range found {
		at := func(column int) float64 { return float64(rows.GetFloatAt(i, column)) }
		found[i] = face.Detection{Box: face.Box{X: at(0), Y: at(1), W: at(2), H: at(3)}, Score: at(14)}
		for k := range found[i].Landmarks {
			found[i].Landmarks[k] = face.Point{X: at(4 + 2*k), Y: at(5 + 2*k)}
		}
	}
	return found, nil
}

// Close frees the networks.
func (y *YuNet) Close() {
	for _, net := range y.nets {
		net.Close()
	}
	clear(y.nets)
}
