package adnt

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

// matrix always has its stride equal to its width, so Data can be walked whole.
type matrix = blas32.General

const plain, transposed = blas.NoTrans, blas.Trans

func newMatrix(rows, columns int) matrix {
	return matrix{Rows: rows, Cols: columns, Stride: columns, Data: make([]float32, rows*columns)}
}

func row(m matrix, i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

func repeatRow(values []float32, rows int) matrix {
	return matrix{Rows: rows, Cols: len(values), Stride: len(values), Data: slices.Repeat(values, rows)}
}

// batchOf stacks the samples, scaled.
func batchOf(samples [][]float32, scale float32) matrix {
	m := newMatrix(len(samples), len(samples[0]))
	for i, s := range samples {
		addScaled(row(m, i), scale, s)
	}
	return m
}

// pick returns n of m's rows, chosen at random, or m itself if it has no more.
func pick(m matrix, n int, random *rand.Rand) matrix {
	if m.Rows <= n {
		return m
	}
	batch := newMatrix(n, m.Cols)
	for i := range n {
		copy(row(batch, i), row(m, random.IntN(m.Rows)))
	}
	return batch
}

// addScaled does to += f·from.
func addScaled(to []float32, f float32, from []float32) {
	blas32.Implementation().Saxpy(len(to), f, from, 1, to, 1)
}

// addRows adds f times each of m's rows to sum.
func addRows(sum []float32, f float32, m matrix) {
	for i := range m.Rows {
		addScaled(sum, f, row(m, i))
	}
}

func finite(values ...float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) })
}

func sigmoid(values []float32) {
	for i, v := range values {
		values[i] = float32(1 / (1 + math.Exp(-float64(v))))
	}
}
