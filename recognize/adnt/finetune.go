package adnt

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas/blas32"
)

// FineTune returns a copy of the template trained to reconstruct one class's
// samples (eq. 12). The template and other classes' models are untouched.
func (m *Model) FineTune(samples [][]float32, c Config) (*Model, error) {
	if err := c.check(samples, m.Inputs()); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(c.Seed, 2))
	data := batchOf(samples, m.scale)
	model, gradient := m.clone(), m.clone()
	parameters, slopes := model.parameters(), gradient.parameters()
	optimiser := newAdam(parameters)
	for step := range c.Steps {
		model.backpropagate(pick(data, c.Batch, random), c, gradient)
		rate := c.Rate * min(1, 2*float64(c.Steps-step)/float64(c.Steps)) // settles over the second half
		if c.Adam {
			optimiser.step(parameters, slopes, rate)
			continue
		}
		for i, p := range parameters {
			addScaled(p, float32(-rate), slopes[i])
		}
	}
	return model.unlessDiverged(samples[0])
}

// backpropagate writes into gradient the derivative of the cost (eq. 9 to 11):
//
//	J = mean ‖x − x̃‖² + λ_wd Σ‖W‖²_F + λ_sp Σ KL(ρ ‖ ρ̂)
//
// where ρ̂ is a hidden unit's mean activation over the batch.
func (m *Model) backpropagate(x matrix, c Config, gradient *Model) {
	activations := m.forward(x)
	last := len(m.layers) - 1
	n := float32(x.Rows)

	delta := newMatrix(x.Rows, x.Cols)
	addScaled(delta.Data, 2/n, activations[last+1].Data)
	addScaled(delta.Data, -2/n, x.Data)
	for i := last; i >= 0; i-- {
		output := activations[i+1]
		if i < last {
			addSparsity(delta, output, c)
		}
		if i < last || !m.linear {
			for k, a := range output.Data {
				delta.Data[k] *= a * (1 - a)
			}
		}
		l, g := m.layers[i], gradient.layers[i]
		clear(g.bias)
		addRows(g.bias, 1, delta)
		blas32.Gemm(transposed, plain, 1, delta, activations[i], 0, g.weights)
		addScaled(g.weights.Data, float32(2*c.Decay), l.weights.Data)
		if i > 0 {
			below := newMatrix(x.Rows, l.weights.Cols)
			blas32.Gemm(plain, plain, 1, delta, l.weights, 0, below)
			delta = below
		}
	}
}

// addSparsity adds the KL term's derivative with respect to a layer's output.
func addSparsity(delta, output matrix, c Config) {
	n, rho := float32(output.Rows), float32(c.Activity)
	slope := make([]float32, output.Cols)
	addRows(slope, 1/n, output)
	for j, mean := range slope {
		mean = min(max(mean, 1e-6), 1-1e-6)
		slope[j] = (1-rho)/(1-mean) - rho/mean
	}
	for i := range delta.Rows {
		addScaled(row(delta, i), float32(c.Sparsity)/n, slope)
	}
}

// adam is the optimiser of Kingma and Ba (2015).
type adam struct {
	mean, square [][]float32
	steps        float64
}

func newAdam(parameters [][]float32) *adam {
	a := &adam{}
	for _, p := range parameters {
		a.mean, a.square = append(a.mean, make([]float32, len(p))), append(a.square, make([]float32, len(p)))
	}
	return a
}

func (a *adam) step(parameters, slopes [][]float32, rate float64) {
	const beta1, beta2 = 0.9, 0.999
	a.steps++
	size := float32(rate * math.Sqrt(1-math.Pow(beta2, a.steps)) / (1 - math.Pow(beta1, a.steps)))
	for i, p := range parameters {
		mean, square := a.mean[i][:len(p)], a.square[i][:len(p)]
		for k, g := range slopes[i][:len(p)] {
			mean[k] += (1 - beta1) * (g - mean[k])
			square[k] += (1 - beta2) * (g*g - square[k])
			p[k] -= size * mean[k] / (float32(math.Sqrt(float64(square[k]))) + 1e-8)
		}
	}
}
