package adnt

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBallotEqualsBatch(t *testing.T) {
	_, all := trained(t, small())
	random := rand.New(rand.NewPCG(1, 1))
	var b Ballot
	var models []*Model
	frames := map[int]frame{}
	for step := range uint64(300) {
		switch id := random.IntN(10); {
		case random.IntN(4) == 0:
			models = nil
			for _, i := range random.Perm(3)[:random.IntN(4)] {
				models = append(models, all[i])
			}
		case frames[id].x != nil:
			b.Remove(id)
			delete(frames, id)
		default:
			frames[id] = frame{x: class(step%4, step, 1)[0], weight: 0.1 + random.Float64()}
			b.Add(id, frames[id].x, frames[id].weight)
		}
		got := b.Count(models)
		require.Len(t, got, len(models))
		for i, m := range models {
			var want Tally
			total := 1e-300
			for _, f := range frames {
				total += f.weight
				want.Error += f.weight * m.Error(f.x)
				if !slices.ContainsFunc(models, func(other *Model) bool { return other.Error(f.x) < m.Error(f.x) }) {
					want.Votes++
					want.Share += f.weight
				}
			}
			require.Equal(t, want.Votes, got[i].Votes)
			require.InDelta(t, want.Share/total, got[i].Share, 1e-6)
			require.InDelta(t, want.Error/total, got[i].Error, 1e-6)
		}
	}
}

func TestBallotIgnoresSpoiltFrames(t *testing.T) {
	_, models := trained(t, small())
	x := class(1, 1, 1)[0]
	var b Ballot
	b.Add(1, slices.Repeat([]float32{float32(math.NaN())}, inputs), 1)
	b.Add(2, x, 0)
	assert.Equal(t, make([]Tally, 3), b.Count(models))
	b.Add(3, x, 1)
	assert.Equal(t, Tally{1, 1, models[1].Error(x)}, b.Count(models)[1])
}

func TestBrokenModelGetsNoVote(t *testing.T) {
	_, models := trained(t, small())
	models[0].layers[0].bias[0] = float32(math.NaN())
	var b Ballot
	b.Add(1, class(1, 1, 1)[0], 1)
	tallies := b.Count(models)
	assert.Equal(t, Tally{Error: math.Inf(1)}, tallies[0])
	assert.Equal(t, 1, tallies[1].Votes)
}
