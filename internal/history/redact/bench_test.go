package redact

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/base/jobs"
	"facelive/internal/engine/gallery"
	"facelive/internal/testkit"
	"facelive/models"
)

// cost is what a program took: seconds of CPU, and megabytes at its peak on Linux.
type cost struct{ cpu, memory float64 }

func execute(b *testing.B, program string, args ...string) (string, cost) {
	command := exec.CommandContext(b.Context(), program, args...)
	var out, complaints strings.Builder
	command.Stdout, command.Stderr = &out, &complaints
	require.NoError(b, command.Start())
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	// The peak that the kernel reports at the end is never below this process's own, so it is read while the program runs.
	var kilobytes float64
	for ; len(ended) == 0; time.Sleep(100 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
		if _, peak, found := strings.Cut(string(status), "VmHWM:"); found {
			_, _ = fmt.Sscan(peak, &kilobytes)
		}
	}
	require.NoError(b, <-ended, complaints.String())
	return out.String(), cost{(command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), kilobytes / 1024}
}

// BenchmarkScenes gives the figures of docs/redaction.md. Run it with -benchtime 1x.
func BenchmarkScenes(b *testing.B) {
	testkit.NeedNeural(b)
	testkit.Shared(b, "scenes")
	dir := b.TempDir()
	facelive, output := filepath.Join(dir, "facelive"), filepath.Join(dir, "out.mp4")
	execute(b, "go", "build", "-o", facelive, "facelive/cmd/live")
	enrolled := func(b *testing.B, photos string) string {
		data := filepath.Join(dir, photos)
		if _, err := os.Stat(data); err != nil {
			execute(b, facelive, "enroll", "--data-dir", data, "--dir", testkit.Shared(b, photos))
		}
		return data
	}
	for _, scene := range [][2]string{{"door/scenes/crowd.mp4", "door/gallery"}, {"scenes/lobby.mp4", "gallery"}, {"scenes/cuts.mp4", "gallery"}} {
		b.Run(filepath.Base(scene[0]), func(b *testing.B) {
			video, data := testkit.Shared(b, scene[0]), enrolled(b, scene[1])
			scoreEveryPair(b, video, data)

			kept := readTruth(b, video).pairs()[0]
			_, redacting := execute(b, facelive, "redact", video, "--data-dir", data, "--keep", kept[0], kept[1], "-o", output, "--force")
			tracks, _ := execute(b, facelive, "process", output, "--data-dir", data, "--json")
			others := slices.DeleteFunc(regexp.MustCompile(`"t":[\d.]+,"name":"(.*?)"`).FindAllStringSubmatch(tracks, -1), func(label []string) bool { return slices.Contains(kept, label[1]) })
			assert.Empty(b, others)
			_, plain := execute(b, "ffmpeg", "-y", "-threads", "1", "-i", video,
				"-c:v", "libopenh264", "-profile:v", "high", "-coder", "cabac", "-qmin", "22", "-qmax", "22", "-g", "100", "-threads", "1", output)
			b.ReportMetric(float64(len(others)), "others-named")
			b.ReportMetric(redacting.cpu, "cpu-s")
			b.ReportMetric(plain.cpu, "plain-cpu-s")
		})
	}
	b.Run("memory", func(b *testing.B) {
		data, short, long := enrolled(b, "door/gallery"), testkit.Shared(b, "door/scenes/crowd.mp4"), filepath.Join(dir, "long.mp4")
		execute(b, "ffmpeg", "-stream_loop", "9", "-i", short, "-c", "copy", long)
		for suffix, video := range map[string]string{"": short, "-at-10x": long} {
			_, took := execute(b, facelive, "redact", video, "--data-dir", data, "-o", output, "--force")
			b.ReportMetric(took.memory, "MB"+suffix)
			b.ReportMetric(took.cpu, "cpu-s"+suffix)
		}
	})
}

// scoreEveryPair keeps each two of a scene's people in turn, and then hides only them.
func scoreEveryPair(b *testing.B, video, data string) {
	library := gallery.New(testkit.Store(b, data), testkit.Pack(b, models.Dual))
	require.NoError(b, library.Update(b.Context(), jobs.Silent))
	plan, err := Analyse(b.Context(), library, video, Options{})
	require.NoError(b, err)
	scene := readTruth(b, video)
	var all, hiding tally
	leastHidden, mostArea, clears := 100.0, 0.0, []float64{}
	for _, pair := range scene.pairs() {
		choice := Choice{Style: Fill}
		for _, name := range pair {
			person, err := library.Store.Find(name)
			require.NoError(b, err)
			choice.Keep = append(choice.Keep, person.ID)
		}
		hiding.add(scene.score(plan.Mask(Choice{Hide: choice.Keep, Style: Fill}), func(name string) bool { return !slices.Contains(pair, name) }))
		sum := scene.score(plan.Mask(choice), func(name string) bool { return slices.Contains(pair, name) })
		all.add(sum)
		hidden, area, clear := sum.shares()
		leastHidden, mostArea, clears = min(leastHidden, hidden), max(mostArea, area), append(clears, clear)
	}
	b.Logf("clear, by pair: %.1f", clears)
	_, _, clear := all.shares()
	b.ReportMetric(leastHidden, "least-hidden-%")
	b.ReportMetric(mostArea, "most-area")
	b.ReportMetric(clear, "clear-%")
	hidden, _, clear := hiding.shares()
	b.ReportMetric(hidden, "hide-hidden-%")
	b.ReportMetric(clear, "hide-clear-%")
}
