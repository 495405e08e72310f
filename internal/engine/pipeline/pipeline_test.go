package pipeline_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/internal/engine/demo"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/internal/testkit"
	"facelive/models"
	"facelive/recognize"
)

const left, right, second = testkit.Left, testkit.Right, time.Second

var (
	grace, eileen = assets.GraceHopper, assets.EileenCollins
	stand         = testkit.Stand
)

// knowing returns a library of the portraits with these names.
func knowing(t *testing.T, names ...string) *gallery.Library {
	l := testkit.Library(t)
	for _, name := range names {
		testkit.Enrol(t, l, name, map[string][]byte{"Grace": grace, "Eileen": eileen}[name])
	}
	return l
}

func newPipeline(t *testing.T, l *gallery.Library, listen func(pipeline.Event)) *pipeline.Pipeline {
	rule, err := l.Pack.Rule(recognize.Fused, recognize.Normal)
	require.NoError(t, err)
	if l.Pack.Name() == models.Classic { // its own rule seldom dares a name, and these tests are of tracks
		rule = recognize.Rule{Method: recognize.PML, Weights: map[string]float64{"score": 100, "bias": -35}, Bar: 3}
	}
	return pipeline.New(l.Pack, l.Gallery, pipeline.Options{Rule: rule, KeepPath: true, KeepHistory: true}, listen)
}

// watch returns a clip's tracks, in order of their start and then from the left.
func watch(t *testing.T, l *gallery.Library, clip demo.Clip) (tracks []pipeline.Track) {
	t.Helper()
	p := newPipeline(t, l, func(e pipeline.Event) {
		if e.Kind == pipeline.Ended {
			tracks = append(tracks, e.Track)
		}
	})
	require.NoError(t, clip.Frames(p.Feed))
	p.Flush()
	slices.SortFunc(tracks, func(a, b pipeline.Track) int { return int(a.Start-b.Start) + int(a.Path[0].Box.X-b.Path[0].Box.X) })
	return tracks
}

// verdicts gives each track's name, or else its status.
func verdicts(tracks []pipeline.Track) (all []string) {
	for _, track := range tracks {
		if track.Verdict.Status == recognize.Known {
			all = append(all, track.Verdict.Name)
		} else {
			all = append(all, string(track.Verdict.Status))
		}
	}
	return all
}

func meeting() demo.Clip {
	return testkit.Clip(stand(grace, left, 0, 2*second), stand(eileen, right, second, 2*second))
}

func TestNamedAndUnknown(t *testing.T) {
	tracks := watch(t, knowing(t, "Grace"), meeting())
	require.Equal(t, []string{"Grace", "unknown"}, verdicts(tracks))
	assert.InDelta(t, left, tracks[0].Box.Centre().X, 25)
	assert.InDelta(t, 1.2, tracks[1].Start.Seconds(), 0.25)
	assert.InDelta(t, 1.9, tracks[1].End.Seconds(), 0.15)
	assert.Len(t, tracks[0].Labels, 1, "the label holds still")
	assert.Empty(t, tracks[1].Labels)
	assert.NotEqual(t, tracks[0].Visit, tracks[1].Visit)
}

func TestEnrolmentTakesEffectWithinATrack(t *testing.T) {
	l := knowing(t)
	var events []string
	p := newPipeline(t, l, func(e pipeline.Event) {
		events = append(events, string(e.Kind)+" "+verdicts([]pipeline.Track{e.Track})[0])
	})
	require.NoError(t, testkit.Clip(stand(grace, left, 0, 2*second)).Frames(func(f *capture.Frame) error {
		if f.Time == 3*second/2 {
			testkit.Enrol(t, l, "Grace", grace)
		}
		return p.Feed(f)
	}))
	p.Flush()
	assert.Equal(t, []string{"started undecided", "changed unknown", "changed Grace", "ended Grace"}, events)
}

func TestACutToAnotherFaceEndsTheTrack(t *testing.T) {
	testkit.NeedNeural(t)
	// Her face lies where the other's did.
	tracks := watch(t, knowing(t, "Grace"), testkit.Clip(stand(grace, left, 0, second), stand(eileen, left, second, 2*second)))
	require.Equal(t, []string{"Grace", "unknown"}, verdicts(tracks))
	assert.Greater(t, tracks[0].Box.IoU(tracks[1].Path[0].Box), 0.3)
	assert.Less(t, tracks[0].End, second)
	assert.Empty(t, tracks[1].Labels)
}

func TestCrossingFacesKeepTheirNames(t *testing.T) {
	const length = 3 * second
	clip := testkit.Clip(testkit.Walk(grace, left, right, 0, length), testkit.Walk(eileen, right, left, 0, length))
	actors := map[string]demo.Actor{"Grace": clip.Actors[0], "Eileen": clip.Actors[1]}
	lastSeen := map[string]time.Duration{}
	for _, track := range watch(t, knowing(t, "Grace", "Eileen"), clip) {
		for _, label := range track.Labels {
			if label.Name == "" {
				continue
			}
			lastSeen[label.Name] = max(lastSeen[label.Name], track.End)
			for _, at := range track.Path {
				centre, _ := actors[label.Name].Place(float64(at.Time) / float64(length))
				assert.InDelta(t, centre.X, at.Box.Centre().X, 40, "%s at %v", label.Name, at.Time)
			}
		}
	}
	assert.Equal(t, map[string]time.Duration{"Grace": length - clip.Interval, "Eileen": length - clip.Interval}, lastSeen)
}

func TestTwoLookAlikesInAFrameNeverShareAName(t *testing.T) {
	lookAlike := testkit.LookAlike(t, grace)
	p := newPipeline(t, knowing(t, "Grace"), func(pipeline.Event) {})
	var faces []pipeline.Face
	var named int
	require.NoError(t, testkit.Clip(stand(grace, left, 0, second), stand(lookAlike, right, 0, second)).Frames(func(f *capture.Frame) error {
		err := p.Feed(f)
		faces, named = p.Faces(f.Time), 0
		for _, shown := range faces {
			if shown.Verdict.Name != "" {
				named++
			}
		}
		assert.LessOrEqual(t, named, 1, "at %v", f.Time)
		return err
	}))
	assert.Len(t, faces, 2)
	assert.Equal(t, 1, named)
}

func TestAVisitOutlastsAShortAbsence(t *testing.T) {
	const back, later = 8 * second, 12*second + pipeline.VisitGap
	clip := testkit.Clip(stand(grace, left, 0, 2*second), stand(grace, right, back, back+2*second), stand(grace, left, later, later+2*second))
	clip.Interval = second
	tracks := watch(t, knowing(t), clip)
	require.Len(t, tracks, 3)
	assert.Equal(t, tracks[0].Visit, tracks[1].Visit)
	assert.NotEqual(t, tracks[1].Visit, tracks[2].Visit)
}

func TestAnyFrameRate(t *testing.T) {
	l := knowing(t, "Grace")
	for interval, length := range map[time.Duration]time.Duration{5 * second: 20 * second, second: 4 * second, second / 60: second} {
		clip := testkit.Clip(stand(grace, left, 0, length))
		clip.Interval = interval
		tracks := watch(t, l, clip)
		require.Equal(t, []string{"Grace"}, verdicts(tracks), interval)
		assert.Zero(t, tracks[0].Start)
		assert.InDelta(t, (length - interval).Seconds(), tracks[0].End.Seconds(), 0.11)
		assert.LessOrEqual(t, len(tracks[0].Path), 11, "about ten frames a second are looked at")
	}
}

func TestAFaceInOneFrameOfATimeLapse(t *testing.T) {
	clip := testkit.Clip(stand(eileen, right, 0, 5*second), stand(grace, left, 10*second, 15*second))
	clip.Interval, clip.Length = 5*second, 25*second
	tracks := watch(t, knowing(t, "Grace"), clip)
	require.Equal(t, []string{"unknown", "Grace"}, verdicts(tracks))
	assert.Equal(t, 10*second, tracks[1].Start)
}

func TestTheAnswerDependsOnlyOnWhatItShould(t *testing.T) {
	l := knowing(t, "Grace", "Eileen")
	whole := watch(t, l, meeting())
	require.Equal(t, []string{"Grace", "Eileen"}, verdicts(whole))
	again := func(t *testing.T, l *gallery.Library, length time.Duration) []pipeline.Track {
		clip := meeting()
		clip.Length = length
		tracks := watch(t, l, clip)
		require.Len(t, tracks, len(whole))
		return tracks
	}

	t.Run("the same twice", func(t *testing.T) {
		for i, track := range again(t, l, 2*second) {
			track.Visit = whole[i].Visit
			assert.Equal(t, whole[i], track)
		}
	})
	t.Run("samples do not depend on the gallery", func(t *testing.T) {
		for i, track := range again(t, knowing(t), 2*second) {
			require.NotEmpty(t, track.History)
			assert.Equal(t, whole[i].History, track.History)
		}
	})
	t.Run("labels use no later frame", func(t *testing.T) {
		const cut = 3 * second / 2
		for i, track := range again(t, l, cut) {
			require.NotEmpty(t, track.Labels)
			assert.Equal(t, slices.DeleteFunc(slices.Clone(whole[i].Labels), func(l pipeline.Label) bool { return l.Time >= cut }), track.Labels)
		}
	})
}

func TestAStrangerWhoStaysTenMinutesStaysUnknown(t *testing.T) {
	testkit.NeedNeural(t)
	clip := testkit.Clip(stand(eileen, left, 0, 10*time.Minute))
	clip.Interval = 5 * second
	tracks := watch(t, knowing(t, "Grace"), clip)
	require.Equal(t, []string{"unknown"}, verdicts(tracks))
	assert.Empty(t, tracks[0].Labels)
	assert.Greater(t, len(tracks[0].History), 100)
}

func TestATrackIsJoinedAgainAfterAPillar(t *testing.T) {
	testkit.NeedNeural(t)
	var tracks []pipeline.Track
	p := newPipeline(t, knowing(t, "Grace"), func(e pipeline.Event) {
		if e.Kind == pipeline.Ended {
			tracks = append(tracks, e.Track)
		}
	})
	require.NoError(t, testkit.Clip(testkit.Walk(grace, 60, 420, 0, 2*second)).Frames(func(f *capture.Frame) error {
		for y := range f.Height {
			clear(f.Pix[y*f.Width+170:][:140])
		}
		return p.Feed(f)
	}))
	p.Flush()
	require.Equal(t, []string{"Grace"}, verdicts(tracks))
	assert.Greater(t, tracks[0].End-tracks[0].Start, 3*second/2)
}

func TestLookFindsAFaceInItsFirstFrame(t *testing.T) {
	const appears = second / 25
	p, clip := newPipeline(t, knowing(t), func(pipeline.Event) {}), testkit.Clip(stand(grace, left, appears, second))
	clip.Interval, clip.Length = appears, 2*appears
	require.NoError(t, clip.Frames(p.Look))
	assert.Len(t, p.Faces(appears), 1)
	p.Flush()
}

func TestPlayEndsItsTracksHoweverItStops(t *testing.T) {
	l, path := knowing(t), testkit.Video(t, testkit.Clip(stand(grace, left, 0, 2*second)))
	for _, want := range []error{nil, errors.New("the disk is full"), context.Canceled} {
		ctx, cancel := context.WithCancel(t.Context())
		video, err := capture.OpenFile(t.Context(), path)
		require.NoError(t, err)
		var last pipeline.Event
		err = newPipeline(t, l, func(e pipeline.Event) { last = e }).Play(ctx, video, false, func(f *capture.Frame) error {
			if f.Time >= second/2 && errors.Is(want, context.Canceled) {
				cancel()
			} else if f.Time >= second/2 {
				return want
			}
			return nil
		})
		cancel()
		video.Close()
		assert.ErrorIs(t, err, want)
		assert.Equal(t, pipeline.Ended, last.Kind)
		assert.Equal(t, want == nil, last.Track.End > 3*second/2)
	}
}

func TestInsistingTakesMoreSamplesOnlyOfAFaceCloseToAName(t *testing.T) {
	testkit.NeedNeural(t)
	l := knowing(t, "Grace")
	rule, err := l.Pack.Rule(recognize.Fused, recognize.High)
	require.NoError(t, err)
	rule.Bar = 100
	samples := func(insistent bool) (counts []int) {
		p := pipeline.New(l.Pack, l.Gallery, pipeline.Options{Rule: rule, Insistent: insistent}, func(pipeline.Event) {})
		defer p.Flush()
		require.NoError(t, testkit.Clip(stand(grace, left, 0, 3*second), stand(eileen, right, second, 3*second)).Frames(p.Feed))
		for _, track := range p.Tracks() {
			counts = append(counts, len(track.Samples))
		}
		require.Len(t, counts, 2)
		return counts
	}
	usual, more := samples(false), samples(true)
	assert.Greater(t, more[0], usual[0])
	assert.Equal(t, usual[1], more[1], "the stranger")
}
