package cameras

import (
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/config"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtsptest"
)

func TestPacketsAreTimedAsFramesAre(t *testing.T) {
	t.Parallel()
	rtsp := rtsptest.Start(t, testkit.Video(t, portrait()), rtsptest.Options{})
	c := add(t, newHub(t, testkit.Library(t)), "door", rtsp.URL())
	for range 2 { // the second connection does not start at zero
		await(t, c, seesAFace)
		at := c.analyst.latestView().time
		reader := c.Packets().From(at)
		u, err := reader.Next(t.Context())
		assert.True(t, u.Key)
		for err == nil && u.PTS < at {
			u, err = reader.Next(t.Context())
		}
		require.NoError(t, err)
		assert.Equal(t, at, u.PTS)

		require.NoError(t, c.SetPaused(true))
		await(t, c, func(s Status) bool { return s.State == Paused && len(c.analyst.latestView().faces) == 0 })
		require.Eventually(t, func() bool { return c.Packets() == nil }, time.Minute, time.Millisecond)
		require.NoError(t, c.SetPaused(false))
	}
}

// It counts what the whole process holds, so it is not parallel.
func TestAClosedCameraLeavesNothingBehind(t *testing.T) {
	h, video, photo := newHub(t, testkit.Library(t)), testkit.Video(t, portrait()), testkit.Photo(t, portrait())
	snapshot := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(photo) }))
	t.Cleanup(snapshot.Close)
	udp, silent := rtsptest.Start(t, video, rtsptest.Options{UDPOnly: true, Password: "pass"}), silentPort(t)
	sources := []string{udp.URL(), rtsptest.Start(t, video, rtsptest.Options{TLS: true}).URL(), snapshot.URL, mjpegCamera(t, httptest.NewServer, new(atomic.Bool)).URL}
	for _, scheme := range []string{"rtsp", "rtsps", "rtmp", "rtmps", "http", "https"} {
		sources = append(sources, scheme+"://"+silent+"/live/door")
	}
	sockets := func() (count int) {
		files, _ := os.ReadDir("/proc/self/fd")
		for _, f := range files {
			if target, _ := os.Readlink("/proc/self/fd/" + f.Name()); strings.HasPrefix(target, "socket:") {
				count++
			}
		}
		return count
	}
	goroutines, open := runtime.NumGoroutine(), sockets()
	var cameras []*Camera
	for i, source := range sources {
		c, err := h.start(config.Camera{Name: string(rune('a' + i)), Source: source})
		require.NoError(t, err)
		cameras = append(cameras, c)
	}
	for _, c := range cameras[:4] {
		await(t, c, is(Online))
	}
	for _, c := range cameras {
		c.stop()
	}
	for began := time.Now(); runtime.NumGoroutine() > goroutines || sockets() > open || udp.Sessions() > 0; time.Sleep(5 * time.Millisecond) {
		require.Less(t, time.Since(began), patience, "%d goroutines and %d sockets more", runtime.NumGoroutine()-goroutines, sockets()-open)
	}
}

func TestCamerasThatConnectTogetherStartInTurn(t *testing.T) {
	t.Parallel()
	h, rtsp := newHub(t, testkit.Library(t)), rtsptest.Start(t, testkit.Video(t, portrait()), rtsptest.Options{})
	for range cap(h.starting) {
		h.starting <- struct{}{}
	}
	first, second := add(t, h, "door", rtsp.URL()), add(t, h, "yard", rtsp.URL())
	require.Eventually(t, func() bool { return first.resting.Load() && second.resting.Load() }, patience, 10*time.Millisecond)
	assert.Equal(t, Connecting, first.Status().State)
	<-h.starting
	await(t, first, seesAFace)
	await(t, second, seesAFace)
}
