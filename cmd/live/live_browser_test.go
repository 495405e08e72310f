package main

import (
	"net/url"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtsptest"
)

// tab opens another tab of the same browser, which runs a script before each page.
func (v visitor) tab(address, script string) visitor {
	page := v.Browser().MustPage().MustSetViewport(1280, 800, 1, false).Timeout(2 * patience)
	page.MustEvalOnNewDocument(script)
	return visitor{page.MustNavigate(address), v.t}
}

// awaitCameras waits until a condition holds of the server's list of cameras.
func (v visitor) awaitCameras(condition string) {
	v.await(`async () => { const cameras = await (await fetch("api/cameras")).json(); return ` + condition + ` }`)
}

// await waits until an async function answers true.
func (v visitor) await(script string) {
	v.t.Helper()
	require.NoError(v.t, v.Wait(rod.Eval(script).ByPromise()))
}

func TestATileKeepsItsNamesReadableAndPlaysOnlyInSight(t *testing.T) {
	t.Parallel()
	clip := testkit.Video(t, testkit.Clip(testkit.Stand(assets.GraceHopper, 240, 0, 2*time.Second)))
	v, r := newVisitor(t), newUser(t).serve("--loop", "door="+clip)
	v.MustSetViewport(360, 500, 1, false).MustNavigate(r.address)
	v.see(".tip", "Click a face")
	v.see(".camera .badge", "command line")
	const readable = `() => [...document.querySelectorAll(".marks .name")].some((name) => name.offsetHeight >= 17)`
	v.MustWait(readable)
	assert.True(t, v.MustEval(`() => document.documentElement.scrollWidth <= innerWidth`).Bool(), "it fits a phone")

	v.MustElement(`button[aria-label="Full screen"]`).MustClick()
	v.MustWait(`() => document.querySelector(".screen").offsetHeight === innerHeight`).MustWait(readable)
	v.MustElement(`button[aria-label="Leave full screen"]`).MustClick()

	v.MustEval(`() => { document.querySelector("main").style.paddingTop = "9999px"; scrollTo(0, 0) }`)
	v.MustWait(`() => { scrollTo(0, 0); return !document.querySelector("video") }`)
	v.awaitCameras(`cameras[0].viewers === 0`)
	v.MustEval(`() => { document.querySelector("main").style.paddingTop = "" }`)
	v.MustWait(readable)

	assert.Equal(t, "[0.2] [0.1] []", v.MustEval(`async () => {
		const history = new (await import("./app/marks.js")).MarkHistory();
		for (const [time, x] of [[4500, 0.3], [2 ** 32 - 4500, 0.1]]) history.add({ time, faces: [{ track: 1, box: [x, 0, 0, 0] }] });
		return [0, 2 ** 32 - 4500, 90000].map((time) => JSON.stringify(history.at(time).map((f) => +f.box[0].toFixed(2)))).join(" ");
	}`).Str(), "a frame gets the marks of its own time, also where that wraps, and none that are old")
	assert.True(t, v.MustEval(`async () => {
		const layer = new (await import("./app/marks.js")).MarkLayer(() => {});
		document.querySelector(".picture").append(layer.element);
		layer.show([0.7, 0.8, 0.9].map((x, track) => ({ track, box: [x, 0.85, 0.08, 0.14], status: "known", name: "Wolfeschlegel ".repeat(9) })));
		const tile = layer.element.getBoundingClientRect();
		const names = [...layer.element.querySelectorAll(".name")].map((name) => name.getBoundingClientRect());
		layer.element.remove();
		return names.every((a) => a.height > 0 && a.left >= tile.left && a.right <= tile.right + 1 && a.bottom <= tile.bottom + 1 &&
			names.every((b) => a === b || a.bottom <= b.top + 1 || b.bottom <= a.top + 1));
	}`).Bool(), "crowded names stay apart and in the tile")

	v.MustEval(`() => { document.body.dataset.role = "viewer" }`)
	v.MustWait(`() => document.querySelector("button.face:disabled") && ![...document.querySelectorAll(".controls *")].some((c) => c.offsetWidth)`)
	v.assertClean()
}

func TestATilePlaysTheCamerasOwnVideoUnlessItsTabIsHidden(t *testing.T) {
	t.Parallel()
	clip := testkit.Clip(testkit.Stand(assets.GraceHopper, 240, 0, time.Second))
	clip.Height = 736 // more than is ever encoded
	camera := rtsptest.Start(t, testkit.Video(t, clip), rtsptest.Options{})
	v, r := newVisitor(t), newUser(t).serve("door="+camera.URL())
	const plays = `() => document.querySelector("video")?.videoHeight === 736 && document.querySelector("button.face")?.offsetWidth > 0`
	v.MustNavigate(r.address).MustWait(plays)
	const hide = `(value) => {
		Object.defineProperty(document, "hidden", { value, configurable: true });
		document.dispatchEvent(new Event("visibilitychange"));
	}`
	v.MustEval(hide, true)
	v.awaitCameras(`cameras[0].viewers === 0`)
	v.MustEval(hide, false)
	v.MustWait(plays)
	v.assertClean()
}

func TestManyTabsOnTheFallbackAndAnOutage(t *testing.T) {
	t.Parallel()
	clip := testkit.Video(t, testkit.Clip(testkit.Stand(assets.GraceHopper, 240, 0, 2*time.Second)))
	v, r := newVisitor(t), newUser(t).serve("--loop", "door="+clip)
	for range 7 { // each believes that it is in front, as in windows side by side
		v = v.tab(r.address, `window.RTCPeerConnection = undefined; delete Navigator.prototype.locks;
			Object.defineProperty(document, "hidden", { value: false })`)
		v.MustElement(".picture img")
	}
	v.see(".marks .name", "Unknown")
	v.see("aside button", "Name")
	v.press(".marks .name", "Unknown")
	v.MustElement("dialog input")

	r.stop()
	v.answer("Grace", "Save")
	v.see("dialog .failure", "facelive does not answer")
	assert.Equal(t, "Grace", v.MustElement("dialog input").MustText())
	v.see("aside li", "Not known while facelive does not answer")
	assert.Empty(t, v.MustElements("aside button"))
	v.press("nav a", "People")
	v.see("button", "Retry")
}

func TestASharedCameraPausesForRealAndLeavesWithItsTab(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	v, r := newVisitor(t), u.serve()
	v.MustNavigate(r.address + "#/people")
	share := func() visitor {
		tab := v.tab(r.address, `window.tracks = []; const ask = MediaDevices.prototype.getUserMedia;
			MediaDevices.prototype.getUserMedia = async function (wish) {
				const stream = await ask.call(this, wish);
				tracks.push(...stream.getTracks());
				return stream;
			}`)
		tab.await(`async () => (await import("./app/feed.js")).cameras !== undefined`)
		tab.press("button", "Use this browser’s camera")
		tab.MustWait(`() => tracks.length > 0`)
		tab.awaitCameras(`cameras.length === 1 && cameras[0].name === "browser" && cameras[0].state === "online"`)
		return tab
	}
	const off = `() => tracks.every((track) => track.readyState === "ended")`
	first := share()
	first.press(".camera button", "Pause")
	first.MustWait(off)

	address, err := url.Parse(r.address)
	require.NoError(t, err)
	r.stop()
	first.see(".curtain", "does not answer")
	u.serve("--listen", address.Host)
	first.see(".curtain", "Paused")
	assert.Equal(t, 1, first.MustEval(`() => tracks.length`).Int(), "the webcam stayed off")
	first.press(".camera button", "Resume")
	first.see(".camera .badge", "online")

	second := share()
	first.MustWait(off)
	second.press(".camera button", "Pause")
	second.MustWait(off)
	second.MustClose()
	first.MustActivate()
	v.awaitCameras(`cameras.length === 0`)
	assert.Empty(t, first.MustEval(`() => localStorage["facelive.sharer"]`).Str(), "the tab said goodbye, and did not just time out")
}
