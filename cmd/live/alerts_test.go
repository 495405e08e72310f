package main

import (
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/engine/pipeline"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtsptest"
)

type alert struct {
	who, sighting string
	picture       []byte
	arrived       time.Time
}

// alertSettings returns a settings file that tells of everybody, and what its ntfy server gets.
func alertSettings(t testing.TB) (string, chan alert) {
	got := make(chan alert, 1000)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		picture, _ := io.ReadAll(r.Body)
		title, _ := new(mime.WordDecoder).DecodeHeader(r.Header.Get("X-Title"))
		link, _ := new(mime.WordDecoder).DecodeHeader(r.Header.Get("X-Click"))
		got <- alert{strings.TrimSuffix(title, " at door"), strings.TrimPrefix(link, "https://faces.example/#/activity?sighting="), picture, time.Now()}
		fmt.Fprint(w, `{"id": "1"}`)
	}))
	t.Cleanup(server.Close)
	const text = "base_url: https://faces.example\nalerts: {destinations: [{service: ntfy, server: %q, topic: a}], rules: [{who: [known, stranger, seen_before]}]}"
	return testkit.File(t, t.TempDir(), "facelive.yml", fmt.Appendf(nil, text, server.URL)), got
}

func nextAlert(t testing.TB, got chan alert) alert {
	require.Eventually(t, func() bool { return len(got) > 0 }, patience, 10*time.Millisecond)
	return <-got
}

func TestAnAlertHasItsLinkAndObeysBlur(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "enroll", awkward, u.grace)
	settings, got := alertSettings(t)
	clip := testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, 4*time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 0, 4*time.Second))
	u.run(0, "run", "--listen", "127.0.0.1:0", "--blur", "strangers", "--config", settings, "door="+testkit.Video(t, clip))
	require.Len(t, got, 2)
	hasPicture := map[string]bool{}
	for _, a := range []alert{<-got, <-got} {
		hasPicture[a.who] = len(a.picture) > 0
		assert.Len(t, a.sighting, 36)
	}
	assert.Equal(t, map[string]bool{awkward: true, "A stranger": false}, hasPicture)
}

// BenchmarkAlertDelay times from a face's first frame leaving an RTSP camera to its alert's arrival.
func BenchmarkAlertDelay(b *testing.B) {
	testkit.NeedNeural(b)
	const enter, length = 5 * time.Second, 14 * time.Second
	clip := testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, enter, length), testkit.Stand(assets.EileenCollins, testkit.Right, enter, length))
	video := testkit.Video(b, clip)
	for b.Loop() {
		s := &stage{b: b, data: b.TempDir()}
		require.NoError(b, s.program("enroll", "Grace", testkit.File(b, b.TempDir(), "grace.jpg", assets.GraceHopper)).Run())
		var entered atomic.Pointer[time.Time]
		empty := clip
		empty.Actors, empty.Length = nil, 2*time.Second
		camera := rtsptest.Start(b, testkit.Video(b, empty), rtsptest.Options{Sending: func(frame int) {
			if frame == int(enter/clip.Interval) {
				entered.CompareAndSwap(nil, new(time.Now()))
			}
		}})
		settings, got := alertSettings(b)
		s.start("--config", settings, "door="+camera.URL())
		s.awaitCamera(b, "door", isOnline)
		camera.Play(video)
		for range 2 {
			a := nextAlert(b, got)
			s.report(a.arrived.Sub(*entered.Load()), map[string]string{"Grace": "resident", "A stranger": "stranger"}[a.who])
		}
		camera.Down()
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkAlertsInACrowd plays a crowd once. Each enrolled person in it should get one alert, whose picture and clip show them.
func BenchmarkAlertsInACrowd(b *testing.B) {
	testkit.NeedNeural(b)
	truth, err := os.ReadFile(testkit.Shared(b, "door/scenes/crowd.truth.json"))
	require.NoError(b, err)
	for b.Loop() {
		s := &stage{b: b, data: b.TempDir()}
		require.NoError(b, s.program("enroll", "--dir", testkit.Shared(b, "door/gallery")).Run())
		settings, got := alertSettings(b)
		require.NoError(b, s.program("run", "--listen", "127.0.0.1:0", "--clips", "--config", settings, "door="+testkit.Shared(b, "door/scenes/crowd.mp4")).Run())
		s.start("--no-webcam")
		byName := map[string][]alert{}
		for len(got) > 0 {
			a := <-got
			byName[a.who] = append(byName[a.who], a)
		}
		counts := map[string]float64{"stranger-alerts": float64(len(byName["A stranger"])), "seen-before": float64(len(byName["A stranger seen before"]))}
		counts["stranger-alerts-by-residents"] = s.countResidents(slices.Concat(byName["A stranger"], byName["A stranger seen before"]))
		delete(byName, "A stranger")
		delete(byName, "A stranger seen before")
		for _, visit := range decode[struct{ Visits []struct{ Name string } }](b, string(truth)).Visits {
			if all := byName[visit.Name]; visit.Name != "" {
				counts["enrolled"]++
				counts[fmt.Sprint("with-", len(all), "-alerts")]++
			}
		}
		counts["named"] = float64(len(byName))
		s.countShown(byName, counts)
		for unit, n := range counts {
			b.ReportMetric(n, unit)
		}
	}
	b.ReportMetric(0, "ns/op")
}

// countResidents counts the alerts in whose picture `process` finds somebody enrolled, at the lowest strictness.
func (s *stage) countResidents(strangers []alert) (n float64) {
	dir := s.b.TempDir()
	var files []string
	for i, a := range strangers {
		files = append(files, testkit.File(s.b, dir, fmt.Sprint(i, ".jpg"), a.picture))
		require.NotEmpty(s.b, a.picture)
		if keep := os.Getenv("FACELIVE_SCREENSHOTS"); keep != "" {
			testkit.File(s.b, keep, fmt.Sprint("stranger-", i, ".jpg"), a.picture)
		}
	}
	out, _ := s.program(append([]string{"process", "--json", "--strictness", "low"}, files...)...).Output() // a file that cannot be read is not counted
	for _, tracks := range bySource(records(s.b, out)) {
		if slices.ContainsFunc(tracks, func(r pipeline.Record) bool { return r.Name != nil }) {
			n++
		}
	}
	return n
}

func records(t testing.TB, out []byte) []pipeline.Record {
	return decode[[]pipeline.Record](t, "["+strings.ReplaceAll(strings.TrimSpace(string(out)), "\n", ",")+"]")
}

// countShown counts the pictures and clips in which `process` finds their person.
func (s *stage) countShown(byName map[string][]alert, counts map[string]float64) {
	dir, files := s.b.TempDir(), []string{}
	for name, all := range byName {
		_, clip := s.ask(s.b, "GET", "api/sightings/"+all[0].sighting+"/clip.mp4")
		files = append(files, testkit.File(s.b, dir, name+".jpg", all[0].picture), testkit.File(s.b, dir, name+".mp4", clip))
	}
	out, _ := s.program(append([]string{"process", "--json"}, files...)...).Output() // a file that cannot be read is not counted
	tracks := bySource(records(s.b, out))
	for _, file := range files {
		name, kind, _ := strings.Cut(filepath.Base(file), ".")
		if slices.Contains(shown(tracks[file]), name) {
			counts["right-"+kind]++
		} else {
			s.b.Logf("%s.%s shows %v", name, kind, shown(tracks[file]))
		}
	}
}
