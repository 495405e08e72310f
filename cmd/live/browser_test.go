package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/internal/testkit"
)

// markup is a name that would show if it were ever taken for HTML.
const markup = "Zoë <b>x</b> 李明"

// visitor is a headless Chromium whose camera shows Grace Hopper.
type visitor struct {
	*rod.Page
	t testing.TB
}

func newVisitor(t testing.TB) visitor {
	program, found := launcher.LookPath()
	if !found {
		t.Skip("no Chromium or Chrome is installed")
	}
	l := launcher.New().Bin(program).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("use-fake-ui-for-media-stream").Set("use-fake-device-for-media-stream").Set("use-file-for-fake-video-capture", fakeCamera(t)).
		Set("allow-loopback-in-peer-connection").Set("disable-features", "WebRtcHideLocalIpsWithMdns").
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("no-proxy-server").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	control, err := l.Launch()
	require.NoError(t, err)
	t.Cleanup(func() {
		l.Kill()
		l.Cleanup()
	})
	browser := rod.New().ControlURL(control).WithPanic(func(failure any) { require.FailNow(t, fmt.Sprint(failure)) }).MustConnect()
	page := browser.MustPage().MustSetViewport(1280, 800, 1, false).Timeout(4 * patience)
	page.MustEvalOnNewDocument(`window.faults = []; for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
		addEventListener(kind, (e) => faults.push(String(e.message ?? e.reason ?? e.violatedDirective)))`)
	t.Cleanup(func() {
		if text, err := page.CancelTimeout().Timeout(patience).Eval(`() => [document.body.innerText, ...faults].join("\n")`); err == nil && t.Failed() {
			t.Log("The page says:\n", text.Value.Str())
		}
	})
	return visitor{page, t}
}

func fakeCamera(t testing.TB) string {
	clip := testkit.Clip(testkit.Stand(assets.GraceHopper, 240, 0, 2*time.Second))
	path := filepath.Join(t.TempDir(), "camera.y4m")
	file, err := os.Create(path)
	require.NoError(t, err)
	fmt.Fprintf(file, "YUV4MPEG2 W%d H%d F10:1 Ip A1:1 C420\n", clip.Width, clip.Height)
	require.NoError(t, errors.Join(clip.Frames(func(f *capture.Frame) error {
		_, err := fmt.Fprintf(file, "FRAME\n%s", f.Pix)
		return err
	}), file.Close()))
	return path
}

// see waits for an element that holds a text.
func (v visitor) see(selector, text string) *rod.Element {
	v.t.Helper()
	element, err := v.Timeout(patience).ElementR(selector, regexp.QuoteMeta(text))
	require.NoError(v.t, err, "no %s says %q", selector, text)
	return element
}

// press clicks by script, since the Live page moves as faces do.
func (v visitor) press(selector, text string) {
	v.t.Helper()
	v.see(selector, text).MustEval(`() => this.click()`)
}

func (v visitor) answer(name, action string) {
	v.t.Helper()
	v.MustElement("dialog input").MustSelectAllText().MustInput(name)
	v.shoot("dialog")
	v.press("dialog button", action)
}

// shoot saves the page in each look, if FACELIVE_SCREENSHOTS names a folder.
func (v visitor) shoot(name string) {
	dir := os.Getenv("FACELIVE_SCREENSHOTS")
	if dir == "" {
		return
	}
	for _, look := range []struct {
		scheme string
		width  int
	}{{"dark", 360}, {"light", 360}, {"dark", 1280}, {"light", 1280}} {
		require.NoError(v.t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}}}.Call(v))
		v.MustSetViewport(look.width, 800, 1, false)
		time.Sleep(300 * time.Millisecond) // for pictures
		v.MustScreenshot(filepath.Join(dir, fmt.Sprintf("%s-%s-%d.png", name, look.scheme, look.width)))
	}
}

// nameSelf is the newcomer's path: share the camera, be boxed as unknown, click the box, type a name.
func (v visitor) nameSelf(address string) {
	v.MustNavigate(address)
	v.see("h2", "No camera yet")
	v.shoot("welcome")
	v.press("nav a", "People")
	v.see("h2", "Nobody is enrolled yet")
	v.shoot("nobody")
	v.press("nav a", "Activity")
	v.see("h2", "Nothing has been seen yet")
	v.shoot("nothing")
	v.press("nav a", "Live")
	v.press(".empty button", "Use this browser’s camera")
	v.MustElement(`button.face[aria-label^="Unknown"]`).MustEval(`() => this.click()`)
	v.answer(markup, "Save")
	v.MustElement(fmt.Sprintf(`button.face[aria-label^=%q]`, markup))
	v.see("aside strong", markup)
}

func (v visitor) assertClean() {
	assert.Empty(v.t, v.MustElements("b"), "a name became markup")
	assert.Empty(v.t, v.MustEval(`() => faults`).Arr())
}

func TestANewcomerInABrowser(t *testing.T) {
	u := newUser(t)
	v, r := newVisitor(t), u.serve()
	v.nameSelf(r.address)
	v.MustWait(`() => document.querySelector(".picture video")?.getVideoPlaybackQuality().totalVideoFrames > 10`)
	assert.Equal(t, 480, v.MustEval(`() => document.querySelector(".picture video").videoWidth`).Int())
	assert.Empty(t, v.MustElement(".camera .warn").MustText(), "WebRTC works both ways")
	assert.Contains(t, r.out.String(), "browser: "+markup+" arrived")
	v.shoot("live")

	v.MustSetViewport(360, 800, 1, false)
	v.press("nav a", "Activity")
	v.see(".sighting h3", markup)
	assert.True(t, v.MustEval(`() => document.documentElement.scrollWidth <= innerWidth`).Bool(), "it fits a phone")
	assert.False(t, v.MustElement("details").MustProperty("open").Bool(), "and is not filled by filters")
	v.shoot("activity")
	v.see(".sighting .badge", "named by you")
	v.press(".sighting a", markup)
	v.press(".why summary", "Why?")
	v.see(".why dt", "Votes")
	v.assertClean()

	v.press("nav a", "People")
	choose := v.MustHandleFileDialog()
	v.see("button", "Add from files").MustClick()
	choose(testkit.File(t, t.TempDir(), "two.jpg", testkit.Photo(t, testkit.Clip(
		testkit.Stand(assets.GraceHopper, testkit.Left, 0, time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 0, time.Second)))))
	second := v.MustElement(`button[aria-label="Face 2"]`)
	v.shoot("choose")
	second.MustClick()
	v.see("dialog h2", "Who is this?")
	v.answer("Eileen", "Add")
	v.see("h1", "Eileen")
	v.press("button", "Rename")
	v.answer("Eileen Collins", "Save")
	v.see("h1", "Eileen Collins")
	v.press("nav a", "People")
	v.see("p", "2 people")
	v.shoot("people")
	v.MustElement("input[type=search]").MustInput("zoe")
	v.see("p", "1 person")
	v.press(".people a", markup)
	v.see("h1", markup)
	v.shoot("person")
	v.assertClean()
	v.MustElement(".photos button").MustEval(`() => this.click()`) // a toast may cover it
	v.press(".close-up button", "Move")
	v.answer("Admiral", "Move")
	require.Eventually(t, func() bool { return u.people()[0].Name == "Admiral" && u.people()[0].Photos == 1 }, patience, 50*time.Millisecond)
	v.press("button", "Merge")
	v.answer("admiral", "Merge")
	v.see("h1", "Admiral")
	v.press("button", "Erase")
	v.see("dialog strong", "What goes")
	v.press("dialog button", "Erase")
	v.see("p", "1 person")
	require.Len(t, u.people(), 1)
	assert.Equal(t, "Eileen Collins", u.people()[0].Name)
}

func TestABrowserWithoutWebRTCBehindALoginAndABasePath(t *testing.T) {
	t.Setenv("FACELIVE_TOKEN", "open sesame")
	v, r := newVisitor(t), newUser(t).serve("--base-path", "/faces")
	// With none of the server's addresses, the browser is as cut off as by a firewall.
	v.MustEvalOnNewDocument(`const accept = RTCPeerConnection.prototype.setRemoteDescription;
		RTCPeerConnection.prototype.setRemoteDescription = function ({ type, sdp }) {
			return accept.call(this, { type, sdp: sdp.replace(/a=candidate.*\r\n/g, "") });
		}`)
	v.MustNavigate(r.address).MustElement("#token").MustInput("open sesame")
	v.shoot("login")
	v.press("button", "Log in")
	v.see("h1", "Live")

	v.nameSelf(r.address)
	v.see(".camera .warn", "blocks its UDP port. Sending pictures over HTTP instead.")
	v.MustWait(`() => document.querySelector(".picture img")?.naturalWidth === 480`)
	v.press(".camera button", "Pause")
	v.see(".curtain", "Paused")
	v.press(".camera button", "Remove")
	v.MustEval(`() => { window.RTCPeerConnection = undefined }`)
	v.press("button", "Play the demo clip")
	v.MustWait(`() => document.querySelector(".picture img")?.naturalWidth === 960`)
	v.see(".camera .warn", "This browser has WebRTC turned off. Showing pictures over HTTP instead.")
	v.shoot("fallback")
	v.assertClean()
}
