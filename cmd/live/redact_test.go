package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/internal/testkit"
)

// isBare reports whether the face at a place of a meeting looks as it does in the source.
func isBare(source, output *capture.Frame, x float64) bool {
	head := face.Detection{Box: face.Box{X: x - 35, Y: 80, W: 60, H: 80}}
	before, after := detect.Assess(source, head), detect.Assess(output, head)
	return after.Resembles(&before) > 0.93
}

func TestRedact(t *testing.T) {
	testkit.NeedNeural(t)
	t.Parallel()
	u, video, dir := newUser(t), testkit.Video(t, meeting(time.Second)), t.TempDir()
	u.run(0, "enroll", "Grace", u.grace)
	u.run(0, "enroll", "Eileen", u.eileen)
	out := filepath.Join(dir, "out.mp4")
	bare := func() [2]bool {
		source, first := frameAt(t, video, 0), frameAt(t, out, 0)
		return [2]bool{isBare(source, first, testkit.Left), isBare(source, first, testkit.Right)}
	}

	assert.Regexp(t, `(?s)1 track hidden, 1 kept.* kept +Grace`, u.run(0, "redact", video, "--keep", "grace", "-o", out).out)
	assert.Equal(t, [2]bool{true, false}, bare())
	assert.Equal(t, []string{"Grace"}, shown(u.tracks(out)))
	done := lines[redaction](t, u.run(0, "redact", "--hide", "Grace", "Eileen", video, "-o", out, "--force", "--json", "--style", "mosaic").out)
	assert.Equal(t, [2]bool{false, false}, bare())
	assert.Equal(t, 10, done[0].Frames)
	assert.Len(t, done[0].Tracks, 2)

	for reason, args := range map[string][]string{
		"--force replaces it":         {video, "-o", out},
		"would overwrite the input":   {video, "-o", video, "--force"},
		`"Bo" was not found`:          {video, "--keep", "Grace,Bo", "-o", dir},
		"neither a file nor a person": {video, "--hide", "Grace", "Eilen", "-o", dir},
		"none of the others can be":   {video, "--hide", "Grace", "--keep", "Eileen", "-o", dir},
		"say where to write":          {video},
		"must be a folder":            {video, u.grace, "-o", out},
		"writes a video as .mp4":      {video, "-o", filepath.Join(dir, "out.avi")},
		"the folder to be read":       {dir, "-o", dir},
	} {
		assert.Contains(t, u.run(2, append([]string{"redact"}, args...)...).err, reason)
	}

	album := t.TempDir()
	testkit.File(t, album, "a.jpg", assets.GraceHopper)
	original := testkit.File(t, album, "best/a.jpg", assets.EileenCollins)
	assert.Contains(t, u.run(1, "redact", album, "-o", filepath.Dir(original), "--force").err, "would overwrite the input")

	t.Run("a folder", func(t *testing.T) {
		u.t = t
		testkit.File(t, dir, "sub/a.jpg", assets.GraceHopper)
		testkit.File(t, dir, "notes.txt", []byte("private"))
		testkit.File(t, dir, "broken.mov", []byte("no video"))
		require.NoError(t, os.Link(out, filepath.Join(dir, "out.avi")))
		public := filepath.Join(dir, "public")
		assert.Regexp(t, `(?s)broken.mov: not a picture or a video.*Left out: 1 file`, u.run(1, "redact", dir, "-o", public).err)
		assert.Contains(t, u.run(1, "redact", dir, "-o", public).err, "a.jpg would overwrite the input, or a file in its folder")
		written, _ := filepath.Glob(filepath.Join(public, "*"))
		assert.Equal(t, []string{public + "/out.avi.mp4", public + "/out.mp4", public + "/sub"}, written)
	})
	t.Run("process --blur", func(t *testing.T) {
		u.t = t
		u.run(0, "people", "remove", "Eileen")
		assert.Contains(t, u.run(0, "process", video, "--blur", "strangers", "--plain", "-o", out).out, "Grace")
		assert.Equal(t, [2]bool{true, false}, bare(), "she is kept from her first frame")
		assert.Contains(t, u.run(0, "process", video, "--blur", "all", "-o", out).err, "--plain leaves them out")
		labelled := frameAt(t, out, 0)
		u.run(0, "process", video, "--blur", "all", "--plain", "-o", out)
		// A name's label is green, and nothing else in the clip is.
		green := func(f *capture.Frame) (n int) {
			for _, v := range f.Plane(2).Pix {
				if v < 92 {
					n++
				}
			}
			return n
		}
		assert.Positive(t, green(labelled))
		assert.Zero(t, green(frameAt(t, out, 0)))
	})
}
