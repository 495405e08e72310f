package web

import (
	"cmp"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/base/jobs"
	"facelive/internal/cameras"
	"facelive/internal/cameras/stream"
	"facelive/internal/config"
	"facelive/internal/history"
	"facelive/internal/notify/links"
	"facelive/internal/people"
	"facelive/internal/setup"
	"facelive/internal/testkit"
	"facelive/internal/testkit/mattest"
)

func TestMain(m *testing.M) { os.Exit(mattest.Run(m)) }

// site is a server on loopback. Each reply from it is checked against openapi.yaml.
type site struct {
	Options
	t   *testing.T
	url string
}

func newOptions(t testing.TB, changes ...func(*Options)) Options {
	o := Options{Library: testkit.Library(t), Config: config.Default(), Scratch: t.TempDir(), Log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	mute, err := net.ListenPacket("udp", "127.0.0.1:0") // so that no search for cameras leaves the machine
	require.NoError(t, err)
	t.Cleanup(func() { _ = mute.Close() })
	o.Config.Discovery = mute.LocalAddr().String()
	for _, change := range changes {
		change(&o)
	}
	require.NoError(t, o.Config.Check())
	o.History = history.New(o.Library)
	o.People = people.New(o.Library, o.History, "test")
	o.Hub = cameras.NewHub(o.Library, cameras.Options{Settings: o.Config, Log: o.Log})
	o.Jobs = jobs.NewRunner(t.Context(), o.Hub, o.Log)
	o.History.AddJobs(o.Jobs)
	o.Folders = history.NewFolders(o.History, o.Jobs, o.Config.Index, o.Config.IndexRoots, o.Log)
	t.Cleanup(o.Jobs.Wait)
	t.Cleanup(o.Hub.Close)
	o.Setup, err = setup.Open(setup.Options{Store: o.Library.Store, Hub: o.Hub, Command: "run", Log: o.Log}, o.Config, nil)
	require.NoError(t, err)
	require.NoError(t, o.Setup.Apply(o.Config))
	o.Links, err = links.New(o.Library.Store, o.Hub)
	require.NoError(t, err)
	o.Doctor = func() []Finding { return []Finding{} }
	o.Peers, err = stream.Listen(stream.Network{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(o.Peers.Close)
	return o
}

func newSite(t *testing.T, changes ...func(*Options)) site {
	o := newOptions(t, changes...)
	web := httptest.NewServer(New(o))
	t.Cleanup(web.Close)
	return site{o, t, web.URL}
}

// open sends a call such as "GET /healthz". Headers are given as "Name: value".
func (s site) open(call string, body io.Reader, headers ...string) *http.Response {
	s.t.Helper()
	method, path, _ := strings.Cut(call, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, body)
	require.NoError(s.t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { response.Body.Close() })
	return response
}

type answer struct {
	http.Header
	body string
}

// want is like open, for a reply that ends and must have a status.
func (s site) want(status int, call, body string, headers ...string) answer {
	s.t.Helper()
	response := s.open(call, strings.NewReader(body), headers...)
	data, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.Equal(s.t, status, response.StatusCode, "%s %q: %.200s", call, headers, data)
	assert.NoError(s.t, conforms(response, data), call)
	return answer{response.Header, string(data)}
}

// refuses checks that a refusal gives its reason.
func (s site) refuses(status int, reason, call, body string, headers ...string) {
	s.t.Helper()
	assert.Contains(s.t, decode[problem](s.t, s.want(status, call, body, headers...).body).Message, reason, call)
}

func get[T any](s site, path string) T {
	s.t.Helper()
	return decode[T](s.t, s.want(200, "GET "+path, "").body)
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

func object(key, value string) string {
	data, _ := json.Marshal(map[string]string{key: value})
	return string(data)
}
