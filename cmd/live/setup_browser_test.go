package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/config"
	"facelive/internal/testkit"
	"facelive/internal/testkit/mqtttest"
	"facelive/internal/testkit/onviftest"
	"facelive/internal/testkit/rtsptest"
)

// setupPage is a visitor on the Cameras and Settings pages.
type setupPage struct{ visitor }

// newSetupPage keeps the text of every reply that the app fetches, in window.replies.
func newSetupPage(t *testing.T) setupPage {
	v := setupPage{newVisitor(t)}
	v.MustEvalOnNewDocument(`window.replies = []; const plainFetch = fetch; window.fetch = async (...call) => {
		const response = await plainFetch(...call);
		if (response.headers.get("Content-Type") === "application/json") replies.push(await response.clone().text());
		return response;
	}`)
	return v
}

func (v setupPage) field(key string) *rod.Element {
	return v.MustElement(fmt.Sprintf("[data-field=%s] :is(input, select)", key))
}

func (v setupPage) enter(key, text string) { v.field(key).MustSelectAllText().MustInput(text) }

func (v setupPage) holds(key string) string { return v.field(key).MustProperty("value").Str() }

// on returns a place on the camera's picture, from fractions of it.
func (v setupPage) on(x, y float64) proto.Point {
	box := v.MustElement(".areas").MustShape().Box()
	return proto.Point{X: box.X + x*box.Width, Y: box.Y + y*box.Height}
}

func (v setupPage) clickOn(x, y float64) {
	require.NoError(v.t, v.Mouse.MoveTo(v.on(x, y)))
	v.Mouse.MustClick(proto.InputMouseButtonLeft)
}

func (v setupPage) swipe(from, to proto.Point) {
	v.Touch.MustStart(&proto.InputTouchPoint{X: from.X, Y: from.Y}).MustMove(&proto.InputTouchPoint{X: to.X, Y: to.Y}).MustEnd()
}

func (v setupPage) corners(n int) {
	v.Timeout(patience).MustWait(`(n) => document.querySelectorAll(".areas .corner").length === n`, n)
}

func (v setupPage) assertNoReplyHas(secret string) {
	assert.NotContains(v.t, v.MustEval(`() => replies.join() + document.body.innerHTML`).Str(), secret)
	v.assertClean()
}

func fetched[T any](t *testing.T, address string) (value T) {
	t.Helper()
	response, err := http.Get(address)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &value), string(data))
	return value
}

func assertArea(t *testing.T, want config.Area, got config.Areas) {
	t.Helper()
	require.Len(t, got, 1)
	require.Len(t, got[0], len(want))
	for i := range want {
		assert.InDeltaSlice(t, want[i][:], got[0][i][:], 0.01, "corner %d of %v", i, got)
	}
}

func TestFromAnEmptyFolderToANamedFaceOnANetworkCamera(t *testing.T) {
	t.Parallel()
	const password, name = "hunter2/#@%", "Front door C-100"
	camera := rtsptest.Start(t, testkit.Video(t, testkit.Clip(
		testkit.Stand(assets.GraceHopper, testkit.Left, 0, 2*time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 0, 2*time.Second),
	)), rtsptest.Options{Password: password})
	device := onviftest.Start(t, onviftest.Options{Password: password, Skew: time.Hour, Profiles: []onviftest.Profile{
		{Name: "sub", Source: camera.URL() + "2", Codec: "H264", Width: 240, Height: 135},
		{Name: "main", Source: camera.URL(), Codec: "H264", Width: 480, Height: 270},
	}})
	flags := []string{"--no-webcam", "--config", testkit.File(t, t.TempDir(), "facelive.yml", fmt.Append(nil, "discovery: ", device.Discovery))}
	u, v := newUser(t), newSetupPage(t)
	r := u.serve(flags...)

	v.MustNavigate(r.address + "#/cameras")
	v.press(".empty button", "Add a camera")
	v.see("h1", "Add a camera")
	assert.Zero(t, device.Probes.Load(), "nothing is sent until somebody asks")
	v.press("button", "Find cameras")
	v.press(".found button", name)
	v.see(".problem", "Type the camera’s user and password")
	v.enter("username", "admin")
	v.enter("password", "wrong")
	v.press("button", "Add camera")
	v.see(".problem", "refuses this user and password")
	v.shoot("camera-refused")
	v.enter("password", password)
	v.Keyboard.MustType(input.Enter)
	v.MustElement(".stage:not([hidden])")
	assert.Regexp(t, `^rtsp://127.0.0.1:\d+/stream$`, v.holds("source"))
	assert.Equal(t, v.holds("source")+"2", v.holds("substream"))

	v.press("button", "Ignore an area")
	for _, p := range (config.Area{{0.55, 0.05}, {0.97, 0.05}, {0.9, 0.8}, {0.55, 0.95}, {0.55, 0.05}}) {
		v.clickOn(p[0], p[1])
	}
	v.swipe(v.on(0.9, 0.8), v.on(0.97, 0.95))
	v.clickOn(0.76, 0.05)
	v.corners(5)
	v.Keyboard.MustType(input.Delete)
	v.corners(4)
	v.press("button", "Remove area")
	v.press("button", "Undo")
	v.MustElement(".areas button.area").MustFocus()
	v.Keyboard.MustType(input.ArrowLeft, input.ArrowLeft)
	drawn := config.Area{{0.53, 0.05}, {0.95, 0.05}, {0.95, 0.95}, {0.53, 0.95}}
	v.enter("min_face", "30")
	v.see(".smallest", "30 px")
	v.shoot("camera-areas")

	v.press("nav a", "People")
	v.press("#toasts a", "Go back")
	v.enter("name", "door/1")
	v.press("button", "Add camera")
	v.see("[data-field=name] .problem", "camera's name is")
	v.enter("name", name)
	v.see("button", "Add camera").MustEval(`() => { this.click(); this.click() }`)
	v.see("h1", "Live")
	v.MustElement(`button.face[aria-label^="Unknown"]`).MustEval(`() => this.click()`)
	v.answer("Grace", "Save")
	v.see("aside strong", "Grace")

	isAsSetUp := func() {
		all := fetched[[]struct{ Faces []struct{ Name string } }](t, r.address+"api/cameras")
		require.Len(t, all, 1)
		assert.Len(t, all[0].Faces, 1, "the second face is ignored")
		assertArea(t, drawn, fetched[config.Camera](t, r.address+"api/cameras/"+name+"/settings").Ignore)
		v.assertNoReplyHas("hunter2")
	}
	isAsSetUp()
	v.MustNavigate("about:blank")
	require.Zero(t, r.stop())
	said := r.out.String() + r.err.String()

	r = u.serve(flags...)
	v.MustNavigate(r.address)
	v.MustElement(`button.face[aria-label^="Grace"]`)
	isAsSetUp()
	v.press("nav a", "Cameras")
	v.see("main li", "Added here")
	v.shoot("cameras")
	v.press("button", "Edit")
	v.MustElement(".stage:not([hidden]) polygon.ignore")
	assert.Empty(t, v.holds("password"))
	source := v.holds("source")
	v.enter("source", strings.Replace(device.Address, "/onvif/device_service", "/snapshot.jpg", 1))
	v.press("button", "Save")
	v.see("[data-field=password] .problem", "type its password again")
	v.enter("source", source)
	v.press("button", "Preview")
	v.MustElement(".stage:not([hidden])")
	v.field("rotate").MustSelect("90° clockwise")
	v.shoot("camera-turned")
	v.press("button", "Save")
	v.see("h1", "Cameras")
	assertArea(t, config.Area{{0.95, 0.53}, {0.95, 0.95}, {0.05, 0.95}, {0.05, 0.53}}, fetched[config.Camera](t, r.address+"api/cameras/"+name+"/settings").Ignore)

	v.press("main button", "Remove")
	v.press("dialog button", "Remove")
	v.MustElement(".empty:not([hidden])")
	v.press(".empty button", "Add a camera")
	v.enter("source", strings.Replace(source, "//", "//admin:"+password+"@", 1))
	assert.Equal(t, []string{source, "admin", password}, []string{v.holds("source"), v.holds("username"), v.holds("password")})
	v.enter("password", "wrong")
	v.press("button", "Add camera")
	v.see("dialog h2", "This camera gives no picture")
	v.press("dialog button", "Save anyway")
	v.see("h1", "Live")
	v.assertNoReplyHas("hunter2")
	assert.NotContains(t, said+r.out.String()+r.err.String(), "hunter2")
}

func TestTheSettingsPage(t *testing.T) {
	t.Parallel()
	broker := mqtttest.Start(t, "127.0.0.1:0")
	var notices atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if notices.Add(1) > 1 {
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	defer receiver.Close()
	file := testkit.File(t, t.TempDir(), "facelive.yml", []byte("cameras: [{name: hall, source: whip}]"))
	v, r := newSetupPage(t), newUser(t).serve("--config", file, "--strictness", "high")
	const keep, mqtt, hooks = "[aria-label=Retention] ", "[aria-label=MQTT] ", "[aria-label=Webhooks] "

	v.MustNavigate(r.address + "#/cameras")
	assert.NotContains(t, v.see("main li", "From the settings file").MustText(), "Edit")
	v.press("main button", "Pause")
	v.see("main button", "Resume")

	v.press("nav a", "Settings")
	v.see("[aria-label=Strictness] .warn", "Given by the settings file or a flag")
	v.enter("broker", broker.Address)
	v.enter("days", "3")
	v.press(keep+"button", "Save")
	v.see("dialog p", "Sightings older than 3 days are removed at once")
	v.press("dialog button", "Cancel")
	assert.EqualValues(t, 30, fetched[struct{ Keep map[string]int }](t, r.address+"api/settings").Keep["days"])
	v.MustElement(keep + "button.primary:not([aria-busy])").MustClick()
	v.press("dialog button", "Save and remove")
	v.see(keep+"span", "Saved.")

	v.press(mqtt+"button", "Send a test")
	v.see(mqtt+"span", "took a test message. These settings are not saved yet.")
	require.Eventually(t, func() bool { return len(broker.Heard("facelive/test")) == 1 }, patience, 10*time.Millisecond)
	v.enter("topic", "a b")
	v.press(mqtt+"button", "Save")
	v.see("[data-field=topic] .problem", "should be letters")
	v.enter("topic", "faces")
	v.enter("username", "me")
	v.enter("password", "hunter2")
	v.press(mqtt+"button", "Save")
	v.see(mqtt+"span", "Saved.")

	v.press("button", "Add a webhook")
	v.enter("url", receiver.URL)
	v.press(hooks+"label", "A stranger leaves")
	v.shoot("settings-webhook")
	v.press(hooks+"button", "Save")
	assert.Contains(t, v.MustElement(hooks+"input[readonly]").MustProperty("value").Str(), "whsec_")
	v.press(hooks+"button", "Send a test")
	v.see(hooks+"p", "It took the test.")
	v.press(hooks+"button", "Send a test")
	v.see(hooks+".problem", "404")
	v.see(".findings .badge", "ok").MustScrollIntoView()
	v.shoot("settings-health")
	v.assertNoReplyHas("hunter2")

	v.MustReload()
	assert.Equal(t, []string{"3", "faces", ""}, []string{v.holds("days"), v.holds("topic"), v.holds("password")})
	v.shoot("settings")
	v.press(hooks+"button", "Remove")
	v.press("dialog button", "Remove")
	v.MustWait(`() => !document.querySelector(".webhook")`)
	v.assertNoReplyHas("whsec_")
}
