package pml

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func product(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

func scaled(f float64, a mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Scale(f, a)
	return &c
}

// plus returns a + f·b.
func plus(a *mat.Dense, f float64, b *mat.Dense) *mat.Dense {
	c := scaled(f, b)
	c.Add(c, a)
	return c
}

// inner returns tr(AᵀB).
func inner(a, b *mat.Dense) float64 {
	var sum float64
	for i := range a.RawMatrix().Rows {
		sum += floats.Dot(a.RawRowView(i), b.RawRowView(i))
	}
	return sum
}

// beside returns the matrices side by side.
func beside(parts []*mat.Dense) *mat.Dense {
	rows, width := parts[0].RawMatrix().Rows, 0
	for _, p := range parts {
		width += p.RawMatrix().Cols
	}
	all, at := mat.NewDense(rows, width, nil), 0
	for _, p := range parts {
		for i := range rows {
			copy(all.RawRowView(i)[at:], p.RawRowView(i))
		}
		at += p.RawMatrix().Cols
	}
	return all
}

// spectralRadius returns the largest eigenvalue, in size, of a symmetric matrix.
func spectralRadius(m *mat.Dense) float64 {
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(m.RawMatrix().Rows, m.RawMatrix().Data), false) {
		return mat.Norm(m, 2) // an upper bound
	}
	values := eigen.Values(nil)
	return max(-values[0], values[len(values)-1])
}
