package capture

import "gocv.io/x/gocv"

const (
	webcamAPI = gocv.VideoCaptureAVFoundation
	// The first open makes macOS ask, and fails without waiting for the answer.
	webcamAdvice = "if macOS is asking whether your terminal may use the camera, allow it, and then choose Find cameras in the app or start again; " +
		"if it is not asking, allow that under Privacy & Security, Camera"
)

// Webcams lists the webcams without opening them. On macOS it can only name the first.
func Webcams() []WebcamInfo { return []WebcamInfo{{Name: "This Mac's camera", Source: "0"}} }

func checkWebcam(int) error { return nil }
