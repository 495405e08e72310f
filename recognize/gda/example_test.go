package gda_test

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"facelive/recognize/gda"
	"facelive/recognize/grassmann"
)

// The classes differ in the first two values. The third only distracts.
func Example() {
	line := func(values ...float64) grassmann.Subspace {
		s, _ := grassmann.Span(mat.NewVecDense(len(values), values), 1)
		return s
	}
	sets := []grassmann.Subspace{line(1, 0, 1), line(1, 0, -1), line(0, 1, 1), line(0, 1, -1)}
	model, err := gda.Train(sets, []int{0, 0, 1, 1}, gda.Options{})
	if err != nil {
		panic(err)
	}
	probe := model.Embed(line(1, 0.1, 1))
	fmt.Println(floats.Distance(probe, model.Embed(sets[1]), 2) < floats.Distance(probe, model.Embed(sets[2]), 2))
	// Output: true
}
