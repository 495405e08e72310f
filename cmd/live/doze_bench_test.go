package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"facelive/internal/cameras"
	"facelive/internal/engine/pipeline"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtsptest"
)

// film is a scene as a camera would send it: a main stream with a sensor's noise, and a substream, each with a keyframe every 2 s.
type film struct{ main, sub string }

// shoot takes FFmpeg's options for reading a part of the lobby, a filter, and the main stream's size and encoder.
func shoot(b *testing.B, part, filter, size, encoder string) film {
	dir := b.TempDir()
	f := film{filepath.Join(dir, "main.mp4"), filepath.Join(dir, "sub.mp4")}
	const each = "-r 25 -g 50 -bf 0 -preset superfast -tune zerolatency -pix_fmt yuv420p"
	out, err := exec.Command("ffmpeg", strings.Fields(fmt.Sprintf(
		"-v error %s -i %s -filter_complex %s,scale=%s,noise=c0s=5:c0f=t,split[a][b];[b]scale=640:360[c] -map [a] %s %s %s -map [c] %s -c:v libx264 -sc_threshold 0 -b:v 512k %s",
		part, testkit.Shared(b, "scenes/lobby.mp4"), filter, size, each, encoder, f.main, each, f.sub))...).CombinedOutput()
	require.NoError(b, err, "%s", out)
	return f
}

// emptyRoom holds the lobby's last frame for 4 s. The encoder has had 4 s before that to settle, as a camera's has.
func emptyRoom(b *testing.B, size, encoder string) film {
	whole := shoot(b, "-sseof -0.1", "trim=end_frame=1,loop=199:1,setpts=N/25/TB", size, encoder)
	settled := func(path string) string {
		require.NoError(b, exec.Command("ffmpeg", "-ss", "4", "-i", path, "-c", "copy", path+".mp4").Run())
		return path + ".mp4"
	}
	return film{settled(whole.main), settled(whole.sub)}
}

// set is a camera with both streams.
type set [2]*rtsptest.Camera

func newSet(b *testing.B, f film) set {
	return set{rtsptest.Start(b, f.main, rtsptest.Options{}), rtsptest.Start(b, f.sub, rtsptest.Options{})}
}

// show plays a film once, after the room's loop, and then the room again.
func (s set) show(f, room film) {
	for _, next := range []film{f, room} {
		s[0].Play(next.main)
		s[1].Play(next.sub)
		time.Sleep(4500 * time.Millisecond)
	}
}

func (s set) settings(name string, substream bool) string {
	if substream {
		return fmt.Sprintf("- {name: %s, source: %q, substream: %q}\n", name, s[0].URL(), s[1].URL())
	}
	return fmt.Sprintf("- {name: %s, source: %q}\n", name, s[0].URL())
}

// lobby returns a stage on which the lobby's people are enrolled.
func lobby(b *testing.B) *stage {
	testkit.NeedNeural(b)
	s := &stage{b: b, data: cmp.Or(*benchData, b.TempDir())}
	require.NoError(b, s.program("enroll", "--dir", testkit.Shared(b, "gallery")).Run())
	return s
}

func (s *stage) watch(cameras string) {
	s.start("--json", "--config", testkit.File(s.b, s.b.TempDir(), "facelive.yml", []byte("cameras:\n"+cameras)))
}

// namesIn returns those that tracks end with, once each.
func namesIn(b *testing.B, output, source string) (names []string) {
	for line := range strings.Lines(output) {
		if r := decode[pipeline.Record](b, line); r.Name != nil && (source == "" || r.Source == source) {
			names = append(names, *r.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// tally compares a camera's names with those that `process` gives for its film.
type tally struct{ inFile, both, onlyLive float64 }

func (t *tally) add(file, live []string) {
	t.inFile += float64(len(file))
	for _, name := range live {
		if slices.Contains(file, name) {
			t.both++
		} else {
			t.onlyLive++
		}
	}
}

func (s *stage) namesInFile(f film) []string {
	out, err := s.program("process", "--json", f.main).Output()
	require.NoError(s.b, err)
	return namesIn(s.b, string(out), "")
}

// BenchmarkEmptyCamera runs two servers side by side on an empty 4-megapixel H.265 camera, of which one
// has its substream. After -watch, a part of the lobby plays.
func BenchmarkEmptyCamera(b *testing.B) {
	const size, encoder = "2688:1520", "-c:v libx265 -b:v 4M -x265-params log-level=none:open-gop=0:scenecut=0"
	room, visit := emptyRoom(b, size, encoder), shoot(b, "-t 12", "null", size, encoder)
	decoder := exec.Command("ffmpeg", "-v", "error", "-threads", "1", "-stream_loop", "4", "-i", room.main, "-f", "null", "-")
	require.NoError(b, decoder.Run())
	decoding := (decoder.ProcessState.UserTime() + decoder.ProcessState.SystemTime()).Seconds() / 20

	camera, first := newSet(b, room), lobby(b)
	stages := map[string]*stage{"with": first, "without": {b: b, data: b.TempDir()}}
	backup := filepath.Join(b.TempDir(), "backup")
	require.NoError(b, cmp.Or(first.program("backup", backup).Run(), stages["without"].program("restore", backup).Run()))
	inFile := first.namesInFile(visit)
	for name, s := range stages {
		s.watch(camera.settings("door", name == "with"))
	}
	time.Sleep(15 * time.Second)
	for b.Loop() {
		before := map[string]time.Duration{"with": first.cpu(), "without": stages["without"].cpu()}
		time.Sleep(*benchTime)
		for name, s := range stages {
			b.ReportMetric((s.cpu()-before[name]).Seconds()/benchTime.Seconds()/decoding, name+"/decoding")
		}
		camera.show(visit, room)
		time.Sleep(12 * time.Second)
		for name, s := range stages {
			var t tally
			t.add(inFile, namesIn(b, s.out.String(), "door"))
			b.Logf("%s a substream: %+v", name, t)
		}
	}
	b.ReportMetric(decoding, "cores-to-decode")
	b.ReportMetric(0, "ns/op")
}

// sceneTruth has boxes that each begin with their frame.
type sceneTruth struct {
	FPS    float64
	Visits []struct {
		Name  string
		Boxes [][]float64
	}
}

type score struct{ visits, named, wrong float64 }

// add takes the names given in a part of a scene. A visit counts in the part that holds its middle.
func (s *score) add(truth sceneTruth, from, length time.Duration, names []string) {
	first, last := from.Seconds()*truth.FPS, (from+length).Seconds()*truth.FPS
	absent := slices.Clone(names)
	for _, v := range truth.Visits {
		came, left := v.Boxes[0][0], v.Boxes[len(v.Boxes)-1][0]
		if came < last && left >= first {
			absent = slices.DeleteFunc(absent, func(name string) bool { return name == v.Name })
		}
		if middle := (came + left) / 2; v.Name != "" && first <= middle && middle < last {
			s.visits++
			if slices.Contains(names, v.Name) {
				s.named++
			}
		}
	}
	s.wrong += float64(len(absent))
}

// BenchmarkThirtyTwoCameras has 1080p cameras with substreams. Four at a time play a part of the lobby each, until all have.
func BenchmarkThirtyTwoCameras(b *testing.B) {
	const count, busy, turn = 32, 4, 11 * time.Second
	const size, encoder = "1920:1080", "-c:v libx264 -sc_threshold 0 -b:v 3M"
	s, room := lobby(b), emptyRoom(b, size, encoder)
	films, inFile := make([]film, count/busy), make([][]string, count/busy)
	for i := range films {
		films[i] = shoot(b, fmt.Sprintf("-ss %v -t %v", turn.Seconds()*float64(i), turn.Seconds()), "null", size, encoder)
		inFile[i] = s.namesInFile(films[i])
	}
	text, err := os.ReadFile(testkit.Shared(b, "scenes/lobby.truth.json"))
	require.NoError(b, err)
	truth := decode[sceneTruth](b, string(text))
	var sets []set
	var settings string
	for i := range count {
		sets = append(sets, newSet(b, room))
		settings += sets[i].settings(fmt.Sprint("c", i), true)
		time.Sleep(4 * time.Second / count)
	}
	s.watch(settings)
	time.Sleep(30 * time.Second) // every camera searches its whole picture once
	for b.Loop() {
		var showing sync.WaitGroup
		for i, camera := range sets {
			showing.Go(func() {
				time.Sleep(turn * time.Duration(i) / busy)
				camera.show(films[i%len(films)], room)
			})
		}
		began, before, worst := time.Now(), s.cpu(), 0
		for ; time.Since(began) < turn*(count/busy+2); time.Sleep(500 * time.Millisecond) {
			_, body := s.ask(b, "GET", "api/cameras")
			for _, c := range decode[[]cameras.Status](b, string(body)) {
				worst = max(worst, c.Delay)
			}
		}
		showing.Wait()
		var file, live score
		for i := range sets {
			part := i % len(films)
			file.add(truth, turn*time.Duration(part), turn, inFile[part])
			live.add(truth, turn*time.Duration(part), turn, namesIn(b, s.out.String(), fmt.Sprint("c", i)))
		}
		b.Logf("as files %+v, and live %+v", file, live)
		b.ReportMetric(100*(file.named-live.named)/file.visits, "points-fewer-named")
		b.ReportMetric(float64(worst), "worst-delay-ms")
		b.ReportMetric((s.cpu()-before).Seconds()/time.Since(began).Seconds(), "cores")
		b.ReportMetric(s.peakMegabytes(), "peak-MB")
	}
	b.ReportMetric(0, "ns/op")
}
