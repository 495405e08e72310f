package cameras

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"facelive/internal/engine/pipeline"
	"facelive/recognize"
)

// step is a track's event, so many seconds in. Its verdict is a name, "?" for
// unknown, "-" for not a person, or empty for undecided. After a "#", it is a fixture's.
type step struct {
	second  int
	kind    pipeline.Kind
	track   int
	visit   string
	verdict string
}

func announcements(steps []step) (said []string) {
	var second int
	p := presence{undecidedDelay: func() time.Duration { return 10 * time.Second }, announce: func(e Event) {
		said = append(said, fmt.Sprintf("%d %s %s", second, cmp.Or(e.Track.Verdict.Name, "stranger"), e.Kind))
	}}
	starts := map[int]time.Time{}
	for second = range 30 {
		now := time.Unix(int64(second), 0)
		for _, s := range steps {
			if s.second != second {
				continue
			}
			who, fixture := strings.CutPrefix(s.verdict, "#")
			verdict := recognize.Verdict{Status: recognize.Known, Person: who, Name: who}
			switch who {
			case "":
				verdict = recognize.Verdict{Status: recognize.Undecided}
			case "?", "-":
				verdict = recognize.Verdict{Status: recognize.Unknown, Dismissed: s.verdict == "-"}
			}
			starts[s.track] = cmp.Or(starts[s.track], now)
			track := pipeline.Track{ID: s.track, Visit: s.visit, Verdict: verdict, Fixture: fixture}
			p.observe(Event{Event: pipeline.Event{Kind: s.kind, Track: track}, Camera: "door", From: starts[s.track], To: now}, now)
		}
		p.tick(now)
	}
	return said
}

func TestOneVisitIsOneArrival(t *testing.T) {
	const started, changed, ended = pipeline.Started, pipeline.Changed, pipeline.Ended
	for name, c := range map[string]struct {
		steps []step
		want  []string
	}{
		"a resident who is unknown at first": {
			[]step{{0, started, 1, "a", ""}, {0, changed, 1, "a", "?"}, {1, changed, 1, "a", "Ada"}, {5, ended, 1, "a", "Ada"}},
			[]string{"1 Ada arrived", "8 Ada departed"},
		},
		"a resident who glances away": {
			[]step{{0, changed, 1, "a", "Ada"}, {2, ended, 1, "a", "Ada"}, {3, started, 2, "b", ""}, {4, changed, 2, "b", "Ada"}, {9, ended, 2, "b", "Ada"}},
			[]string{"0 Ada arrived", "12 Ada departed"},
		},
		"a resident who turns back and is slow to be named": {
			[]step{{0, changed, 1, "a", "Ada"}, {2, ended, 1, "a", "Ada"}, {3, started, 2, "a", ""}, {4, changed, 2, "a", "?"}, {9, changed, 2, "a", "Ada"}, {10, ended, 2, "a", "Ada"}},
			[]string{"0 Ada arrived", "13 Ada departed"},
		},
		"a resident who leaves and returns": {
			[]step{{0, changed, 1, "a", "Ada"}, {2, ended, 1, "a", "Ada"}, {9, changed, 2, "a", "Ada"}},
			[]string{"0 Ada arrived", "5 Ada departed", "9 Ada arrived"},
		},
		"a resident and her picture": {
			[]step{
				{0, changed, 1, "a", "Ada"}, {2, changed, 1, "a", "#Ada"}, {8, changed, 2, "b", "Ada"}, {9, ended, 1, "a", "#Ada"},
				{10, ended, 2, "b", "Ada"}, {11, started, 3, "a", "#"}, {20, changed, 3, "a", "#Ada"},
			},
			[]string{"0 Ada arrived", "5 Ada departed", "8 Ada arrived", "13 Ada departed"},
		},
		"a stranger's picture": {
			[]step{{0, changed, 1, "a", "?"}, {4, changed, 1, "a", "#?"}, {20, ended, 1, "a", "#?"}},
			[]string{"2 stranger arrived", "7 stranger departed"},
		},
		"a resident who is erased": {
			[]step{{0, changed, 1, "a", "Ada"}, {5, changed, 1, "a", "?"}},
			[]string{"0 Ada arrived", "5 stranger arrived", "8 Ada departed"},
		},
		"a stranger who glances away": {
			[]step{{0, changed, 1, "a", "?"}, {4, ended, 1, "a", "?"}, {5, started, 2, "a", ""}, {6, changed, 2, "a", "?"}, {9, ended, 2, "a", "?"}},
			[]string{"2 stranger arrived", "12 stranger departed"},
		},
		"a stranger who hurries past": {
			[]step{{0, changed, 1, "a", "?"}, {1, ended, 1, "a", "?"}},
			[]string{"1 stranger arrived", "4 stranger departed"},
		},
		"a stranger who is given a name": {
			[]step{{0, changed, 1, "a", "?"}, {5, changed, 1, "a", "Ada"}, {9, ended, 1, "a", "Ada"}},
			[]string{"2 stranger arrived", "5 Ada arrived", "12 Ada departed"},
		},
		"a face too poor to judge": {[]step{{0, started, 1, "a", ""}, {9, ended, 1, "a", ""}}, nil},
		"a poster":                 {[]step{{0, started, 1, "a", ""}, {0, changed, 1, "a", "-"}, {9, ended, 1, "a", "-"}}, nil},
	} {
		assert.Equal(t, c.want, announcements(c.steps), name)
	}
}
