package history

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"facelive/face"
	"facelive/internal/base/spans"
	"facelive/internal/store"
)

// Pair is two people, or two strangers, who may be one.
type Pair[T any] struct {
	Both [2]T `json:"both"`
	// Likeness is the cosine between their faces.
	Likeness float64 `json:"likeness"`
}

// PeoplePairs returns so many pairs who seem to be one person enrolled twice, the likest first: those
// with a person, who is then the first of each, or for an empty id all. No pair was in view together, or has been told apart.
func (h *History) PeoplePairs(person string, most int) ([]Pair[store.Person], error) {
	centres, errCentres := h.store.Centres(h.network())
	apart, errApart := h.store.PeopleApart()
	if err := cmp.Or(errCentres, errApart); err != nil {
		return nil, err
	}
	ids, faces := make([]string, len(centres)), make([]face.Vector, len(centres))
	for i, c := range centres {
		ids[i], faces[i] = c.ID, c.Mean
	}
	var candidates []Pair[string]
	for _, pair := range alike(ids, h.mapped(faces), h.library.Pack.Thresholds().Same) {
		if pair.Both[1] == person {
			slices.Reverse(pair.Both[:])
		}
		if person == "" || pair.Both[0] == person {
			candidates = append(candidates, pair)
		}
	}
	return neverTogether(candidates, apart, most, func(id string) (store.Person, []spans.Span, error) {
		p, errPerson := h.store.Person(id)
		seen, errSeen := h.store.SpansOf(id)
		return p, seen, cmp.Or(errSeen, errPerson)
	})
}

// StrangerPairs is like [History.PeoplePairs], among the strangers who are seen most. Grouping has joined
// those who are surely one, so these are less alike than a pair of people must be.
func (h *History) StrangerPairs(most int) ([]Pair[Stranger], error) {
	const strangers, facesEach = 2000, 8
	means, errMeans := h.store.StrangerMeans(h.network(), strangers, facesEach)
	apart, errApart := h.store.StrangersApart()
	if err := cmp.Or(errMeans, errApart); err != nil {
		return nil, err
	}
	var ids []int64
	var faces []face.Vector
	var samples []face.Sample
	for i, m := range means {
		v, err := face.Unpack(m.Mean)
		if err != nil {
			return nil, err
		}
		samples = append(samples, face.Sample{Vector: v, Quality: 1})
		if i == len(means)-1 || means[i+1].Stranger != m.Stranger {
			mean, _ := face.Mean(samples)
			ids, faces, samples = append(ids, m.Stranger), append(faces, mean), nil
		}
	}
	t := h.library.Pack.Thresholds()
	return neverTogether(alike(ids, h.mapped(faces), (t.Same+t.Different)/2), apart, most, func(id int64) (Stranger, []spans.Span, error) {
		s, err := h.Stranger(id)
		var seen []spans.Span
		for _, t := range s.Tracks {
			seen = append(seen, t.Span())
		}
		return s, seen, err
	})
}

// mapped returns faces as the rows of a matrix, under the metric that the thresholds are for.
func (h *History) mapped(faces []face.Vector) (rows blas32.General) {
	metric := h.library.Pack.ThresholdMetric()
	for _, v := range faces {
		v = metric.Map(v)
		rows = blas32.General{Rows: rows.Rows + 1, Cols: len(v), Stride: len(v), Data: append(rows.Data, v...)}
	}
	return rows
}

// alike pairs each face with the few that are most like it, above a cosine. The likest pair comes first.
func alike[ID comparable](ids []ID, faces blas32.General, least float64) (pairs []Pair[ID]) {
	const rowsAtOnce, mostEach = 256, 5 // both bound memory
	n, cosines := len(ids), make([]float32, rowsAtOnce*len(ids))
	for first := 0; first < n; first += rowsAtOnce {
		some, rest := faces, faces
		some.Rows, some.Data = min(rowsAtOnce, n-first), faces.Data[first*faces.Stride:]
		rest.Rows, rest.Data = n-first, some.Data
		blas32.Gemm(blas.NoTrans, blas.Trans, 1, some, rest, 0, blas32.General{Rows: some.Rows, Cols: rest.Rows, Stride: n, Data: cosines})
		for i := range some.Rows {
			var own []Pair[ID]
			for j := i + 1; j < rest.Rows; j++ {
				if cosine := float64(cosines[i*n+j]); cosine > least {
					own = append(own, Pair[ID]{[2]ID{ids[first+i], ids[first+j]}, cosine})
				}
			}
			pairs = append(pairs, likestFirst(own)[:min(len(own), mostEach)]...)
		}
	}
	return likestFirst(pairs)
}

func likestFirst[ID any](pairs []Pair[ID]) []Pair[ID] {
	slices.SortStableFunc(pairs, func(a, b Pair[ID]) int { return cmp.Compare(b.Likeness, a.Likeness) })
	return pairs
}

// neverTogether returns the first so many pairs that are not apart, and were never in view at once.
func neverTogether[ID comparable, T any](candidates []Pair[ID], apart map[[2]ID]bool, most int, load func(ID) (T, []spans.Span, error)) ([]Pair[T], error) {
	pairs, loaded, seen := []Pair[T]{}, map[ID]T{}, map[ID][]spans.Span{}
	for _, c := range candidates {
		if apart[c.Both] || len(pairs) == most {
			continue
		}
		for _, id := range c.Both {
			if _, has := loaded[id]; has {
				continue
			}
			one, spansSeen, err := load(id)
			if err == nil {
				loaded[id], seen[id] = one, spansSeen
			} else if !errors.Is(err, store.ErrNotFound) { // or else they have just gone
				return nil, err
			}
		}
		a, hasA := loaded[c.Both[0]]
		b, hasB := loaded[c.Both[1]]
		if hasA && hasB && len(meeting(seen[c.Both[0]], seen[c.Both[1]])) == 0 {
			pairs = append(pairs, Pair[T]{[2]T{a, b}, math.Round(1000*c.Likeness) / 1000})
		}
	}
	return pairs, nil
}
