//go:build !matprofile

// Package mattest finds OpenCV matrices that a test leaves open.
package mattest

import "testing"

// Check does nothing: gocv counts Mats only under the build tag matprofile.
func Check(testing.TB) {}
