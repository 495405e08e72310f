package cameras

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/config"
	"facelive/internal/engine/pipeline"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtsptest"
)

func dozes(s Status) bool { return s.Dozing && s.State == Online }

func TestAnEmptyCameraDozesAndMissesNoMomentOfAVisit(t *testing.T) {
	t.Parallel()
	const stay = 900 * time.Millisecond
	brief := testkit.Clip(testkit.Hang(assets.GraceHopper, 240, 500*time.Millisecond, 500*time.Millisecond+stay))
	brief.Length = 2 * time.Second // so that no keyframe shows her
	empty, visit, still := testkit.Video(t, testkit.Clip()), testkit.Video(t, brief), testkit.Video(t, testkit.Clip(testkit.Hang(assets.GraceHopper, 240, 0, time.Second)))
	for _, name := range []string{"by its substream", "by its packets", "with a substream that is down"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, main, sub := newHub(t, testkit.Library(t)), rtsptest.Start(t, empty, rtsptest.Options{}), rtsptest.Start(t, empty, rtsptest.Options{})
			play := func(path string) {
				main.Play(path)
				sub.Play(path)
			}
			settings := config.Camera{Name: "door", Source: main.URL(), Substream: sub.URL()}
			if name == "by its packets" {
				settings.Substream = ""
			} else if name != "by its substream" {
				sub.Down()
			}
			events, _ := h.Subscribe(99)
			c, err := h.start(settings)
			require.NoError(t, err)
			await(t, c, dozes)
			play(visit)
			await(t, c, seesAFace)
			play(empty)
			e := <-events
			for ; e.Kind != pipeline.Ended; e = <-events {
			}
			assert.GreaterOrEqual(t, e.Track.End-e.Track.Start, stay-3*pipeline.Beat)

			await(t, c, dozes)
			viewer := c.Broadcast.WatchJPEG()
			assert.NotEmpty(t, (<-viewer.Units).Data, "a viewer wakes it")
			viewer.Close()
			play(still)
			await(t, c, seesAFace)
			assert.Never(t, func() bool { return !seesAFace(c.Status()) || c.Status().Dozing }, afterFace+afterStir, 50*time.Millisecond, "she stands quite still")
		})
	}
}
