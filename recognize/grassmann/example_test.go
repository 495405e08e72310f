package grassmann_test

import (
	"fmt"

	"facelive/recognize/grassmann"
)

// Two planes that share a line.
func Example() {
	var window grassmann.Window
	window.Add(1, []float32{1, 0, 0}, 1)
	window.Add(2, []float32{0, 1, 0}, 1)
	floor, _ := window.Span(2)

	window.Remove(1)
	window.Add(3, []float32{0, 0, 1}, 1)
	wall, _ := window.Span(2)

	fmt.Printf("kernel %.2f, distance %.2f, correlation %.2f\n",
		grassmann.Kernel(floor, wall), grassmann.Distance(floor, wall), grassmann.Correlation(floor, wall))
	// Output: kernel 0.50, distance 1.00, correlation 1.00
}
