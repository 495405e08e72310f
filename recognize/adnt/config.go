package adnt

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Config is a network's shape and how it is trained.
type Config struct {
	// Hidden lists the encoder's layers. The decoder mirrors them.
	Hidden []int
	// Scale multiplies the inputs, to bring them near unit variance.
	Scale float64
	// Linear leaves the sigmoid off the output, so that it can be negative.
	Linear bool

	// PretrainSteps and PretrainRate drive each layer's RBM.
	PretrainSteps int
	PretrainRate  float64

	// Steps, Batch and Rate drive fine-tuning: by Adam, or else by plain
	// stochastic gradient descent.
	Steps, Batch int
	Rate         float64
	Adam         bool
	// Decay is λ_wd (eq. 10). Sparsity is λ_sp, and Activity is ρ (eq. 11).
	Decay, Sparsity, Activity float64

	// Seed makes training repeatable.
	Seed uint64
}

// Compact returns facelive's settings, for vectors of unit length.
func Compact(inputs int) Config {
	return Config{
		Hidden: []int{128, 48, 16}, Scale: math.Sqrt(float64(inputs)), Linear: true,
		PretrainSteps: 200, PretrainRate: 0.002,
		Steps: 50, Batch: 12, Rate: 0.007, Adam: true,
		Decay: 0.01, Sparsity: 0.05, Activity: 0.2,
	}
}

// Paper returns the paper's network, for LBP histograms: 1024-400-100-400-1024
// sigmoid units, plain stochastic gradient descent, and ρ = 0.001. The paper gives
// no rates, steps or λ, so those are facelive's.
func Paper() Config {
	return Config{
		Hidden: []int{1024, 400, 100}, Scale: 4,
		PretrainSteps: 100, PretrainRate: 0.001,
		Steps: 150, Batch: 8, Rate: 0.05,
		Decay: 1e-5, Sparsity: 1e-3, Activity: 0.001,
	}
}

func (c Config) check(samples [][]float32, inputs int) error {
	if len(c.Hidden) == 0 || slices.Min(c.Hidden) < 1 || !(c.Scale > 0) || c.Batch < 1 || !(c.Activity > 0 && c.Activity < 1) {
		return errors.New("adnt: the configuration needs layers, a scale, a batch size and an activity between 0 and 1")
	}
	if len(samples) == 0 || inputs == 0 {
		return errors.New("adnt: no samples to train on")
	}
	for _, s := range samples {
		if len(s) != inputs {
			return fmt.Errorf("adnt: a sample has %d values, not %d", len(s), inputs)
		}
		if !finite(s...) {
			return errors.New("adnt: a sample is not finite")
		}
	}
	return nil
}
