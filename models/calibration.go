package models

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"facelive/face"
	"facelive/recognize"
	"facelive/recognize/pml"
)

// Thresholds are cosines between a pack's vectors.
type Thresholds struct {
	// Different is the cosine under which two sightings are not one person.
	Different float64
	// Same is the cosine above which two sightings from one camera are one person.
	Same float64
	// Unlike is the cosine under which a photo does not belong with a person's others.
	Unlike float64
	// Twin is the cosine above which two people's photos seem to show one person.
	Twin float64
	// Copy is the cosine above which two tracks in one frame are a face and its reflection.
	Copy float64
	// Dismiss is the cosine above which a set shows a thing that a user said is not a person.
	Dismiss float64
}

func (t Thresholds) valid() bool {
	return !slices.ContainsFunc([]float64{t.Different, t.Same, t.Unlike, t.Twin, t.Copy, t.Dismiss}, func(c float64) bool { return c <= 0 || c > 1 })
}

// Calibration is all that has been fitted to a pack's networks. Its JSON is a pack's calibration.json.
type Calibration struct {
	// Network is the [Pack.Network] that it was made with.
	Network    string                                     `json:"network"`
	Thresholds Thresholds                                 `json:"thresholds"`
	Rules      map[recognize.Method]recognize.Calibration `json:"rules"`
	// Metric is for the first network's vectors, and SecondMetric for the second's.
	Metric       Metric `json:"metric,omitzero"`
	SecondMetric Metric `json:"second_metric,omitzero"`
}

// Metric is a metric as it is stored, with one byte for each value of a direction.
type Metric struct{ pml.LowRank }

type storedMetric struct {
	Keep       []float32 `json:"keep"`
	Directions [][]byte  `json:"directions"`
}

// MarshalJSON implements [json.Marshaler].
func (m Metric) MarshalJSON() ([]byte, error) {
	stored := storedMetric{Keep: m.Keep}
	for _, direction := range m.Directions {
		stored.Directions = append(stored.Directions, face.Vector(direction).Pack())
	}
	return json.Marshal(stored)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (m *Metric) UnmarshalJSON(data []byte) error {
	var stored storedMetric
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if len(stored.Keep) != len(stored.Directions) || slices.ContainsFunc(stored.Keep, func(k float32) bool { return k <= 0 || k > 1 }) {
		return errors.New("a metric needs a share to keep, above 0 and at most 1, for each direction")
	}
	m.LowRank = pml.LowRank{Keep: stored.Keep}
	for _, packed := range stored.Directions {
		direction, err := face.Unpack(packed)
		if err != nil {
			return errors.New("a metric's direction is empty")
		}
		m.Directions = append(m.Directions, direction)
	}
	return nil
}

func (m Metric) fits(values int) bool {
	return !slices.ContainsFunc(m.Directions, func(direction []float32) bool { return len(direction) != values })
}

//go:embed calibrations/*.json
var calibrations embed.FS

func builtInCalibration(name string) (c Calibration, err error) {
	data, err := calibrations.ReadFile("calibrations/" + name + ".json")
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	return c, err
}

// calibrate gives the pack a calibration, if that was made for its networks.
func (p *Pack) calibrate(c Calibration) error {
	switch {
	case c.Network != p.network, !c.Metric.fits(p.values), p.second != nil && !c.SecondMetric.fits(p.second.values):
		return errors.New("it was made for another model, or another input or template")
	case !c.Thresholds.valid():
		return errors.New("each of its six thresholds must be above 0 and at most 1")
	}
	p.calibration = c
	if p.second != nil {
		p.second.calibration = Calibration{Thresholds: c.Thresholds, Metric: c.SecondMetric}
	}
	return nil
}

// Calibrated reports whether its thresholds and rules were fitted to its own network, and not borrowed.
func (p *Pack) Calibrated() bool { return !p.borrowed }

// Thresholds returns the pack's thresholds.
func (p *Pack) Thresholds() Thresholds { return p.calibration.Thresholds }

// Metric returns the metric that was learned beforehand for the pack's vectors. It
// takes out what faces of one kind share, so that two children do not pass for one.
func (p *Pack) Metric() pml.LowRank { return p.calibration.Metric.LowRank }

// ThresholdMetric returns the metric under which two faces are held against the thresholds. The classic
// pack's follow a face better by the plain cosine, since its metric takes out most of a vector's length.
func (p *Pack) ThresholdMetric() pml.LowRank {
	if p.base == Classic {
		return pml.LowRank{}
	}
	return p.Metric()
}

// Rule returns the pack's calibrated rule for a method and a strictness.
func (p *Pack) Rule(method recognize.Method, strictness recognize.Strictness) (recognize.Rule, error) {
	c := p.calibration.Rules[method]
	bar, ok := c.Bars[strictness]
	if !ok {
		return recognize.Rule{Method: method}, fmt.Errorf("the %s pack has no rule for the method %q at strictness %q", p.name, method, strictness)
	}
	if p.borrowed {
		const wariness = 2 // as from normal to high
		bar += wariness
	}
	return recognize.Rule{
		Method: method, Weights: maps.Clone(c.Weights), Second: maps.Clone(c.Second),
		Chance: c.Chance, Bar: bar, SmallCredit: c.SmallCredit, Dismiss: p.Thresholds().Dismiss,
	}, nil
}
