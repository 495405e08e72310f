package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/face"
	"facelive/internal/engine/demo"
	"facelive/internal/history"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

// blend returns a vector whose cosine with v is about 1/√(1+noise²).
func (c *crowd) blend(v face.Vector, noise float32) face.Vector {
	sum := c.vector()
	for i := range sum {
		sum[i] = v[i] + noise*sum[i]
	}
	unit, _ := face.Unit(sum)
	return unit
}

// BenchmarkArchive stores 100,000 tracks of eight samples, each with real crops, and
// needs 3 GB of scratch space. One in fifty is of each of two real faces, and the rest are
// of 5,000 made-up people.
func BenchmarkArchive(b *testing.B) { benchArchive(b, 1000, 100, 8) }

// BenchmarkMillionTracks is the same up to the search by photo, with two samples to a track and no real crops.
func BenchmarkMillionTracks(b *testing.B) { benchArchive(b, 100, 10_000, 2) }

func benchArchive(b *testing.B, videos, each, samples int) {
	const people = 5000
	huge := videos*each > 100_000
	testkit.NeedNeural(b)
	c, ctx := newCrowd(b), b.Context()
	a := history.New(c.Library)
	seen, err := history.ReadWith(c.Pack)(ctx, store.File{Path: testkit.Video(b, demo.Meeting())}, func(float64) {})
	require.NoError(b, err)
	faces := make([]face.Vector, people)
	for i := range faces {
		faces[i] = c.vector()
	}
	for v := range videos {
		tracks := make([]store.Track, each)
		for i := range tracks {
			who := faces[c.random.IntN(people)]
			if i%50 < 2 {
				who = seen.Tracks[i%2].Samples[0].Vector
			}
			who = c.blend(who, 0.6)
			tracks[i] = store.Track{Number: i + 1, Start: float64(3 * i), End: float64(3*i + 5), Best: seen.Tracks[i%2].Best, Others: seen.Tracks[i%2].Others}
			if huge {
				tracks[i].Best, tracks[i].Others = store.Photo{Crop: []byte{0}}, nil
			}
			for range samples {
				tracks[i].Samples = append(tracks[i].Samples, face.Sample{Vector: c.blend(who, 0.4), Quality: 0.8, Size: 70})
			}
		}
		id := fmt.Sprintf("%016x", c.random.Uint64())
		require.NoError(b, c.Store.AddVideo(store.Video{ID: id, Pack: c.Pack.Name()}, store.File{Path: fmt.Sprint(v, ".mp4"), Video: id}, store.Reading{Network: c.Pack.Network(), Tracks: tracks}))
	}
	timed := func(unit string, job func() error) {
		began := time.Now()
		require.NoError(b, job())
		b.ReportMetric(time.Since(began).Seconds()*1000, unit)
	}
	finds := func(found []store.Appearance, err error) error {
		require.Len(b, found, videos*each/50)
		return err
	}
	photo := testkit.File(b, b.TempDir(), "who.jpg", assets.EileenCollins)
	for b.Loop() {
		timed("first-labels-ms", func() error { return a.Name(ctx) })
		timed("photo-search-ms", func() error { return finds(a.SearchPhoto(ctx, photo, 0, history.Filter{})) })
		timed("photo-search-again-ms", func() error { return finds(a.SearchPhoto(ctx, photo, 0, history.Filter{})) })
		if huge {
			continue
		}
		testkit.Enrol(b, c.Library, "Eileen", assets.EileenCollins)
		timed("new-person-ms", func() error { return a.Name(ctx) })
		timed("search-ms", func() error { return finds(a.Search("Eileen", history.Filter{})) })
		timed("together-ms", func() error { return finds(a.Search("Eileen", history.Filter{With: []string{"Grace"}})) })
		timed("first-clusters-ms", func() error { return a.Group(ctx) })
		timed("strangers-ms", func() error {
			strangers, err := a.Strangers()
			require.InEpsilon(b, people, len(strangers), 0.05)
			return err
		})
	}
	info, err := os.Stat(filepath.Join(c.dir, "facelive.db"))
	require.NoError(b, err)
	b.ReportMetric(float64(info.Size())/float64(videos*each)/1000, "kB/track")
	b.ReportMetric(0, "ns/op")
}
