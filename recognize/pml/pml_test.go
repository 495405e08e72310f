package pml

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"facelive/recognize/grassmann"
)

// planted returns sets of four classes. Each class has one of the last four
// directions, and the first eight hold stronger noise.
func planted(t *testing.T, seed uint64, count int) (sets []grassmann.Subspace, labels []int) {
	random := rand.New(rand.NewPCG(seed, 1))
	for i := range count {
		x := noise(random, 12, 2)
		x.Apply(func(row, _ int, v float64) float64 {
			switch {
			case row < 8:
				return v
			case row == 8+i%4:
				return 1
			}
			return v / 20
		}, x)
		s, err := grassmann.Span(x, 2)
		require.NoError(t, err)
		sets, labels = append(sets, s), append(labels, i%4)
	}
	return sets, labels
}

func TestLearnedMetricBeatsThePlainOne(t *testing.T) {
	for name, c := range map[string]struct {
		options    Options
		unweighted bool
	}{
		"orthonormal":             {Options{Dim: 4, Alpha: 0.2}, false},
		"orthonormal, unweighted": {Options{Dim: 4, Alpha: 0.2}, true},
		"regularised":             {Options{Alpha: 1, Lambda: 1.5}, false},
		"regularised, unweighted": {Options{Alpha: 1, Lambda: 1.5}, true},
	} {
		sets, labels := planted(t, 1, 140)
		if c.unweighted {
			for i := range sets {
				sets[i] = sets[i].Unweighted()
			}
		}
		const known = 40
		named := func(m Metric) (right int) {
			var mapped []grassmann.Subspace
			for _, s := range sets {
				s, err := m.Map(s)
				require.NoError(t, err)
				mapped = append(mapped, s)
			}
			for i := known; i < len(sets); i++ {
				best := 0
				for j := range known {
					if grassmann.Kernel(mapped[i], mapped[j]) > grassmann.Kernel(mapped[i], mapped[best]) {
						best = j
					}
				}
				if labels[best] == labels[i] {
					right++
				}
			}
			return right
		}
		result, err := Train(sets[:known], labels[:known], c.options)
		require.NoError(t, err, name)
		plain, learned := named(Metric{}), named(result.Metric)
		assert.Greater(t, learned, plain+10, name)
	}
}

func TestTrainPairsWithAllPairsEqualsTrain(t *testing.T) {
	sets, labels := planted(t, 2, 12)
	for _, options := range []Options{{Dim: 5, Alpha: 0.2}, {Alpha: 0.2, Lambda: 2}} {
		want, err := Train(sets, labels, options)
		require.NoError(t, err)
		got, err := TrainPairs(sets, everyPair(labels), options)
		require.NoError(t, err)
		assertClose(t, product(want.W, want.W.T()), product(got.W, got.W.T()), 1e-4)
		assert.InDeltaSlice(t, want.Costs, got.Costs, 1e-6)
	}
}

func TestBadInput(t *testing.T) {
	good, _ := planted(t, 3, 3)
	labels := []int{0, 0, 1}
	with := func(s grassmann.Subspace) []grassmann.Subspace { return []grassmann.Subspace{s, good[1], good[2]} }
	last := mat.NewDense(12, 1, nil) // a direction that the first W drops
	last.Set(11, 0, 1)
	for name, c := range map[string]struct {
		sets    []grassmann.Subspace
		labels  []int
		options Options
		want    string
	}{
		"no sets":         {nil, nil, Options{}, "no sets"},
		"too few labels":  {good, labels[:2], Options{}, "3 sets but 2 labels"},
		"one class":       {good, []int{0, 0, 0}, Options{}, "two of different classes"},
		"one set a class": {good, []int{0, 1, 2}, Options{}, "two sets of one class"},
		"small lambda":    {good, labels, Options{Lambda: 0.5}, "lambda"},
		"infinite lambda": {good, labels, Options{Lambda: math.Inf(1)}, "lambda"},
		"NaN alpha":       {good, labels, Options{Alpha: math.NaN()}, "not finite"},
		"negative rounds": {good, labels, Options{Rounds: -1}, "rounds"},
		"negative dim":    {good, labels, Options{Dim: -1}, "cannot be mapped"},
		"dim under rank":  {good, labels, Options{Dim: 1}, "cannot be mapped"},
		"dim too large":   {good, labels, Options{Dim: 13}, "cannot be mapped"},
		"mixed sizes":     {with(grassmann.Subspace{Basis: identity(5, 2)}), labels, Options{}, "cannot be mapped"},
		"no basis":        {with(grassmann.Subspace{}), labels, Options{}, "no basis"},
		"NaN basis":       {with(grassmann.Subspace{Basis: scaled(math.NaN(), last)}), labels, Options{Lambda: 2}, "not finite"},
	} {
		_, err := Train(c.sets, c.labels, c.options)
		assert.ErrorContains(t, err, c.want, name)
	}
	_, err := TrainPairs(good, []Pair{{0, 3, true}}, Options{})
	assert.ErrorContains(t, err, "outside the 3 sets")
	_, err = TrainPairs(good, nil, Options{})
	assert.ErrorContains(t, err, "training needs")

	for _, s := range []grassmann.Subspace{{}, {Basis: identity(5, 2)}, {Basis: last}} {
		_, err = Metric{identity(12, 4)}.Map(s)
		assert.Error(t, err)
	}
}
