package gda

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"facelive/recognize/grassmann"
	"facelive/recognize/pml"
)

// planted returns lines of three classes, each marked by one weak direction among six noisy ones.
func planted(t *testing.T, n int) (sets []grassmann.Subspace, labels []int) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range n {
		x := make([]float64, 9)
		for j := range 6 {
			x[j] = random.NormFloat64()
		}
		x[6+i%3] = 0.8
		s, err := grassmann.Span(mat.NewVecDense(len(x), x), 1)
		require.NoError(t, err)
		sets, labels = append(sets, s), append(labels, i%3)
	}
	return sets, labels
}

func TestBeatsTheKernelAlone(t *testing.T) {
	const known = 90
	sets, labels := planted(t, known+60)
	right := func(distance func(a, b int) float64) (n int) {
		for probe := known; probe < len(sets); probe++ {
			distances := make([]float64, known)
			for i := range distances {
				distances[i] = distance(probe, i)
			}
			if labels[floats.MinIdx(distances)] == labels[probe] {
				n++
			}
		}
		return n
	}
	plain := right(func(a, b int) float64 { return grassmann.Distance(sets[a], sets[b]) })
	var pairs []pml.Pair
	for a := range known {
		for b := max(a-9, 0); b < a; b++ {
			pairs = append(pairs, pml.Pair{A: a, B: b, Same: labels[a] == labels[b]})
		}
	}
	for name, train := range map[string]func() (*Model, error){
		"GDA": func() (*Model, error) { return Train(sets[:known], labels[:known], Options{}) },
		"GGDA": func() (*Model, error) {
			return Train(sets[:known], labels[:known], Options{Beta: 100, Dim: 3, Neighbours: 30})
		},
		"GDA by pairs":  func() (*Model, error) { return TrainPairs(sets[:known], pairs, Options{Dim: 2}) },
		"GGDA by pairs": func() (*Model, error) { return TrainPairs(sets[:known], pairs, Options{Dim: 3, Beta: 1}) },
	} {
		model, err := train()
		require.NoError(t, err, name)
		var points [][]float64
		for _, s := range sets {
			points = append(points, model.Embed(s))
		}
		assert.Greater(t, right(func(a, b int) float64 { return floats.Distance(points[a], points[b], 2) }), plain+5, name)
	}
}

func TestClassGraphsGiveFishersScatters(t *testing.T) {
	x := mat.NewVecDense(5, []float64{1, 2, 3, 10, 14}) // class means 2 and 12, overall 6
	g := classGraphs([]int{0, 0, 0, 1, 1}, map[int]int{0: 3, 1: 2})
	assert.InDelta(t, 2+8, mat.Inner(x, laplacian(g.within), x), 1e-9)
	assert.InDelta(t, 3*16+2*36, mat.Inner(x, laplacian(g.between), x), 1e-9)
}

func TestRefusals(t *testing.T) {
	sets, _ := planted(t, 2)
	_, err := Train(sets, []int{0, 0}, Options{})
	assert.ErrorContains(t, err, "two classes")
	_, err = TrainPairs(sets, []pml.Pair{{A: 0, B: 2}}, Options{Dim: 1})
	assert.ErrorContains(t, err, "outside")
}
