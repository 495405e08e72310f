package grassmann

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Window is a sliding set of vectors. It keeps their Gram matrix up to date, so
// a vector enters or leaves in O(nD). The zero value is an empty window.
type Window struct {
	ids     []int
	vectors [][]float64
	gram    [][]float64
}

// Add puts in a vector, which counts weight times in the set's scatter.
func (w *Window) Add(id int, v []float32, weight float64) {
	scaled, root := make([]float64, len(v)), math.Sqrt(weight)
	for i, x := range v {
		scaled[i] = root * float64(x)
	}
	var row []float64
	for i, other := range w.vectors {
		row = append(row, floats.Dot(scaled, other))
		w.gram[i] = append(w.gram[i], row[i])
	}
	w.ids = append(w.ids, id)
	w.vectors = append(w.vectors, scaled)
	w.gram = append(w.gram, append(row, floats.Dot(scaled, scaled)))
}

// Remove takes out the vector that was added under id, if there is one.
func (w *Window) Remove(id int) {
	i := slices.Index(w.ids, id)
	if i < 0 {
		return
	}
	w.ids = slices.Delete(w.ids, i, i+1)
	w.vectors = slices.Delete(w.vectors, i, i+1)
	w.gram = slices.Delete(w.gram, i, i+1)
	for r := range w.gram {
		w.gram[r] = slices.Delete(w.gram[r], i, i+1)
	}
}

// Span returns what the function [Span] gives for the vectors now in the window.
func (w *Window) Span(q int) (Subspace, error) {
	n := len(w.vectors)
	if n == 0 || len(w.vectors[0]) == 0 {
		return Subspace{}, errNoSpan
	}
	rows := mat.NewDense(n, len(w.vectors[0]), slices.Concat(w.vectors...))
	return spanOfGram(rows.T(), mat.NewSymDense(n, slices.Concat(w.gram...)), q)
}
