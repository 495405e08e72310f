package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/base/jobs"
	"facelive/internal/cameras"
	"facelive/internal/people"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

// send makes a call such as "POST api/decisions", which must have a status.
func (r running) send(t *testing.T, status int, call, body string) string {
	t.Helper()
	method, path, _ := strings.Cut(call, " ")
	request, err := http.NewRequest(method, r.address+path, strings.NewReader(body))
	require.NoError(t, err)
	reply, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	require.Equal(t, status, reply.StatusCode, "%s: %.300s", call, text)
	return string(text)
}

func (r running) sightings(t *testing.T, query string) []store.Sighting {
	t.Helper()
	return decode[[]store.Sighting](t, r.send(t, 200, "GET api/sightings?"+query, ""))
}

// awaitFace waits until the door shows one face with a verdict, and a name or none. It returns the track.
func (r running) awaitFace(t *testing.T, name string) int {
	t.Helper()
	return r.awaitCamera(t, "door", func(s cameras.Status) bool {
		return len(s.Faces) == 1 && s.Faces[0].Name == name && s.Faces[0].Status != "undecided"
	}).Faces[0].Track
}

func graceAtTheDoor(t *testing.T) []string {
	return []string{"--loop", "door=" + testkit.Video(t, graceAlone(2*time.Second))}
}

func TestCorrectionsOnLive(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	for _, settings := range []string{"blur: none", "keep: {days: 0, stranger_days: 0}"} {
		u := newUser(t)
		r := u.serve(append(graceAtTheDoor(t), "--config", testkit.File(t, t.TempDir(), "facelive.yml", []byte(settings)))...)
		track := r.awaitFace(t, "")
		say := func(words string) store.Decision {
			return decode[store.Decision](t, r.send(t, 201, "POST api/decisions", fmt.Sprintf(`{"camera": "door", "track": %d, %s}`, track, words)))
		}
		for _, name := range []string{"Eileen", "Grace"} {
			r.send(t, 201, fmt.Sprintf("POST api/cameras/door/tracks/%d/name", track), fmt.Sprintf(`{"name": %q}`, name))
			r.awaitFace(t, name)
		}
		assert.Zero(t, u.people()[0].Photos, "Eileen has lost the face")
		say(`"kind": "not"`)
		r.awaitFace(t, "")
		again := say(`"kind": "is", "name": "Grace"`)
		r.awaitFace(t, "Grace")
		u.run(0, "decisions", "undo", fmt.Sprint(again.ID))
		r.awaitFace(t, "")
		assert.Equal(t, settings == "blur: none", len(r.sightings(t, "")) == 1)
		r.send(t, 200, "GET api/decisions/1/crop.jpg", "")
		assert.Regexp(t, `(?s)is not Grace\n.*is Grace, and not Eileen \(overruled since\)`, u.run(0, "decisions").out)
		r.stop()
	}
}

func TestAnErasedFaceIsNeitherServedNorStoredAgain(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	for _, pauseFirst := range []bool{true, false} {
		u := newUser(t)
		u.run(0, "enroll", "Grace", u.grace)
		r := u.serve(graceAtTheDoor(t)...)
		track := fmt.Sprint("api/cameras/door/tracks/", r.awaitFace(t, "Grace"))
		pause := func() {
			r.send(t, 200, "PATCH api/cameras/door", `{"paused": true}`)
			r.awaitCamera(t, "door", func(s cameras.Status) bool { return s.State == cameras.Paused })
		}
		if pauseFirst {
			pause()
			r.send(t, 200, "GET "+track+"/crop.jpg", "")
		}
		u.run(0, "people", "remove", "Grace")
		if !pauseFirst {
			r.awaitFace(t, "")
			pause()
		}
		r.send(t, 404, "GET "+track+"/crop.jpg", "")
		r.send(t, 404, "POST "+track+"/name", `{"name": "Grace"}`)
		assert.Equal(t, "[]\n", r.send(t, 200, "GET api/here", ""))
		r.stop()
		assert.Empty(t, u.strangers())
	}
}

func TestAStayIsStoredAsItGrowsAndNoTrackNumberComesTwice(t *testing.T) {
	t.Parallel()
	u, door := newUser(t), graceAtTheDoor(t)
	r := u.serve(door...)
	soon(t, "a stay of some length, with no track ended", func() bool {
		seen := r.sightings(t, "")
		return len(seen) > 0 && seen[0].End.Sub(seen[0].Start) > 3*time.Second
	})
	seen, first := r.sightings(t, "")[0], r.awaitCamera(t, "door", isOnline)
	assert.Len(t, r.sightings(t, "visit="+seen.Visit), 1)
	assert.Empty(t, r.sightings(t, "visit=another"))
	r.stop()

	r = u.serve(door...)
	second := r.awaitCamera(t, "door", func(s cameras.Status) bool { return len(s.Faces) == 1 })
	assert.Equal(t, first.ID, second.ID)
	assert.Greater(t, second.Faces[0].Track, seen.Track)
	r.send(t, 404, fmt.Sprintf("POST api/cameras/door/tracks/%d/name", seen.Track), `{"name": "Grace"}`)
}

func TestOneServerWatchesChecksInAndIndexes(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	u := newUser(t)
	u.run(0, "enroll", "Grace", u.grace)
	settings := fmt.Sprintf(`{index: [%q], cameras: [{name: desk, role: Kiosk, source: %q, loop: true}, {name: door, blur: all, strictness: LOW, source: %q, loop: true}]}`,
		footage(t, 1), testkit.Video(t, graceAlone(2*time.Second)), testkit.Video(t, testkit.Clip(testkit.Stand(assets.EileenCollins, 240, 0, 2*time.Second))))
	r := u.serve("--config", testkit.File(t, t.TempDir(), "facelive.yml", []byte(settings)))
	soon(t, "a check-in, a sighting and a video", func() bool {
		return len(u.records()) == 1 && len(r.sightings(t, "")) > 0 && strings.Contains(r.send(t, 200, "GET api/appearances?person=Grace", ""), `"count":1`)
	})
	assert.Empty(t, r.sightings(t, "camera=desk"))
	assert.False(t, r.sightings(t, "")[0].HasCrop)
	var shown []string
	for _, c := range decode[[]cameras.Status](t, r.send(t, 200, "GET api/cameras", "")) {
		shown = append(shown, fmt.Sprint(c.Role, " ", c.Strictness, " ", c.Blur))
	}
	assert.Equal(t, []string{"kiosk high none", "watch low all"}, shown)
	assert.Contains(t, fmt.Sprint(decode[[]jobs.Status](t, r.send(t, 200, "GET api/jobs", ""))), jobs.Indexing)
	r.send(t, 204, "POST api/jobs/indexing", "")
	r.send(t, 204, "DELETE api/jobs/indexing", "")
	assert.Contains(t, u.run(1, "kiosk", "--listen", "127.0.0.1:0").err, "another `facelive kiosk`")
}

func TestAKioskRunsBesideRunAndSaysWhenItsFolderHasGone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "people", "import", testkit.File(t, t.TempDir(), "roster.csv", []byte("name,id,pin\nAda,1,1234")))
	u.serve("--no-webcam")
	r := u.start("kiosk", "--pack", testkit.PackName())
	const pin = `{"id": "1", "pin": "1234"}`
	r.send(t, 204, "POST kiosk/pin", pin)
	require.NoError(t, os.RemoveAll(u.data))
	r.send(t, 503, "POST kiosk/pin", pin)
	r.send(t, 503, "POST api/people", `{"name": "Bob"}`)
	assert.Contains(t, r.send(t, 503, "GET healthz", ""), "data folder has been removed")
	assert.Contains(t, r.send(t, 200, "GET kiosk/screen", ""), `"say":"failed"`)
}

func TestSharedMirrorIsErasedByEveryRoute(t *testing.T) {
	testkit.NeedNeural(t)
	const key = "9b2f3a1c-7d4e-4b6a-8c5d-0e1f2a3b4c5d"
	t.Setenv("FACELIVE_COMPREFACE_KEY", key)
	indexed := newUser(t)
	indexed.run(0, "index", testkit.Shared(t, "reported/mirror.mp4"))
	photo, err := os.ReadFile(testkit.Shared(t, "photos/plain.jpg"))
	require.NoError(t, err)
	for _, route := range []string{"command line", "photo first", "API", "CompreFace"} {
		u := newUser(t)
		testkit.File(t, u.data, "facelive.db", contents(t, indexed.data)["facelive.db"])
		r := u.serve("--no-webcam")
		person := "api/people/" + decode[store.Person](t, r.send(t, 201, "POST api/photos?name=Man", string(photo))).ID
		switch route {
		case "command line":
			assert.Equal(t, 2, decode[people.Erasure](t, u.run(0, "people", "remove", "Man", "--dry-run", "--json").out).Tracks)
			u.run(0, "people", "remove", "Man")
		case "photo first":
			r.send(t, 204, "DELETE api/photos/"+decode[map[string]any](t, r.send(t, 200, "GET "+person, ""))["photo_ids"].([]any)[0].(string), "")
			require.Len(t, u.strangers(), 2)
			r.send(t, 204, "DELETE "+person, "")
		case "API":
			r.send(t, 200, "POST "+person+"/erasure", "{}")
		default:
			request, _ := http.NewRequest("DELETE", r.address+"api/v1/recognition/subjects/Man", nil)
			request.Header.Set("x-api-key", key)
			reply, err := http.DefaultClient.Do(request)
			require.NoError(t, err)
			reply.Body.Close()
		}
		assert.Empty(t, u.people(), route)
		assert.Empty(t, u.strangers(), route)
		r.stop()
	}
}

func TestChoosingDoubtfulFacesAsPeopleType(t *testing.T) {
	doubtful := []store.Appearance{{ID: "a"}, {ID: "b"}}
	for answer, want := range map[string][]string{"": nil, "none": nil, "all": {"a", "b"}, "2, 1": {"b", "a"}, "1.": {"a"}} {
		got, err := chooseFaces(answer, doubtful)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := chooseFaces("3", doubtful)
	assert.ErrorContains(t, err, "nothing was erased")
}
