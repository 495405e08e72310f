package history

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"facelive/face"
	"facelive/internal/base/spans"
	"facelive/internal/history/cluster"
	"facelive/internal/store"
)

// Stranger is a group of nameless sightings that seem to show one person.
type Stranger struct {
	ID      int64   `json:"id"`
	Count   int     `json:"count"`
	Seconds float64 `json:"seconds"`
	// Tracks has the clearest face first.
	Tracks []store.Nameless `json:"tracks"`
}

func strangerOf(faces []store.Nameless) Stranger {
	s := Stranger{ID: faces[0].Stranger, Count: len(faces), Tracks: faces}
	for _, f := range faces {
		s.Seconds += f.End - f.Start
	}
	s.Seconds = toMilliseconds(s.Seconds)
	return s
}

// Strangers returns everyone as they were last grouped, those seen most often first.
func (h *History) Strangers() ([]Stranger, error) {
	faces, err := h.store.Grouped()
	strangers := []Stranger{}
	for first, i := 0, 1; i <= len(faces); i++ {
		if i == len(faces) || faces[i].Stranger != faces[first].Stranger {
			strangers, first = append(strangers, strangerOf(faces[first:i])), i
		}
	}
	slices.SortStableFunc(strangers, func(a, b Stranger) int { return cmp.Or(b.Count-a.Count, cmp.Compare(b.Seconds, a.Seconds)) })
	return strangers, err
}

// Stranger returns one, as they were when last listed.
func (h *History) Stranger(id int64) (Stranger, error) {
	faces, err := h.store.StrangerFaces(id)
	if err != nil {
		return Stranger{}, err
	}
	return strangerOf(faces), nil
}

// Group names what it can, and gives every nameless face a stranger. It takes none away from the one that it has.
func (h *History) Group(ctx context.Context) error {
	if err := h.Name(ctx); err != nil {
		return err
	}
	for {
		if err := h.grouping.do(ctx, h.group); !errors.Is(err, store.ErrRegrouped) {
			return err
		}
	}
}

func (h *History) group(ctx context.Context) error {
	state, err := h.store.State()
	if err != nil {
		return err
	}
	stored, err := h.store.ToGroup(h.network())
	if err != nil || len(stored) == 0 {
		return err
	}
	faces := make([]cluster.Face, len(stored))
	for i, f := range stored {
		mean, err := face.Unpack(f.Mean)
		if err != nil {
			return err
		}
		faces[i] = cluster.Face{Mean: h.library.Pack.ThresholdMetric().Map(mean), Group: f.Stranger, Fixed: f.ByHand}
	}
	groups, err := cluster.Assign(ctx, faces, spans.Overlaps(stored, store.Described.Span), h.library.Pack.Thresholds().Same, h.progress)
	if err != nil {
		return err
	}
	var moved []store.Nameless
	for i, f := range stored {
		if f.Stranger != groups[i] {
			f.Stranger = groups[i]
			moved = append(moved, f.Nameless)
		}
	}
	return h.store.SetStrangers(moved, state.Groupings)
}
