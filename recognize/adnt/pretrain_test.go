package adnt

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/floats"
)

func TestRBMLearnsToReconstruct(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	data := batchOf(slices.Concat(class(0, 0, 20), class(1, 0, 20), class(2, 0, 20)), 4)
	machine := newRBM(inputs, 12, random)
	distance := func() float64 {
		return floats.Distance(doubles(data.Data), doubles(machine.reconstruct(machine.hidden(data)).Data), 2)
	}
	before := distance()
	for range 500 {
		machine.learn(pick(data, rbmBatch, random), 0.01, random)
	}
	assert.Less(t, distance(), before/2)

	h := machine.hidden(data)
	assert.InDeltaSlice(t, machine.reconstruct(h).Data, machine.down().apply(h).Data, 1e-5, "the decoder mirrors the machine")
}

func TestPretrainingImprovesTheTemplate(t *testing.T) {
	c := small()
	template, _ := trained(t, c)
	c.PretrainSteps = 0
	untrained, _ := trained(t, c)
	var before, after float64
	for _, x := range slices.Concat(class(0, 1, 5), class(1, 1, 5), class(2, 1, 5)) {
		before, after = before+untrained.Error(x), after+template.Error(x)
	}
	assert.Less(t, after, 0.8*before)
}
