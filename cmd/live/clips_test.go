package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/notify"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtsptest"
)

// awaitClips waits for so many sightings that have one.
func (r running) awaitClips(t testing.TB, n int) (all []store.Sighting) {
	require.Eventually(t, func() bool {
		_, body := r.ask(t, "GET", "api/sightings")
		all = decode[[]store.Sighting](t, string(body))
		return strings.Count(string(body), `"has_clip":true`) >= n
	}, patience, 50*time.Millisecond)
	return all
}

func TestAVisitHasAClipAndALinkUntilItsPersonIsErased(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "enroll", "Grace", u.grace)
	settings, bodies := webhookSettings(t)
	text, err := os.ReadFile(settings)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(settings, []byte("base_url: https://faces.example/\n"+strings.Replace(string(text), "}]", ", pictures: true}]", 1)), 0o600))
	camera := rtsptest.Start(t, testkit.Video(t, graceAlone(2*time.Second)), rtsptest.Options{})
	r := u.serve("--config", settings, "--clips", "door="+camera.URL())
	seen := r.awaitClips(t, 1)[0]

	soon(t, "a webhook", func() bool { return bodies.String() != "" })
	visit := lines[struct{ Data notify.Visit }](t, bodies.String())[0].Data
	assert.Equal(t, &seen.ID, visit.Sighting)
	link, under := strings.CutPrefix(visit.Picture, "https://faces.example/")
	require.True(t, under, visit.Picture)
	paths := map[string]string{"link.jpg": link, "frame.jpg": "api/sightings/" + seen.ID + "/frame.jpg", "clip.mp4": "api/sightings/" + seen.ID + "/clip.mp4"}
	for name, path := range paths {
		status, body := r.ask(t, "GET", path)
		require.Equal(t, 200, status, "%s: %s", name, body)
		if name != "link.jpg" || testkit.PackName() == "neural" {
			assert.Contains(t, shown(u.tracks(testkit.File(t, t.TempDir(), name, body))), "Grace", name)
		}
	}
	_, described := r.ask(t, "GET", "api/sightings/"+seen.ID+"/clip")
	assert.Contains(t, string(described), `"name":"Grace"`)
	assert.Contains(t, u.run(0, "backup", filepath.Join(t.TempDir(), "backup")).out, "holds no clips")

	assert.Contains(t, u.run(0, "people", "remove", "Grace", "--dry-run").err, "1 clip")
	u.run(0, "people", "remove", "Grace")
	for name, path := range paths {
		status, _ := r.ask(t, "GET", path)
		assert.Equal(t, 404, status, name)
	}
	r.stop()
	left, _ := filepath.Glob(filepath.Join(u.data, "clips", "*"))
	assert.Empty(t, left, "nor is she recorded while she stays in view")
}

func TestAKillLeavesAPlayableClipAndNoStrayFile(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	server := u.child("run", "--listen", "127.0.0.1:0", "--clips", "--loop", "door="+testkit.Video(t, graceAlone(2*time.Second)))
	require.NoError(t, server.Start())
	clips := func() []string {
		all, _ := filepath.Glob(filepath.Join(u.data, "clips", "*"))
		return all
	}
	require.Eventually(t, func() bool { return len(clips()) == 2 }, patience, 100*time.Microsecond) // so most often while the second is written
	require.NoError(t, server.Process.Signal(syscall.SIGKILL))
	_ = server.Wait()

	r := u.serve("--no-webcam")
	path := "api/sightings/" + r.awaitClips(t, 1)[0].ID + "/clip"
	_, described := r.ask(t, "GET", path)
	assert.Contains(t, string(described), fmt.Sprintf(`"parts":%d`, len(clips())))
	_, video := r.ask(t, "GET", path+".mp4")
	assert.Len(t, u.tracks(testkit.File(t, t.TempDir(), "clip.mp4", video)), 1)
}

// BenchmarkClips runs two servers side by side on one RTSP camera, of which one keeps clips. Somebody is always in view.
func BenchmarkClips(b *testing.B) {
	video := *benchVideo
	if video == "" {
		video = numberedClip(b)
	}
	camera, stages := rtsptest.Start(b, video, rtsptest.Options{}), [2]*stage{{b: b, data: b.TempDir()}, {b: b, data: b.TempDir()}}
	for _, s := range stages {
		s.start("--no-webcam")
		s.enrol("Grace", assets.GraceHopper)
		s.tell(b, 201, "POST", "api/cameras", fmt.Sprintf(`{"name": "door", "source": %q}`, camera.URL()))
	}
	// Two servers' networks differ by tens of megabytes, so each is compared with itself before clips.
	watch := func() (cpu, megabytes [2]float64) {
		time.Sleep(10 * time.Second)
		before, memory := [2]time.Duration{stages[0].cpu(), stages[1].cpu()}, [2][]float64{}
		for began := time.Now(); time.Since(began) < *benchTime; time.Sleep(time.Second) {
			for i, s := range stages {
				memory[i] = append(memory[i], s.reading(scrape(b, s.address), "process_resident_memory_bytes")/(1<<20))
			}
		}
		for i, s := range stages {
			cpu[i], megabytes[i] = (s.cpu() - before[i]).Seconds(), median(memory[i])
		}
		return cpu, megabytes
	}
	_, before := watch()
	stages[1].tell(b, 200, "PATCH", "api/cameras/door", `{"clips": true}`)
	for b.Loop() {
		cpu, after := watch()
		b.ReportMetric(cpu[1]/cpu[0], "cpu-with/without")
		b.ReportMetric(after[1]-before[1]-(after[0]-before[0]), "more-MB")
	}
	stages[1].awaitClips(b, 1)
	b.ReportMetric(0, "ns/op")
}
