package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/testkit"
)

// shootTablet saves the page both ways up, if FACELIVE_SCREENSHOTS names a folder.
func (v visitor) shootTablet(name string) {
	if dir := os.Getenv("FACELIVE_SCREENSHOTS"); dir != "" {
		for _, size := range [][2]int{{768, 1024}, {1024, 768}} {
			v.MustSetViewport(size[0], size[1], 1, false).MustScreenshot(filepath.Join(dir, fmt.Sprintf("tablet-%s-%d.png", name, size[0])))
		}
	}
}

func (v visitor) fillIn(fields ...string) {
	for i := 0; i < len(fields); i += 2 {
		v.MustElement(fmt.Sprintf("input[name=%s]", fields[i])).MustSelectAllText().MustInput(fields[i+1])
	}
}

// devices counts wake locks, and gives the camera a plug.
const devices = `window.locks = 0;
	const { wakeLock, mediaDevices } = navigator, lock = wakeLock.request.bind(wakeLock), open = mediaDevices.getUserMedia.bind(mediaDevices);
	wakeLock.request = (kind) => (locks += kind === "screen", lock(kind));
	let stream, plugged = true;
	mediaDevices.getUserMedia = async (wish) => plugged ? (stream = await open(wish)) : Promise.reject(new DOMException("", "NotFoundError"));
	window.plug = (is) => (plugged = is) || stream.getTracks().forEach((track) => track.stop())`

const german = `language: de
hello: Willkommen, {name}
goodbye: Auf Wiedersehen, {name}
in: Kommen
out: Gehen
not_me: Das bin ich nicht
checked_out: Ausgestempelt um {time} Uhr
unknown: Sie wurden nicht erkannt. Bitte verwenden Sie Ihre PIN
no_camera: Die Kamera funktioniert nicht. Bitte verwenden Sie Ihre PIN
use_pin: Meine PIN verwenden
cancel: Abbrechen
wrong_pin: Personalnummer und PIN passen nicht zusammen
withdraw: Meine Gesichtsdaten löschen
withdraw_sure: Gesichtsdaten löschen? Ihre PIN funktioniert weiterhin.
withdrawn: Ihre Gesichtsdaten sind gelöscht`

// choose presses a button of a greeting. It waits in the page, since a greeting is soon gone.
func (v visitor) choose(greeting, button string) {
	v.t.Helper()
	_, err := v.Timeout(patience).Eval(`async (greeting, text) => {
		const find = (selector, text) => [...document.querySelectorAll(selector)].find((e) => e.textContent === text);
		while (!find("h1", greeting)) await new Promise(requestAnimationFrame);
		find("button", text).click();
	}`, greeting, button)
	require.NoError(v.t, err, "no greeting %q offers %q", greeting, button)
}

func (v visitor) hideAndShow() {
	v.MustWindowMinimize().MustWait(`() => document.hidden`)
	v.MustWindowNormal().MustWait(`() => !document.hidden`)
}

// printRollCall returns the text that is on paper.
func (v visitor) printRollCall() string {
	v.MustPDF() // as the browser's own Print command does
	require.NoError(v.t, proto.EmulationSetEmulatedMedia{Media: "print"}.Call(v))
	v.shootTablet("roll-call")
	text := v.MustElement("body").MustText()
	require.NoError(v.t, proto.EmulationSetEmulatedMedia{}.Call(v))
	return text
}

func TestAKioskInABrowser(t *testing.T) {
	testkit.NeedNeural(t)
	t.Setenv("FACELIVE_TOKEN", "sesame")
	u, v := newUser(t), newVisitor(t)
	v.Page = v.CancelTimeout().Timeout(4 * patience)
	v.MustEvalOnNewDocument(devices)
	u.run(0, "people", "import", testkit.File(t, t.TempDir(), "roster.csv", []byte("name,id,pin\n=Bob,2,2222")))
	r := u.start("kiosk", "--self-enrol", "--cooldown", "0")
	administer := func(page string) {
		v.MustNavigate(r.address + "login?token=sesame")
		v.press("nav a", page)
	}
	administer("Kiosk")
	v.press("button", "Pair a tablet")
	v.answer("Front desk", "Next")
	link := v.see("dialog p", "kiosk/pair").MustText()
	v.shootTablet("pair")

	v.MustNavigate(link)
	v.see("h1", "You were not recognised")
	v.shootTablet("stranger")
	assert.Equal(t, 1, v.MustEval(`() => locks`).Int(), "it keeps the screen awake")
	v.hideAndShow()
	assert.Equal(t, 2, v.MustEval(`() => locks`).Int(), "and asks again, as a hidden page loses its lock")
	v.press("button", "Enrol")
	v.see("p", "I agree that")
	v.shootTablet("consent")
	v.press("button", "I agree")
	v.fillIn("name", markup, "id", "1", "choose_pin", "1111")
	v.shootTablet("details")
	v.press("button", "OK")
	v.see("h1", "Thank you")
	assert.Len(t, u.people(), 1, "nobody is enrolled before approval")

	administer("Kiosk")
	v.see("strong", markup)
	v.shootTablet("approve")
	v.press("button", "Approve")
	v.see("p", "Nobody.")
	v.MustNavigate(r.address + "kiosk/")
	welcome, goodbye := "Welcome, "+markup, "Goodbye, "+markup
	v.choose(welcome, "Not me")
	v.fillIn("id", "1", "pin", "1111")
	assert.Empty(t, u.records(), "the record is struck out")
	v.press("button", "OK")
	v.choose(welcome, "Out")
	v.choose(goodbye, "In")
	v.see("h1", welcome)
	v.shootTablet("greeting")

	v.MustEval(`() => plug(false)`)
	v.see("h1", "The camera is not working")
	v.shootTablet("no-camera")
	v.MustEval(`() => plug(true)`)
	v.choose(goodbye, "Out")
	var made []string
	for _, record := range u.records() {
		made = append(made, string(record.Kind)+" by "+record.Via)
	}
	assert.Equal(t, []string{"in by pin", "out by face"}, made)
	v.assertClean()

	v.press("button", "Use my PIN")
	v.fillIn("id", "2", "pin", "9999")
	v.press("button", "OK")
	v.see("p", "do not match")
	v.shootTablet("pin")
	v.fillIn("pin", "2222")
	v.press("button", "OK")
	v.see("h1", "Welcome, =Bob")

	r.stop()
	v.see("h1", "Reconnecting")
	words := testkit.File(t, t.TempDir(), "de.yml", []byte(german))
	u.start("kiosk", "--words", words, "--listen", strings.Trim(strings.TrimPrefix(r.address, "http:"), "/"))
	v.see("h1", "Auf Wiedersehen, "+markup) // the same record, within the cool-down
	assert.Regexp(t, `^Ausgestempelt um \d\d:\d\d Uhr$`, v.MustElement("main p").MustText())
	v.shootTablet("german")

	v.press("button", "Meine PIN verwenden")
	v.press("button", "Meine Gesichtsdaten löschen")
	v.see("h1", "Ihre PIN funktioniert weiterhin")
	v.fillIn("id", "1", "pin", "9999")
	v.press("button", "Meine Gesichtsdaten löschen")
	v.see("p", "passen nicht zusammen")
	v.shootTablet("erase")
	v.fillIn("pin", "1111")
	v.press("button", "Meine Gesichtsdaten löschen")
	v.see("h1", "sind gelöscht")
	v.shootTablet("erased")
	for _, person := range u.people() {
		assert.Zero(t, person.Photos, person.Name)
	}
	v.press("button", "Meine PIN verwenden")
	v.fillIn("id", "1", "pin", "1111")
	v.press("button", "OK") // which the file leaves as it is
	v.see("h1", "Auf Wiedersehen, "+markup)
	v.assertClean()

	administer("Attendance")
	v.see("h2", "In now: 1 person")
	assert.Regexp(t, `^In now: 1 person\s+Roll call of .+\s+Name\s+Id\s+Group\s+Since\s+☐\s+=Bob\s+2\s+[-\d :]+\s*$`, v.printRollCall())
	v.press("td button", "Add")
	v.press("dialog button", "Cancel")
	v.MustElement("td button.plain").MustEval(`() => this.click()`)
	v.fillIn("reason", "checked by hand")
	v.press("dialog button", "Save")
	v.see("td", "checked by hand")
	v.shootTablet("attendance")
	sheet := v.see("a", "Export CSV").MustEval(`async () => (await fetch(this.href)).text()`).Str()
	assert.Regexp(t, `,'=Bob,2,.*still in,yes\r\n.*,`+markup+`,1,,[-\d :]+,[-\d :]+,0\.0\d,,yes\r\n`, sheet)
	v.press("nav a", "People")
	v.press(".people a", markup)
	v.see("p", "Consent given at the kiosk")
	v.see("p", "and withdrawn")
	v.shootTablet("person")
	v.assertClean()
}

func TestAKioskScreenOutlastsTheServersCamera(t *testing.T) {
	var unplugged atomic.Bool
	photo := testkit.Photo(t, testkit.Clip(testkit.Stand(assets.GraceHopper, 240, 0, time.Second)))
	camera := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=next")
		for ; r.Context().Err() == nil && !unplugged.Load(); time.Sleep(100 * time.Millisecond) {
			fmt.Fprintf(w, "--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n", len(photo), photo)
			_ = http.NewResponseController(w).Flush()
		}
	}))
	t.Cleanup(camera.Close)
	const showsAPicture = `() => document.querySelector("#picture img")?.naturalWidth > 0`
	v, r := newVisitor(t), newUser(t).start("kiosk", "--pack", "classic", "--source", camera.URL)
	v.MustNavigate(r.address + "kiosk/").MustWait(showsAPicture)

	unplugged.Store(true)
	v.see("h1", "The camera is not working")
	v.shootTablet("no-server-camera")
	assert.False(t, v.MustEval(showsAPicture).Bool(), "the last visitor does not stay on the screen")
	unplugged.Store(false)
	v.MustWait(showsAPicture).MustWait(`() => !document.body.innerText.includes("not working")`)
	v.assertClean()
}
