package grassmann

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
)

func TestWindowEqualsBatch(t *testing.T) {
	const size = 20
	random := rand.New(rand.NewPCG(4, 1))
	var w Window
	members := map[int][]float64{}
	for range 300 {
		id := random.IntN(12)
		w.Remove(id) // whether it is there or not
		delete(members, id)
		if len(members) == 0 || random.IntN(2) == 0 {
			v, weight := make([]float32, size), 0.1+random.Float64()
			for i := range v {
				v[i] = float32(random.NormFloat64())
				members[id] = append(members[id], math.Sqrt(weight)*float64(v[i]))
			}
			w.Add(id, v, weight)
		}
		var rows []float64
		for _, v := range members {
			rows = append(rows, v...)
		}
		got, err := w.Span(4)
		require.NoError(t, err)
		want := span(t, mat.NewDense(len(members), size, rows).T(), 4)
		require.True(t, mat.EqualApprox(projection(want), projection(got), tolerance))
	}
}

func TestWindowRecoversFromNaN(t *testing.T) {
	var w Window
	w.Add(1, []float32{1, 0}, 1)
	w.Add(2, []float32{float32(math.NaN()), 0}, 1)
	_, err := w.Span(2)
	assert.ErrorIs(t, err, errNoSpan)
	w.Remove(2)
	s, err := w.Span(2)
	require.NoError(t, err)
	assert.Equal(t, []float64{1}, s.Weights)
}

func TestEmptyWindowHasNoSpan(t *testing.T) {
	var w Window
	_, err := w.Span(2)
	assert.ErrorIs(t, err, errNoSpan)
	w.Add(1, nil, 1)
	_, err = w.Span(2)
	assert.ErrorIs(t, err, errNoSpan)
}
