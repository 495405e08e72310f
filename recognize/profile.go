package recognize

import (
	"errors"
	"slices"

	"facelive/face"
	"facelive/recognize/adnt"
	"facelive/recognize/grassmann"
)

// Profile is what recognises one person: their ADNT model and their subspace
// under the PML metric. It is immutable, and valid with the [Shared] that made it.
type Profile struct {
	agreement float64
	model     *adnt.Model
	subspace  grassmann.Subspace
}

// mostVectors bounds the cost of a person with hundreds of photos.
const mostVectors = 256

// Fit makes a person's profile from their photos. Nobody else's is disturbed.
func (s *Shared) Fit(photos []Photo) (*Profile, error) {
	all := slices.Concat(photos...)
	if len(all) == 0 {
		return nil, errors.New("there is no face to learn from")
	}
	model, err := s.template.FineTune(plainly(all), adnt.Compact(s.template.Inputs()))
	if err != nil {
		return nil, err
	}
	spread := all
	if len(all) > mostVectors {
		spread = make([]face.Vector, mostVectors)
		for i := range spread {
			spread[i] = all[i*len(all)/mostVectors]
		}
	}
	subspace, err := mappedSpan(spread, s.metric)
	if err != nil {
		return nil, err
	}
	_, agreement := face.Mean(evenly(all))
	return &Profile{agreement, model, subspace}, nil
}

// Centre returns the mean vector of one or more photos, by which a gallery
// shortlists their person.
func Centre(photos []Photo) face.Vector {
	mean, _ := face.Mean(evenly(slices.Concat(photos...)))
	return mean
}

type storedProfile struct {
	Agreement float64
	Model     *adnt.Model
	Subspace  grassmann.Subspace
}

// MarshalBinary implements [encoding.BinaryMarshaler].
func (p *Profile) MarshalBinary() ([]byte, error) {
	return encode(storedProfile{p.agreement, p.model, p.subspace})
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (p *Profile) UnmarshalBinary(data []byte) error {
	var s storedProfile
	if err := decode(data, &s); err != nil {
		return err
	}
	if s.Model == nil || s.Subspace.Basis == nil ||
		s.Subspace.Basis.RawMatrix().Rows != s.Model.Inputs() || len(s.Subspace.Weights) != s.Subspace.Rank() {
		return errDamaged
	}
	*p = Profile{s.Agreement, s.Model, s.Subspace}
	return nil
}
