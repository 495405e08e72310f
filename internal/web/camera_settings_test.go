package web

import (
	"encoding/json"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/cameras"
	"facelive/internal/config"
	"facelive/internal/setup"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtsptest"
)

type fields = map[string]any

func encoded(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func portraitVideo(t *testing.T) string {
	return testkit.Video(t, testkit.Clip(testkit.Stand(assets.GraceHopper, 120, 0, time.Second)))
}

// afterRestart returns the settings that a new server on the same folder would have.
func (s site) afterRestart() config.Config {
	again, err := setup.Open(s.Setup.Options, s.Config, nil)
	require.NoError(s.t, err)
	return again.Settings()
}

func (s site) await(name string, want func(cameras.Status) bool) {
	s.t.Helper()
	require.Eventually(s.t, func() bool {
		c, err := s.Hub.Camera(name)
		return err == nil && want(c.Status())
	}, patience, 10*time.Millisecond)
}

func faces(n int) func(cameras.Status) bool {
	return func(s cameras.Status) bool { return s.State == cameras.Online && len(s.Faces) == n }
}

func TestACameraIsAddedChangedAndRemovedForGood(t *testing.T) {
	t.Parallel()
	s, rtsp := newSite(t), rtsptest.Start(t, portraitVideo(t), rtsptest.Options{Password: "hun/ter2#"})
	_, address, _ := strings.Cut(rtsp.URL(), "@")
	given := fields{"name": "door", "source": "rtsp://" + address + "?channel=1&key=hunter3", "username": "admin", "password": "hun/ter2#"}
	given["rotate"] = 90
	size, err := jpeg.DecodeConfig(strings.NewReader(s.want(200, "POST /api/preview", encoded(given)).body))
	require.NoError(t, err)
	assert.Equal(t, [2]int{270, 480}, [2]int{size.Width, size.Height})
	assert.Empty(t, s.Hub.Cameras())

	given["rotate"] = nil
	added := decode[cameras.Status](t, s.want(201, "POST /api/cameras", encoded(given)).body)
	assert.Equal(t, config.FromApp, added.Origin)
	s.refuses(409, "another camera", "POST /api/cameras", encoded(given))
	s.await("door", faces(1))
	shown := s.want(200, "GET /api/cameras/door/settings", "").body
	assert.NotRegexp(t, "ter2|hunter3", shown)
	assert.Contains(t, shown, `"has_password":true`)

	s.want(200, "PATCH /api/cameras/door", `{"ignore": [[[0, 0], [0.6, 0], [0.4, 1], [0, 1]]], "strictness": "HIGH", "min_face": 20}`)
	s.await("door", func(c cameras.Status) bool { return faces(0)(c) && c.Strictness == "high" })
	s.want(200, "PATCH /api/cameras/door", encoded(fields{"name": "front door", "source": decode[fields](t, shown)["source"], "ignore": nil, "watch": []float64{0, 0, 0.5, 1}}))
	s.await("front door", func(c cameras.Status) bool { return faces(1)(c) && c.ID == added.ID })
	kept := s.afterRestart().Cameras
	require.Len(t, kept, 1)
	assert.Equal(t, config.Camera{
		Name: "front door", Source: "rtsp://" + address + "?channel=1&key=hunter3", Username: "admin", Password: "hun/ter2#",
		MinFace: 20, Watch: config.Areas{{{0, 0}, {0.5, 0}, {0.5, 1}, {0, 1}}}, Strictness: "high", Origin: config.FromApp,
	}, kept[0])

	s.want(204, "DELETE /api/cameras/front%20door", "")
	assert.Empty(t, s.afterRestart().Cameras)
	require.Eventually(t, func() bool { return rtsp.Clients() == 0 }, patience, 10*time.Millisecond)
}

func TestARenameTakesNoGuestsName(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.want(200, "PUT /api/cameras/guest/sender", "")
	s.want(201, "POST /api/cameras", `{"name": "hall", "source": "whip"}`)
	s.refuses(409, "another camera", "PATCH /api/cameras/hall", `{"name": "guest"}`)
}

func TestAPasswordGoesToNoOtherHost(t *testing.T) {
	t.Parallel()
	s, asked := newSite(t), new(atomic.Bool)
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Store(true) }))
	defer other.Close()
	s.want(201, "POST /api/cameras", `{"name": "door", "source": "http://admin:hunter2@127.0.0.1:1/a?pwd=hunter3", "paused": true}`)
	for _, call := range []string{"PATCH /api/cameras/door", "POST /api/preview?camera=door"} {
		s.refuses(400, "password again", call, object("source", other.URL))
		s.refuses(400, "password again", call, object("Source", other.URL))
		s.refuses(400, "password again", call, encoded(fields{"source": other.URL + "/a?pwd=***", "password": "new"}))
	}
	assert.False(t, asked.Load())
	s.want(200, "PATCH /api/cameras/door", encoded(fields{"source": other.URL, "password": ""}))
	assert.Empty(t, s.afterRestart().Cameras[0].Password)
}

func TestNoAddressFromTheAppIsAFile(t *testing.T) {
	t.Parallel()
	s, video := newSite(t), portraitVideo(t)
	s.want(201, "POST /api/cameras", `{"name": "door", "source": "whip"}`)
	for _, source := range []string{video, "file://" + video, "file:" + video, "concat:" + video, "/dev/v4l/by-id/../../.." + video, " ", "subfile://" + video} {
		for _, call := range []string{"POST /api/cameras", "PATCH /api/cameras/door", "POST /api/preview"} {
			assert.Equal(t, "source", decode[problem](t, s.want(400, call, encoded(fields{"name": "x", "source": source})).body).Field, source)
		}
	}
	redirect := httptest.NewServer(http.RedirectHandler("file://"+video, http.StatusFound))
	defer redirect.Close()
	assert.NotContains(t, s.want(422, "POST /api/preview", object("source", redirect.URL+"/?pwd=hunter2")).body, "hunter2")
}

func TestAWrongSettingIsNamedAndChangesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, func(o *Options) {
		o.Config.Cameras = []config.Camera{{Name: "yard", Source: "rtsp://admin:hunter2@127.0.0.1:1/hunter2", Paused: true, Origin: config.FromFile}}
	})
	s.want(201, "POST /api/cameras", `{"name": "door", "source": "whip"}`)
	before := s.afterRestart()
	for body, field := range map[string]string{
		`{"min_face": -1}`: "min_face", `{"min_face": "40"}`: "min_face", `{"blur": "some"}`: "blur", `{"role": "boss"}`: "role", `{"name": "a/b"}`: "name", `{"name": ""}`: "name",
		`{"loop": true}`: "loop", `{"ignore": [[0, 0, 640, 480]]}`: "ignore.0", `{"strictness": 3}`: "strictness", `{"rotate": "90"}`: "rotate",
	} {
		assert.Equal(t, field, decode[problem](t, s.want(400, "PATCH /api/cameras/door", body).body).Field, body)
	}
	s.refuses(409, "another camera", "PATCH /api/cameras/door", `{"name": "yard"}`)
	s.refuses(409, "settings file", "PATCH /api/cameras/yard", `{"blur": "all"}`)
	s.refuses(409, "in the settings", "DELETE /api/cameras/yard", "")
	assert.Equal(t, before, s.afterRestart())
	assert.NotContains(t, s.want(200, "GET /api/cameras/yard/settings", "").body, "hunter2")
}
