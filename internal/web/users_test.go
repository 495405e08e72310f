package web

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/cameras"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

const userPassword = "correct-horse"

func statusFrom(h http.Handler, call, header string) int {
	method, path, _ := strings.Cut(call, " ")
	request, response := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	name, value, _ := strings.Cut(header, ": ")
	request.Header.Set(name, value)
	h.ServeHTTP(response, request)
	return response.Code
}

// cookieOf returns a header with the first cookie that a reply sets.
func cookieOf(a answer) string {
	cookie, _, _ := strings.Cut(a.Get("Set-Cookie"), ";")
	return "Cookie: " + cookie
}

func newUser(name, role, cameras string) string {
	return fmt.Sprintf(`{"name": %q, "password": %q, "role": %q, "cameras": %s}`, name, userPassword, role, cameras)
}

func (s site) addUser(name, role, cameras string) string {
	s.t.Helper()
	return decode[store.Account](s.t, s.want(201, "POST /api/users", newUser(name, role, cameras), bearer).body).ID
}

func (s site) logIn(name string) string {
	s.t.Helper()
	return cookieOf(s.want(303, "POST /login", "name="+name+"&password="+userPassword, form))
}

type madeToken struct{ ID, Token string }

func (m madeToken) header() string { return "Authorization: Bearer " + m.Token }

func (s site) newToken(role, cameras string) madeToken {
	s.t.Helper()
	return decode[madeToken](s.t, s.want(201, "POST /api/tokens", fmt.Sprintf(`{"name": "script", "role": %q, "cameras": %s}`, role, cameras), bearer).body)
}

// ends waits for the server to end a reply.
func (s site) ends(response *http.Response) {
	s.t.Helper()
	require.Equal(s.t, 200, response.StatusCode)
	defer time.AfterFunc(time.Minute, func() { response.Body.Close() }).Stop()
	_, err := io.Copy(io.Discard, response.Body)
	require.NoError(s.t, err, "the reply goes on")
}

func basic(pair string) string {
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(pair))
}

func TestTheFirstUserLocksLoopbackButNotTheirOwnBrowser(t *testing.T) {
	t.Parallel()
	s := newSite(t, func(o *Options) { o.LocalToken = func() (string, error) { return token, nil } })
	events := s.open("GET /api/events", nil)
	s.refuses(400, "must be an administrator", "POST /api/users", newUser("Ada", "viewer", "null"))
	s.refuses(400, "from 8 to 200", "POST /api/users", `{"name": "Ada", "role": "admin", "password": "short"}`)
	made := s.want(201, "POST /api/users", newUser("Ada", "admin", "null"))
	ada, id := cookieOf(made), decode[store.Account](t, made.body).ID
	assert.Contains(t, s.want(200, "GET /api/status", "", ada).body, `"user":"Ada"`)
	s.want(401, "GET /api/status", "")
	s.want(200, "GET /api/users", "", bearer)
	s.ends(events)

	s.refuses(409, "has that name", "POST /api/users", newUser("ADA", "viewer", "null"), ada)
	s.refuses(409, "last administrator", "DELETE /api/users/"+id, "", ada)
	s.refuses(409, "last administrator", "PATCH /api/users/"+id, object("role", "viewer"), ada)
	s.want(404, "DELETE /api/tokens/"+id, "", ada)

	elsewhere := s.logIn("ada")
	s.refuses(403, "current password", "PUT /api/password", `{"current": "no", "password": "another one"}`, ada)
	s.want(204, "PUT /api/password", `{"current": "`+userPassword+`", "password": "another one"}`, ada)
	s.want(401, "GET /api/status", "", elsewhere)
	s.want(204, "POST /logout", "", ada)
	s.want(401, "GET /api/status", "", ada)
}

func TestATokenWorksAsBearerBasicOrLoginUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	s := newSite(t) // which needs no login, and yet holds a token to its role
	made := decode[madeToken](t, s.want(201, "POST /api/tokens", `{"name": "wall", "role": "viewer"}`).body)
	assert.NotContains(t, s.want(200, "GET /api/tokens", "").body, made.Token)
	var streams []*http.Response
	for _, header := range []string{made.header(), basic("any:" + made.Token), basic(made.Token + ":"), cookieOf(s.want(303, "GET /login?token="+made.Token, ""))} {
		s.want(200, "GET /metrics", "", header)
		s.want(403, "POST /api/people", object("name", "Ada"), header)
		streams = append(streams, s.open("GET /api/events", nil, header))
	}
	require.NoError(t, s.Library.Store.RemoveAccount(store.Token, made.ID, false)) // as another process would
	for _, stream := range streams {
		s.ends(stream)
	}
	s.want(401, "GET /api/status", "", made.header())

	s = newSite(t, withToken)
	s.want(200, "GET /api/users", "", basic("go2rtc:"+token))
	s.want(401, "GET /api/users", "", basic("go2rtc:wrong"))
	s.want(200, "GET /api/users", "", basic("for:a proxy"), "Cookie: facelive="+cookieFor(token))
}

func TestWrongPasswordsGiveNoHintAndAreLimited(t *testing.T) {
	t.Parallel()
	s := newSite(t, withToken)
	s.addUser("ada", "admin", "null")
	mark, _, _ := strings.Cut(s.want(303, "POST /login", "name=ada&password="+userPassword, form).Values("Set-Cookie")[1], ";")
	unknown := s.want(401, "POST /login", "name=eve&password=wrong", form).body
	assert.Equal(t, strings.Replace(unknown, `"eve"`, `"ada"`, 1), s.want(401, "POST /login", "name=ada&password=wrong", form).body)
	status := 401
	for tries := 0; status == 401 && tries < 20; tries++ {
		status = s.open("POST /login", strings.NewReader("name=ada&password=wrong"), form).StatusCode
	}
	assert.Equal(t, 429, status)
	s.want(303, "POST /login", "name=ada&password="+userPassword, form, "Cookie: "+mark)
}

func TestAViewerSeesOnlyTheirCameras(t *testing.T) {
	t.Parallel()
	s := newSite(t, withToken)
	for _, name := range []string{"door", "vault"} {
		s.want(200, "PUT /api/cameras/"+name+"/sender", "", bearer)
	}
	grace := testkit.Enrol(t, s.Library, "Grace", assets.GraceHopper)
	ada, err := s.People.Add("Ada", false)
	require.NoError(t, err)
	shown, hidden := s.saw(&ada, "door", time.Now()), s.saw(&grace, "vault", time.Now())
	s.addUser("root", "admin", "null")
	s.refuses(400, `no camera "attic"`, "POST /api/users", newUser("vera", "viewer", `["attic"]`), bearer)
	id, vera := s.addUser("vera", "viewer", `["door"]`), s.logIn("vera")

	for path, own := range map[string]string{"cameras": "door", "sightings": shown, "sightings?camera=vault": "[]", "people": "Ada", "here": "[]"} {
		body := s.want(200, "GET /api/"+path, "", vera).body
		assert.Contains(t, body, own)
		assert.NotRegexp(t, "vault|Grace", body)
	}
	s.want(200, "GET /api/sightings/"+shown+"/crop.jpg", "", vera)
	for _, path := range []string{"sightings/" + hidden + "/crop.jpg", "tracks/" + hidden + "/crop.jpg", "people/" + grace.ID, "sightings?person=Grace", "sightings?person=Nobody"} {
		assert.JSONEq(t, `{"error": "not found"}`, s.want(404, "GET /api/"+path, "", vera).body)
	}
	for _, path := range []string{"/metrics", "/api/people/" + grace.ID + "/portrait.jpg", "/api/photos/1"} {
		s.want(403, "GET "+path, "", vera)
	}
	for _, pattern := range viewerRoutes {
		if strings.Contains(pattern, "{camera}") {
			s.refuses(404, cameras.ErrNoCamera.Error(), placeholder.ReplaceAllString(pattern, "vault"), "", vera)
		}
	}
	s.want(204, "GET /whep/door", "", vera)
	s.want(404, "GET /whep/door", "", s.newToken("viewer", "[]").header())

	user, err := s.Library.Store.UserNamed("vera")
	require.NoError(t, err)
	require.NoError(t, s.Library.Store.RenameCamera("door", "porch"))
	for camera, want := range map[string]bool{"porch": true, "vault": false} {
		_, visible := (&server{Options: s.Options}).visibleEvent(caller{Account: user}, cameras.Event{Camera: camera})
		assert.Equal(t, want, visible, camera)
	}

	events := s.open("GET /api/events?cameras=true", nil, vera)
	s.want(200, "PATCH /api/users/"+id, `{"cameras": []}`, bearer)
	s.ends(events)
	assert.JSONEq(t, "[]", s.want(200, "GET /api/sightings", "", vera).body)
	s.want(200, "PATCH /api/users/"+id, `{"cameras": null}`, bearer)
	s.want(200, "GET /api/sightings/"+hidden+"/crop.jpg", "", vera)
}

func TestAccessOutlivesItsRequestButNotItsSession(t *testing.T) {
	t.Parallel()
	s := newSite(t, withToken)
	s.addUser("ada", "admin", "null")
	var access context.Context
	guard := &server{Options: s.Options}
	statusFrom(guard.serve(route{"", viewer, func(_ http.ResponseWriter, r *http.Request) error {
		access = accessOf(r)
		return nil
	}}), "POST /whep/door", s.logIn("ada"))
	guard.grants.check()
	require.NoError(t, access.Err())
	s.want(204, "DELETE /api/sessions/"+decode[[]store.Session](t, s.want(200, "GET /api/sessions", "", bearer).body)[0].ID, "", bearer)
	guard.grants.check()
	assert.Error(t, access.Err())
	assert.Empty(t, guard.grants.watched)
}

func TestTheLogHasIdsAndDecisionsTheirAuthor(t *testing.T) {
	t.Parallel()
	s := newSite(t, withToken)
	id, root := s.addUser("root", "admin", "null"), s.logIn("root")
	grace := decode[store.Person](t, s.want(201, "POST /api/photos?name=Grace", string(assets.GraceHopper), root).body)
	other := decode[store.Person](t, s.want(201, "POST /api/people", object("name", "Hopper"), root).body)
	s.want(204, "POST /api/people/"+other.ID+"/merge", object("into", grace.ID), root)
	assert.Contains(t, s.want(200, "GET /api/decisions", "", root).body, `"author":"root"`)
	s.want(200, "GET /api/attendance.csv", "", root)
	s.want(204, "DELETE /api/people/"+grace.ID, "", bearer)

	body := s.want(200, "GET /api/log", "", root).body
	assert.NotRegexp(t, "Grace|Hopper", body)
	var lines []string
	for _, e := range decode[[]store.Entry](t, body) {
		lines = append(lines, strings.Join(append([]string{e.Account, string(e.Action)}, e.Subjects...), " "))
	}
	assert.Equal(t, []string{"token erase " + grace.ID, id + " export_attendance", id + " merge " + other.ID + " " + grace.ID, id + " enrol " + grace.ID}, lines)
}
