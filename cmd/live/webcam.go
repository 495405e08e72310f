package main

import (
	"fmt"
	"strconv"
	"strings"

	"facelive/capture"
)

func (a *program) checkCameras() (string, error) {
	var found []string
	var first error
	for index := range 6 {
		webcam, err := a.openWebcam(fmt.Sprint(index))
		if err == nil {
			_, err = webcam.Next()
			if err == nil {
				found = append(found, fmt.Sprint(index))
			}
			webcam.Close()
		}
		if index == 0 {
			first = err
		}
	}
	if len(found) == 0 {
		return "", fmt.Errorf("%w\nFiles need no webcam. WSL2 passes none through unless it is attached with usbipd", first)
	}
	return "webcam " + strings.Join(found, ", "), nil
}

func (a *program) openWebcam(source string) (webcam capture.Source, err error) {
	index, _ := strconv.Atoi(strings.TrimPrefix(source, "/dev/video"))
	a.onMainThread(func() { webcam, err = capture.OpenWebcam(index) })
	return webcam, err
}
