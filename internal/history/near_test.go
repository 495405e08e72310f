package history

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

func TestSignsFindWhatAFullScanFindsAndFollowChanges(t *testing.T) {
	testkit.NeedNeural(t)
	h, random := New(testkit.Library(t)), rand.New(rand.NewPCG(1, 1))
	blend := func(v face.Vector, share float64) face.Vector {
		sum := make([]float32, 256)
		for i := range sum {
			sum[i] = float32(random.NormFloat64()/16 + share*float64(v[i]))
		}
		unit, _ := face.Unit(sum)
		return unit
	}
	sought := blend(make(face.Vector, 256), 0)
	add := func(video string, n int) {
		tracks := make([]store.Track, n)
		for i := range tracks {
			share := []float64{0.5 + random.Float64(), 0, 0, 0}[i%4] // a cosine of 0.45 to 0.83
			tracks[i] = store.Track{Number: i + 1, Best: store.Photo{Crop: []byte{1}}, Samples: []face.Sample{{Vector: blend(sought, share), Quality: 1}}}
		}
		require.NoError(t, h.store.AddVideo(store.Video{ID: video, Pack: fmt.Sprint(n)}, store.File{Path: video, Video: video}, store.Reading{Network: h.network(), Tracks: tracks}))
	}
	agree := func(want int) {
		all, errAll := h.sightingsNear(t.Context(), sought, false)
		quick, errQuick := h.sightingsNear(t.Context(), sought, true)
		require.NoError(t, errAll)
		require.NoError(t, errQuick)
		assert.InDelta(t, want, len(all), 2)
		assert.Subset(t, all, quick)
		assert.InDelta(t, len(all), len(quick), 2)
	}
	add("a", 400)
	add("b", 2000)
	require.NoError(t, h.store.AddSigns(h.network()))
	ids, _, err := h.store.MeansBySigns(h.network(), 0, signsNear(sought, 0.3))
	require.NoError(t, err)
	assert.InDelta(t, 256, len(ids), 10, "the others are not read")
	agree(600)
	add("b", 1000) // it takes the numbers that the earlier reading had
	agree(350)
}
