package promises

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// TestScenario takes both versions through the same use. It compares what they said,
// and then has the current one open what the released one stored.
func TestScenario(t *testing.T) {
	needBoth(t)
	f := newFootage(t)
	before := scenario{program: released.on(t, t.TempDir()), footage: f, topics: newNotebook()}
	now := scenario{program: current.on(t, t.TempDir()), footage: f, topics: newNotebook()}
	played := t.Run("play", func(t *testing.T) {
		t.Run("released", before.play)
		t.Run("current", now.play)
	})
	require.True(t, played)

	t.Run("JSON", func(t *testing.T) {
		shapes := before.shapes.read()
		shapes.drop(isFleeting)
		assertKept(t, shapes, now.shapes.read())
	})
	t.Run("MQTT", func(t *testing.T) {
		topics := before.topics.read()
		topics.drop(briefCameras.MatchString)
		assertKept(t, topics, now.topics.read())
	})
	t.Run("data", func(t *testing.T) { checkData(t, before.data) })
}

// isFleeting reports whether a field shows only if a live camera is caught at the right moment.
func isFleeting(fact string) bool {
	return strings.Contains(fact, ".flaw ") && !strings.HasPrefix(fact, "facelive process") ||
		strings.Contains(fact, "cameras") && strings.Contains(fact, ".reason ") ||
		strings.HasPrefix(fact, "event cameras $[].faces[]") // GET /api/cameras gives the same, and is asked while a face is named
}

// briefCameras may be gone before they are announced. The others have the same topics.
var briefCameras = regexp.MustCompile(`camera[/_](hall|yard|shed|poster)`)

type scenario struct {
	program
	footage
	topics   *notebook
	settings string // a file
	broker   broker
}

func (s scenario) play(t *testing.T) {
	t.Parallel()
	s.t, s.broker = t, startBroker(t, s.topics)
	s.settings = write(t, t.TempDir(), "facelive.yml", encode(t, object{
		"visits":   object{"gap_seconds": 1, "stranger_seconds": 1},
		"webhooks": []object{{"url": receive(t, s.shapes), "secret": "whsec_" + strings.Repeat("A", 32)}},
	}))
	s.runKiosk()
	s.enrol()
	s.indexClips()
	s.watchCameras()
	survey(s.program)

	s.data = t.TempDir() // the rest would spoil the folder
	s.useCompreFace()
	s.useOtherCommands()
}

// runKiosk leaves members with PINs, attendance with corrections, and an application.
func (s scenario) runKiosk() {
	roster := fmt.Sprintf("name,id,pin,group,photo\nHopper,1,1111,Navy,%s\nAda,2,2222,Staff,%s\nCharles,3,3333,Staff,\n", s.grace, s.eileen)
	members := s.json("people import", write(s.t, s.t.TempDir(), "roster.csv", []byte(roster)))
	ada, charles := members[1]["person"].(string), members[2]["person"].(string)
	kiosk := s.serve("kiosk", "--config", s.settings, "--timezone", "Asia/Tokyo", "--self-enrol")

	kiosk.send("POST", "/kiosk/pin", object{"id": "1", "pin": "1111"})
	kiosk.get("/kiosk/screen")
	yesterday := time.Now().Add(-36 * time.Hour)
	add := func(kind string, at time.Time) string {
		record := object{"person": charles, "kind": kind, "time": at.Format(time.RFC3339), "reason": "forgot"}
		return decode[object](s.t, kiosk.send("POST", "/api/records", record))["record"].(string)
	}
	add("in", yesterday)
	kiosk.send("PATCH", "/api/records/"+add("out", yesterday.Add(time.Hour)),
		object{"kind": "out", "time": yesterday.Add(2 * time.Hour).Format(time.RFC3339), "reason": "stayed longer"})
	kiosk.send("DELETE", "/api/members/"+ada+"/consent", nil)
	kiosk.send("PATCH", "/api/members/"+charles, object{"active": false})

	kiosk.send("PATCH", "/api/consent", object{"text": "I agree."})
	kiosk.get("/kiosk/setup")
	kiosk.send("POST", "/kiosk/enrolment", object{"name": "Applicant", "id": "4", "pin": "4444", "consent": "I agree."})
	until(s.t, "an applicant's pictures", func() bool {
		kiosk.upload("POST", "/kiosk/frames", "image/jpeg", s.eileenFrame)
		looks := decode[object](s.t, kiosk.send("POST", "/kiosk/enrolment/looks", nil))
		return looks["taken"] == looks["wanted"]
	})
	s.shapes.await(s.t, "webhook kiosk.recorded", "webhook kiosk.corrected")
	kiosk.stop()
}

// enrol leaves one person with photos, who has been renamed and has had another merged in.
func (s scenario) enrol() {
	s.run("people", "rename", "Hopper", "Grace")
	s.json("enroll", "Amazing Grace", write(s.t, s.t.TempDir(), "frame.jpg", s.graceFrame), "--force")
	s.run("people", "merge", "Amazing Grace", "Grace")
}

// indexClips leaves Eileen as a stranger who was named, and then recognised in one more clip.
func (s scenario) indexClips() {
	s.json("index", s.clips[:3]...)
	strangers := s.json("strangers")
	require.Len(s.t, strangers, 1)
	s.run("strangers", "name", idOf(strangers[0]), "Eileen")
	s.json("index", s.clips[3], s.clips[0])
	s.json("search", "--photo", s.eileen)
	s.json("process", s.clips[0], "--boxes")
}

func (s scenario) watchCameras() {
	web := s.serve("run", "gate=whip", "--config", s.settings, "--mqtt", s.broker.Address, "--json", "--boxes")
	web.follow()
	s.topics.await(s.t, "facelive/camera/gate/state")
	s.sightAndReview(web)
	s.regroupStrangers(web)
	web.send("POST", "/api/sightings/"+web.sight("poster", s.graceFrame, "unknown")+"/review", object{"review": "not_a_person"})
	s.movePhoto(web)

	require.NoError(s.t, s.broker.Publish("facelive/camera/gate/paused/set", []byte("ON"), false, 0))
	until(s.t, "the pause", func() bool {
		return strings.Contains(s.broker.Retained()["facelive/camera/gate/state"], `"paused":true`)
	})
	s.broker.noteState()
	web.send("PATCH", "/api/cameras/gate", object{"paused": true})
	web.upload("POST", "/api/appearances", "application/octet-stream", s.eileenFrame)
	web.get("/api/status")
	web.get("/healthz")
	status, _ := web.try("POST", "/api/photos?name=Both", "image/jpeg", s.bothFrame)
	require.Equal(s.t, http.StatusUnprocessableEntity, status)
	s.lines("run", web.stop())
	s.topics.await(s.t, "facelive/available offline")
}

// sightAndReview leaves a sighting with each review of a name, a named and a nameless one with none,
// and a track whose name was taken away.
func (s scenario) sightAndReview(web server) {
	review := func(id string, body object) { web.send("POST", "/api/sightings/"+id+"/review", body) }
	s.visit(web, "door", s.graceFrame, "known", "person")
	right, other, wrong := web.sight("hall", s.eileenFrame, "known"), web.sight("yard", s.eileenFrame, "known"), web.sight("shed", s.graceFrame, "known")
	web.send("DELETE", s.graceTrack(web, s.clips[0])+"/name", nil)
	review(right, object{"review": "correct"})
	review(other, object{"review": "someone_else", "name": "Colonel", "force": true})
	people := web.list("/api/people")
	web.send("POST", "/api/people/"+find(s.t, people, "name", "Colonel")+"/merge", object{"into": find(s.t, people, "name", "Eileen")})
	review(wrong, object{"review": "not_this_person"})

	// That has made a stranger of Grace's face.
	s.visit(web, "street", s.graceFrame, "unknown", "stranger")
}

// visit keeps a face in view until every channel has told of its arrival, and then waits for its departure.
func (s scenario) visit(web server, camera string, picture []byte, status, who string) {
	web.show(camera, picture, status)
	until(s.t, "an arrival at "+camera, func() bool {
		web.upload("POST", "/api/cameras/"+camera+"/frames", "image/jpeg", picture)
		web.get("/api/cameras")
		web.send("PATCH", "/api/cameras/"+camera, object{"paused": false}) // the reply to a real pause may come after its faces have gone
		return s.shapes.has("webhook "+who+".arrived") && len(web.list("/api/here")) > 0
	})
	topic := "facelive/camera/" + camera
	s.topics.await(s.t, topic+"/event "+who+"_arrived", topic+"/face")
	web.send("PATCH", "/api/cameras/"+camera, object{"paused": true})
	s.shapes.await(s.t, "webhook "+who+".departed", "event departed")
	s.topics.await(s.t, topic+"/event "+who+"_departed")
}

// regroupStrangers moves two of Grace's nameless tracks out of their stranger, and merges those.
func (s scenario) regroupStrangers(web server) {
	var moved []any
	for _, clip := range s.clips[:2] {
		web.get("/api/strangers")
		moved = append(moved, decode[object](s.t, web.send("POST", s.graceTrack(web, clip)+"/move", object{}))["stranger"])
	}
	web.send("POST", fmt.Sprintf("/api/strangers/%v/merge", moved[0]), object{"into": moved[1]})
}

// graceTrack returns the route of a clip's first track.
func (s scenario) graceTrack(web server, clip string) string {
	video := decode[object](s.t, web.get("/api/videos/"+find(s.t, web.list("/api/videos"), "source", clip)))
	return "/api/tracks/" + find(s.t, items(video, "appearances"), "track", 1.0)
}

// movePhoto enrols a photo as the wrong person, and puts that right.
func (s scenario) movePhoto(web server) {
	person := idOf(decode[object](s.t, web.send("POST", "/api/people", object{"name": "Mistake"})))
	web.upload("POST", "/api/photos?force=true&person="+person, "image/jpeg", s.eileenFrame)
	photos := decode[object](s.t, web.get("/api/people/"+person))["photo_ids"].([]any)
	web.send("PATCH", fmt.Sprint("/api/photos/", photos[0]), object{"name": "Eileen", "force": true})
}

// useOtherCommands runs those with --json that the story has no place for.
func (s scenario) useOtherCommands() {
	for _, command := range []string{"version", "models", "models list"} {
		s.json(command)
	}
	sets, people, videos := s.t.TempDir(), s.t.TempDir(), s.t.TempDir()
	for i := range 3 {
		write(s.t, sets, fmt.Sprintf("grace/%d/1.jpg", i), s.graceFrame)
		write(s.t, sets, fmt.Sprintf("eileen/%d/1.jpg", i), s.eileenFrame)
	}
	pairs := write(s.t, s.t.TempDir(), "pairs.txt", []byte("grace/0 grace/1 1\ngrace/0 eileen/1 0\neileen/0 eileen/2 1\ngrace/2 eileen/2 0\n"))
	s.json("eval sets", sets, "--no-detect", "--method", "pm", "--splits", "2")
	s.json("eval pairs", sets, pairs, "--no-detect", "--method", "pm")

	// Calibration needs right and wrong names in each of two folds, which four people with one face give.
	var clips []string
	clip, err := os.ReadFile(s.clips[0])
	require.NoError(s.t, err)
	box := s.json("process", s.clips[0], "--boxes")[0]["boxes"].([]any)[0].([]any)
	boxes := [][]any{append([]any{0}, box[1:]...), append([]any{1}, box[1:]...)} // a frame a second
	for _, name := range []string{"A", "B", "C", "D"} {
		write(s.t, people, filepath.Join(name, "1.jpg"), s.graceFrame)
		write(s.t, videos, name+".truth.json", encode(s.t, object{"fps": 1, "visits": []object{{"name": name, "boxes": boxes}}}))
		clips = append(clips, write(s.t, videos, name+".mp4", clip))
	}
	s.json("enroll", "--dir", people)
	s.json("eval gallery")
	s.json("eval calibrate", clips...)
}
