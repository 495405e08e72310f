package web

import (
	"net/http"
	"regexp"
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/web/compreface"
)

const (
	token  = "open; sesame"
	bearer = "Authorization: Bearer " + token
	form   = "Content-Type: application/x-www-form-urlencoded"
)

var openRoutes = []string{"GET /healthz", "GET /login", "POST /login", "GET /kiosk/pair", "GET /kiosk/certificate.crt", "GET /pictures/{link}"}

var placeholder = regexp.MustCompile(`\{\w+\}`)

func withToken(o *Options) { o.Token, o.Config.Pprof = token, true }

// everyCall returns a call for each route, and for the app's files.
func everyCall() []string {
	calls := []string{"GET /", "GET /app/main.js", "GET /debug/pprof/", "GET /api/v1/recognition/subjects"}
	for _, pattern := range patterns() {
		calls = append(calls, placeholder.ReplaceAllString(pattern, "1"))
	}
	return calls
}

func isOpen(call string) bool {
	return slices.ContainsFunc(openRoutes, func(open string) bool { return placeholder.ReplaceAllString(open, "1") == call })
}

func TestEveryRouteButHealthAndLoginNeedsTheToken(t *testing.T) {
	s := newSite(t, withToken)
	for _, call := range everyCall() {
		if isOpen(call) {
			continue
		}
		for _, header := range []string{"Accept: */*", "Authorization: Bearer", bearer + "!", "Cookie: facelive=", "Access-Control-Request-Method: POST"} {
			s.refuses(401, "needs the token", call, "", header)
		}
	}
	s.want(200, "GET /healthz", "")
	s.want(200, "GET /api/people", "", bearer)
	assert.Equal(t, "/login", s.want(302, "GET /", "", "Accept: text/html").Get("Location"))
}

func TestLoggingInSetsACookieThatStandsForTheToken(t *testing.T) {
	s := newSite(t, withToken)
	assert.NotContains(t, s.want(200, "GET /login", "").body, "That is not the token")
	wrong := s.want(401, "POST /login", "token=guess", form)
	assert.Contains(t, wrong.body, "That is not the token")
	assert.Empty(t, wrong.Get("Set-Cookie"))

	for _, login := range []answer{s.want(303, "POST /login", "token=open%3B+sesame+", form), s.want(303, "GET /login?token=open%3B+sesame", "")} {
		cookie, err := http.ParseSetCookie(login.Get("Set-Cookie"))
		require.NoError(t, err)
		assert.True(t, cookie.HttpOnly)
		assert.NotContains(t, cookie.Value, "sesame")
		s.want(200, "GET /api/people", "", "Cookie: facelive="+cookie.Value)
	}
}

func TestEveryRouteRefusesAForeignHostOrOrigin(t *testing.T) {
	for _, s := range []site{newSite(t), newSite(t, withToken)} {
		for _, call := range everyCall() {
			s.refuses(403, "access.hosts", call, "", bearer, "Host: other.example")
			for _, origin := range []string{"https://other.example", "null", "http://127.0.0.1:1"} {
				s.refuses(403, "may not use facelive", call, "", bearer, "Origin: "+origin)
			}
		}
		for _, header := range []string{"Host: LocalHost:8420", "Host: [::1]:8420", "Origin: " + s.url} {
			s.want(200, "GET /api/people", "", bearer, header)
		}
	}
}

func TestAProxyThatWasNotDeclaredIsRefused(t *testing.T) {
	s := newSite(t)
	for _, header := range []string{"X-Forwarded-For: 192.0.2.1", "Forwarded: for=192.0.2.1", "X-Real-IP: 192.0.2.1", "X-Forwarded-Host: faces.example", "Via: 1.1 proxy"} {
		s.refuses(403, "behind a reverse proxy", "GET /api/people", "", header)
	}
}

func TestBehindAProxy(t *testing.T) {
	s := newSite(t, withToken, func(o *Options) { o.Config.Access.Hosts, o.Config.Access.BasePath = []string{"Faces.Example"}, "faces" })
	const host = "Host: faces.example"
	for _, base := range []string{"/faces", ""} { // the proxy may strip the path
		assert.Contains(t, s.want(200, "GET "+base+"/", "", host, bearer).body, `src="app/main.js"`)
		assert.Contains(t, s.want(200, "GET "+base+"/app/main.js", "", host, bearer).Get("Content-Type"), "javascript")
		s.refuses(401, "needs the token", "GET "+base+"/api/people", "", host)
		assert.Equal(t, "/faces/login", s.want(302, "GET "+base+"/", "", host, "Accept: text/html").Get("Location"))
		login := s.want(303, "POST "+base+"/login", "token=open%3B+sesame", host, form, "X-Forwarded-Proto: https")
		assert.Equal(t, "/faces/", login.Get("Location"))
		assert.Regexp(t, "Path=/faces/;.*Secure", login.Get("Set-Cookie"))
	}
	assert.Equal(t, "/faces/", s.want(302, "GET /faces", "", host).Get("Location"))

	// It may also rewrite Host.
	s.want(200, "GET /api/people", "", bearer, "Origin: https://faces.example")
	s.want(200, "GET /api/people", "", bearer, "Origin: https://faces.example:8443", "Sec-Fetch-Site: same-origin")
	s.want(403, "GET /api/people", "", bearer, "Origin: https://faces.example:8443", "Sec-Fetch-Site: same-site")
}

func TestAnEmbeddingSiteMayPlayStreamsAndNoMore(t *testing.T) {
	s := newSite(t, withToken, func(o *Options) { o.Config.Access.EmbedOrigins = []string{"https://home.example"} })
	const origin = "Origin: https://home.example"
	for _, call := range []string{"OPTIONS /whep/door", "OPTIONS /whep/door/1"} {
		preflight := s.want(204, call, "", origin, "Access-Control-Request-Method: POST")
		assert.Equal(t, "https://home.example", preflight.Get("Access-Control-Allow-Origin"))
		assert.Contains(t, preflight.Get("Access-Control-Allow-Headers"), "Authorization")
	}
	s.refuses(401, "needs the token", "POST /whep/door", "", origin)
	assert.Contains(t, s.want(404, "POST /whep/door", "", origin, bearer, sdp).Get("Access-Control-Expose-Headers"), "Location")
	for _, call := range []string{"GET /api/people", "POST /whip/door", "GET /api/cameras/door/snapshot.jpg"} {
		assert.Empty(t, s.want(403, call, "", origin, bearer).Get("Access-Control-Allow-Origin"))
	}
}

func TestCompreFaceHasItsOwnRulesAndOpensNothingElse(t *testing.T) {
	const key = "0b8d2a36-6f0c-4b3e-9d57-1c2f3a4b5c6d"
	s := newSite(t, withToken, func(o *Options) {
		o.CompreFace = compreface.New(o.Library, nil, nil, uuid.MustParse(key), o.Log)
	})
	s.want(200, "GET /api/v1/recognition/subjects", "", "x-api-key: "+key, "Origin: https://other.example", "Host: facelive")
	s.want(400, "GET /api/v1/recognition/subjects", "", bearer)
	s.want(401, "GET /api/people", "", "x-api-key: "+key)
	assert.NotEqual(t, 200, s.open("GET /api/v1/../people", nil, "x-api-key: "+key).StatusCode)
}
