package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/base/jobs"
	"facelive/internal/engine/enroll"
	"facelive/internal/engine/gallery"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/models"
)

func (r running) kioskSettings(t *testing.T) (settings map[string]any) {
	_, body := r.ask(t, "GET", "api/kiosk")
	require.NoError(t, json.Unmarshal(body, &settings))
	return settings
}

func TestTheKiosksSettingsLastAndYieldToAFileOrAFlag(t *testing.T) {
	t.Parallel()
	u, dir := newUser(t), t.TempDir()
	r := u.start("run", "--no-webcam", "--pack", "classic")
	r.tell(t, 404, "GET", "kiosk/", "")
	r.tell(t, 200, "PATCH", "api/kiosk", `{"enabled": true, "site_name": "Acme", "sound": false, "liveness": "turn", "timezone": "Asia/Tokyo"}`)
	r.tell(t, 200, "GET", "kiosk/", "")
	r.stop()

	testkit.File(t, dir, "logo.jpg", assets.GraceHopper)
	file := testkit.File(t, dir, "facelive.yml", []byte("kiosk: {site_name: Filed, logo: logo.jpg, languages: [es, en]}"))
	r = u.start("run", "--no-webcam", "--pack", "classic", "--config", file)
	assert.Subset(t, r.kioskSettings(t), map[string]any{
		"running": true, "site_name": "Filed", "sound": false, "liveness": "turn", "timezone": "Asia/Tokyo",
		"languages": []any{"es", "en"}, "fixed": []any{"logo", "site_name", "languages"},
	})
	r.tell(t, 200, "GET", "kiosk/logo", "")
	r.tell(t, 409, "DELETE", "api/kiosk/logo", "")
	r.stop()

	desk := u.start("kiosk", "--pack", "classic", "--cooldown", "1.5s", "--self-enrol", "--strictness", "low")
	assert.Subset(t, desk.kioskSettings(t), map[string]any{"cooldown_seconds": 1.5, "fixed": []any{"enabled", "strictness", "self_enrol", "cooldown_seconds"}})
	r = u.start("run", "--no-webcam", "--pack", "classic") // a folder has one kiosk, and the app must still open
	assert.Subset(t, r.kioskSettings(t), map[string]any{"running": false, "site_name": "Acme"})
	r.tell(t, 409, "PATCH", "api/kiosk", `{"enabled": true}`)

	wrong := testkit.File(t, dir, "wrong.yml", []byte("kiosk: {languages: [klingon]}"))
	assert.Contains(t, u.run(2, "kiosk", "--pack", "classic", "--config", wrong).err, `no language "klingon"`)
}

// shootWhole saves the whole page at desk and phone size, if FACELIVE_SCREENSHOTS names a folder.
func (v visitor) shootWhole(name string) {
	dir := os.Getenv("FACELIVE_SCREENSHOTS")
	if dir == "" {
		return
	}
	for _, look := range []struct {
		scheme, device string
		width          int
	}{{"dark", "phone", 360}, {"light", "desk", 1280}} {
		require.NoError(v.t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}}}.Call(v))
		v.MustSetViewport(look.width, 800, 1, false).MustEval(`() => scrollTo(0, 0)`)
		v.MustScreenshotFullPage(filepath.Join(dir, name+"-"+look.device+".png"))
	}
}

// assertEveryControlIsUsable tabs through the page, and asks the browser for each control's name.
func (v visitor) assertEveryControlIsUsable() {
	controls := v.MustEval(`() => {
		window.unreached = new Set([...document.querySelectorAll("main :is(a, button, input, select, textarea):not(:disabled)")].filter((e) => e.checkVisibility()));
		addEventListener("focusin", (e) => unreached.delete(e.target));
		document.querySelector("main").focus();
		return unreached.size;
	}`).Int()
	for range controls + 1 {
		require.NoError(v.t, v.Keyboard.Type(input.Tab))
	}
	assert.Empty(v.t, v.MustEval(`() => [...unreached].map((e) => e.outerHTML)`).Arr(), "the keyboard does not reach these")
	tree, err := proto.AccessibilityGetFullAXTree{}.Call(v)
	require.NoError(v.t, err)
	for _, node := range tree.Nodes {
		switch role := node.Role.Value.Str(); role {
		case "button", "link", "textbox", "checkbox", "combobox", "spinbutton":
			assert.NotEmpty(v.t, node.Name.Value.Str(), "a %s has no name", role)
		}
	}
}

func (v visitor) pick(button string, files ...string) {
	choose := v.MustHandleFileDialog()
	v.see("button", button).MustClick()
	choose(files...)
}

func TestTheKioskPageInABrowser(t *testing.T) {
	t.Setenv("FACELIVE_TOKEN", "sesame")
	u, v, dir := newUser(t), newVisitor(t), t.TempDir()
	r := u.start("run", "--no-webcam", "--pack", "classic")
	db := testkit.Store(t, u.data)
	v.MustNavigate(r.address + "login?token=sesame")
	v.press("nav a", "Kiosk")
	v.see("h2", "The kiosk is off")
	v.shootWhole("off")
	v.press("button", "Turn on")
	v.see("nav a:not([hidden])", "Attendance")
	consent := v.MustElement("textarea").MustSelectAllText().MustInput("Half a sentence")

	v.press("label", "Ask for a head turn")
	v.press("label", "Let people apply")
	v.press(`[aria-label="Checking in"] button`, "Save")
	v.see("p", "Whoever applies at the screen")
	name := v.MustElement("[data-field=site_name] input").MustInput("Acme")
	v.MustElement("[data-field=languages] select").MustSelect("German")
	v.press("label.tick", "Arabic")
	v.MustEval(`() => { const send = fetch; window.fetch = async (...call) => (call[1].method === "PATCH" && await window.held, send(...call));
		window.held = new Promise((resolve) => window.release = resolve) }`)
	v.press(`[aria-label="The screen"] button`, "Save")
	name.MustInput(" Ltd")
	v.MustEval(`() => release()`)
	v.see(`[aria-label="The screen"] span`, "Saved.")
	assert.Equal(t, "Acme Ltd", name.MustText(), "what is typed during a save stays")
	name.MustInput(".")
	v.press(`[aria-label="The screen"] button`, "Save")
	v.see(`[aria-label="The screen"] span`, "Saved.")
	saved := v.MustEval(`async () => (await fetch("api/kiosk", {})).json()`).Val()
	assert.Subset(t, saved, map[string]any{"site_name": "Acme Ltd.", "languages": []any{"de", "en", "ar"}, "liveness": "turn"})
	v.pick("Choose a logo", testkit.File(t, dir, "logo.svg", []byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><circle cx="1" cy=".5" r=".5" fill="teal"/></svg>`)))
	v.MustWait(`() => document.querySelector(".logo").naturalWidth === 512`)

	grace, eileen := testkit.File(t, dir, "Grace.JPG", assets.GraceHopper), testkit.File(t, dir, "twin.jpg", assets.EileenCollins)
	v.pick("Choose files", testkit.File(t, dir, "bad.csv", []byte("name,id\nAnn,1\nBob,1")), grace)
	v.see("p", `Row 3: the id "1" is also in row 2.`)
	v.pick("Choose files", eileen, testkit.File(t, dir, "4.jpg", []byte("no picture")), testkit.File(t, dir, "staff.csv", []byte("name,id,group,photo,notes\n"+
		`Grace Hopper,1,Navy,C:\Photos\grace.jpg`+"\nAnn,2,navy,a/twin.jpg\nBob,3,,b/twin.jpg\n"+markup+",4,Night shift\n")))
	v.see("p", "4 to add, 0 to update, 0 unchanged, 2 photos")
	v.see("p", "separate groups: “Navy”, “navy”")
	v.see("td", "twin.jpg fits another row too")
	require.NoError(t, db.SaveMembers(&store.Member{Name: "Robert", Badge: "3"}))
	v.press("button", "Import")
	v.see("p", "Check this new preview")
	v.see("td", "was Robert")

	reader, err := enroll.New(t.Context(), gallery.New(db, testkit.Pack(t, models.Classic)), enroll.Options{}, jobs.Silent)
	require.NoError(t, err)
	face := reader.Read(t.Context(), store.Person{}, eileen).Photos
	require.NoError(t, db.Apply(store.Application{Name: "Eilen", Badge: "5"}, face))
	v.press("li button", "Edit")
	v.MustElement("dialog [name=id]").MustSelectAllText().MustInput("3")
	v.answer("Eileen", "Save")
	v.see("dialog p", `Robert has the id "3" already`)
	v.MustElement("dialog [name=id]").MustSelectAllText().MustInput("6")
	v.press("dialog button", "Save")
	v.see("li p", "Id 6")
	v.see("li strong", "Eileen")

	v.press("button", "Pair a tablet")
	v.answer("Front desk", "Next")
	link := v.see("dialog p", "kiosk/pair").MustText()
	v.press("dialog button", "Done")
	tablet := visitor{v.Browser().MustIncognito().MustPage(link).Timeout(patience), t}
	tablet.see("body", "Acme Ltd.")
	v.MustActivate()
	v.see(".badge.good", "online")
	tablet.MustNavigate("about:blank")
	v.assertEveryControlIsUsable()
	v.shootWhole("busy")
	v.MustSetViewport(360, 800, 1, false)
	assert.True(t, v.MustEval(`() => document.documentElement.scrollWidth <= innerWidth`).Bool(), "it fits a phone")

	v.press("li button", "Approve")
	v.see("#toasts p", "Eileen is enrolled")
	v.see("p", "Nobody.")
	require.NoError(t, db.Apply(store.Application{Name: "Prankster", Badge: "7"}, face))
	v.press("button", "Import")
	v.see("p", "3 added, 1 updated, 0 unchanged, 1 photo")
	v.see("li p", "4.jpg")
	v.press("li button", "Reject")
	v.press("dialog button", "Reject")
	v.see("p", "Nobody.")
	v.press("button", "Revoke")
	v.press("dialog button", "Revoke")
	v.see("p", "None is paired")
	v.shootWhole("imported")
	assert.Equal(t, "Half a sentence", consent.MustText())
	v.press("nav a", "People")
	v.see(".people a", "Grace Hopper")
	v.press("nav a", "Kiosk")
	v.press(`[aria-label="Consent"] button`, "Save")
	v.see("span", "Earlier consents keep")
	text, err := db.Setting(store.ConsentText)
	require.NoError(t, err)
	assert.Equal(t, "Half a sentence", text)
	v.assertClean()

	tablet.MustNavigate(r.address + "kiosk/")
	tablet.see("h1", "no longer paired")
	tablet.shootWhole("revoked")
	tablet.MustNavigate(link)
	tablet.see("h1", "link no longer works")
}
