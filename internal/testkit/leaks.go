//go:build matprofile

package testkit

import (
	"fmt"
	"os"
	"testing"

	"gocv.io/x/gocv"
)

// RunWithoutLeaks runs the tests and returns their exit status, which is a failure
// if any Mat is left open.
func RunWithoutLeaks(m *testing.M) int {
	status := m.Run()
	if open := gocv.MatProfile.Count(); open > 0 {
		fmt.Fprintf(os.Stderr, "FAIL: %d Mats were not closed\n", open)
		_ = gocv.MatProfile.WriteTo(os.Stderr, 1) // it only says where they were made
		return 1
	}
	return status
}
