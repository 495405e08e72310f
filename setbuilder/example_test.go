package setbuilder_test

import (
	"fmt"
	"time"

	"facelive/face"
	"facelive/setbuilder"
)

// Three seconds of a clear face, at 25 frames a second, cost seven vectors.
func Example() {
	const quality, width = 0.9, 100
	var set setbuilder.Set
	var times []time.Duration
	for at := time.Duration(0); at < 3*time.Second; at += 40 * time.Millisecond {
		if set.Wants(at, quality, width) {
			set.Add(face.Sample{Time: at, Vector: face.Vector{1, 0}, Quality: quality, Size: width})
			times = append(times, at)
		}
	}
	fmt.Println(times)
	// Output: [0s 40ms 400ms 1.36s 2.32s]
}
