package main

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/internal/engine/demo"
	"facelive/internal/testkit"
	"facelive/models"
)

// meeting has Grace Hopper on the left, and Eileen Collins on the right.
func meeting(length time.Duration) demo.Clip {
	return testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, length), testkit.Stand(assets.EileenCollins, testkit.Right, 0, length))
}

func TestProcess(t *testing.T) {
	t.Parallel()
	u, video := newUser(t), testkit.Video(t, meeting(2*time.Second))
	// The classic pack is sure of a face only as one camera sees it.
	u.run(0, "enroll", "Zoë", video, "--face", "1")

	t.Run("JSON", func(t *testing.T) {
		u.t = t
		byStatus := map[any]map[string]any{}
		for _, track := range lines[map[string]any](t, u.run(0, "process", "--json", "--boxes", video).out) {
			byStatus[track["status"]] = track
		}
		known, unknown := byStatus["known"], byStatus["unknown"]
		if unknown == nil && testkit.PackName() == models.Classic { // it is as unsure of a stranger
			unknown = byStatus["undecided"]
		}
		require.Subset(t, known, map[string]any{"source": video, "name": "Zoë", "person": u.people()[0].ID, "start": 0.0, "end": 1.9})
		require.Subset(t, unknown, map[string]any{"name": nil, "person": nil, "labels": []any{}})
		assert.NotEqual(t, known["track"], unknown["track"])
		assert.Contains(t, known, "confidence")
		label := known["labels"].([]any)[0]
		assert.Contains(t, label, "t")
		assert.Subset(t, label, map[string]any{"name": "Zoë"})
		assert.InDeltaSlice(t, []any{0.0, 65.0, 65.0, 85.0, 110.0}, known["boxes"].([]any)[0], 30)
	})
	t.Run("a bad input does not stop the rest", func(t *testing.T) {
		u.t = t
		got := u.run(1, "process", "missing.mp4", video)
		assert.Regexp(t, `0:00.0 +0:01.9 .*Zoë\n`, got.out)
		assert.Contains(t, got.err, "missing.mp4: no such file")
	})
	t.Run("each method", func(t *testing.T) {
		u.t = t
		for _, method := range []string{"adnt", "pml", "mean"} {
			tracks := u.tracks(video, "--method", method)
			require.Len(t, tracks, 2)
			if testkit.PackName() == models.Neural {
				assert.Equal(t, []string{"Zoë"}, shown(tracks), method)
			}
		}
	})
}

func TestProcessStoresNothing(t *testing.T) {
	u, drawn := newUser(t), filepath.Join(t.TempDir(), "drawn.jpg")
	got := u.run(0, "process", u.grace, "--output", drawn)
	assert.Contains(t, got.out, "1 track")
	assert.Contains(t, got.err, "Nobody is enrolled")
	assert.NoDirExists(t, u.data)
	picture, err := capture.ReadPhoto(drawn)
	require.NoError(t, err)
	assert.Equal(t, 320, picture.Width)
}

func TestBlurStopsAtTheLastFrameAnalysedOfAFileThatHasGrown(t *testing.T) {
	video, drawn := testkit.Video(t, meeting(2*time.Second)), filepath.Join(t.TempDir(), "drawn.mp4")
	same := func(f *capture.Frame) (*capture.Frame, error) { return f, nil }
	require.NoError(t, record(t.Context(), video, drawn, 5, same, (&program{err: io.Discard}).newMeter()))
	assert.Equal(t, 400*time.Millisecond, play(t, drawn))
}

// interrupter is a user who presses Ctrl-C at the first line of output.
type interrupter context.CancelFunc

func (i interrupter) Write(p []byte) (int, error) {
	i()
	return len(p), nil
}

func TestCtrlCLeavesAPlayableFile(t *testing.T) {
	clip := testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, time.Second))
	clip.Length = 20 * time.Second
	u, drawn := newUser(t), filepath.Join(t.TempDir(), "drawn.mp4")
	ctx, cancel := context.WithCancel(t.Context())
	var said strings.Builder
	status := (&program{out: interrupter(cancel), err: &said}).execute(ctx, u.call("process", testkit.Video(t, clip), "--json", "--output", drawn))
	assert.Equal(t, 1, status)
	assert.Contains(t, said.String(), "interrupted")
	last := play(t, drawn)
	assert.Greater(t, last, time.Second)
	assert.Less(t, last, clip.Length/2)
}
