//go:build matprofile

// Package mattest finds OpenCV matrices that a test leaves open.
package mattest

import (
	"strings"
	"testing"

	"gocv.io/x/gocv"
)

// Check fails the test if more Mats are open at its end than now. The count is
// the whole process's, so the test must not run in parallel with others.
func Check(t testing.TB) {
	t.Helper()
	before := gocv.MatProfile.Count()
	t.Cleanup(func() {
		if leaked := gocv.MatProfile.Count() - before; leaked > 0 {
			var stacks strings.Builder
			_ = gocv.MatProfile.WriteTo(&stacks, 1)
			t.Errorf("%d Mats were left open:\n%s", leaked, &stacks)
		}
	})
}
