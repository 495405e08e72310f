package capture

import (
	"errors"
	"runtime"
	"time"

	"gocv.io/x/gocv"
)

// Webcam is a [Source] that reads a camera attached to this computer.
type Webcam struct {
	device  *gocv.VideoCapture
	picture gocv.Mat
	began   time.Time
	clock   clock
}

// OpenWebcam opens a camera by its number, from 0. On macOS, call it on the main
// thread, where the system can ask the user for permission.
func OpenWebcam(index int) (*Webcam, error) {
	api, advice := gocv.VideoCaptureV4L2, "check that it is plugged in, that no other program has it, and that you are in the video group"
	if runtime.GOOS == "darwin" {
		api, advice = gocv.VideoCaptureAVFoundation, "allow your terminal to use the camera, under Privacy & Security"
	}
	device, err := gocv.VideoCaptureDeviceWithAPI(index, api)
	if err != nil || !device.IsOpened() {
		device.Close()
		return nil, errors.New("the webcam does not open: " + advice)
	}
	// Uncompressed 720p is too much for USB 2. A camera that refuses any of these
	// keeps its own setting, and every frame says what size it is.
	device.Set(gocv.VideoCaptureFOURCC, device.ToCodec("MJPG"))
	device.Set(gocv.VideoCaptureFrameWidth, 1280)
	device.Set(gocv.VideoCaptureFrameHeight, 720)
	device.Set(gocv.VideoCaptureBufferSize, 2)
	return &Webcam{device: device, picture: gocv.NewMat(), began: time.Now()}, nil
}

// Next implements [Source]. Nothing can interrupt it, and a stalled camera holds
// it for up to ten seconds.
func (w *Webcam) Next() (time.Duration, error) {
	for range 3 { // a camera may garble a frame as it starts
		if w.device.Read(&w.picture) && !w.picture.Empty() {
			return w.clock.tick(time.Since(w.began), true, 0), nil
		}
	}
	return 0, errors.New("the webcam gives no picture")
}

// Frame implements [Source].
func (w *Webcam) Frame() (*Frame, error) {
	f, err := FromMat(w.picture)
	if err != nil {
		return nil, err
	}
	f.Time = w.clock.now
	return f, nil
}

// Close implements [Source].
func (w *Webcam) Close() {
	w.picture.Close()
	w.device.Close()
}
