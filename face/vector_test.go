package face

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUnit(t *testing.T) {
	v, err := Unit([]float32{3, -4})
	require.NoError(t, err)
	assert.InDeltaSlice(t, Vector{0.6, -0.8}, v, 1e-6)

	for _, bad := range [][]float32{nil, {0, 0}, {1, float32(math.NaN())}, {float32(math.Inf(-1)), 1}} {
		_, err := Unit(bad)
		assert.EqualError(t, err, "the face's vector is empty or not finite", "%v", bad)
	}
}

func TestPackKeepsTheDirection(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		values := make([]float32, 1+random.IntN(1000))
		for i := range values {
			values[i] = float32(random.NormFloat64())
		}
		v, err := Unit(values)
		require.NoError(t, err)
		back, err := Unpack(v.Pack())
		require.NoError(t, err)
		assert.InDelta(t, 1, v.Dot(back), 0.001)
		assert.Equal(t, v.Pack(), back.Pack(), "packing again loses nothing more")
	}
	assert.Equal(t, []byte{95, 0x81}, Vector{0.6, -0.8}.Pack(), "stored vectors rely on this layout")
	_, err := Unpack(make([]byte, 8))
	assert.Error(t, err)
}

func TestMean(t *testing.T) {
	for name, c := range map[string]struct {
		other, mean        Vector
		quality, agreement float64
	}{
		"agreeing":   {Vector{1, 0}, Vector{1, 0}, 0.1, 1},
		"weighted":   {Vector{0, 1}, Vector{0.6, 0.8}, 0.4, 5.0 / 7},
		"cancelling": {Vector{-1, 0}, Vector{1, 0}, 0.3, 0},
	} {
		mean, agreement := Mean([]Sample{{Vector: Vector{1, 0}, Quality: 0.3}, {Vector: c.other, Quality: c.quality}})
		assert.InDeltaSlice(t, c.mean, mean, 1e-6, name)
		assert.InDelta(t, c.agreement, agreement, 1e-6, name)
	}
}
