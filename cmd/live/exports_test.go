package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

// remuxed returns a clip of Grace, and then Eileen, in a file that FFmpeg makes. In its options, CLIP stands for the clip.
func remuxed(t *testing.T, path, options string) string {
	clip := testkit.Video(t, testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 2*time.Second, 3*time.Second)))
	out, err := exec.Command("ffmpeg", append(strings.Fields(strings.Replace("-v error "+options, "CLIP", clip, 1)), path)...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return path
}

func TestExportsCountAsAPlayerDoes(t *testing.T) {
	t.Parallel()
	u, dir := newUser(t), t.TempDir()
	const lateByASound = "-itsoffset 0.85 -i CLIP -f lavfi -t 4 -i sine -c:v copy -c:a pcm_s16le"
	for name, c := range map[string]struct {
		options string
		lead    float64
	}{"sound.mov": {lateByASound, 0.85}, "sound.mkv": {lateByASound, 0.85}, "segment.ts": {"-i CLIP -c copy -output_ts_offset 10", 0}} {
		path := remuxed(t, filepath.Join(dir, name), c.options)
		u.run(0, "index", path)
		found := lines[store.Appearance](t, u.run(0, "search", "--file", path, "--json").out)
		require.Len(t, found, 2, name)
		assert.Zero(t, found[0].Start, "JSON counts from the first frame")
		for _, command := range [][]string{{"search", "--file", path}, {"process", path}} {
			rows, err := csv.NewReader(strings.NewReader(u.run(0, append(command, "--format", "csv")...).out)).ReadAll()
			require.NoError(t, err)
			start, _ := strconv.ParseFloat(rows[2][2], 64)
			assert.InDelta(t, found[1].Start+c.lead, start, 0.002, "%s %s", command[0], name)
		}
		assert.Contains(t, u.run(0, "search", "--file", path, "--format", "vtt").out, fmt.Sprintf("\n00:00:0%.3f -->", c.lead))
	}
	assert.Regexp(t, `,date\r\n.*,20\d\d-\d\d-\d\d \d\d:\d\d:\d\d\r\n`, u.run(0, "search", "--file", dir, "--format", "csv", "--dates").out)
	require.NoError(t, os.Remove(filepath.Join(dir, "sound.mov")))
	assert.Contains(t, u.run(0, "search", "--file", dir, "--format", "csv").err, "1 file could not be opened")
	assert.Contains(t, u.run(1, "search", "--file", dir, "--format", "edl").err, "sound.mov was not found")
}

func TestNamesReachAnEditorAndAPhotoLibrary(t *testing.T) {
	testkit.NeedNeural(t)
	t.Parallel()
	u, dir := newUser(t), t.TempDir()
	film := remuxed(t, filepath.Join(dir, "film.mov"), "-i CLIP -r 30000/1001 -preset ultrafast -timecode 01:00:59;00")
	const rated = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="4"/></rdf:RDF>`
	testkit.File(t, dir, "grace.jpg", assets.GraceHopper)
	adobes := testkit.File(t, dir, "grace.XMP", []byte(rated))
	u.run(0, "enroll", "Grace", u.grace)
	u.run(0, "index", dir)

	assert.Regexp(t, `(?s)^TITLE: Grace\r\nFCM: DROP FRAME.* V +C +01:00:59;00 01:01:00;\d\d 01:00:00;00 `, u.run(0, "search", "Grace", "--format", "edl").out)
	assert.Contains(t, u.run(0, "search", "--file", film, "--format", "fcpxml").out, `start="109771662/30000s"`)
	assert.Contains(t, u.run(0, "search", "Grace", "--format", "xmeml").out, "<string>01:00:59;00</string>")
	assert.Contains(t, u.run(2, "search", "Grace", "--file", "*.jpg", "--format", "edl").err, "in an indexed video")

	read := func(path string) string {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(text)
	}
	assert.Contains(t, u.run(0, "search", "Grace", "--xmp").err, "Wrote 2 sidecars")
	assert.Contains(t, read(film+".xmp"), ">People/Grace<")
	assert.Regexp(t, `Rating="4".*>Grace<`, read(adobes))
	assert.Contains(t, u.run(0, "search", "--file", dir, "--xmp").err, "Wrote 0 sidecars; 2 had the names")
	outside := testkit.File(t, t.TempDir(), "empty.conf", nil)
	require.NoError(t, errors.Join(os.Rename(film+".xmp", film+".kept"), os.Symlink(outside, film+".xmp")))
	assert.Contains(t, u.run(1, "search", "Grace", "--xmp").err, "it is a link")
	assert.Empty(t, read(outside))
	require.NoError(t, os.Rename(film+".kept", film+".xmp"))
	u.run(0, "people", "remove", "Grace", "--yes")
	u.run(0, "search", "--file", dir, "--xmp")
	assert.NotContains(t, read(film+".xmp")+read(adobes), "Grace")
}

// exports tries the menu on the page of 0.mp4, which lies in a folder.
func (v visitor) exports(dir string) {
	v.MustEval(`() => { HTMLAnchorElement.prototype.click = new Proxy(HTMLAnchorElement.prototype.click, {
		apply: (click, link) => link.download ? window.saved = link.download : click.call(link) }) }`)
	for label, extension := range map[string]string{"A sheet": "csv", "Subtitles": "vtt", "Final Cut": "fcpxml", "Premiere": "xml", "Any editor": "edl"} {
		v.press("button:not([aria-busy])", "Export…")
		v.press("dialog button", label)
		v.MustWait(`(pattern) => new RegExp(pattern).test(window.saved)`, `^0 20\d\d-\d\d-\d\d\.`+extension+"$")
	}
	sidecar := filepath.Join(dir, "0.mp4.xmp")
	for _, answer := range []string{"Cancel", "Write sidecars"} {
		assert.NoFileExists(v.t, sidecar)
		v.press("button:not([aria-busy])", "Export…")
		v.shoot("export")
		v.press("dialog button", "Photo libraries")
		v.see("dialog h2", "Write XMP sidecars?")
		v.press("dialog button", answer)
	}
	v.see("#toasts p", "Wrote 1 sidecar")
	assert.FileExists(v.t, sidecar)
}
