package main

import (
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/internal/engine/demo"
	"facelive/internal/history"
	"facelive/internal/testkit"
)

// lateVisit has an empty room, and then Grace Hopper.
func lateVisit(x float64) demo.Clip {
	return testkit.Clip(testkit.Stand(assets.GraceHopper, x, time.Second, 4*time.Second))
}

func frameAt(t *testing.T, path string, at time.Duration) *capture.Frame {
	video, err := capture.OpenFile(t.Context(), path)
	require.NoError(t, err)
	defer video.Close()
	_, err = video.SkipTo(at)
	require.NoError(t, err)
	f, err := video.Frame()
	require.NoError(t, err)
	return f
}

func TestATurnedVideoIsRighted(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	u := newUser(t)
	u.run(0, "enroll", "Grace", u.grace)
	for quarters := 1; quarters < 4; quarters++ {
		video, degrees := testkit.SidewaysVideo(t, lateVisit(testkit.Left), quarters), strconv.Itoa(90*quarters)
		noticed, told := u.tracks(video, "--boxes"), u.tracks(video, "--boxes", "--rotate", degrees)
		require.Len(t, noticed, 1, degrees)
		require.Len(t, told, 1, degrees)
		assert.Equal(t, []string{"Grace"}, shown(noticed), degrees)
		assert.Equal(t, told[0].Boxes, noticed[0].Boxes, degrees)
	}
}

func TestARightedVideoIsBlurredFromItsFirstFace(t *testing.T) {
	testkit.NeedNeural(t)
	u, video, output := newUser(t), testkit.SidewaysVideo(t, lateVisit(testkit.Left), 1), filepath.Join(t.TempDir(), "out.mp4")
	assert.Contains(t, u.run(0, "process", video, "--blur", "all", "--output", output).err, "--rotate 90")
	first := frameAt(t, output, time.Second)
	assert.Equal(t, [2]int{480, 270}, [2]int{first.Width, first.Height})
	plain, err := frameAt(t, video, time.Second).Turned(1)
	require.NoError(t, err)
	head := face.Detection{Box: face.Box{X: 75, Y: 80, W: 60, H: 80}}
	before, after := detect.Assess(plain, head), detect.Assess(first, head)
	assert.Less(t, after.Resembles(&before), 0.8)

	assert.NotContains(t, u.run(0, "process", video, "--rotate", "0", "--output", output).err, "--rotate")
	assert.Equal(t, 270, frameAt(t, output, 0).Width)
}

func TestSomebodyLyingDownTurnsNoVideo(t *testing.T) {
	testkit.NeedNeural(t)
	u, clip := newUser(t), testkit.Clip(testkit.Stand(assets.GraceHopper, 240, 0, 6*time.Second))
	for _, angles := range [][2]float64{{0, 90}, {90, 0}} {
		video := testkit.TurnedVideo(t, clip, func(at time.Duration) float64 { return angles[at/(3*time.Second)] })
		got := u.run(0, "process", video)
		assert.NotContains(t, got.err, "--rotate", angles)
		assert.Regexp(t, `\d tracks?\n`, got.out, angles)
	}
}

func TestATiltedFaceIsNamed(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	u := newUser(t)
	u.run(0, "enroll", "Grace", u.grace)
	for name, degrees := range map[string]func(time.Duration) float64{
		"left":         func(time.Duration) float64 { return 45 },
		"right":        func(time.Duration) float64 { return -45 },
		"keeling over": func(at time.Duration) float64 { return 40 * max(at.Seconds()-2, 0) },
	} {
		tracks := u.tracks(testkit.TurnedVideo(t, lateVisit(240), degrees))
		require.Len(t, tracks, 1, name)
		assert.Equal(t, []string{"Grace"}, shown(tracks), name)
		assert.InDelta(t, 3.9, tracks[0].End, 0.15, name)
	}
}

func TestRotateInEveryCommand(t *testing.T) {
	t.Parallel()
	u, video := newUser(t), testkit.SidewaysVideo(t, lateVisit(240), 3)
	for _, command := range []string{"process", "run", "kiosk", "index", "enroll"} {
		assert.Contains(t, u.run(2, command, "--rotate", "45").err, "0|90|180|270", command)
	}
	settings := testkit.File(t, t.TempDir(), "facelive.yml", []byte("cameras:\n  - source: whip\n    rotate: -90\n"))
	assert.Contains(t, u.run(2, "run", "--config", settings).err, "line 3: camera 1: rotate should be 0, 90, 180 or 270")

	u.run(0, "enroll", "Grace", video, "--rotate", "270")
	assert.Equal(t, 1, lines[history.Outcome](t, u.run(0, "index", video, "--rotate", "270", "--json").out)[0].Tracks)
	assert.Contains(t, u.run(0, "run", video, "--rotate", "270", "--listen", "127.0.0.1:0").out, "Grace arrived")
}
