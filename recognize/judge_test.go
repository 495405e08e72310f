package recognize

import (
	"errors"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/recognize/pml"
)

// child has much of the first axis, as all children do.
func (w world) child() face.Vector {
	v := w.person()
	v[0] += 1.5
	unit, _ := face.Unit(v)
	return unit
}

func TestUnderAMetricOneChildIsNotTakenForAnother(t *testing.T) {
	w := newWorld()
	axis := make([]float32, dims)
	axis[0] = 1
	metric := pml.LowRank{Directions: [][]float32{axis}, Keep: []float32{0.1}}
	ada, other := w.child(), w.child()
	photos := []Photo{w.photo(ada), w.photo(ada), w.photo(ada)}
	people, rule := []Person{{"id", "Ada", Centre(photos)}}, Rule{Weights: map[string]float64{"bias": -15, "score": 30}}

	for _, under := range []pml.LowRank{{}, metric} {
		learned, err := LearnUnder(under, [][]Photo{photos})
		require.NoError(t, err)
		stored, err := learned.MarshalBinary()
		require.NoError(t, err)
		shared := new(Shared)
		require.NoError(t, shared.UnmarshalBinary(stored))
		require.Equal(t, under.Keep != nil, shared.IsUnder(metric))

		full := NewGallery(people, shared, func(string) (*Profile, error) { return shared.Fit(photos) })
		for _, rule.Method = range []Method{Fused, ADNT, PML, Mean} {
			assert.Equal(t, Known, judge(t, rule, full, w.samples(ada, 10)).Status, rule.Method)
			assert.Equal(t, under.Keep == nil, judge(t, rule, full, w.samples(other, 10)).Status == Known, rule.Method)
		}
		assert.Equal(t, under.Keep == nil, judge(t, rule, NewMeanGallery(people, under), w.samples(other, 10)).Status == Known)
	}
}

func TestASecondNetworkIsAskedOnlyInDoubt(t *testing.T) {
	w := newWorld()
	g, faces := w.enrol(t, 3)
	var seconds []Person
	for i := range faces {
		seconds = append(seconds, Person{ID: strconv.Itoa(i), Mean: w.person()})
	}
	rule := testRule
	rule.Second = rule.Weights
	var asked int
	verdict := func(g *Gallery, set []face.Sample, second ...face.Vector) Verdict {
		v, err := NewJudge(rule).Asking(func(int) ([]face.Vector, error) { asked++; return second, nil }).Update(g, set)
		require.NoError(t, err)
		return v
	}
	seconded, doubtful := g.Seconded(pml.LowRank{}, seconds), w.samples(w.near(faces[0], 1.1), 8)
	alone := verdict(g, doubtful, seconds[0].Mean)
	require.True(t, rule.Doubts(alone.Evidence.Features(), len(doubtful)))

	assert.Equal(t, Known, verdict(seconded, w.samples(faces[0], 8), w.person()).Status)
	assert.Equal(t, Unknown, verdict(seconded, w.samples(w.person(), 8), seconds[0].Mean).Status)
	assert.Zero(t, asked, "neither in plain cases, nor where the gallery has none of its vectors")

	agreed := verdict(seconded, doubtful, seconds[0].Mean)
	assert.Equal(t, "0", agreed.Name)
	assert.InDelta(t, 1, *agreed.Evidence.Best.Second, 1e-5)
	assert.Equal(t, Unknown, verdict(seconded, doubtful, w.person()).Status)
	assert.InDelta(t, alone.Confidence, verdict(seconded, doubtful).Confidence, 1e-9, "with no crop, the first network decides")

	broken := errors.New("broken")
	_, err := NewJudge(rule).Asking(func(int) ([]face.Vector, error) { return nil, broken }).Update(seconded, doubtful)
	assert.ErrorIs(t, err, broken)
}

func TestOnlyAFaceThatWasSeenWellIsUnknown(t *testing.T) {
	w := newWorld()
	g, _ := w.enrol(t, 3)
	for name, spoil := range map[string]func(*face.Sample){
		"in profile": func(s *face.Sample) { s.Turn = 0.8 },
		"from afar":  func(s *face.Sample) { s.Quality, s.Size = 0.2, 20 },
		"faint":      func(s *face.Sample) { s.Faint = true },
	} {
		set := w.samples(w.person(), 16)
		for i := range set[:14] {
			spoil(&set[i])
		}
		assert.Equal(t, Undecided, judge(t, testRule, g, set[:15]).Status, name)
		assert.Equal(t, Unknown, judge(t, testRule, g, set).Status, name)
	}
}

func TestAFaceLikeTwoPeopleIsNoStranger(t *testing.T) {
	w := newWorld()
	twins := w.person()
	photos := [][]Photo{{w.photo(twins)}, {w.photo(twins)}}
	shared, err := Learn(photos)
	require.NoError(t, err)
	g := NewGallery([]Person{{"0", "Ada", Centre(photos[0])}, {"1", "Eve", Centre(photos[1])}}, shared, func(id string) (*Profile, error) {
		return shared.Fit(photos[id[0]-'0'])
	})
	rule := Rule{Method: Fused, Weights: map[string]float64{"bias": -12, "score": 30, runnerUp: -30}}
	assert.Equal(t, Undecided, judge(t, rule, g, w.samples(twins, 8)).Status)
}

func TestAStrangerWhoStaysGetsNoMoreChances(t *testing.T) {
	// named counts the strangers of 400 whose log-odds, which wander about −2, ever earn a name.
	named := func(samples int) (n int) {
		w, rule := newWorld(), Rule{Weights: map[string]float64{"odds": 1}}
		for range 400 {
			var ever bool
			for i := range samples {
				ever = ever || rule.Names(map[string]float64{"odds": w.NormFloat64() - 2}, i+1, false)
			}
			if ever {
				n++
			}
		}
		return n
	}
	require.Positive(t, named(passing))
	assert.Less(t, named(600), 2*named(passing))

	w := newWorld()
	g, faces := w.enrol(t, 3)
	running, rule := NewJudge(testRule), testRule
	stream := w.samples(w.person(), 100)
	set := w.samples(faces[0], 8)
	rule.Bar += rule.margin(judge(t, rule, g, set).Evidence.Features()) - 1
	running.rule = rule
	for i := range stream {
		stream[i].ID += len(set)
		_, err := running.Update(g, stream[max(i-15, 0):i+1])
		require.NoError(t, err)
	}
	late, err := running.Update(g, set)
	require.NoError(t, err)
	assert.Equal(t, Known, judge(t, rule, g, set).Status)
	assert.Equal(t, Undecided, late.Status, "the samples that have left the set count too")
}
