package adnt

import "slices"

// Ballot counts the votes of a sliding set of frames among a changing set of
// models (eq. 14 and 15). Each frame is reconstructed once by each model: a new
// frame adds its vote, and a frame that leaves takes its vote along.
// The zero value is an empty ballot.
type Ballot struct {
	models []*Model
	frames []frame
}

type frame struct {
	id     int
	x      []float32
	weight float64
	errors []float64 // by model
}

// Tally is one model's result.
type Tally struct {
	Votes int     // frames that it reconstructs best
	Share float64 // their share of all frames' weight
	Error float64 // its weighted mean error over all frames
}

// Add enters a frame, which the ballot keeps and the caller must not change.
// A frame that has no weight or is not finite has no vote.
func (b *Ballot) Add(id int, x []float32, weight float64) {
	if !(weight > 0) || !finite(x...) {
		return
	}
	f := frame{id: id, x: x, weight: weight}
	for _, m := range b.models {
		f.errors = append(f.errors, m.Error(x))
	}
	b.frames = append(b.frames, f)
}

// Remove withdraws a frame and its vote.
func (b *Ballot) Remove(id int) {
	b.frames = slices.DeleteFunc(b.frames, func(f frame) bool { return f.id == id })
}

// Count returns the tally of each of the models. Only those that did not stand
// in the previous count have any frame to reconstruct.
func (b *Ballot) Count(models []*Model) []Tally {
	b.nominate(models)
	tallies := make([]Tally, len(models))
	if len(models) == 0 {
		return tallies
	}
	var total float64
	for _, f := range b.frames {
		total += f.weight
	}
	for _, f := range b.frames {
		winner := &tallies[slices.Index(f.errors, slices.Min(f.errors))]
		winner.Votes++
		winner.Share += f.weight / total
		for i, e := range f.errors {
			tallies[i].Error += e * f.weight / total
		}
	}
	return tallies
}

func (b *Ballot) nominate(models []*Model) {
	if slices.Equal(models, b.models) {
		return
	}
	for k, f := range b.frames {
		errors := make([]float64, len(models))
		for i, m := range models {
			if known := slices.Index(b.models, m); known >= 0 {
				errors[i] = f.errors[known]
			} else {
				errors[i] = m.Error(f.x)
			}
		}
		b.frames[k].errors = errors
	}
	b.models = slices.Clone(models)
}
