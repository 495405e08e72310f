package grassmann

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const tolerance = 1e-8

func noise(random *rand.Rand, rows, columns int) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, m)
	return m
}

func times(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

func span(t *testing.T, x mat.Matrix, q int) Subspace {
	t.Helper()
	s, err := Span(x, q)
	require.NoError(t, err)
	gram := times(s.Basis.T(), s.Basis)
	require.True(t, mat.EqualApprox(gram, mat.NewDiagDense(s.Rank(), floats.Span(make([]float64, s.Rank()+1), 1, 1)[1:]), tolerance), "orthonormal")
	return s
}

func projection(s Subspace) *mat.Dense { return times(s.Factor(), s.Factor().T()) }

func TestSpanEqualsSVD(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		rows, columns, q := 2+random.IntN(20), 1+random.IntN(12), 1+random.IntN(6)
		x := noise(random, rows, columns)
		s := span(t, x, q)
		require.Equal(t, min(rows, columns, q), s.Rank())

		var svd mat.SVD
		var u mat.Dense
		require.True(t, svd.Factorize(x, mat.SVDThin))
		svd.UTo(&u)
		weights := svd.Values(nil)[:s.Rank()]
		floats.Mul(weights, weights)
		floats.Scale(1/floats.Norm(weights, 2), weights)
		assert.InDeltaSlice(t, weights, s.Weights, tolerance)
		for j := range s.Rank() {
			assert.InDelta(t, 1, math.Abs(mat.Dot(u.ColView(j), s.Basis.ColView(j))), tolerance)
		}
	}
}

func TestSpanOfLowRank(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	for rank := 1; rank < 5; rank++ {
		assert.Equal(t, rank, span(t, times(noise(random, 30, rank), noise(random, rank, 10)), 7).Rank())
	}
}

func TestSpanRefuses(t *testing.T) {
	for name, x := range map[string]*mat.Dense{
		"empty":    {},
		"zero":     mat.NewDense(2, 2, nil),
		"NaN":      mat.NewDense(2, 2, []float64{1, 0, 0, math.NaN()}),
		"infinite": mat.NewDense(2, 2, []float64{1, 0, 0, math.Inf(1)}),
	} {
		_, err := Span(x, 2)
		assert.ErrorIs(t, err, errNoSpan, name)
	}
	_, err := Span(mat.NewDense(1, 1, []float64{1}), 0)
	assert.Error(t, err)
}

func TestKernelAndDistance(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	for range 50 {
		a, b := span(t, noise(random, 12, 6), 1+random.IntN(5)), span(t, noise(random, 12, 6), 1+random.IntN(5))
		assert.InDelta(t, times(projection(a), projection(b)).Trace(), Kernel(a, b), tolerance)
		assert.InDelta(t, Kernel(a, b), Kernel(b, a), tolerance)
		assert.InDelta(t, 1, Kernel(a, a), tolerance)

		var difference mat.Dense
		difference.Sub(projection(a.Unweighted()), projection(b.Unweighted()))
		assert.InDelta(t, mat.Norm(&difference, 2)/math.Sqrt2, Distance(a, b), tolerance, "eq. 1")
		assert.InDelta(t, Distance(a, b), Distance(b, a), tolerance)

		var qr mat.QR
		var turn mat.Dense
		qr.Factorize(noise(random, a.Rank(), a.Rank()))
		qr.QTo(&turn)
		turned := Subspace{Basis: times(a.Basis, &turn)}
		assert.InDelta(t, Distance(a, b), Distance(turned, b), tolerance, "another basis")
		assert.InDelta(t, 0, Distance(a, turned), 1e-6)
	}
}
