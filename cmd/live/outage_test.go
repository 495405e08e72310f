package main

import (
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/testkit"
	"facelive/internal/testkit/mqtttest"
	"facelive/internal/testkit/rtsptest"
)

// inbox keeps each webhook's body by its id.
type inbox struct {
	mutex  sync.Mutex
	bodies map[string]string
}

func (in *inbox) all() map[string]string {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return maps.Clone(in.bodies)
}

// listen fills a new inbox from an address. One that hangs never answers.
func listen(b *testing.B, address string, hangs bool) (in *inbox, bound string, stop func()) {
	listener, err := net.Listen("tcp", address)
	require.NoError(b, err)
	in = &inbox{bodies: map[string]string{}}
	server := &http.Server{Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		in.mutex.Lock()
		in.bodies[r.Header.Get("webhook-id")] = string(body)
		in.mutex.Unlock()
		if hangs {
			<-r.Context().Done()
		}
	})}
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	stop = func() { server.Close() }
	b.Cleanup(stop)
	return in, listener.Addr().String(), stop
}

// BenchmarkOutage takes the broker and two webhook receivers away for a minute. One refuses
// connections and one hangs. A third stays up, and shows what they are owed.
func BenchmarkOutage(b *testing.B) {
	clip := testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, 3*time.Second))
	clip.Length = 10 * time.Second // long enough for a visit to end
	camera, broker := rtsptest.Start(b, testkit.Video(b, clip), rtsptest.Options{}), mqtttest.Start(b, "127.0.0.1:0")
	steady, first, _ := listen(b, "127.0.0.1:0", false)
	refusedBefore, second, stopSecond := listen(b, "127.0.0.1:0", false)
	hungBefore, third, stopThird := listen(b, "127.0.0.1:0", false)
	settings := "visits: {gap_seconds: 1}\nwebhooks:\n"
	for _, address := range []string{first, second, third} {
		settings += fmt.Sprintf("- {url: 'http://%s', secret: whsec_%s}\n", address, strings.Repeat("A", 32))
	}
	s := &stage{b: b, data: b.TempDir()}
	s.start("--config", testkit.File(b, b.TempDir(), "facelive.yml", []byte(settings)), "--mqtt", broker.Address, "door="+camera.URL())
	s.enrol("Grace", assets.GraceHopper)
	s.awaitCamera(b, "door", isOnline)
	measure := func(phase string, length time.Duration) {
		before := scrape(b, s.address)
		time.Sleep(length)
		after := scrape(b, s.address)
		for name, series := range map[string]string{"fps": `facelive_frames_total\S+`, "analysed": `facelive_frames_analysed_total\S+`} {
			b.ReportMetric((s.reading(after, series)-s.reading(before, series))/length.Seconds(), name+"-"+phase)
		}
	}

	for b.Loop() {
		measure("up", 30*time.Second)
		broker.Stop()
		stopSecond()
		stopThird()
		tried, _, stopHanging := listen(b, third, true)
		measure("down", time.Minute)
		b.ReportMetric(s.reading(scrape(b, s.address), "facelive_webhooks_waiting"), "waiting")
		stopHanging()
		refused, _, _ := listen(b, second, false)
		hung, _, _ := listen(b, third, false)
		broker = mqtttest.Start(b, broker.Address)

		owed, back := steady.all(), time.Now()
		require.Eventually(b, func() bool {
			return s.reading(scrape(b, s.address), "facelive_webhooks_waiting") == 0 && broker.Retained()["facelive/available"] == "online"
		}, 3*time.Minute, 100*time.Millisecond)
		s.report(time.Since(back), "caught-up")
		for before, after := range map[*inbox]*inbox{refusedBefore: refused, hungBefore: hung} {
			got := before.all()
			maps.Copy(got, after.all())
			assert.Subset(b, got, owed)
		}
		require.NotEmpty(b, tried.all())
		assert.Subset(b, hung.all(), tried.all(), "a retry has the id and the body of the first try")
		b.ReportMetric(float64(len(owed)), "events")
	}
	b.ReportMetric(0, "ns/op")
}
