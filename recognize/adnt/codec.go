package adnt

import (
	"bytes"
	"encoding/gob"
	"errors"
	"math"
)

// stored is a model with each weight in one byte, a quarter of its size in memory.
type stored struct {
	Layers []storedLayer
	Scale  float32
	Linear bool
}

type storedLayer struct {
	Weights []byte
	Steps   []float32 // what one unit of each row's bytes is worth
	Bias    []float32
}

// MarshalBinary encodes the model, rounding its weights to 8 bits.
func (m *Model) MarshalBinary() ([]byte, error) {
	s := stored{Scale: m.scale, Linear: m.linear}
	for _, l := range m.layers {
		packed := storedLayer{Bias: l.bias}
		for i := range l.weights.Rows {
			step := float32(1e-12)
			for _, w := range row(l.weights, i) {
				step = max(step, w/127, -w/127)
			}
			for _, w := range row(l.weights, i) {
				packed.Weights = append(packed.Weights, byte(int8(math.Round(float64(w/step)))))
			}
			packed.Steps = append(packed.Steps, step)
		}
		s.Layers = append(s.Layers, packed)
	}
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(s)
	return out.Bytes(), err
}

// UnmarshalBinary reverses [Model.MarshalBinary], and checks that the layers fit together.
func (m *Model) UnmarshalBinary(data []byte) error {
	var s stored
	damaged := errors.New("adnt: the stored model is damaged")
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&s) != nil || len(s.Layers) == 0 || s.Scale <= 0 || !finite(s.Scale) {
		return damaged
	}
	var layers []layer
	inputs := len(s.Layers[len(s.Layers)-1].Bias) // an autoencoder ends as it starts
	for _, packed := range s.Layers {
		outputs := len(packed.Bias)
		if outputs == 0 || len(packed.Steps) != outputs || len(packed.Weights) != inputs*outputs ||
			!finite(packed.Steps...) || !finite(packed.Bias...) {
			return damaged
		}
		l := layer{newMatrix(outputs, inputs), packed.Bias}
		for i, step := range packed.Steps {
			weights := row(l.weights, i)
			for j, b := range packed.Weights[i*inputs : (i+1)*inputs] {
				weights[j] = step * float32(int8(b))
			}
		}
		layers, inputs = append(layers, l), outputs
	}
	*m = Model{layers, s.Scale, s.Linear}
	return nil
}
