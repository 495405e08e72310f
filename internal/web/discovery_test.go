package web

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"facelive/internal/cameras/onvif"
	"facelive/internal/testkit/onviftest"
)

func TestFindingACameraAndItsStreams(t *testing.T) {
	t.Parallel()
	camera := onviftest.Start(t, onviftest.Options{Password: "sesame", Profiles: []onviftest.Profile{
		{Name: "main", Source: "rtsp://admin:sesame@127.0.0.1:8554/main?password=sesame", Codec: "H264", Width: 640, Height: 360},
	}})
	s := newSite(t, func(o *Options) { o.Config.Discovery = camera.Discovery.String() })
	assert.Zero(t, camera.Probes.Load(), "nothing is sent until somebody asks")
	found := decode[struct{ Cameras []onvif.Camera }](t, s.want(200, "POST /api/discovery", "").body)
	assert.Equal(t, []onvif.Camera{{Name: "Front door C-100", Address: camera.Address}}, found.Cameras)

	const call, body = "POST /api/discovery/streams", `{"address": %q, "username": "admin", "password": %q}`
	assert.JSONEq(t, `[{"name": "main", "source": "rtsp://127.0.0.1:8554/main?password=***", "codec": "H264", "width": 640, "height": 360}]`,
		s.want(200, call, fmt.Sprintf(body, camera.Host, "sesame")).body)
	assert.Equal(t, "password", decode[problem](t, s.want(422, call, fmt.Sprintf(body, camera.Host, "wrong")).body).Field)
	s.refuses(400, "give the camera's host", call, "{}")
}
