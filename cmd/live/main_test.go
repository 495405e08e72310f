package main

import (
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/models"
)

// user calls the program with a data folder of their own.
type user struct {
	t             *testing.T
	data          string
	grace, eileen string // photos
}

func newUser(t *testing.T) user {
	dir := t.TempDir()
	return user{t, filepath.Join(dir, "data"), testkit.File(t, dir, "grace.jpg", assets.GraceHopper), testkit.File(t, dir, "eileen.jpg", assets.EileenCollins)}
}

// call fixes the pack, unless the test chooses the models itself.
func (u user) call(args ...string) []string {
	if testkit.PackName() == models.Classic && !strings.Contains(strings.Join(args, " "), "--models-dir") {
		args = append(args, "--pack", models.Classic)
	}
	return append(args, "--data-dir", u.data)
}

type output struct{ out, err string }

// run calls the program, which must exit with a status.
func (u user) run(status int, args ...string) output {
	u.t.Helper()
	var out, err strings.Builder
	require.Equal(u.t, status, (&program{out: &out, err: &err}).execute(u.t.Context(), u.call(args...)), "%q\n%s%s", args, &out, &err)
	return output{out.String(), err.String()}
}

func (u user) people() []store.Person {
	u.t.Helper()
	return lines[store.Person](u.t, u.run(0, "people", "--json").out)
}

func (u user) tracks(args ...string) []pipeline.Record {
	u.t.Helper()
	return lines[pipeline.Record](u.t, u.run(0, append([]string{"process", "--json"}, args...)...).out)
}

// lines decodes JSON Lines.
func lines[T any](t *testing.T, text string) (values []T) {
	t.Helper()
	for line := range strings.Lines(text) {
		var value T
		require.NoError(t, json.Unmarshal([]byte(line), &value), line)
		values = append(values, value)
	}
	return values
}

// shown returns every name that the tracks were ever given.
func shown(tracks []pipeline.Record) (names []string) {
	for _, track := range tracks {
		for _, label := range track.Labels {
			if label.Name != nil {
				names = append(names, *label.Name)
			}
		}
	}
	return names
}

// play decodes a whole video, and returns the time of its last frame.
func play(t *testing.T, path string) (last time.Duration) {
	t.Helper()
	video, err := capture.OpenFile(context.Background(), path)
	require.NoError(t, err)
	defer video.Close()
	for {
		at, err := video.Next()
		if err != nil {
			require.ErrorIs(t, err, io.EOF)
			require.False(t, video.Damaged())
			return last
		}
		last = at
	}
}

func TestWrongCallsExitWith2(t *testing.T) {
	u := newUser(t)
	for reason, args := range map[string][]string{
		"unknown command":           {"bogus"},
		"unknown flag":              {"people", "--bogus"},
		"neural|classic":            {"models", "--pack", "best"},
		"or give a pack's folder":   {"models", "verify", "best"},
		"give a name and":           {"enroll", "Grace"},
		"give the person's name":    {"enroll", u.grace, u.eileen},
		"cannot be empty":           {"enroll", " ", u.grace},
		"counts from 1":             {"enroll", "Grace", u.grace, "--face", "-1"},
		"goes with no name":         {"enroll", "--dir", ".", "Grace"},
		"control character":         {"people", "rename", "Grace", "a\x1bb"},
		"at least 1 arg":            {"process"},
		"fused|adnt|pml|mean":       {"process", u.grace, "--method", "guess"},
		"--boxes goes with --json":  {"process", u.grace, "--boxes"},
		"one video at a time":       {"process", u.grace, u.eileen, "-o", "out.mp4"},
		"would overwrite the input": {"process", u.grace, "-o", u.grace},
		"writes FILE.mp4":           {"demo", "-o", "demo.avi"},
	} {
		got := u.run(2, args...)
		assert.Contains(t, got.err, reason)
		assert.Contains(t, got.err, "--help")
		assert.Empty(t, got.out)
	}
	assert.NoDirExists(t, u.data)
}

func TestDemo(t *testing.T) {
	t.Parallel()
	u, video := newUser(t), filepath.Join(t.TempDir(), "demo.mp4")
	got := u.run(0, "demo", "--output", video)
	assert.Regexp(t, `(?m)^  2 .*\(unknown\)$`, got.out)
	assert.Regexp(t, `(?m)^  1 .*Grace Hopper$`, got.out)
	assert.InDelta(t, 6, play(t, video).Seconds(), 0.1)
	assert.NoDirExists(t, u.data)
}

func TestModels(t *testing.T) {
	u, dir := newUser(t), t.TempDir()
	assert.Regexp(t, `neural .*Apache-2.0 +not ready.*\nclassic .* ready\n`, u.run(0, "models", "--models-dir", dir).out)
	assert.Contains(t, u.run(1, "models", "fetch", "--models-dir", dir).err, "FACELIVE_OFFLINE forbids downloads")
	testkit.File(t, dir, filepath.Base(models.Addresses()[0]), []byte("half a file"))
	assert.Contains(t, u.run(1, "models", "verify", "--models-dir", dir).err, "SHA-256 is wrong")
	assert.Contains(t, u.run(0, "models", "verify").out, "The "+testkit.PackName()+" pack is ready")
}

func TestDoctor(t *testing.T) {
	u := newUser(t)
	assert.Regexp(t, `(?s)ok +OpenCV.*ok +Models.*ok +Backend.*Cameras.*ok +Data folder`, u.run(0, "doctor").out)
	assert.NoDirExists(t, u.data)
	testkit.File(t, u.data, "facelive.db", assets.GraceHopper)
	assert.Regexp(t, `(?s)FAIL +Models.*models fetch.*FAIL +Data folder.*facelive restore`, u.run(1, "doctor", "--models-dir", t.TempDir()).out)
}

func TestFromClassicUpToNeuralAndNeverBack(t *testing.T) {
	u, without := newUser(t), "--models-dir="+t.TempDir()
	for _, args := range [][]string{{"enroll", "Grace", u.grace, without}, {"process", u.grace, without}} {
		assert.Regexp(t, `(?s)Warning: using the classic pack.*facelive models fetch`, u.run(0, args...).err)
	}
	assert.Contains(t, u.run(1, "process", u.grace, without, "--pack", "neural").err, "facelive models fetch")

	t.Run("with the files", func(t *testing.T) {
		testkit.NeedNeural(t)
		u.t = t
		assert.Equal(t, []string{"Grace"}, shown(u.tracks(u.grace, u.eileen)))
		assert.Regexp(t, `(?s)uses the neural pack.*facelive models fetch`, u.run(1, "process", u.grace, without).err)
		assert.Empty(t, u.run(0, "process", u.grace, without, "--pack", "classic").err)
	})
}
