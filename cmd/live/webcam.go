package main

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"facelive/capture"
)

// checkCameras takes a picture with each webcam.
func (a *program) checkCameras() (string, error) {
	var lines []string
	works := false
	for _, info := range capture.Webcams() {
		webcam, err := a.openWebcam(info.Source)
		if err == nil {
			_, err = webcam.Next()
			webcam.Close()
		}
		line := info.Name + ", as " + info.Source
		if err != nil {
			line = info.Name + ": " + err.Error()
		}
		lines, works = append(lines, line), works || err == nil
	}
	if len(lines) == 0 {
		lines = []string{"no webcam is plugged in"}
	}
	if !works {
		return "", errors.New(strings.Join(lines, "\n") + "\nFiles need no webcam. WSL2 passes none through unless it is attached with usbipd")
	}
	return strings.Join(lines, "\n"), nil
}

// openWebcam takes a number or a device. A link is followed each time, since a webcam that is plugged in again may get another number.
func (a *program) openWebcam(source string) (capture.Source, error) {
	if filepath.IsAbs(source) {
		source, _ = filepath.EvalSymlinks(source) // a missing device gives no number
	}
	index, err := strconv.Atoi(strings.TrimPrefix(source, "/dev/video"))
	if err != nil {
		return nil, errors.New("the webcam does not open: check that it is plugged in")
	}
	var webcam *capture.Webcam
	a.onMainThread(func() { webcam, err = capture.OpenWebcam(index) })
	return webcam, err
}
