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
			switch name {
			case "by its packets":
				settings.Substream = ""
			case "with a substream that is down":
				sub.Down()
			}
			events, _ := h.Subscribe(99)
			c, err := h.start(settings)
			require.NoError(t, err)
			var longest time.Duration
			for try := 0; try < 4 && longest < stay-3*pipeline.Beat; try++ { // a starved machine drops frames
				await(t, c, dozes)
				for len(events) > 0 {
					<-events
				}
				play(visit)
				await(t, c, seesAFace)
				play(empty)
				e := <-events
				for ; e.Kind != pipeline.Ended; e = <-events {
				}
				longest = e.Track.End - e.Track.Start
			}
			assert.GreaterOrEqual(t, longest, stay-3*pipeline.Beat)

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

func TestAnOverloadedMachineSkimsASubstream(t *testing.T) {
	t.Parallel()
	empty, still := testkit.Video(t, testkit.Clip()), testkit.Video(t, testkit.Clip(testkit.Hang(assets.GraceHopper, 240, 0, time.Second)))
	visit := testkit.Video(t, testkit.Clip(testkit.Walk(assets.GraceHopper, 140, 340, 300*time.Millisecond, 2*time.Second)))
	h, main, sub := newHub(t, testkit.Library(t)), rtsptest.Start(t, empty, rtsptest.Options{}), rtsptest.Start(t, empty, rtsptest.Options{})
	go func() {
		for ; t.Context().Err() == nil; time.Sleep(2 * time.Millisecond) {
			h.governor.mutex.Lock()
			h.governor.frugal = true
			h.governor.mutex.Unlock()
		}
	}()
	c, err := h.start(config.Camera{Name: "door", Source: main.URL(), Substream: sub.URL()})
	require.NoError(t, err)
	await(t, c, dozes)
	sub.Play(still)
	await(t, c, func(s Status) bool { return !s.Dozing }) // by a keyframe of the substream alone
	await(t, c, dozes)
	main.Play(visit)
	await(t, c, seesAFace) // by the main stream's packets alone, which count only while it skims
}

func TestAnErasureReachesACameraThatHasHadNoFrameLately(t *testing.T) {
	t.Parallel()
	h := newHub(t, testkit.Library(t))
	never, quiet := add(t, h, "never", "whip"), add(t, h, "quiet", rtsptest.Start(t, testkit.Video(t, portrait()), rtsptest.Options{}).URL())
	await(t, quiet, seesAFace)
	for _, c := range []*Camera{never, quiet} {
		assert.NotPanics(t, func() {
			c.analyst.dropOld(time.Now().Add(time.Hour))
			c.analyst.inView()
			h.forget(nil)
		})
	}
}
