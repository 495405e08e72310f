package pml

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
)

// lowest returns Σ f(μ)vvᵀ over the d lowest eigenvalues μ of m and their vectors v.
func lowest(t *testing.T, m *mat.Dense, d int, f func(float64) float64) *mat.Dense {
	size, _ := m.Dims()
	var eigen mat.EigenSym
	var vectors mat.Dense
	require.True(t, eigen.Factorize(mat.NewSymDense(size, m.RawMatrix().Data), true))
	eigen.VectorsTo(&vectors)
	p := mat.NewDense(size, size, nil)
	for i, value := range eigen.Values(nil)[:d] {
		p.RankOne(p, f(value), vectors.ColView(i), vectors.ColView(i))
	}
	return p
}

func TestSolverReachesTheClosedForms(t *testing.T) {
	const size = 10
	random := rand.New(rand.NewPCG(3, 1))
	for range 5 {
		m := symmetric(random, size)
		lambda := 1.5 * spectralRadius(m)
		for _, d := range []int{1, 4, size} {
			w, _, converged := minimise(orthonormal{m}, identity(size, d))
			assert.True(t, converged)
			assertClose(t, lowest(t, m, d, func(float64) float64 { return 1 }), product(w, w.T()), 0.01)

			w, _, converged = minimise(regularised{m, lambda}, identity(size, d))
			assert.True(t, converged)
			assertClose(t, lowest(t, m, d, func(mu float64) float64 { return lambda / (mu + lambda) }), product(w, w.T()), 0.01)
		}
	}
}
