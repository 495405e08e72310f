package pml_test

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"facelive/recognize/grassmann"
	"facelive/recognize/pml"
)

// The first two values tell who it is. The third is the light, which misleads.
func Example() {
	var sets []grassmann.Subspace
	for _, photo := range [][]float64{{1, 0, 2}, {1, 0, -2}, {0, 1, 2}, {0, 1, -2}} {
		s, _ := grassmann.Span(mat.NewDense(3, 1, photo), 1)
		sets = append(sets, s)
	}
	result, err := pml.Train(sets, []int{0, 0, 1, 1}, pml.Options{Dim: 2, Alpha: 0.2})
	if err != nil {
		panic(err)
	}
	for _, metric := range []pml.Metric{{}, result.Metric} {
		a, _ := metric.Map(sets[0])
		same, _ := metric.Map(sets[1])
		other, _ := metric.Map(sets[2])
		fmt.Printf("same person %.2f, another %.2f\n", grassmann.Kernel(a, same), grassmann.Kernel(a, other))
	}
	// Output:
	// same person 0.36, another 0.64
	// same person 1.00, another 0.00
}
