package web

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// viewerRoutes are spelt out again, so that opening a route to viewers takes two edits. Check what it shows of other cameras.
var viewerRoutes = []string{
	"GET /{$}", "GET /app/", "GET /api/openapi.yaml", "GET /metrics", "GET /api/status", "GET /api/events", "GET /api/here", "GET /api/cameras",
	"GET /api/cameras/{camera}/stream.mjpeg", "GET /api/cameras/{camera}/snapshot.jpg", "GET /api/cameras/{camera}/tracks/{track}/crop.jpg",
	"GET /api/people", "GET /api/people/{id}", "GET /api/people/{id}/portrait.jpg", "GET /api/photos/{id}",
	"GET /api/sightings", "GET /api/tallies", "GET /api/sightings/{id}/crop.jpg", "GET /api/tracks/{id}/crop.jpg",
	"GET /api/sightings/{id}/frame.jpg", "GET /api/sightings/{id}/clip.mp4", "GET /api/sightings/{id}/clip",
	"GET /whep/{camera}", "GET /whep/{camera}/{session}", "OPTIONS /whep/{camera}", "OPTIONS /whep/{camera}/{session}",
	// All that is no mere reading concerns only the viewer's own login or stream.
	"POST /whep/{camera}", "DELETE /whep/{camera}/{session}", "POST /logout", "PUT /api/password",
}

func TestEveryRouteAdmitsItsAudienceAndNobodyElse(t *testing.T) {
	t.Parallel()
	s := newSite(t, withToken, asKiosk)
	link := decode[map[string]string](t, s.want(201, "POST /api/tablets", object("name", "Desk"), bearer).body)["pair"]
	onTablet := cookieOf(s.want(303, "GET "+strings.TrimPrefix(link, s.url), ""))
	s.addUser("root", "admin", "null")
	s.addUser("vera", "viewer", "null")
	callers := map[string][]string{
		"nobody":        {"Accept: */*"},
		"tablet":        {onTablet},
		"viewer":        {s.logIn("vera"), s.newToken("viewer", "null").header()},
		"administrator": {s.logIn("root"), s.newToken("administrator", "null").header(), bearer},
	}
	// The handlers are left out: an administrator's would search the network, or take a profile.
	guard := &server{Options: s.Options}
	for _, r := range guard.routes() {
		mux := http.NewServeMux()
		mux.Handle(r.pattern, guard.serve(route{r.pattern, r.who, noContent}))
		call := placeholder.ReplaceAllString(strings.TrimSuffix(r.pattern, "{$}"), "1")
		want := map[string]int{"nobody": 401, "tablet": 401, "viewer": 403, "administrator": 204}
		if slices.Contains(viewerRoutes, r.pattern) {
			want["viewer"] = 204
		}
		if strings.Contains(r.pattern, " /kiosk/") || r.pattern == "GET /app/" {
			want["tablet"] = 204
		}
		for who, headers := range callers {
			if slices.Contains(openRoutes, r.pattern) {
				want[who] = 204
			}
			for _, header := range headers {
				assert.Equal(t, want[who], statusFrom(mux, call, header), "%s as %s", call, who)
				if want[who] != 204 {
					s.want(want[who], call, "{}", header)
				}
			}
		}
	}
}

func TestAGetOfAWHIPOrWHEPAddressIsEmpty(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, path := range []string{"/whep/door", "/whep/door/1", "/whip/door", "/whip/door/1"} {
		assert.Empty(t, s.want(204, "GET "+path, "").body)
	}
}
