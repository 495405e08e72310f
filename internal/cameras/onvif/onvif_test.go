package onvif

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/testkit/onviftest"
)

const password = "p&ss <w>"

var profiles = []onviftest.Profile{
	{Name: "sub", Source: "rtsp://admin:secret@127.0.0.1:8554/sub?a=1&b=2", Codec: "H264", Width: 640, Height: 360},
	{Name: "main", Source: "rtsp://127.0.0.1/main?pwd=p%26ss+%3Cw%3E", Codec: "H265", Width: 2560, Height: 1440},
}

func TestDiscover(t *testing.T) {
	t.Parallel()
	camera := onviftest.Start(t, onviftest.Options{})
	found, err := Discover(t.Context(), camera.Discovery)
	require.NoError(t, err)
	assert.Equal(t, []Camera{{"Front door C-100", camera.Address}}, found)
}

func TestDiscoverEndsWithItsContext(t *testing.T) {
	t.Parallel()
	mute, err := net.ListenPacket("udp4", "127.0.0.1:0")
	require.NoError(t, err)
	defer mute.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err = Discover(ctx, netip.MustParseAddrPort(mute.LocalAddr().String()))
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestAnswersToAProbe(t *testing.T) {
	t.Parallel()
	const match = `<?xml version="1.0" encoding="gb2312"?><Envelope><Body><ProbeMatches><ProbeMatch><Types>%s</Types><XAddrs>%s</XAddrs></ProbeMatch></ProbeMatches></Body></Envelope>`
	for packet, want := range map[string]string{
		fmt.Sprintf(match, "n:NetworkVideoTransmitter", "urn:x http://[fe80::1]:8000/onvif"): "http://192.0.2.7:8000/onvif",
		fmt.Sprintf(match, "n:NetworkVideoTransmitter", "https://u:p@old/onvif"):             "https://192.0.2.7/onvif",
		fmt.Sprintf(match, "n:NetworkVideoTransmitter", "file:///onvif"):                     "",
		fmt.Sprintf(match, "p:PrintDeviceType", "http://192.0.2.7/"):                         "",
		"\xff<": "",
	} {
		camera, _ := cameraOf([]byte(packet), netip.MustParseAddr("192.0.2.7"))
		assert.Equal(t, want, camera.Address, packet)
	}
}

func TestStreams(t *testing.T) {
	t.Parallel()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another host was asked") }))
	defer elsewhere.Close()
	both := []Stream{{"main", "rtsp://127.0.0.1/main?pwd=***", "H265", 2560, 1440}, {"sub", "rtsp://127.0.0.1:8554/sub?a=1&b=2", "H264", 640, 360}}
	for name, options := range map[string]onviftest.Options{
		"a token": {}, "a wrong clock": {Skew: -20 * 365 * 24 * time.Hour}, "HTTP digest": {HTTPDigest: true}, "old": {Old: true},
		"another's host": {Reports: onviftest.Stale(elsewhere.Listener.Addr().String())},
	} {
		options.Profiles, options.Password = profiles, password
		camera, want := onviftest.Start(t, options), both
		if options.Old {
			want = both[1:]
		}
		for _, address := range []string{camera.Address, " " + camera.Host} {
			streams, err := Streams(t.Context(), address, "admin", password)
			require.NoError(t, err, name)
			assert.Equal(t, want, streams, name)
		}
		_, err := Streams(t.Context(), camera.Host, "admin", "wrong")
		assert.ErrorIs(t, err, ErrPassword, name)
		assert.EqualValues(t, 1, camera.Refusals.Load(), "%s: a wrong password is tried once", name)
	}
}

func TestStreamsOfWhatIsNoCamera(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"", "rtsp://127.0.0.1/x", "admin:secret@127.0.0.1", "two words"} {
		_, err := Streams(t.Context(), address, "", "")
		assert.ErrorIs(t, err, ErrAddress, address)
	}
	camera := onviftest.Start(t, onviftest.Options{Profiles: profiles})
	for name, handler := range map[string]http.HandlerFunc{
		"a page":     func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html></html>") },
		"a redirect": http.RedirectHandler(camera.Address, http.StatusTemporaryRedirect).ServeHTTP,
		"too much": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "<Envelope>", strings.Repeat(" ", mostAnswer), "</Envelope>")
		},
	} {
		server := httptest.NewServer(handler)
		_, err := Streams(t.Context(), server.URL, "admin", password)
		assert.ErrorIs(t, err, errNotONVIF, name)
		server.Close()
	}
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	_, err := Streams(t.Context(), hangsUp.URL, "", "")
	assert.ErrorContains(t, err, "no camera answers there")

	camera = onviftest.Start(t, onviftest.Options{Profiles: []onviftest.Profile{{Source: "file:///clip.mp4"}}})
	_, err = Streams(t.Context(), camera.Host, "", "")
	assert.ErrorContains(t, err, "not a stream's")
}
