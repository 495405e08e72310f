package setbuilder

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
)

// pose returns one of many unrelated vectors.
func pose(i int) face.Vector {
	v := make(face.Vector, 64)
	v[i%len(v)] = 1
	return v
}

func ids(s *Set) (all []int) {
	for _, sample := range s.Samples() {
		all = append(all, sample.ID)
	}
	return all
}

func TestSetIsBoundedAndSlides(t *testing.T) {
	var s Set
	for i := range 100 {
		require.Equal(t, i+1, s.Add(face.Sample{Time: time.Duration(i) * time.Second, Vector: pose(i), Quality: 1}))
		require.Len(t, ids(&s), min(i+1, Capacity))
	}
	assert.Equal(t, 100, s.Offered())
	assert.IsIncreasing(t, ids(&s))
	s.Samples()[0].ID = 0 // the caller's copy
	assert.Equal(t, 100-Capacity+1, ids(&s)[0])
}

func TestFullSetDropsTheLeastUseful(t *testing.T) {
	const newcomer = Capacity + 1
	for name, c := range map[string]struct {
		sample  face.Sample
		dropped int
	}{
		"the poorest member":       {face.Sample{Vector: pose(40), Quality: 0.8}, 6},
		"a poorer newcomer":        {face.Sample{Vector: pose(40), Quality: 0.3}, newcomer},
		"the poorer of two copies": {face.Sample{Vector: pose(9), Quality: 0.9}, 10},
		"even a good one, if old":  {face.Sample{Vector: pose(40), Quality: 0.3, Time: 5 * halfLife}, 6},
	} {
		var s Set
		for i := range Capacity {
			quality := 0.8
			if i == 5 {
				quality = 0.5
			}
			s.Add(face.Sample{Vector: pose(i), Quality: quality})
		}
		s.Add(c.sample)
		assert.NotContains(t, ids(&s), c.dropped, name)
	}
}

func TestSchedule(t *testing.T) {
	for name, c := range map[string]struct {
		taken         int
		waited        time.Duration
		quality, size float64
		want          bool
	}{
		"the first, however poor":   {0, 0, 0.01, 100, true},
		"the first few at once":     {eager - 1, 0, 0.6, 100, true},
		"unless much poorer":        {eager - 1, spacing, 0.2, 100, false},
		"then not too soon":         {eager, spacing - 1, 1, 100, false},
		"but spaced":                {eager, spacing, 0.6, 100, true},
		"a large face has enough":   {3, spacing, 0.6, 100, false},
		"a small face needs more":   {3, spacing, 0.6, 20, true},
		"but no more than fit":      {Capacity, spacing, 0.6, 2, false},
		"a better view":             {Capacity, spacing, 0.8, 100, true},
		"a check, however poor too": {Capacity, check, 0.01, 100, true},
	} {
		var s Set
		for i := range c.taken {
			s.Add(face.Sample{Time: time.Hour, Vector: pose(i), Quality: 0.6})
		}
		assert.Equal(t, c.want, s.Wants(time.Hour+c.waited, c.quality, c.size), name)
	}
}

func TestLikeness(t *testing.T) {
	var s Set
	assert.Zero(t, s.Likeness(pose(0)))
	s.Add(face.Sample{Vector: pose(0), Quality: 0.8})
	s.Add(face.Sample{Vector: pose(1), Quality: 0.6})
	assert.InDelta(t, 0.8, s.Likeness(pose(0)), 1e-6, "by the mean")
	assert.InDelta(t, 1, s.Likeness(pose(1)), 1e-6, "by the latest")
	assert.Zero(t, s.Likeness(pose(2)))
}
