package cameras

import (
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/face"
	"facelive/internal/config"
	"facelive/internal/engine/demo"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtsptest"
)

// patience only keeps a broken test from hanging.
const patience = 20 * time.Second

func init() { openLimit = 5 * time.Second }

func newHub(t *testing.T, library *gallery.Library) *Hub {
	h := NewHub(library, Options{Settings: config.Default(), Log: slog.New(slog.DiscardHandler)})
	t.Cleanup(h.Close)
	return h
}

func add(t *testing.T, h *Hub, name, source string) *Camera {
	c, err := h.start(config.Camera{Name: name, Source: source})
	require.NoError(t, err)
	return c
}

func await(t *testing.T, c *Camera, want func(Status) bool) Status {
	t.Helper()
	for began := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		s := c.Status()
		if want(s) {
			return s
		}
		require.Less(t, time.Since(began), patience, "%+v", s)
	}
}

func is(state State) func(Status) bool { return func(s Status) bool { return s.State == state } }

func seesAFace(s Status) bool { return s.State == Online && len(s.Faces) == 1 }

func portrait() demo.Clip {
	return testkit.Clip(testkit.Stand(assets.GraceHopper, 240, 0, time.Second))
}

func sendPart(w http.ResponseWriter, jpeg []byte) {
	w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=next")
	fmt.Fprintf(w, "--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n", len(jpeg), jpeg)
	_ = http.NewResponseController(w).Flush()
}

// mjpegCamera sends one picture over and over, unless it is stalled.
func mjpegCamera(t *testing.T, start func(http.Handler) *httptest.Server, stalled *atomic.Bool) *httptest.Server {
	photo := testkit.Photo(t, portrait())
	server := start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "p@ss" {
			w.Header().Set("WWW-Authenticate", `Basic realm="camera"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		for ; r.Context().Err() == nil && t.Context().Err() == nil; time.Sleep(100 * time.Millisecond) {
			if !stalled.Load() {
				sendPart(w, photo)
			}
		}
	}))
	t.Cleanup(server.Close)
	server.URL = strings.Replace(server.URL, "://", "://admin:p%40ss@", 1)
	return server
}

// silentPort accepts connections, and never says a word.
func silentPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener.Addr().String()
}

func TestEveryKindOfNetworkCamera(t *testing.T) {
	t.Parallel()
	h, video := newHub(t, testkit.Library(t)), testkit.Video(t, portrait())
	for name, source := range map[string]string{
		"H.264": rtsptest.Start(t, video, rtsptest.Options{Password: "p@ss/w:rd#"}).URL(),
		"H.265": rtsptest.Start(t, "testdata/h265.mp4", rtsptest.Options{}).URL(),
		"RTSPS": rtsptest.Start(t, video, rtsptest.Options{TLS: true, Password: "pass"}).URL(),
		"HTTP":  mjpegCamera(t, httptest.NewServer, new(atomic.Bool)).URL,
		"HTTPS": mjpegCamera(t, httptest.NewTLSServer, new(atomic.Bool)).URL,
	} {
		add(t, h, name, source)
	}
	for _, c := range h.Cameras() {
		s := await(t, c, seesAFace)
		assert.Equal(t, [2]int{480, 270}, [2]int{s.Width, s.Height}, s.Name)
		assert.InDelta(t, 240, s.Faces[0].Box[0]+s.Faces[0].Box[2]/2, 25, s.Name)
	}
}

func TestTheReasonSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	h, video := newHub(t, testkit.Library(t)), testkit.Video(t, portrait())
	locked := rtsptest.Start(t, video, rtsptest.Options{Password: "right"})
	web := httptest.NewServer(http.FileServerFS(assets.Web))
	t.Cleanup(web.Close)
	reasons := map[*Camera]string{
		add(t, h, "password", strings.Replace(locked.URL(), "right", "wrong", 1)): "401",
		add(t, h, "path", web.URL+"/missing"):                                     "404",
		add(t, h, "page", web.URL+"/web/"):                                        "a web page",
		add(t, h, "silent rtsp", "rtsp://"+silentPort(t)):                         "does not answer",
		add(t, h, "silent rtsps", "rtsps://"+silentPort(t)):                       "does not answer",
		add(t, h, "silent http", "http://"+silentPort(t)):                         "does not answer",
	}
	for c, reason := range reasons {
		assert.Contains(t, await(t, c, is(Offline)).Reason, reason, c.Name())
	}
}

func TestCamerasComeBackAndHoldUpNoOther(t *testing.T) {
	t.Parallel()
	h, video := newHub(t, testkit.Library(t)), testkit.Video(t, portrait())
	rtsp, stalled := rtsptest.Start(t, video, rtsptest.Options{}), new(atomic.Bool)
	web := mjpegCamera(t, httptest.NewServer, stalled)
	rtsp.Down()
	silent, first, second := add(t, h, "silent", "rtsp://"+silentPort(t)), add(t, h, "rtsp", rtsp.URL()), add(t, h, "http", web.URL)
	steady := add(t, h, "steady", rtsptest.Start(t, video, rtsptest.Options{}).URL())

	assert.Contains(t, await(t, first, is(Offline)).Reason, "refused")
	await(t, second, is(Online))
	track := await(t, steady, seesAFace).Faces[0].Track
	rtsp.Up()
	await(t, first, seesAFace)

	rtsp.Stall(true)
	stalled.Store(true)
	for _, c := range []*Camera{first, second} {
		s := await(t, c, is(Offline))
		assert.Contains(t, s.Reason, "no data arrives", s.Name)
		assert.Empty(t, s.Faces)
	}
	rtsp.Stall(false)
	stalled.Store(false)
	await(t, first, seesAFace)
	await(t, second, seesAFace)

	web.CloseClientConnections()
	assert.Equal(t, errClosed.Error(), await(t, second, is(Offline)).Reason)
	rtsp.Down()
	assert.Equal(t, errClosed.Error(), await(t, first, is(Offline)).Reason)
	rtsp.Up()
	await(t, first, seesAFace)
	await(t, second, seesAFace)
	assert.Equal(t, track, await(t, steady, seesAFace).Faces[0].Track, "its face was never lost")
	await(t, silent, is(Offline))
}

func TestACameraThatSendsNoPictureIsOffline(t *testing.T) {
	t.Parallel()
	photo, broken := testkit.Photo(t, portrait()), new(atomic.Bool)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for ; t.Context().Err() == nil; time.Sleep(100 * time.Millisecond) {
			if broken.Load() {
				sendPart(w, photo[:20])
			} else {
				sendPart(w, photo)
			}
		}
	}))
	t.Cleanup(web.Close)
	c := add(t, newHub(t, testkit.Library(t)), "door", web.URL)
	await(t, c, seesAFace)
	broken.Store(true)
	await(t, c, func(s Status) bool {
		return s.State == Offline && strings.Contains(s.Reason, "no picture") && len(s.Faces) == 0
	})
	broken.Store(false)
	await(t, c, seesAFace)
}

func TestAChangeOfResolutionIsFollowed(t *testing.T) {
	t.Parallel()
	large := testkit.Clip(testkit.Stand(assets.GraceHopper, 520, 0, time.Second))
	large.Width, large.Height = 640, 360
	rtsp := rtsptest.Start(t, testkit.Video(t, portrait()), rtsptest.Options{})
	c := add(t, newHub(t, testkit.Library(t)), "door", rtsp.URL())
	await(t, c, seesAFace)
	for _, clip := range []demo.Clip{large, portrait()} {
		rtsp.Play(testkit.Video(t, clip))
		centre, _ := clip.Actors[0].Place(0.5)
		await(t, c, func(s Status) bool {
			return seesAFace(s) && s.Width == clip.Width && s.Faces[0].Box[0] < int(centre.X) && int(centre.X) < s.Faces[0].Box[0]+s.Faces[0].Box[2]
		})
	}
}

func TestSlowAnalysisHoldsUpNoViewerAndBuildsNoBacklog(t *testing.T) {
	t.Parallel()
	rtsp := rtsptest.Start(t, testkit.Video(t, portrait()), rtsptest.Options{})
	c := add(t, newHub(t, testkit.Library(t)), "door", rtsp.URL())
	await(t, c, seesAFace)
	c.analyst.working.Lock()
	var shown []time.Duration
	for viewer, late := c.Broadcast.WatchH264(), time.After(patience); len(shown) < 10 && late != nil; {
		select {
		case unit := <-viewer.Units:
			shown = append(shown, unit.Time)
		case <-late:
			late = nil
		}
	}
	c.analyst.working.Unlock()
	require.Len(t, shown, 10)
	await(t, c, func(Status) bool {
		at := c.analyst.latestView().time
		require.False(t, shown[1] < at && at < shown[7], "a frame from the pause was analysed after it")
		return at >= shown[7]
	})
}

func TestBoxesMoveOnBetweenLooks(t *testing.T) {
	at := func(track int, x float64) pipeline.Face {
		return pipeline.Face{Track: track, Box: face.Box{X: x, W: 50, H: 50}}
	}
	v := view{time: time.Second, faces: []pipeline.Face{at(1, 0), at(2, 100)}, predicted: []pipeline.Face{at(2, 140)}}
	assert.Equal(t, []pipeline.Face{at(1, 0), at(2, 110)}, v.facesAt(time.Second+prediction/4))
	assert.Equal(t, []pipeline.Face{at(1, 0), at(2, 140)}, v.facesAt(time.Hour))
	assert.Equal(t, at(2, 100), v.faces[1], "the view is shared, so it must not change")
}

func TestPauseClosesTheCameraAndIsRemembered(t *testing.T) {
	t.Parallel()
	library, rtsp := testkit.Library(t), rtsptest.Start(t, testkit.Video(t, portrait()), rtsptest.Options{})
	h := newHub(t, library)
	c := add(t, h, "door", rtsp.URL())
	await(t, c, seesAFace)
	require.NoError(t, c.SetPaused(true))
	assert.Empty(t, await(t, c, is(Paused)).Faces)
	require.Eventually(t, func() bool { return rtsp.Clients() == 0 }, patience, 5*time.Millisecond)
	h.Close()

	c = add(t, newHub(t, library), "door", rtsp.URL())
	await(t, c, is(Paused))
	assert.Zero(t, rtsp.Clients())
	require.NoError(t, c.SetPaused(false))
	await(t, c, seesAFace)
}

func TestAFilePlaysAtItsOwnPaceAndLoops(t *testing.T) {
	t.Parallel()
	h, video := newHub(t, testkit.Library(t)), testkit.Video(t, portrait())
	began := time.Now()
	once := add(t, h, "once", video)
	looped, err := h.start(config.Camera{Name: "looped", Source: video, Loop: true})
	require.NoError(t, err)
	viewer := looped.Broadcast.WatchH264()
	await(t, once, is(Finished))
	assert.GreaterOrEqual(t, time.Since(began), 900*time.Millisecond)
	for last := time.Duration(-1); last < 2*time.Second; {
		unit, open := <-viewer.Units
		require.True(t, open)
		require.Greater(t, unit.Time, last)
		require.LessOrEqual(t, unit.Time, time.Since(began))
		last = unit.Time
	}
	assert.Equal(t, 1, await(t, looped, seesAFace).Faces[0].Track, "the track runs on across the joins")
}

func TestGuestsAreBoundedAndOnlyTheyCanBeRemoved(t *testing.T) {
	h := newHub(t, testkit.Library(t))
	add(t, h, "fixed", config.Whip)
	guest := func(i int) (*Camera, error) {
		return h.AddGuest(config.Camera{Name: fmt.Sprint(i), Source: config.Whip})
	}
	for i := range mostGuests {
		_, err := guest(i)
		require.NoError(t, err)
	}
	_, err := guest(mostGuests)
	assert.ErrorAs(t, err, &Conflict{})
	again, err := guest(0)
	require.NoError(t, err)
	assert.ErrorAs(t, h.RemoveGuest("fixed"), &Conflict{})
	require.NoError(t, h.RemoveGuest("0"))
	<-again.Finished()
	_, err = guest(mostGuests)
	assert.NoError(t, err)
}
