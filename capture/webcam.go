package capture

// #include "libav.h"
import "C"

import (
	"context"
	"errors"
	"time"

	"gocv.io/x/gocv"
)

// Webcam is a [Source] that reads a camera attached to this computer.
type Webcam struct {
	device  *gocv.VideoCapture
	picture gocv.Mat
	// jpegs decodes what the device gives undecoded. OpenCV's libjpeg would write a
	// warning to stderr for each frame of a camera that pads them, as Logitech's do.
	jpegs *Receiver
	began time.Time
	clock clock
}

// WebcamInfo describes a webcam that is plugged in.
type WebcamInfo struct {
	Name string
	// Source is its number or its device, by a path that outlasts a restart if there is one.
	Source string
	// Problem says why it cannot be used, if that is known.
	Problem string
}

// OpenWebcam opens a camera by its number, from 0. On macOS, call it on the main
// thread, where the system can ask the user for permission.
func OpenWebcam(index int) (*Webcam, error) {
	if err := checkWebcam(index); err != nil {
		return nil, err
	}
	device, err := gocv.VideoCaptureDeviceWithAPI(index, webcamAPI)
	if err != nil || !device.IsOpened() {
		device.Close()
		return nil, errors.New("the webcam does not open: " + webcamAdvice)
	}
	// Uncompressed 720p is too much for USB 2. A camera that refuses any of these
	// keeps its own setting, and every frame says what size it is.
	device.Set(gocv.VideoCaptureFOURCC, device.ToCodec("MJPG"))
	device.Set(gocv.VideoCaptureFrameWidth, 1280)
	device.Set(gocv.VideoCaptureFrameHeight, 720)
	device.Set(gocv.VideoCaptureBufferSize, 2)
	if webcamAPI == gocv.VideoCaptureV4L2 && device.CodecString() == "MJPG" {
		device.Set(gocv.VideoCaptureConvertRGB, 0)
	}
	return newWebcam(device), nil
}

func newWebcam(device *gocv.VideoCapture) *Webcam {
	return &Webcam{device: device, picture: gocv.NewMat(), jpegs: NewReceiver(context.Background(), nil, func() {}), began: time.Now()}
}

// Next implements [Source]. Nothing can interrupt it, and a stalled camera holds
// it for up to ten seconds.
func (w *Webcam) Next() (time.Duration, error) {
	for unread, garbled := 0, 0; unread < 3 && garbled < 30; { // a camera may garble frames as it starts
		switch {
		case !w.device.Read(&w.picture) || w.picture.Empty():
			unread++
		case w.undecoded() && !w.decode():
			garbled++
		default:
			return w.clock.tick(time.Since(w.began), true, 0), nil
		}
	}
	return 0, errors.New("the webcam gives no picture; close any other program that uses it, or plug it in again")
}

// undecoded reports whether the picture is a JPEG's bytes, which OpenCV gives as one row.
func (w *Webcam) undecoded() bool { return w.picture.Rows() == 1 }

func (w *Webcam) decode() bool {
	return w.jpegs.send(Packet{JPEG, w.picture.ToBytes()}) == nil && C.avcodec_receive_frame(w.jpegs.decoder.context, w.jpegs.decoder.picture) == 0
}

// Frame implements [Source].
func (w *Webcam) Frame() (f *Frame, err error) {
	if w.undecoded() {
		f, err = w.jpegs.Frame()
	} else {
		f, err = FromMat(w.picture)
	}
	if err != nil {
		return nil, err
	}
	f.Time = w.clock.now
	return f, nil
}

// Close implements [Source].
func (w *Webcam) Close() {
	w.jpegs.Close()
	w.picture.Close()
	w.device.Close()
}
