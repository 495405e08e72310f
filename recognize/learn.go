package recognize

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"facelive/face"
	"facelive/recognize/adnt"
	"facelive/recognize/pml"
)

func evenly(vectors []face.Vector) []face.Sample {
	samples := make([]face.Sample, len(vectors))
	for i, v := range vectors {
		samples[i] = face.Sample{ID: i, Vector: v, Quality: 1}
	}
	return samples
}

func plainly(vectors []face.Vector) [][]float32 {
	rows := make([][]float32, len(vectors))
	for i, v := range vectors {
		rows[i] = v
	}
	return rows
}

// Shared is what is learned from the gallery as a whole: the ADNT template and
// the PML metric. It is immutable.
type Shared struct {
	template *adnt.Model
	metric   pml.Metric
}

// Learn makes the shared parts from people's photos. It works from one photo
// up. The metric stays P = I unless people held out of its training show a gain.
func Learn(people [][]Photo) (*Shared, error) {
	vectors := slices.Concat(slices.Concat(people...)...)
	if len(vectors) == 0 {
		return nil, errors.New("there is no face to learn from")
	}
	template, err := adnt.Pretrain(plainly(vectors), adnt.Compact(len(vectors[0])))
	if err != nil {
		return nil, err
	}
	metric, err := learnMetric(people)
	return &Shared{template, metric}, err
}

// HasMetric reports whether a learned metric is in use.
func (s *Shared) HasMetric() bool { return s.metric.W != nil }

type storedShared struct {
	Template *adnt.Model
	W        *mat.Dense
}

// MarshalBinary implements [encoding.BinaryMarshaler].
func (s *Shared) MarshalBinary() ([]byte, error) { return encode(storedShared{s.template, s.metric.W}) }

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (s *Shared) UnmarshalBinary(data []byte) error {
	var stored storedShared
	if err := decode(data, &stored); err != nil {
		return err
	}
	if stored.Template == nil || stored.W != nil && stored.W.RawMatrix().Rows != stored.Template.Inputs() {
		return errDamaged
	}
	*s = Shared{stored.Template, pml.Metric{W: stored.W}}
	return nil
}

var errDamaged = errors.New("a stored model is damaged")

func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(value)
	return out.Bytes(), err
}

func decode(data []byte, value any) error {
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(value); err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	return nil
}
