package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"facelive/internal/cameras"
	"facelive/internal/engine/demo"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtsptest"
)

var (
	benchVideo  = flag.String("video", "", "the MP4 `file` that BenchmarkManyCameras plays, instead of the demo's clip")
	benchData   = flag.String("people", "", "its data `folder`, instead of an empty one")
	benchTracks = flag.String("tracks", "", "a `file` for the tracks that it finds")
	benchTime   = flag.Duration("watch", 20*time.Second, "how long it watches")
)

// BenchmarkManyCameras runs facelive in a process of its own, on RTSP cameras that
// each start a video at another moment.
func BenchmarkManyCameras(b *testing.B) {
	video := *benchVideo
	if video == "" {
		video = testkit.Video(b, demo.Meeting())
	}
	for _, n := range []int{12, 30} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				watchMany(b, video, n)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func watchMany(b *testing.B, video string, n int) {
	s, args := &stage{b: b, data: cmp.Or(*benchData, b.TempDir())}, []string{"--json", "--boxes"}
	for i := range n {
		args = append(args, fmt.Sprintf("c%d=%s", i, rtsptest.Start(b, video, rtsptest.Options{}).URL()))
		time.Sleep(*benchTime / time.Duration(4*n))
	}
	s.start(args...)
	time.Sleep(20 * time.Second) // the networks compile, the first searches pass, and the load settles

	var delays []int
	var looks []float64
	began, before := time.Now(), s.cpu()
	for time.Since(began) < *benchTime {
		time.Sleep(5 * time.Second)
		_, body := s.ask(b, "GET", "api/cameras")
		var cameras []cameras.Status
		require.NoError(b, json.Unmarshal(body, &cameras))
		looks = append(looks, make([]float64, len(cameras)-len(looks))...)
		delays = append(delays, 0)
		for i, c := range cameras {
			looks[i] += c.Looks
			delays[len(delays)-1] += c.Delay
		}
	}
	b.ReportMetric((s.cpu()-before).Seconds()/time.Since(began).Seconds(), "cores")
	b.ReportMetric(slices.Min(looks)/float64(len(delays)), "fewest-looks/s")
	b.ReportMetric(slices.Max(looks)/float64(len(delays)), "most-looks/s")
	b.ReportMetric(float64(delays[0]/n), "first-delay-ms")
	b.ReportMetric(float64(delays[len(delays)-1]/n), "last-delay-ms")
	b.ReportMetric(float64(slices.Max(delays)/n), "worst-delay-ms")
	b.ReportMetric(float64(strings.Count(s.err.String(), "overloaded")), "warnings")
	b.ReportMetric(s.peakMegabytes(), "peak-MB")
	if *benchTracks != "" {
		require.NoError(b, os.WriteFile(*benchTracks, []byte(s.out.String()), 0o600))
	}
}

// peakMegabytes needs Linux.
func (s *stage) peakMegabytes() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
	return s.reading(string(status), `VmHWM:\s*`) / 1024
}
