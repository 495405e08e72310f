package main

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/cameras"
	"facelive/internal/testkit"
	"facelive/internal/testkit/mqtttest"
	"facelive/internal/testkit/rtsptest"
)

func (r running) tell(t testing.TB, want int, method, path, body string) {
	t.Helper()
	request, err := http.NewRequest(method, r.address+path, strings.NewReader(body))
	require.NoError(t, err)
	reply, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	reply.Body.Close()
	require.Equal(t, want, reply.StatusCode, "%s %s", method, path)
}

// It is not parallel, since the signal reaches every server in the process.
func TestSIGHUPReloadsTheFileAndABadOneChangesNothing(t *testing.T) {
	file := testkit.File(t, t.TempDir(), "facelive.yml", []byte("cameras: [{name: door, source: whip}, {name: yard, source: whip}]"))
	r, broker := newUser(t).serve("--config", file), mqtttest.Start(t, "127.0.0.1:0")
	r.tell(t, 201, "POST", "api/cameras", `{"name": "hall", "source": "whip"}`)
	reload := func(text, logged string) {
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
		require.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGHUP))
		require.Eventually(t, func() bool { return strings.Contains(r.err.String(), logged) }, patience, 10*time.Millisecond)
	}
	listed := func() (all []string) {
		_, body := r.ask(t, "GET", "api/cameras")
		for _, c := range decode[[]cameras.Status](t, string(body)) {
			all = append(all, fmt.Sprint(c.Name, " ", c.Origin, " ", c.Blur))
		}
		return all
	}
	reload("cameras: [{name: door, sorce: whip}]", "cannot be reloaded")
	assert.Equal(t, []string{"door file none", "yard file none", "hall app none"}, listed())
	reload("blur: all\npprof: true\nmqtt: {broker: '"+broker.Address+"'}\ncameras: [{name: gate, source: whip}, {name: door, source: whip, blur: strangers}]", "settings are reloaded")
	assert.Equal(t, []string{"gate file all", "door file strangers", "hall app all"}, listed())
	assert.Contains(t, r.err.String(), "only when facelive starts again")
	require.Eventually(t, func() bool { return broker.Retained()["facelive/camera/gate/state"] != "" }, patience, 10*time.Millisecond)
}

func TestTheRoleKioskOpensTheDeskAtOnce(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	r := newUser(t).serve("--no-webcam")
	r.tell(t, 201, "POST", "api/cameras", `{"name": "desk", "source": "whip"}`)
	r.tell(t, 404, "GET", "kiosk/screen", "")
	r.tell(t, 200, "PATCH", "api/cameras/desk", `{"role": "kiosk"}`)
	r.tell(t, 200, "GET", "kiosk/screen", "")
	r.tell(t, 400, "POST", "api/cameras", `{"name": "other", "source": "whip", "role": "kiosk"}`)
	r.tell(t, 204, "DELETE", "api/cameras/desk", "")
	r.tell(t, 404, "GET", "kiosk/screen", "")
}

// BenchmarkAddAndRemove adds a camera 100 times, and removes it once it has a picture, beside one that stays.
func BenchmarkAddAndRemove(b *testing.B) {
	clip := testkit.Video(b, graceAlone(time.Second))
	var sent atomic.Int64
	steady, other := rtsptest.Start(b, clip, rtsptest.Options{Sending: func(int) { sent.Add(1) }}), rtsptest.Start(b, testkit.Video(b, graceAlone(200*time.Millisecond)), rtsptest.Options{})
	s := &stage{b: b, data: b.TempDir()}
	s.start("--pprof", "steady="+steady.URL())
	s.awaitCamera(b, "steady", isOnline)
	cycle := func(times int) map[string]float64 {
		for range times {
			s.tell(b, 201, "POST", "api/cameras", fmt.Sprintf(`{"name": "other", "source": %q}`, other.URL()))
			s.awaitCamera(b, "other", isOnline)
			s.tell(b, 204, "DELETE", "api/cameras/other", "")
		}
		require.Eventually(b, func() bool { return other.Clients() == 0 }, patience, 10*time.Millisecond)
		text := scrape(b, s.address)
		return map[string]float64{
			"MB": s.reading(text, "process_resident_memory_bytes") / (1 << 20), "goroutines": s.reading(text, "go_goroutines"), "files": s.reading(text, "process_open_fds"),
			"frames-sent": float64(sent.Load()), "frames-decoded": s.reading(text, `facelive_frames_total\{camera="steady"\}`),
			"frames-dropped": s.reading(text, `facelive_frames_dropped_total\{camera="steady"\}`),
		}
	}
	for b.Loop() {
		before := cycle(10)
		for name, value := range cycle(100) {
			b.ReportMetric(value-before[name], "more-"+name)
		}
	}
	b.ReportMetric(0, "ns/op")
}
