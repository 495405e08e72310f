package adnt

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"
)

const inputs = 16

func small() Config {
	c := Compact(inputs)
	c.Hidden, c.Steps, c.Rate = []int{12, 4}, 200, 0.02
	return c
}

// class returns vectors of about unit length, around a centre that depends on who alone.
func class(who, seed uint64, count int) (samples [][]float32) {
	random := rand.New(rand.NewPCG(who, seed+1))
	for range count {
		centre, x := rand.New(rand.NewPCG(who, 0)), make([]float32, inputs)
		for i := range x {
			x[i] = float32(centre.NormFloat64()+0.3*random.NormFloat64()) / 4
		}
		samples = append(samples, x)
	}
	return samples
}

// trained returns a template and the models of three classes.
func trained(t testing.TB, c Config) (template *Model, models []*Model) {
	template, err := Pretrain(slices.Concat(class(0, 0, 20), class(1, 0, 20), class(2, 0, 20)), c)
	require.NoError(t, err)
	for who := range uint64(3) {
		m, err := template.FineTune(class(who, 0, 20), c)
		require.NoError(t, err)
		models = append(models, m)
	}
	return template, models
}

// cost is eq. 9 to 11, written apart from the model and in double precision.
func cost(shape *Model, parameters []float64, x matrix, c Config) (j float64) {
	n := float64(x.Rows)
	rows := make([][]float64, x.Rows)
	for r := range rows {
		rows[r] = doubles(row(x, r))
	}
	for i, l := range shape.layers {
		hidden := i < len(shape.layers)-1
		weights, bias := parameters[:len(l.weights.Data)], parameters[len(l.weights.Data):][:len(l.bias)]
		parameters = parameters[len(weights)+len(bias):]
		for _, w := range weights {
			j += c.Decay * w * w
		}
		means := make([]float64, len(bias))
		for r, in := range rows {
			rows[r] = slices.Clone(bias)
			for o := range bias {
				for k, v := range in {
					rows[r][o] += weights[o*len(in)+k] * v
				}
				if hidden || !c.Linear {
					rows[r][o] = 1 / (1 + math.Exp(-rows[r][o]))
				}
				means[o] += rows[r][o] / n
			}
		}
		for _, mean := range means {
			if rho := c.Activity; hidden {
				j += c.Sparsity * (rho*math.Log(rho/mean) + (1-rho)*math.Log((1-rho)/(1-mean)))
			}
		}
	}
	for r, out := range rows {
		for k, v := range row(x, r) {
			j += math.Pow(out[k]-float64(v), 2) / n
		}
	}
	return j
}

func doubles(parts ...[]float32) (all []float64) {
	for _, v := range slices.Concat(parts...) {
		all = append(all, float64(v))
	}
	return all
}

func TestBackpropagateEqualsFiniteDifferences(t *testing.T) {
	for _, linear := range []bool{true, false} {
		c := small()
		c.Linear, c.Decay, c.Sparsity = linear, 0.1, 0.5
		samples := class(0, 0, 5)
		m, err := Pretrain(samples, c)
		require.NoError(t, err)
		x, gradient := batchOf(samples, m.scale), m.clone()
		m.backpropagate(x, c, gradient)
		want := fd.Gradient(nil, func(p []float64) float64 { return cost(m, p, x, c) }, doubles(m.parameters()...), &fd.Settings{Formula: fd.Central})
		assert.InDeltaSlice(t, want, doubles(gradient.parameters()...), 1e-4, "linear: %v", linear)
	}
}

func TestModelReconstructsItsOwnClassBest(t *testing.T) {
	for _, adam := range []bool{true, false} {
		c := small()
		c.Adam = adam
		template, models := trained(t, c)
		for who, own := range models {
			for _, x := range class(uint64(who), 1, 10) {
				assert.Less(t, own.Error(x), template.Error(x))
				assert.Less(t, 2*own.Error(x), min(models[(who+1)%3].Error(x), models[(who+2)%3].Error(x)))
			}
		}
	}
}

func TestFineTuneRepeatsAndSparesTheTemplate(t *testing.T) {
	template, models := trained(t, small())
	before := template.clone()
	again, err := template.FineTune(class(0, 0, 20), small())
	require.NoError(t, err)
	assert.Equal(t, models[0], again)
	assert.Equal(t, before, template)
}
