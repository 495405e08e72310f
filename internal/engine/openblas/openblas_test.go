package openblas

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

func TestALongProductIsGonums(t *testing.T) {
	const m, n, k, stride = 25, 13, 700, 701
	random := rand.New(rand.NewPCG(1, 1))
	values := func(count int) (all []float64) {
		for range count {
			all = append(all, random.NormFloat64())
		}
		return all
	}
	a, b := values(k*stride), values(k*stride)
	for _, ta := range []blas.Transpose{blas.NoTrans, blas.Trans} {
		for _, tb := range []blas.Transpose{blas.NoTrans, blas.Trans} {
			want := values(m * n)
			got := slices.Clone(want)
			gonum.Implementation{}.Dgemm(ta, tb, m, n, k, 2, a, stride, b, stride, 0.5, want, n)
			implementation{}.Dgemm(ta, tb, m, n, k, 2, a, stride, b, stride, 0.5, got, n)
			assert.InDeltaSlice(t, want, got, 1e-9)
		}
	}
}
