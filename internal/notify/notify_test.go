package notify

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/cameras"
	"facelive/internal/config"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/recognize"
)

// step is an event so many seconds in. In place of a name it may have one of these verdicts.
var nameless = map[string]recognize.Verdict{
	"": {Status: recognize.Unknown, Confidence: 0.1}, "plain": {Status: recognize.Unknown, Confidence: 0.001},
	"far": {Status: recognize.Undecided, Confidence: 0.001}, "alike": {Status: recognize.Undecided, Confidence: 0.4},
}

type step struct {
	second int64
	kind   pipeline.Kind
	name   string
}

func TestOneVisitIsOneArrival(t *testing.T) {
	const arrived, departed, changed = cameras.Arrived, cameras.Departed, pipeline.Changed
	for name, c := range map[string]struct {
		steps []step
		want  []string
	}{
		"a resident who steps out and back": {
			[]step{{0, arrived, "Ada"}, {5, departed, "Ada"}, {25, arrived, "Ada"}, {40, departed, "Ada"}, {80, arrived, "Ada"}},
			[]string{"0 person.arrived", "70 person.departed", "80 person.arrived"},
		},
		"a resident who is slow to be named": {
			[]step{{2, arrived, ""}, {9, changed, "Ada"}, {9, arrived, "Ada"}, {12, departed, ""}, {20, departed, "Ada"}},
			[]string{"9 person.arrived", "50 person.departed"},
		},
		"a stranger who stays": {
			[]step{{2, arrived, ""}, {20, departed, ""}, {25, arrived, ""}, {30, departed, ""}},
			[]string{"12 stranger.arrived", "60 stranger.departed"},
		},
		"a stranger who hurries past": {[]step{{2, arrived, ""}, {5, departed, ""}}, []string{"12 stranger.arrived", "35 stranger.departed"}},
		"a resident who looks away before they are named": {
			[]step{{2, arrived, ""}, {7, departed, ""}, {10, changed, "Ada"}, {10, arrived, "Ada"}}, []string{"10 person.arrived"},
		},
		"a plain stranger":                     {[]step{{2, arrived, "plain"}, {5, departed, "plain"}}, []string{"5 stranger.arrived", "35 stranger.departed"}},
		"one where the user has set the delay": {[]step{{2, arrived, "plain"}, {5, departed, "plain"}}, []string{"12 stranger.arrived", "35 stranger.departed"}},
		"a resident who looks plain at first": {
			[]step{{2, arrived, "plain"}, {4, changed, "alike"}, {9, changed, "Ada"}, {9, arrived, "Ada"}}, []string{"9 person.arrived"},
		},
		"a stranger who stays far off":    {[]step{{2, arrived, "far"}, {20, departed, "far"}}, []string{"12 stranger.arrived", "50 stranger.departed"}},
		"a resident who stays in profile": {[]step{{2, arrived, "alike"}, {40, departed, "alike"}}, nil},
		"a stranger who is enrolled": {
			[]step{{2, arrived, ""}, {20, changed, "Ada"}, {20, arrived, "Ada"}},
			[]string{"12 stranger.arrived", "20 stranger.departed", "20 person.arrived"},
		},
	} {
		var second int64
		var got []string
		var latest recognize.Verdict
		settings := config.Default()
		if strings.Contains(name, "has set") {
			settings.Fix("visits.stranger_seconds")
		}
		visits := Announcer{
			Settings: func() config.Config { return settings }, Sighting: func(string, int) string { return "s" },
			Verdicts: func(string, string) []recognize.Verdict { return []recognize.Verdict{latest} },
			Tell: func(n Notice) {
				assert.Equal(t, new("s"), n.Data.(Visit).Sighting)
				got = append(got, fmt.Sprint(second, " ", n.Type))
			},
		}
		for second = range 100 {
			now := time.Unix(second, 0)
			for _, s := range c.steps {
				track := pipeline.Track{Visit: "v", Verdict: nameless[s.name]}
				if track.Verdict.Status == "" {
					track.Verdict = recognize.Verdict{Status: recognize.Known, Person: s.name, Name: s.name}
				}
				if s.second == second {
					latest = track.Verdict
					visits.observe(cameras.Event{Event: pipeline.Event{Kind: s.kind, Track: track}, Camera: "door", From: now, To: now})
				}
			}
			visits.tick(now)
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestRecordsAreToldOnceAndAlsoAfterARestart(t *testing.T) {
	s := testkit.Store(t, t.TempDir())
	ada, err := s.AddPerson("Ada", false)
	require.NoError(t, err)
	id, err := s.AddRecord(store.Record{Person: ada.ID, Kind: store.In, Time: store.Moment{Time: time.Now()}, Via: "pin"}, "")
	require.NoError(t, cmp.Or(err, s.Correct(id, store.Void, nil, "not me")))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	var got []string
	for range 2 {
		Records(ended, s, slog.Default(), func(n Notice) { got = append(got, fmt.Sprint(n.Type, " ", n.Name, " ", n.Data.(store.Record).Kind)) })
	}
	assert.Equal(t, []string{"kiosk.recorded Ada in", "kiosk.corrected Ada void"}, got)
}
