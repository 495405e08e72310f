package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/internal/history"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

// numbered makes files of 12 s, by their names and ffmpeg's options. Grace shows from 1 s to 2 s at the left, and Eileen from
// 10.5 s at the right. Each frame has its number in its top left corner, as eight bits of 16 pixels.
func numbered(t *testing.T, kinds map[string]string) (dir string) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not on the PATH")
	}
	ffmpeg := func(arguments, output string) {
		out, err := exec.Command("ffmpeg", append(strings.Fields("-v error "+arguments), output)...).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	scene := testkit.Video(t, testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, time.Second, 2*time.Second),
		testkit.Stand(assets.EileenCollins, testkit.Right, 10500*time.Millisecond, 12*time.Second)))
	plain, dir := filepath.Join(t.TempDir(), "plain.mp4"), t.TempDir()
	ffmpeg("-i "+scene+" -f lavfi -i color=s=128x16:r=10:d=12,geq=16+219*mod(floor(N/pow(2\\,floor(X/16)))\\,2):128:128 -f lavfi -i sine=d=13:r=16000 "+
		"-filter_complex [0][1]overlay -pix_fmt yuv420p -preset veryfast -g 20", plain)
	for name, options := range kinds {
		ffmpeg(strings.ReplaceAll(options, "PLAIN", plain), filepath.Join(dir, name))
	}
	return dir
}

const (
	copied      = "-i PLAIN -c copy"
	soundFirst  = "-itsoffset 0.85 -i PLAIN -i PLAIN -map 0:v -map 1:a -c copy"
	startsAtTen = " -output_ts_offset 10"
	toWebM      = " -c:v libvpx -deadline realtime -cpu-used 8 -b:v 1M -c:a libopus -fps_mode passthrough -enc_time_base:v 1:1000"
)

// showsFrame waits for the player to show the frame of a number, which it reads from the picture.
func (v visitor) showsFrame(number int, name string) {
	v.t.Helper()
	const read = `() => {
		const video = document.querySelector(".player video");
		if (!video || video.readyState < 2 || video.seeking) return -1;
		const canvas = new OffscreenCanvas(128, 16).getContext("2d");
		canvas.drawImage(video, 0, 0);
		return [0, 1, 2, 3, 4, 5, 6, 7].reduce((sum, bit) => sum + (canvas.getImageData(16 * bit + 8, 8, 1, 1).data[1] > 128) * 2 ** bit, 0);
	}`
	shown := -1
	for began := time.Now(); shown != number && time.Since(began) < patience/3; time.Sleep(20 * time.Millisecond) {
		shown = v.MustEval(read).Int()
	}
	require.Equal(v.t, number, shown, name)
}

// boxes waits for a name's box, and returns how far across the picture its middle is, in a clip's pixels.
func (v visitor) boxes(name string) float64 {
	v.t.Helper()
	return v.Timeout(patience).MustElement(fmt.Sprintf(`.player button.face[aria-label^=%q]:not([hidden])`, name)).MustEval(`() => {
		const [box, picture] = [this, this.closest(".picture")].map((element) => element.getBoundingClientRect());
		return 480 * (box.x + box.width / 2 - picture.x) / picture.width;
	}`).Num()
}

func TestThePlayerShowsTheFrameThatATimeMeans(t *testing.T) {
	testkit.NeedNeural(t)
	u, dir := newUser(t), numbered(t, map[string]string{
		"late.mp4": copied + startsAtTen, "sound-first.mp4": soundFirst, "both.mkv": soundFirst + startsAtTen, "sound-first.webm": soundFirst + toWebM, "transport.ts": soundFirst,
	})
	u.run(0, "enroll", "Grace", u.grace)
	u.run(0, "enroll", "Eileen", u.eileen)
	u.run(0, "index", dir)
	v, r := newVisitor(t), u.serve("--no-webcam")
	var inReel []int // from half a second before her, to the end
	for _, a := range lines[store.Appearance](t, u.run(0, "search", "Eileen", "--json").out) {
		name := filepath.Base(a.Source)
		v.MustNavigate(r.address + "#/videos/" + a.Video + "?t=1.5")
		v.see("h1", name)
		v.showsFrame(15, name)
		assert.InDelta(t, testkit.Left, v.boxes("Grace"), 25, name)
		v.Keyboard.MustType(input.ArrowRight, input.Period)
		v.showsFrame(66, name)
		v.MustWait(`() => !document.querySelector(".player button.face:not([hidden])") && location.hash.endsWith("?t=6.6")`)
		v.MustElement(".player video").MustEval(`() => { // a key comes after a seek has ended, and before its frame is told of
			Object.defineProperty(this, "seeking", { value: false, configurable: true });
			for (const key of ["ArrowLeft", ","]) dispatchEvent(new KeyboardEvent("keydown", { key }));
			delete this.seeking;
		}`)
		v.showsFrame(15, name)

		v.MustElement(`.lane button[aria-label^="Eileen"]`).MustEval(`() => { this.click(); document.querySelector(".controls button").click() }`)
		v.showsFrame(int(10*a.Start+0.5), name)
		assert.InDelta(t, testkit.Right, v.boxes("Eileen"), 25, name)
		assert.Equal(t, "0:10 / 0:12", v.MustElement(".player .time").MustText(), name)
		assert.Equal(t, strings.HasPrefix(name, "sound-first"), v.MustElement(".hints p").MustProperty("hidden").Bool(), "%s is played as it is", name)
		for number := int(10*a.Start+0.5) - 5; number < 120; number++ {
			inReel = append(inReel, number)
		}
	}

	// The last is converted, and plays on from one piece into the next.
	v.MustElement(".controls input").MustEval(`() => { this.value = 9.5; this.dispatchEvent(new Event("input")) }`)
	v.showsFrame(95, "before the seam")
	v.Keyboard.MustType(input.Space)
	v.see(".player .time", "0:12 / 0:12")
	v.showsFrame(119, "at the end")
	v.see(".controls button", "Play")
	v.shoot("player")
	v.assertClean()

	reel := filepath.Join(t.TempDir(), "reel.mp4")
	u.run(0, "search", "Eileen", "--reel", reel)
	video, err := capture.OpenFile(t.Context(), reel)
	require.NoError(t, err)
	defer video.Close()
	for i, want := range inReel {
		_, err := video.Next()
		require.NoError(t, err)
		f, err := video.Frame()
		require.NoError(t, err)
		number := 0
		for bit := range 8 {
			number += int(f.Pix[8*f.Width+16*bit+8]/128) << bit
		}
		require.Equal(t, want, number, "frame %d of the reel", i)
	}
}

func (v visitor) drop(photo []byte) {
	v.MustEval(`(bytes) => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))], "who.jpg"));
		dispatchEvent(new DragEvent("drop", { dataTransfer }));
	}`, base64.StdEncoding.EncodeToString(photo))
}

func TestALibraryInABrowser(t *testing.T) {
	testkit.NeedNeural(t)
	u, root := newUser(t), t.TempDir()
	dir := filepath.Join(root, "Zoë #1 & 2") // which must be escaped in an address
	require.NoError(t, os.Rename(footage(t, 1), dir))
	testkit.File(t, dir, "broken.mov", []byte("no video"))
	u.run(0, "enroll", markup, u.grace)
	s := testkit.Store(t, u.data)
	for i := range 130 { // files that have gone, from long ago
		old := store.Video{ID: fmt.Sprint(i), Recorded: store.Moment{Time: time.Unix(1e9+20_000*int64(i), 0)}, Photo: true}
		require.NoError(t, s.AddVideo(old, store.File{Path: fmt.Sprintf("/gone/%d.jpg", i), Video: old.ID}, store.Reading{}))
	}
	v, r := newVisitor(t), u.serve("--no-webcam", "--index-root", root)
	v.MustNavigate(r.address + "#/videos")
	v.press("a.button", "Folders")
	v.press("button", "Add a folder")
	v.see("dialog button", "#1 & 2")
	v.MustNavigateBack()
	v.MustWait(`() => !document.querySelector("dialog") && document.querySelector(".videos") !== null`)
	v.MustNavigateForward()
	v.press("button", "Add a folder")
	v.press("dialog button", "#1 & 2")
	v.see("dialog p", "2 videos and photos")
	v.shoot("browse")
	v.press("dialog button", "Add this folder")
	v.see(".folders p", "1 file indexed, with 2 tracks")
	v.see(".failures p", "Not a picture or a video")
	v.shoot("folders")

	v.press("nav a", "Videos")
	v.see(".videos .quiet", markup+", 1 stranger")
	v.MustWait(`() => document.querySelector(".thumbnail > img").naturalWidth === 400`)
	v.see("a.quiet", "1 file could not be read")
	v.shoot("videos")
	v.MustElement("select[name=kind]").MustSelect("Photos")
	v.MustWait(`() => location.hash === "#/videos?kind=photo" && !document.querySelector(".cast *")`)
	v.MustWait(`() => { scrollTo(0, 1e6); return document.querySelectorAll(".videos a").length === 130 }`)
	scroll := v.MustEval(`() => { scrollTo(0, document.body.scrollHeight - 2000); return scrollY }`).Int()
	v.press(".videos a", "0.jpg")
	v.see(".unplayable", "index it again")
	v.MustNavigateBack()
	v.MustWait(`(scroll) => scrollY === scroll && document.querySelector("select[name=kind]").value === "photo"`, scroll)

	v.drop(testkit.Photo(t, testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 0, time.Second))))
	v.MustElement(`button[aria-label="Face 1"]`).MustClick()
	v.see(".sought .faces span", markup)
	v.MustElement(`.sought img[alt="The face sought"]`)
	v.shoot("sought")
	v.press(".sought .faces a", "0.mp4")
	v.boxes("Zoë")
	v.exports(dir)
	v.MustNavigateBack()
	v.see(".sought h2", "1 appearance")
	v.press("button", "Another face")
	v.MustElement(`button[aria-label="Face 2"]`).MustClick()
	v.see(".sought .faces span", "0:03")

	v.press("a.button", "Folders")
	v.press("button", "Remove…")
	v.press("dialog label", "Erase its tracks")
	v.shoot("remove")
	v.press("dialog button", "Remove")
	v.see("#toasts p", "2 tracks are erased")
	v.see("h2", "No folder is watched")
	v.assertClean()
	assert.Empty(t, lines[history.Stranger](t, u.run(0, "strangers", "--json").out))
}
