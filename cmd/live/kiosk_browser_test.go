package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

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

func TestAKioskInABrowser(t *testing.T) {
	testkit.NeedNeural(t)
	t.Setenv("FACELIVE_TOKEN", "sesame")
	u, v := newUser(t), newVisitor(t)
	v.Page = v.CancelTimeout().Timeout(4 * patience)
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
	v.see("h1", "Welcome, "+markup)
	v.shootTablet("greeting")
	v.assertClean()

	byPIN := func(id, pin string) {
		v.press("button", "Use my PIN")
		v.fillIn("id", id, "pin", pin)
		v.press("button", "OK")
	}
	byPIN("1", "1111")
	v.see("h1", "Goodbye, "+markup)
	byPIN("2", "9999")
	v.see("p", "do not match")
	v.shootTablet("pin")
	v.fillIn("pin", "2222")
	v.press("button", "OK")
	v.see("h1", "Welcome, =Bob")

	r.stop()
	v.see("h1", "Reconnecting")
	u.start("kiosk", "--listen", strings.Trim(strings.TrimPrefix(r.address, "http:"), "/"))
	v.see("h1", "Goodbye, "+markup) // the same record, within the cool-down

	administer("Attendance")
	v.see("h2", "In now: 1 person")
	v.press("td button", "Add")
	v.press("dialog button", "Cancel")
	v.MustElement("td button.plain").MustEval(`() => this.click()`)
	v.fillIn("reason", "checked by hand")
	v.press("dialog button", "Save")
	v.see("td", "checked by hand")
	v.shootTablet("attendance")
	sheet := v.see("a", "Export CSV").MustEval(`async () => (await fetch(this.href)).text()`).Str()
	assert.Regexp(t, `,'=Bob,2,.*still in,yes\r\n.*,`+markup+`,1,,[-\d :]+,[-\d :]+,0\.0\d,,\r\n`, sheet)
	v.press("nav a", "People")
	v.press(".people a", markup)
	v.see("p", "Consent given at the kiosk")
	v.shootTablet("person")
	v.assertClean()
}
