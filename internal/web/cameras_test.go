package web

import (
	"bufio"
	"fmt"
	"image"
	"image/jpeg"
	"mime/multipart"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/pion/webrtc/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/internal/base/jobs"
	"facelive/internal/cameras"
	"facelive/internal/engine/overlay"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/models"
)

const (
	sdp       = "Content-Type: application/sdp"
	jpegFrame = "Content-Type: image/jpeg"
	patience  = time.Minute // only keeps a broken test from hanging
)

// film sends one frame to the camera door again and again, until the test ends.
func (s site) film(frame []byte) {
	s.want(204, "POST /api/cameras/door/frames", string(frame), jpegFrame)
	camera, err := s.Hub.Camera("door")
	require.NoError(s.t, err)
	go func() {
		for ; s.t.Context().Err() == nil; time.Sleep(100 * time.Millisecond) {
			camera.Put(capture.Packet{Codec: capture.JPEG, Data: frame})
		}
	}()
	require.Eventually(s.t, func() bool { return camera.Status().State == cameras.Online }, patience, 10*time.Millisecond)
}

// next returns the data of the next event of a kind, and checks it against the description.
func next(t *testing.T, events *bufio.Scanner, kind string) string {
	t.Helper()
	for events.Scan() && events.Text() != "event: "+kind {
	}
	require.True(t, events.Scan(), "no event %s came", kind)
	data := strings.TrimPrefix(events.Text(), "data: ")
	doc, _ := description()
	schema := doc.Components.Schemas["Event"].Value
	if kind == "cameras" {
		schema = openapi3.NewArraySchema().WithItems(doc.Components.Schemas["Camera"].Value)
	}
	require.NoError(t, schema.VisitJSON(decode[any](t, data)))
	return data
}

func TestAFaceArrivesInTheEventsAndIsNamed(t *testing.T) {
	s := newSite(t)
	stream := s.open("GET /api/events?cameras=true", nil)
	defer time.AfterFunc(patience, func() { stream.Body.Close() }).Stop()
	assert.Equal(t, "text/event-stream", stream.Header.Get("Content-Type"))
	events := bufio.NewScanner(stream.Body)
	assert.Equal(t, "[]", next(t, events, "cameras"))

	s.film(testkit.Photo(t, testkit.Clip(testkit.Stand(assets.GraceHopper, 240, 0, time.Second))))
	arrived := decode[event](t, next(t, events, "arrived"))
	assert.Equal(t, "door", arrived.Camera)
	assert.Nil(t, arrived.Name)
	assert.Len(t, get[[]event](s, "/api/here"), 1)
	assert.Len(t, get[[]cameras.Status](s, "/api/cameras")[0].Faces, 1)

	track := fmt.Sprint("/api/cameras/door/tracks/", arrived.Track)
	_, err := jpeg.Decode(strings.NewReader(s.want(200, "GET "+track+"/crop.jpg", "").body))
	require.NoError(t, err)
	s.refuses(404, "has gone", "POST /api/cameras/door/tracks/99/name", object("name", "Grace"))
	const name = "李明 <b>x</b>"
	assert.Positive(t, decode[store.Person](t, s.want(201, "POST "+track+"/name", object("name", name)).body).Photos)
	if testkit.PackName() == models.Neural {
		require.NoError(t, s.Library.Update(t.Context(), jobs.Silent))
		assert.Equal(t, new(name), decode[event](t, next(t, events, "changed")).Name)
	}

	assert.True(t, decode[cameras.Status](t, s.want(200, "PATCH /api/cameras/door", `{"paused": true}`).body).Paused)
	assert.Equal(t, arrived.Track, decode[event](t, next(t, events, "ended")).Track)
	s.refuses(400, "0, 90, 180 or 270", "PATCH /api/cameras/door", `{"rotate": 45}`)
	assert.Equal(t, 270, decode[cameras.Status](t, s.want(200, "PATCH /api/cameras/door", `{"rotate": 270}`).body).Rotate)
	assert.Zero(t, decode[cameras.Status](t, s.want(200, "PATCH /api/cameras/door", `{"rotate": null}`).body).Rotate)
	assert.Equal(t, "1", s.want(409, "POST /whep/door", "", sdp).Get("Retry-After"))
	s.want(204, "DELETE /api/cameras/door", "")
	assert.Empty(t, get[[]cameras.Status](s, "/api/cameras"))
}

// offer has no candidates, so it opens no socket.
func offer(t *testing.T) string {
	peer, err := webrtc.NewPeerConnection(webrtc.Configuration{})
	require.NoError(t, err)
	defer peer.Close()
	_, err = peer.AddTransceiverFromKind(webrtc.RTPCodecTypeVideo, webrtc.RTPTransceiverInit{Direction: webrtc.RTPTransceiverDirectionRecvonly})
	require.NoError(t, err)
	description, err := peer.CreateOffer(nil)
	require.NoError(t, err)
	return description.SDP
}

func TestViewersOfEveryKindShareOneLimit(t *testing.T) {
	s := newSite(t, func(o *Options) { o.Config.Stream.MaxViewers, o.Config.Access.BasePath = 2, "/faces" })
	s.film(testkit.Photo(t, testkit.Clip()))
	const snapshot = "GET /api/cameras/door/snapshot.jpg"
	part, err := multipart.NewReader(s.open("GET /api/cameras/door/stream.mjpeg", nil).Body, "frame").NextPart()
	require.NoError(t, err)
	size, err := jpeg.DecodeConfig(part)
	require.NoError(t, err)
	assert.Equal(t, 480, size.Width)

	session := s.want(201, "POST /whep/door", offer(t), sdp).Get("Location")
	assert.Regexp(t, `^/faces/whep/door/\w`, session)
	for _, call := range []string{"POST /whep/door", snapshot, "GET /api/cameras/door/stream.mjpeg"} {
		s.refuses(503, "at most 2 viewers can watch at once; stream.max_viewers", call, "", sdp)
	}
	s.want(200, "DELETE "+session, "")
	require.Eventually(t, func() bool { return s.open(snapshot, nil).StatusCode == 200 }, patience, 10*time.Millisecond)
}

func TestAPlainPictureHasNoNamesButKeepsItsBlur(t *testing.T) {
	t.Parallel()
	for _, blur := range []overlay.Blur{overlay.BlurNone, overlay.BlurAll} {
		s := newSite(t, func(o *Options) { o.Config.Blur = blur })
		photo := testkit.Photo(t, testkit.Clip(testkit.Stand(assets.GraceHopper, 240, 0, time.Second)))
		s.film(photo)
		const snapshot = "GET /api/cameras/door/snapshot.jpg"
		var marked string
		require.Eventually(t, func() bool {
			marked = s.want(200, snapshot+"?plain=true&marks=true", "").body
			return strings.Contains(marked, `"track":1`)
		}, patience, 10*time.Millisecond)
		assert.Equal(t, blur == overlay.BlurAll, changedPixels(t, string(photo), marked) > 200, "blur %s", blur)
		plain := s.want(200, snapshot+"?plain=true", "").body
		assert.NotContains(t, plain, `"faces"`)
		require.Eventually(t, func() bool { return changedPixels(t, plain, s.want(200, snapshot, "").body) > 200 }, patience, 10*time.Millisecond)
		s.refuses(400, "plain must be true or false", snapshot+"?plain=maybe", "")
	}
}

// changedPixels counts those that differ between two JPEG pictures by more than compression explains.
func changedPixels(t *testing.T, a, b string) (n int) {
	var pictures [2]*image.YCbCr
	for i, data := range []string{a, b} {
		picture, err := jpeg.Decode(strings.NewReader(data))
		require.NoError(t, err)
		pictures[i], _ = picture.(*image.YCbCr)
	}
	for i, y := range pictures[0].Y {
		if other := pictures[1].Y[i]; max(y, other)-min(y, other) > 40 {
			n++
		}
	}
	return n
}

func TestWhatASenderGetsWrongIsExplained(t *testing.T) {
	s := newSite(t)
	s.refuses(415, "must be application/sdp", "POST /whip/door", "")
	s.refuses(400, "a camera's name", "POST /whip/a%2Fb", "", sdp)
	s.want(400, "POST /whip/door", "hello", sdp)
	s.refuses(400, "not a JPEG", "POST /api/cameras/door/frames", "hello", jpegFrame)
	s.refuses(404, "no such camera", "POST /api/cameras/door/frames?existing=true", string(testkit.Photo(t, testkit.Clip())), jpegFrame)
	s.refuses(413, "the limit here is 8 MB", "POST /api/cameras/door/frames", strings.Repeat("x", 8*megabyte+1), jpegFrame)
	assert.Empty(t, get[[]cameras.Status](s, "/api/cameras"))
}

func TestEventStreamsAreLimited(t *testing.T) {
	s := newSite(t)
	for range 64 {
		require.Equal(t, 200, s.open("GET /api/events", nil).StatusCode)
	}
	s.refuses(503, "at most 64 event streams", "GET /api/events", "")
}
