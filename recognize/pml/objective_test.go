package pml

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"
)

func noise(random *rand.Rand, rows, columns int) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, m)
	return m
}

func symmetric(random *rand.Rand, size int) *mat.Dense {
	m := noise(random, size, size)
	return plus(m, 1, mat.DenseCopyOf(m.T()))
}

// identity returns the first columns of I.
func identity(rows, columns int) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	for i := range columns {
		m.Set(i, i, 1)
	}
	return m
}

func assertClose(t *testing.T, want, got *mat.Dense, within float64) {
	t.Helper()
	assert.Less(t, mat.Norm(plus(want, -1, got), 2), within)
}

func TestGradientsEqualFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, d := range []int{1, 3, 6} {
		m, w := symmetric(random, 6), noise(random, 6, d)
		for _, goal := range []objective{orthonormal{m}, regularised{m, 2.5}} {
			cost := func(x []float64) float64 { return goal.cost(mat.NewDense(6, d, x)) }
			want := fd.Gradient(nil, cost, w.RawMatrix().Data, &fd.Settings{Formula: fd.Central})
			assertClose(t, mat.NewDense(6, d, want), goal.gradient(w), 1e-5)
		}
	}
}

func TestCostsEqualTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	m, w := symmetric(random, 6), noise(random, 6, 3)
	p := product(w, w.T())
	away := plus(p, -1, identity(6, 6))
	assert.InDelta(t, product(p, product(m, p)).Trace()+2.5*inner(away, away), regularised{m, 2.5}.cost(w), 1e-9)

	w = orthonormal{}.retract(w)
	assertClose(t, identity(3, 3), product(w.T(), w), 1e-9)
	p = product(w, w.T())
	assert.InDelta(t, product(p, product(m, p)).Trace(), orthonormal{m}.cost(w), 1e-9)
}
