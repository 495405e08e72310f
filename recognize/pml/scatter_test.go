package pml

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"facelive/recognize/grassmann"
)

func everyPair(labels []int) (pairs []Pair) {
	for a := range labels {
		for b := range a {
			pairs = append(pairs, Pair{a, b, labels[a] == labels[b]})
		}
	}
	return pairs
}

func TestClassScatterEqualsTheSumOverPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 1))
	labels := []int{7, -1, 7, 3, -1, 7}
	for _, size := range []int{4, 30} { // one for each order of multiplying
		var z []*mat.Dense
		for range labels {
			z = append(z, noise(random, size, 1+random.IntN(3)))
		}
		want := map[bool]*mat.Dense{true: mat.NewDense(size, size, nil), false: mat.NewDense(size, size, nil)}
		for _, p := range everyPair(labels) {
			a := plus(product(z[p.A], z[p.A].T()), -1, product(z[p.B], z[p.B].T()))
			want[p.Same].Add(want[p.Same], product(a, a))
		}
		within, between := classScatter(z, labels)
		assert.Equal(t, []int{4, 11}, []int{within.pairs, between.pairs})
		assertClose(t, want[true], within.sum, 1e-8)
		assertClose(t, want[false], between.sum, 1e-8)
	}
}

func TestNormaliseAgreesWithMap(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 1))
	metric := Metric{noise(random, 8, 5)}
	weighted, err := grassmann.Span(noise(random, 8, 4), 3)
	require.NoError(t, err)
	sets := []grassmann.Subspace{weighted, weighted.Unweighted()}
	z, err := normalise(sets, metric)
	require.NoError(t, err)
	for i, s := range sets {
		mapped, err := metric.Map(s)
		require.NoError(t, err)
		got := product(metric.W.T(), z[i])
		assertClose(t, product(mapped.Factor(), mapped.Factor().T()), product(got, got.T()), 1e-8)
	}
}
