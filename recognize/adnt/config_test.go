package adnt

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTrainingRefusesBadInput(t *testing.T) {
	template, _ := trained(t, small())
	good, spoilt := class(0, 0, 3), class(0, 0, 3)
	spoilt[2][5] = float32(math.NaN())
	for name, c := range map[string]struct {
		samples [][]float32
		change  func(*Config)
		want    string
	}{
		"no samples":    {nil, func(*Config) {}, "no samples"},
		"ragged":        {[][]float32{good[0], {1}}, func(*Config) {}, "has 1 values, not 16"},
		"NaN sample":    {spoilt, func(*Config) {}, "not finite"},
		"no layers":     {good, func(c *Config) { c.Hidden = nil }, "configuration"},
		"empty layer":   {good, func(c *Config) { c.Hidden = []int{4, 0} }, "configuration"},
		"NaN scale":     {good, func(c *Config) { c.Scale = math.NaN() }, "configuration"},
		"no batch":      {good, func(c *Config) { c.Batch = 0 }, "configuration"},
		"full activity": {good, func(c *Config) { c.Activity = 1 }, "configuration"},
		"wild rates":    {good, func(c *Config) { c.PretrainRate, c.Rate, c.Adam = 1e38, 1e6, false }, "diverged"},
	} {
		config := small()
		c.change(&config)
		_, err := Pretrain(c.samples, config)
		assert.ErrorContains(t, err, c.want, name)
		_, err = template.FineTune(c.samples, config)
		assert.ErrorContains(t, err, c.want, name)
	}
}
