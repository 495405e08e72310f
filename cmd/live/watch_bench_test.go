package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"facelive/internal/cameras"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtctest"
	"facelive/internal/testkit/rtsptest"
)

// A watched clip has one keyframe, and lasts a turn, so that every turn shows the same.
const watchTurn, watchFrame = 10 * time.Second, time.Second / 25

// BenchmarkWatching has a 1080p H.264 camera of 4 Mbit/s, with two moving faces and a keyframe every 10 s.
// Nobody, the web app's kind of viewer and an encoded viewer take turns. A round takes about two and a half minutes.
func BenchmarkWatching(b *testing.B) {
	clip := filepath.Join(b.TempDir(), "clip.mp4")
	out, err := exec.Command("ffmpeg", strings.Fields(fmt.Sprintf("-v error -stream_loop 4 -i %s -vf scale=1920:1080,noise=c0s=5:c0f=t "+
		"-c:v libx264 -preset superfast -g 250 -bf 0 -sc_threshold 0 -b:v 4M %s", numberedClip(b), clip))...).CombinedOutput()
	require.NoError(b, err, "%s", out)
	keys := make(chan struct{})
	s := &stage{b: b, data: b.TempDir()}
	s.camera = rtsptest.Start(b, clip, rtsptest.Options{Sending: func(frame int) {
		if frame == 0 {
			select {
			case keys <- struct{}{}:
			default:
			}
		}
	}})
	s.start("door=" + s.camera.URL())
	s.awaitCamera(b, "door", func(c cameras.Status) bool { return len(c.Faces) == 2 })
	b.Log("pack:", testkit.PackName())
	for b.Loop() {
		s.measureWatching()
		s.measureLateJoining(keys)
	}
	b.ReportMetric(0, "ns/op")
}

// watchAt returns a viewer, the arrival of its marks by their time, which may be read once it has left, and a way to leave.
func (s *stage) watchAt(path string) (v rtctest.Viewer, marked map[uint32]time.Time, leave func()) {
	v, marked = rtctest.NewViewer(s.b), map[uint32]time.Time{}
	var messages <-chan []byte
	if strings.Contains(path, "plain") {
		messages = v.Channel("marks")
	}
	status, session := v.Post(s.address + path)
	require.Equal(s.b, http.StatusCreated, status)
	stop := make(chan struct{})
	go func() {
		for {
			select {
			case <-stop:
				return
			case data := <-messages:
				var m struct{ Time uint32 }
				if json.Unmarshal(data, &m) == nil {
					marked[m.Time] = time.Now()
				}
			}
		}
	}()
	return v, marked, func() {
		stop <- struct{}{}
		s.ask(s.b, "DELETE", session)
		v.Close()
	}
}

func (s *stage) measureWatching() {
	const turns, passed, encoded = 3, "whep/door?plain=true", "whep/door"
	cpu := map[string]time.Duration{}
	var lags []float64
	for _, path := range slices.Repeat([]string{"", passed, encoded}, turns) {
		var v rtctest.Viewer
		var marked map[uint32]time.Time
		leave := func() {}
		if path != "" {
			v, marked, leave = s.watchAt(path)
		}
		time.Sleep(2 * time.Second)
		began, before := time.Now(), s.cpu()
		time.Sleep(watchTurn)
		cpu[path] += s.cpu() - before
		ended := time.Now()
		time.Sleep(100 * time.Millisecond) // for marks on their way
		leave()
		if path != passed {
			continue
		}
		for _, f := range v.Take(len(v.Frames)) {
			if f.Arrived.After(began) && f.Arrived.Before(ended) {
				lags = append(lags, namesLag(f, marked))
			}
		}
	}
	slices.Sort(lags)
	within, _ := slices.BinarySearch(lags, 1.01)
	s.b.ReportMetric(100*float64(within)/float64(len(lags)), "%-names-within-a-frame")
	s.b.ReportMetric(lags[len(lags)-1], "worst-names-lag/frame")
	s.b.ReportMetric(float64(len(lags))/(turns*watchTurn).Seconds(), "fps-passed")
	cores := func(d time.Duration) float64 { return d.Seconds() / (turns * watchTurn).Seconds() }
	s.b.ReportMetric(cores(cpu[""]), "cores-unwatched")
	s.b.ReportMetric(cores(cpu[passed]-cpu[""]), "cores-added-passed")
	s.b.ReportMetric(cores(cpu[encoded]-cpu[""]), "cores-added-encoded")
	s.b.ReportMetric(cores(cpu[passed]-cpu[""])/cores(cpu[encoded]-cpu[""]), "passed/encoded")
}

// namesLag is by how many frames a frame is ahead of the marks that had come when it did.
func namesLag(f rtctest.Frame, marked map[uint32]time.Time) float64 {
	const perSecond = 90000
	lag := watchTurn
	for at, arrived := range marked {
		if !arrived.After(f.Arrived) {
			lag = min(lag, time.Duration(int32(f.Timestamp-at))*time.Second/perSecond)
		}
	}
	return float64(max(lag, 0)) / float64(watchFrame)
}

// measureLateJoining joins early, midway and late between two keyframes, and then late with a browser.
// The first marks come when the viewer has reached the present.
func (s *stage) measureLateJoining(keys <-chan struct{}) {
	var first, present time.Duration
	<-keys
	key := time.Now()
	for _, after := range []time.Duration{watchTurn / 20, watchTurn / 2, watchTurn * 9 / 10} {
		time.Sleep(after - time.Since(key))
		began := time.Now()
		v, marked, leave := s.watchAt("whep/door?plain=true")
		first = max(first, v.Take(1)[0].Arrived.Sub(began))
		time.Sleep(3 * time.Second)
		leave()
		soonest := time.Since(began)
		for _, arrived := range marked {
			soonest = min(soonest, arrived.Sub(began))
		}
		present = max(present, soonest)
	}
	s.report(first, "first-picture")
	s.report(present, "first-names")

	v := newVisitor(s.b)
	v.MustNavigate(s.address + "#/people").MustWaitLoad()
	<-keys
	time.Sleep(watchTurn * 8 / 10)
	times := v.MustEval(`async () => {
		const began = performance.now(), until = async (is) => {
			while (!is()) await new Promise((resolve) => setTimeout(resolve, 20));
			return performance.now() - began;
		};
		location.hash = "#/";
		return [await until(() => document.querySelector("video")?.readyState >= 2), await until(() => document.querySelector("button.face"))];
	}`).Arr()
	s.b.ReportMetric(times[0].Num(), "browser-first-picture-ms")
	s.b.ReportMetric(times[1].Num(), "browser-first-names-ms")
	time.Sleep(4 * time.Second)
	require.Equal(s.b, 1080, v.MustEval(`() => document.querySelector("video").videoHeight`).Int(), "the browser plays the original")
	v.shoot("original")
}
