package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/history"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

// footage returns a folder of clips, in each of which Grace is followed by Eileen.
func footage(t *testing.T, clips int) string {
	dir := t.TempDir()
	for i := range clips {
		x := float64(testkit.Left + 4*i)
		require.NoError(t, testkit.Clip(testkit.Stand(assets.GraceHopper, x, 0, time.Second),
			testkit.Stand(assets.EileenCollins, testkit.Right, 3*time.Second, 4*time.Second)).Write(filepath.Join(dir, fmt.Sprintf("%d.mp4", i))))
	}
	return dir
}

func (u user) strangers() []history.Stranger {
	u.t.Helper()
	return lines[history.Stranger](u.t, u.run(0, "strangers", "--json").out)
}

func TestFromIndexToReel(t *testing.T) {
	testkit.NeedNeural(t)
	t.Parallel()
	u, dir := newUser(t), footage(t, 2)
	broken := testkit.File(t, dir, "sub/broken.mov", []byte("no video"))
	assert.Regexp(t, `(?s)2 files indexed, with 4 tracks.*1 file could not be read:\n  \Q`+broken+`\E: not a picture or a video`, u.run(1, "index", dir).err)
	require.Len(t, u.strangers(), 2)

	u.run(0, "enroll", "Grace", u.grace)
	eileen := fmt.Sprint(u.strangers()[0].ID)
	assert.Contains(t, u.run(0, "strangers", eileen).out, "1.mp4")
	assert.Contains(t, u.run(0, "strangers", "move", u.strangers()[0].Tracks[0].ID).out, "belongs to stranger 3")
	u.run(0, "strangers", "merge", "3", eileen)
	assert.Contains(t, u.run(0, "strangers", "name", eileen, "<Eileen>").out, "is <Eileen>")
	assert.Empty(t, u.strangers())

	reel := filepath.Join(t.TempDir(), "reel.mp4")
	found := lines[store.Appearance](t, u.run(0, "search", "<eileen>", "--json", "--reel", reel).out)
	require.Len(t, found, 2)
	assert.InDelta(t, 3, found[0].Start, 0.35)
	assert.InDelta(t, 2.7, play(t, reel).Seconds(), 0.6)
	assert.Contains(t, u.run(2, "search", "Grace", "--reel", found[0].Source).err, "would overwrite")
	assert.Contains(t, u.run(1, "search", "Grace", "--format", "vtt").err, "in several")
	assert.Regexp(t, `^WEBVTT\n\n.* --> .*\n&lt;Eileen&gt;\n$`, u.run(0, "search", "<Eileen>", "--format", "vtt", "--file", "0.mp4").out)
	assert.Equal(t, 3, strings.Count(u.run(0, "search", "--photo", u.grace, "--format", "CSV").out, "\r\n"))

	assert.Contains(t, u.run(0, "index", "--forget", found[0].Source).out, "forgotten, with 2 tracks")
	assert.Contains(t, u.run(0, "search", "Grace").err, "1 appearance,")
}

func TestSlipsOfTheHandLoseNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "enroll", "Grace", u.grace)
	u.run(0, "index", u.eileen)
	for reason, args := range map[string][]string{
		"is empty": {"index", "--forget", ""}, "folder comes first": {"people", "export", "grace"},
		"overwrite an indexed": {"process", u.grace, "-o", u.eileen}, "format json": {"search", "Grace", "--json", "--format", "csv"},
	} {
		assert.Contains(t, u.run(2, args...).err, reason)
	}
	u.run(0, "people", "import", testkit.File(t, t.TempDir(), "roster.csv", []byte("name,id\nGrace,7\nHopper,8")))
	assert.Contains(t, u.run(0, "people", "merge", "Hopper", "Grace").err, "The id 8 is dropped")
}

func TestProcessFormats(t *testing.T) {
	t.Parallel()
	u, clip := newUser(t), filepath.Join(footage(t, 1), "0.mp4")
	u.run(0, "enroll", "=Grace", u.grace)
	assert.Regexp(t, `^\x{feff}source,track,start,end,name,confidence\r\n.*,1,0,0\.9,'=Grace,[\d.]+\r\n.*,2,[\d.]+,3\.9,,\r\n$`, u.run(0, "process", clip, "--format", "csv").out)
	assert.Contains(t, u.run(0, "process", clip, "--format", "vtt").out, "WEBVTT\n\n00:00:00.000 --> 00:00:00.900\n=Grace\n")
	assert.Regexp(t, `^1,1(,[\d.]+){4},1,-1,-1,-1\n2,1,(?s:.*)\n40,2,.*\n$`, u.run(0, "process", clip, "--format", "mot").out)
	assert.Contains(t, u.run(2, "process", clip, clip, "--format", "mot").err, "one video at a time")
}

func TestIndexingIsTakenUpAfterAKill(t *testing.T) {
	t.Parallel()
	u, dir := newUser(t), footage(t, 8)
	child := u.child("index", dir)
	out := &transcript{}
	child.Stdout = out
	require.NoError(t, child.Start())
	require.Eventually(t, func() bool { return out.String() != "" }, patience, time.Millisecond)
	kill(t, child)

	results := map[history.Result]int{}
	for _, o := range lines[history.Outcome](t, u.run(0, "index", dir, "--json").out) {
		results[o.Result]++
		assert.Equal(t, 2, o.Tracks)
	}
	assert.Positive(t, results[history.Known])
	assert.Equal(t, 8, results[history.Known]+results[history.Indexed])
}

func kill(t *testing.T, child *exec.Cmd) {
	require.NoError(t, child.Process.Kill())
	require.ErrorContains(t, child.Wait(), "killed")
}

func TestSharedStrangers(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	three, one := newUser(t), newUser(t)
	three.run(0, "index", testkit.Shared(t, "real/three-people.avi"))
	assert.Len(t, three.strangers(), 3, "a face that darts about is blurred, and still the same")
	one.run(0, "index", testkit.Shared(t, "real/webcam-day.wmv"), testkit.Shared(t, "real/webcam-dark.wmv"))
	assert.Len(t, one.strangers(), 1)
}

func TestTheArchiveInABrowser(t *testing.T) {
	testkit.NeedNeural(t)
	u, dir := newUser(t), footage(t, 2)
	old := filepath.Join(dir, "old.avi") // which no browser plays
	require.NoError(t, exec.Command("ffmpeg", "-v", "error", "-i", filepath.Join(dir, "1.mp4"), "-c:v", "mpeg4", "-q:v", "3", old).Run())
	u.run(0, "index", dir)
	v, r := newVisitor(t), u.serve("--no-webcam")
	v.MustNavigate(r.address)
	v.press("nav a", "Strangers")
	v.see(".faces span", "3 times")
	v.shoot("wall")
	v.press(".faces a", "Stranger 2")
	v.press(".faces button", "Move out")
	v.see("p", "Seen 2 times")
	v.shoot("stranger")
	v.press("nav a", "Strangers")
	v.MustElement(`input[aria-label^="Choose stranger 2"]`).MustClick()
	v.MustElement(`input[aria-label^="Choose stranger 3"]`).MustClick()
	v.press("button", "Merge the chosen")
	v.MustWait(`() => document.querySelectorAll(".faces li").length === 2`)
	v.MustElement(`li:has([href="#/strangers/2"]) button`).MustClick()
	v.answer(markup, "Save")
	v.MustWait(`() => document.querySelectorAll(".faces li").length === 1`)

	v.press("nav a", "Videos")
	v.press(".videos a", "old.avi")
	v.see(".hints p:not([hidden])", "converted")
	v.press(".timeline a", markup)
	v.see("h2", "3 appearances")
	v.shoot("appearances")
	v.assertClean()
}
