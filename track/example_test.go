package track_test

import (
	"fmt"
	"time"

	"facelive/face"
	"facelive/track"
)

// byPosition is a witness that never looks at a face.
type byPosition struct{}

func (byPosition) Same(*track.Track, int, bool) bool  { return true }
func (byPosition) Likeness(*track.Track, int) float64 { return 0 }

func Example() {
	var tracker track.Tracker
	for i := range 10 {
		boxes := []face.Box{{X: float64(10 * i), Y: 40, W: 50, H: 60}}
		if i == 4 || i == 5 { // behind a pillar
			boxes = nil
		}
		tracker.Step(time.Duration(i)*100*time.Millisecond, boxes, byPosition{})
	}
	for _, t := range tracker.Flush() {
		fmt.Println("from", t.Start, "to", t.Seen, "seen", t.Hits, "times")
	}
	// Output: from 0s to 900ms seen 8 times
}
