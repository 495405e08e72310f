package recognize

import (
	"maps"
	"math"
	"slices"
)

// Rule turns evidence into a confidence, and says how much of it earns a name.
// It is a logistic model, fitted for one model pack and one method.
type Rule struct {
	Method Method `json:"method"`
	// Weights go with [Evidence.Features].
	Weights map[string]float64 `json:"weights"`
	// Bar is the log-odds at which a name is given.
	Bar float64 `json:"bar"`
}

// LogOdds returns the log-odds that the best match is right, given its features.
func (r Rule) LogOdds(features map[string]float64) float64 {
	if features == nil {
		return math.Inf(-1)
	}
	var sum float64
	for _, name := range slices.Sorted(maps.Keys(features)) { // a fixed order gives a fixed sum
		sum += r.Weights[name] * features[name]
	}
	return sum
}
