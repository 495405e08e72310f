package adnt

import (
	"bytes"
	"encoding/gob"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func encoded(t testing.TB, m *Model) []byte {
	data, err := m.MarshalBinary()
	require.NoError(t, err)
	return data
}

func TestCodecRoundTrip(t *testing.T) {
	for _, linear := range []bool{true, false} {
		c := small()
		c.Linear = linear
		_, models := trained(t, c)
		var back Model
		require.NoError(t, back.UnmarshalBinary(encoded(t, models[0])))
		for who := range uint64(3) {
			x := class(who, 1, 1)[0]
			assert.InEpsilon(t, models[0].Error(x), back.Error(x), 0.02)
		}
	}
}

func TestDamagedModelIsRefused(t *testing.T) {
	template, _ := trained(t, small())
	data := encoded(t, template)
	for n := range data {
		require.Error(t, new(Model).UnmarshalBinary(data[:n]), "cut at %d", n)
	}
	nan, infinite := float32(math.NaN()), float32(math.Inf(1))
	for name, damage := range map[string]func(*stored){
		"no layers":       func(s *stored) { s.Layers = nil },
		"a layer missing": func(s *stored) { s.Layers = s.Layers[1:] },
		"few weights":     func(s *stored) { s.Layers[1].Weights = s.Layers[1].Weights[1:] },
		"few steps":       func(s *stored) { s.Layers[1].Steps = s.Layers[1].Steps[1:] },
		"no scale":        func(s *stored) { s.Scale = 0 },
		"infinite scale":  func(s *stored) { s.Scale = infinite },
		"NaN step":        func(s *stored) { s.Layers[0].Steps[0] = nan },
		"infinite bias":   func(s *stored) { s.Layers[0].Bias[0] = infinite },
	} {
		var s stored
		var out bytes.Buffer
		require.NoError(t, gob.NewDecoder(bytes.NewReader(data)).Decode(&s))
		damage(&s)
		require.NoError(t, gob.NewEncoder(&out).Encode(s))
		assert.EqualError(t, new(Model).UnmarshalBinary(out.Bytes()), "adnt: the stored model is damaged", name)
	}
}

// Whatever loads must be usable.
func FuzzUnmarshalBinary(f *testing.F) {
	template, _ := trained(f, small())
	data := encoded(f, template)
	f.Add(data)
	for i := 0; i < len(data); i += 13 {
		damaged := bytes.Clone(data)
		damaged[i] ^= 0x7f
		f.Add(damaged)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var m Model
		if m.UnmarshalBinary(data) == nil {
			assert.GreaterOrEqual(t, m.Error(make([]float32, m.Inputs())), 0.0)
		}
	})
}
