package adnt

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
)

// Pretrain returns the template from which every class's model starts. Each
// encoder layer is a Gaussian RBM trained on the layer below (eq. 5 to 7), and the
// decoder starts from the encoder's transposed weights.
func Pretrain(samples [][]float32, c Config) (*Model, error) {
	if len(samples) == 0 {
		return nil, errors.New("adnt: no samples to train on")
	}
	if err := c.check(samples, len(samples[0])); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(c.Seed, 1))
	data := batchOf(samples, float32(c.Scale))
	var encoder, decoder []layer
	for _, size := range c.Hidden {
		machine := newRBM(data.Cols, size, random)
		for range c.PretrainSteps {
			machine.learn(pick(data, rbmBatch, random), float32(c.PretrainRate), random)
		}
		encoder, decoder = append(encoder, machine.up), append(decoder, machine.down())
		data = machine.hidden(data)
	}
	slices.Reverse(decoder)
	template := &Model{layers: append(encoder, decoder...), scale: float32(c.Scale), linear: c.Linear}
	return template.unlessDiverged(samples[0])
}

const rbmBatch = 32

// rbm has Gaussian visible units, with σ = 1, and binary hidden ones.
type rbm struct {
	up      layer
	visible []float32 // the visible units' bias
}

func newRBM(visible, hidden int, random *rand.Rand) rbm {
	r := rbm{newLayer(visible, hidden), make([]float32, visible)}
	spread := float32(1 / math.Sqrt(float64(visible))) // keeps a signal alive through the stack
	for i := range r.up.weights.Data {
		r.up.weights.Data[i] = spread * float32(random.NormFloat64())
	}
	return r
}

// hidden returns p(h = 1 | v) (eq. 7).
func (r rbm) hidden(v matrix) matrix {
	h := r.up.apply(v)
	sigmoid(h.Data)
	return h
}

// reconstruct returns the mean of p(v | h) (eq. 7).
func (r rbm) reconstruct(h matrix) matrix {
	v := repeatRow(r.visible, h.Rows)
	blas32.Gemm(plain, plain, 1, h, r.up.weights, 1, v)
	return v
}

// learn takes one step of contrastive divergence.
func (r rbm) learn(v matrix, rate float32, random *rand.Rand) {
	h := r.hidden(v)
	states := newMatrix(h.Rows, h.Cols)
	for i, p := range h.Data {
		if random.Float32() < p {
			states.Data[i] = 1
		}
	}
	dreamV := r.reconstruct(states)
	dreamH := r.hidden(dreamV)

	rate /= float32(v.Rows)
	blas32.Gemm(transposed, plain, rate, h, v, 1, r.up.weights)
	blas32.Gemm(transposed, plain, -rate, dreamH, dreamV, 1, r.up.weights)
	addRows(r.up.bias, rate, h)
	addRows(r.up.bias, -rate, dreamH)
	addRows(r.visible, rate, v)
	addRows(r.visible, -rate, dreamV)
}

// down returns the decoder layer that mirrors this machine.
func (r rbm) down() layer {
	w := r.up.weights
	l := layer{newMatrix(w.Cols, w.Rows), r.visible}
	for i := range w.Rows {
		for j, v := range row(w, i) {
			l.weights.Data[j*w.Rows+i] = v
		}
	}
	return l
}
