package main

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/face"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtsptest"
	"facelive/recognize"
)

func (v visitor) cards() (ids []string) {
	for _, id := range v.MustEval(`() => [...document.querySelectorAll(".sighting input")].map((box) => box.value)`).Arr() {
		ids = append(ids, id.Str())
	}
	return ids
}

func (v visitor) awaitCards(n int) {
	v.MustWait(`(n) => document.querySelectorAll(".sighting").length === n`, n)
}

func (v visitor) awaitOpen(id string) {
	v.MustWait(`(id) => location.hash.endsWith("sighting=" + id) && !!document.querySelector(".sighting-view .about h2")`, id)
}

func TestActivityInABrowser(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	v, r := newVisitor(t), u.serve("--no-webcam")
	s, now := testkit.Store(t, u.data), time.Now()
	noon := time.Date(now.Year(), now.Month(), now.Day()-2, 12, 0, 0, 0, time.Local)
	var ids []string // the newest first
	saw := func(camera string, at time.Time) {
		id, err := s.SaveSighting(store.Sighting{Camera: camera, Visit: at.String(), Track: 1, Start: at, End: at.Add(time.Second), Status: recognize.Unknown},
			store.Faces{Network: "none", Samples: []face.Sample{{Vector: face.Vector{1}, Quality: 1}}})
		require.NoError(t, err)
		ids = slices.Insert(ids, 0, id)
	}
	saw("yard", noon.AddDate(0, 0, -1))
	saw("yard", noon)
	for i := range 62 {
		saw("door", noon.AddDate(0, 0, 1).Add(time.Duration(i)*time.Minute))
	}
	v.MustNavigate(r.address + "#/activity")
	v.awaitCards(60)
	v.see(".week small", "62")

	// Older ones neither skip nor repeat when the list has changed.
	shown := slices.Clone(ids)
	saw("door", noon.AddDate(0, 0, 1).Add(2*time.Hour))
	saw("door", noon.AddDate(0, 0, 1).Add(3*time.Hour))
	r.send(t, 204, "DELETE api/sightings/"+shown[59], "")
	v.press("button", "Show older")
	v.awaitCards(64)
	assert.Equal(t, shown, v.cards())

	// Keys move on, and both ways of closing keep the place.
	for _, leave := range []func(){func() { v.Keyboard.MustType(input.Escape) }, func() { v.MustEval(`() => history.back()`) }} {
		scroll := v.MustEval(`() => (scrollTo(0, 700), scrollY)`).Int()
		v.MustEval(`() => document.querySelectorAll(".sighting a")[30].click()`)
		v.awaitOpen(shown[30])
		v.Keyboard.MustType(input.ArrowRight, input.ArrowRight, input.ArrowLeft, input.ArrowRight, input.ArrowRight)
		v.awaitOpen(shown[33])
		leave()
		v.MustWait(`() => location.hash === "#/activity" && !document.querySelector(".sighting-view")`)
		assert.Equal(t, scroll, v.MustEval(`() => scrollY`).Int())
		assert.Len(t, v.cards(), 64)
	}

	// A date needs no time, and a strip leads to its camera and moment.
	v.MustEval(`(day) => { const field = document.querySelector("[name=to]"); field.value = day; field.dispatchEvent(new Event("change")) }`, noon.Format(time.DateOnly))
	v.awaitCards(2)
	v.see(".strips button", "yard")
	v.MustElement(".strip").MustClick()
	v.MustWait(`() => location.hash.includes("camera=yard") && location.hash.endsWith("T12%3A14")`)
	v.MustNavigate(r.address + "#/activity?from=" + noon.Format(time.DateOnly) + "&camera=yard")
	v.awaitCards(1)

	// Many take one question and one Undo. Their new name is in the filter at once.
	v.MustNavigate(r.address + "#/activity?camera=yard")
	v.awaitCards(2)
	choose := func(correction string) {
		v.MustEval(`() => document.querySelector(".sighting input").click()`)
		v.press(".chosen button", "All")
		v.press(".chosen button", "Correct or delete")
		v.press(".choices button", correction)
	}
	choose("Give a name")
	v.answer(markup, "Save")
	v.see("[name=person] option", markup)
	v.MustWait(`() => document.querySelectorAll(".sighting[data-status=known]").length === 2 && document.querySelector(".chosen").hidden`)
	v.press("#toasts button", "Undo")
	v.MustWait(`() => document.querySelectorAll(".sighting[data-status=unknown]").length === 2`)
	choose("Delete")
	v.see("dialog p", "clips that share it")
	v.press("dialog button", "Delete")
	v.see("h2", "No sightings match")

	v.MustNavigate(r.address + "#/activity?sighting=" + shown[63])
	v.see(".sighting-view h2", "This sighting is not there")
	v.assertClean()
}

// talkingCamera serves a video over HTTP, for ever and with a tone.
func talkingCamera(t *testing.T, video string) string {
	camera := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ffmpeg := exec.CommandContext(r.Context(), "ffmpeg", "-re", "-stream_loop", "-1", "-i", video, "-f", "lavfi", "-i", "sine=r=16000", "-c:v", "copy", "-c:a", "aac", "-f", "mpegts", "-")
		ffmpeg.Stdout = w
		_ = ffmpeg.Run() // it ends when its client does
	}))
	t.Cleanup(camera.Close)
	return camera.URL + "/live.ts"
}

func TestClipsPlayAndSeekInABrowser(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("this needs the program ffmpeg")
	}
	u, v, scene := newUser(t), newVisitor(t), graceAlone(time.Second)
	encoded := func(options string) string {
		path := filepath.Join(t.TempDir(), "camera.mp4")
		out, err := exec.Command("ffmpeg", slices.Concat([]string{"-i", testkit.Video(t, scene)}, strings.Fields("-r 10 -g 10 -preset veryfast "+options), []string{path})...).CombinedOutput()
		require.NoError(t, err, "%s", out)
		return path
	}
	rtsp := func(video string) string { return rtsptest.Start(t, video, rtsptest.Options{}).URL() }
	plain := encoded("-c:v libx264 -bf 2")
	kinds := []struct{ name, source, settings string }{
		{"copied", rtsp(plain), ""},
		{"hevc", rtsp(encoded("-c:v libx265 -x265-params open-gop=0:pools=none:bframes=0")), ""},
		{"turned", rtsp(encoded("-c:v libx264 -vf transpose=cclock")), ", rotate: 90"},
		{"blurred", rtsp(plain), ", blur: all"},
		{"sound", talkingCamera(t, plain), ", clip_sound: true"},
	}
	settings := "cameras:\n"
	for _, k := range kinds {
		settings += fmt.Sprintf("  - {name: %s, source: %q, clips: true%s}\n", k.name, k.source, k.settings)
	}
	r := u.serve("--config", testkit.File(t, t.TempDir(), "settings.yaml", []byte(settings)))
	for i, k := range kinds {
		var seen []store.Sighting
		soon(t, "a stay on "+k.name, func() bool {
			seen = r.sightings(t, "camera="+k.name)
			return len(seen) > 0
		})
		v.MustNavigate(r.address + "#/activity?sighting=" + seen[0].ID) // as from an alert, so perhaps before there is a clip
		v.see(".about p", k.name+" · ")
		v.MustWait(`() => document.querySelector(".theatre video")?.getVideoPlaybackQuality().totalVideoFrames > 3`)
		// It goes on into video that is recorded meanwhile.
		v.MustWait(`() => document.querySelector(".theatre video").duration > 3`)
		played := v.MustEval(`async () => {
			const video = document.querySelector(".theatre video"), shown = [];
			video.pause();
			for (const time of [video.duration - 0.3, 1.25]) {
				video.currentTime = time;
				await new Promise((done) => (video.onseeked = done));
				const frame = new VideoFrame(video);
				shown.push(frame.timestamp / 1e6);
				frame.close();
			}
			return { late: shown[0], early: shown[1], shape: video.videoWidth / video.videoHeight, sound: video.webkitAudioDecodedByteCount > 0, source: video.src };
		}`)
		// A busy computer leaves gaps, across which an earlier frame stays.
		assert.LessOrEqual(t, played.Get("early").Num(), 1.3, k.name)
		assert.Greater(t, played.Get("late").Num(), played.Get("early").Num(), k.name)
		assert.InDelta(t, float64(scene.Width)/float64(scene.Height), played.Get("shape").Num(), 0.02, k.name)
		assert.Equal(t, k.name == "sound", played.Get("sound").Bool(), k.name)
		assert.Contains(t, played.Get("source").Str(), "parts=")
		v.MustEval(`async (id) => {
			const clip = await (await fetch("api/sightings/" + id + "/clip")).json();
			const video = document.querySelector(".theatre video");
			video.currentTime = clip.faces[0].boxes[0][0];
			await video.play();
		}`, seen[0].ID)
		v.MustElement(".theatre .face:not([hidden])")
		v.shoot("clip-" + k.name)
		if i == 0 {
			v.see(".about p", "going on")
			v.see(".sighting .length", "going on")
		}
		r.send(t, 200, "PATCH api/cameras/"+k.name, `{"paused":true}`)
		v.MustWait(`() => !document.querySelector(".about").innerText.includes("going on")`)
	}
	v.assertClean()
}

// BenchmarkActivity times a browser from the click on Activity, and from a fresh load of it, to the frame that shows its cards and strips.
// There are 100,000 sightings, of 20 people and strangers, over 30 days on four cameras.
func BenchmarkActivity(b *testing.B) {
	s := &stage{b: b, data: b.TempDir()}
	s.start("--no-webcam")
	s.enrol("Grace", assets.GraceHopper)
	files, _ := filepath.Glob(filepath.Join(s.data, "*.db"))
	db, err := sql.Open("sqlite3", files[0]+"?_busy_timeout=60000")
	require.NoError(b, err)
	defer db.Close()
	library := testkit.Store(b, s.data)
	for i := range 19 {
		_, err := library.Enrol(store.Enrolment{Person: store.Person{Name: fmt.Sprint("Person ", i)}})
		require.NoError(b, err)
	}
	_, err = db.Exec(`INSERT INTO cameras (id, name) VALUES ('0', 'door'), ('1', 'yard'), ('2', 'hall'), ('3', 'gate');
		WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 99999),
			seen AS (SELECT i, unixepoch() - 60 - (99999 - i) * 25.9 AS at, (SELECT id FROM people WHERE rowid = 1 + i % 23) AS who FROM n)
		INSERT INTO sightings (id, camera, visit, track, last_track, began, ended, quality, network, judged, status, opinion, person, confidence, evidence)
		SELECT 's' || i, i % 4, 'v' || i, i, i, at, at + 8, 1, 'none', 1, iif(who IS NULL, 'unknown', 'known'), who, who, 0.9,
			json_object('samples', 9, 'best', json_object('person', who, 'votes', 9, 'similarity', 0.7)) FROM seen;
		INSERT INTO crops (sighting, rank, found_by, detection, crop) SELECT id, 0, '', '{}', (SELECT crop FROM photos) FROM sightings WHERE rowid > 98000`)
	require.NoError(b, err)

	v := newVisitor(b)
	v.Page = v.CancelTimeout()
	v.MustEvalOnNewDocument(`window.drawn = () => new Promise((done) => {
		const look = () => document.querySelector(".sighting, .activity .empty") && document.querySelector(".overview")
			? requestAnimationFrame(() => setTimeout(() => done(performance.now()))) : setTimeout(look, 2);
		look();
	}); window.loaded = drawn()`)
	measure := func(name, query string) {
		b.Run(name, func(b *testing.B) {
			var clicks, loads []float64
			for b.Loop() {
				v.MustNavigate(s.address + "#/activity?" + query).MustReload()
				loads = append(loads, v.MustEval(`() => loaded`).Num())
				v.MustEval(`() => void (location.hash = "#/people")`)
				v.see("h1", "People")
				time.Sleep(time.Second) // for the pictures of both pages
				clicks = append(clicks, v.MustEval(`async (query) => {
					const began = performance.now();
					location.hash = "#/activity?" + query;
					return (await drawn()) - began;
				}`, query).Num())
			}
			b.ReportMetric(median(clicks), "click-ms")
			b.ReportMetric(median(loads), "load-ms")
			b.ReportMetric(0, "ns/op")
		})
	}
	measure("all", "")
	measure("filtered", "person=Grace&camera=door")
	measure("no-match", "status=undecided")
	measure("old-day", "to="+time.Now().AddDate(0, 0, -20).Format(time.DateOnly))
	v.MustEval(`async () => {
		const post = async (route, body) => {
			const reply = await fetch(route, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
			if (!reply.ok) throw new Error(await reply.text());
		};
		await post("api/users", { name: "ada", password: "long enough", role: "admin" });
		await post("api/users", { name: "vera", password: "long enough", role: "viewer", cameras: ["gate"] });
	}`)
	v.Browser().MustSetCookies()
	v.MustNavigate(s.address + "login").MustElement("[name=name]").MustInput("vera")
	v.MustElement("#password").MustInput("long enough")
	v.press("button", "Log in")
	v.see("#account button", "vera")
	measure("viewer", "")
}
