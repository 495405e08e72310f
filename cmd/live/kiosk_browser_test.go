package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

// askServer calls a route as the administrator.
func askServer(t testing.TB, method, address, body string, reply any) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer sesame")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	require.Less(t, response.StatusCode, 300, "%s %s", method, address)
	if reply != nil {
		require.NoError(t, json.NewDecoder(response.Body).Decode(reply))
	}
}

func hostOf(address string) string { return strings.Trim(strings.TrimPrefix(address, "http:"), "/") }

// stripes is a logo.
func stripes(t *testing.T) string {
	picture := image.NewRGBA(image.Rect(0, 0, 60, 40))
	for i := range 3 {
		draw.Draw(picture, image.Rect(4+19*i, 24-10*i, 18+19*i, 36), image.NewUniform(color.RGBA{20, 90, 170, 255}), image.Point{}, draw.Src)
	}
	var file strings.Builder
	require.NoError(t, png.Encode(&file, picture))
	return file.String()
}

// headOf says where a photo's nose is before the puppet camera, and how far apart its eyes are.
func headOf(t *testing.T, photo []byte) map[string]float64 {
	f, err := capture.DecodePhoto(photo)
	require.NoError(t, err)
	found, err := testkit.Pack(t, testkit.PackName()).Detect(f)
	require.NoError(t, err)
	l, scale := found[0].Landmarks, 480/float64(f.Height)
	return map[string]float64{"x": 320 + scale*(l[2].X-float64(f.Width)/2), "y": scale * l[2].Y, "eyes": scale * l[0].Distance(l[1])}
}

func TestAKioskInABrowser(t *testing.T) {
	testkit.NeedNeural(t)
	t.Setenv("FACELIVE_TOKEN", "sesame")
	u, v := newUser(t), newVisitor(t)
	v.Page = v.CancelTimeout().Timeout(4 * patience)
	v.MustEvalOnNewDocument(puppetCamera)
	r := u.start("kiosk", "--self-enrol", "--cooldown", "0")
	var tablet struct{ Pair string }
	askServer(t, "POST", r.address+"api/tablets", `{"name": "Front desk"}`, &tablet)

	v.MustNavigate(tablet.Pair)
	v.expect("p", "No face is enrolled yet")
	v.expect("footer", "This camera compares faces")
	askServer(t, "PATCH", r.address+"api/kiosk", `{"site_name": "Harbour Mill", "languages": ["en", "es", "fr", "de", "ar"]}`, nil)
	askServer(t, "PUT", r.address+"api/kiosk/logo", stripes(t), nil)
	v.expect("header", "Harbour Mill")
	v.MustWait(`() => document.querySelector("header .logo")?.naturalWidth > 0`)
	v.checkScreen("waiting")
	v.hide()
	v.unhide()
	assert.Equal(t, 2, v.MustEval(`() => puppet.locks`).Int(), "it keeps the screen awake, and asks again once it has been hidden")

	v.tapOn("Enrol")
	v.expect("p", "I agree that")
	v.checkScreen("consent")
	v.tapOn("I agree")
	v.fillIn("name", markup, "id", "1", "choose_pin", "1111")
	v.checkScreen("details")
	v.tapOn("OK")
	v.expect(".hint", "Nobody is in view")
	v.MustEval(`(head) => puppet.head = head`, headOf(t, assets.EileenCollins))
	v.stand(assets.EileenCollins)
	v.expect("h1", "Turn your head")
	v.checkScreen("enrolling")
	v.MustEval(`() => puppet.head.began = Date.now()`)
	v.expect("h1", "Thank you")
	v.MustEval(`() => Object.assign(puppet, { head: null, frozen: true })`)
	v.shootTablet("applied")
	assert.Empty(t, u.people(), "nobody is enrolled before approval")
	var applications []store.Application
	askServer(t, "GET", r.address+"api/applications", "", &applications)
	askServer(t, "POST", r.address+"api/applications/"+applications[0].ID+"/approve", "{}", nil)

	v.expect("h1", "The camera is not working")
	assert.False(t, v.MustEval(`() => !!document.querySelector("video")?.checkVisibility()`).Bool(), "the last visitor does not stay")
	v.shootTablet("frozen")
	v.tapOn("العربية")
	v.MustEval(`() => puppet.frozen = false`)
	v.expect(".when", "سُجّل الحضور")
	v.shootTablet("arabic")
	v.MustEval(`() => { const notMe = document.querySelector(".greeting .row > button"); notMe.click(); notMe.click() }`)
	v.expect("[dir=rtl] h1", "استخدام رمزي السري")
	v.tapOn("إلغاء")
	v.tapOn("English")
	v.tapOn("Use my PIN")
	v.fillIn("id", "1", "pin", "9999")
	v.tapOn("OK")
	v.expect("p", "do not match")
	assert.Empty(t, u.records(), "the record is struck out, and no other is made behind the form")
	for range 4 {
		v.tapOn("1")
	}
	v.checkScreen("pin")
	v.tapOn("OK")
	v.expect("h1", "Welcome, "+markup)
	v.tapOn("Out")
	v.expect(".hours", "Today: 0 h 0 min")
	v.checkScreen("goodbye")
	v.tapOn("In")
	v.expect("h1", "Welcome, "+markup)
	v.shootTablet("greeting")
	assert.Positive(t, v.MustEval(`() => puppet.tones`).Int())
	records := u.records()
	require.Len(t, records, 1)
	assert.Equal(t, []any{store.In, "pin"}, []any{records[0].Kind, records[0].Via})

	v.stand(nil)
	r.stop()
	words := testkit.File(t, t.TempDir(), "de.yml", []byte("language: de\nwithdrawn: Ihr Gesicht ist vergessen"))
	u.start("kiosk", "--words", words, "--listen", hostOf(r.address))
	v.tapOn("Deutsch")
	v.tapOn("Meine PIN verwenden")
	v.tapOn("Meine Gesichtsdaten löschen")
	v.expect("h1", "Ihre PIN funktioniert weiterhin")
	v.fillIn("id", "١", "pin", "١١١١")
	v.checkScreen("erase")
	v.tapOn("Meine Gesichtsdaten löschen")
	v.expect("h1", "Ihr Gesicht ist vergessen")
	assert.Zero(t, u.people()[0].Photos)

	var tablets []store.Tablet
	askServer(t, "GET", r.address+"api/tablets", "", &tablets)
	askServer(t, "DELETE", r.address+"api/tablets/"+tablets[0].ID, "", nil)
	v.expect("h1", "nicht gekoppelt")
	assert.False(t, v.MustEval(`() => puppet.streams.some((s) => s.active)`).Bool(), "its camera is off")
	v.shootTablet("revoked")
	v.assertClean()
}

var (
	deskSteps = flag.Int("desk-steps", 7, "how many random things happen at the kiosk's page")
	deskSeed  = flag.Uint64("desk-seed", 1, "which")
)

func TestAKioskPageShowsEachRecordThatAFaceMakes(t *testing.T) {
	testkit.NeedNeural(t)
	t.Parallel()
	u, v, random := newUser(t), newVisitor(t), rand.New(rand.NewPCG(*deskSeed, 1))
	v.Page = v.CancelTimeout().Timeout(2*patience + time.Duration(*deskSteps)*5*time.Second)
	v.MustEvalOnNewDocument(puppetCamera)
	u.run(0, "enroll", "Grace", u.grace)
	u.run(0, "enroll", "Eileen", u.eileen)
	r := u.start("kiosk", "--cooldown", "0", "--self-enrol")
	v.MustNavigate(r.address + "kiosk/").MustWaitLoad()
	v.stand(assets.GraceHopper)
	v.expect(".when", "Checked in")

	for range *deskSteps {
		aWhile := time.Duration(random.IntN(900)) * time.Millisecond
		n := random.IntN(14)
		switch {
		case n < 6:
			v.stand([][]byte{assets.GraceHopper, assets.EileenCollins, assets.GraceHopper, assets.EileenCollins, nil}[random.IntN(5)])
			aWhile += 600 * time.Millisecond
			if n < 4 { // or else most would come to somebody's open form
				v.MustEval(`() => document.querySelector("form .row button")?.click()`)
			}
		case n < 10:
			v.MustEval(`(share) => {
				const buttons = document.querySelectorAll("main .row button");
				buttons[share < 0.6 ? 0 : share < 0.96 ? 1 : 2]?.click(); // "Not me" is rare, since it silences a name for long
			}`, random.Float64())
		case n == 10:
			v.MustReload().MustWaitLoad()
		case n == 11:
			v.hide()
			time.Sleep(aWhile)
			v.unhide()
		case n == 12:
			v.MustEval(`(time) => { puppet.deaf = true; setTimeout(() => puppet.deaf = false, time) }`, 2*aWhile.Milliseconds())
		default:
			r.stop()
			r = u.start("kiosk", "--cooldown", "0", "--self-enrol", "--listen", hostOf(r.address))
		}
		time.Sleep(aWhile) // the gaps are what is tested
		t.Log("after", n, "it shows", v.MustEval(`() => [document.body.dataset.state, document.querySelector("h1")?.textContent]`))
	}
	var book struct{ Corrections []store.Correction }
	v.hide()
	askServer(t, "GET", r.address+"api/attendance?from=2000-01-01", "", &book)
	records := u.records()
	for _, c := range book.Corrections {
		if c.NewKind == store.Void {
			records = append(records, store.Record{Name: c.Name, Time: c.OldTime})
		}
	}
	greetings := v.painted()
	for _, record := range records {
		at := record.Time.UnixMilli()
		shown := func(g painted) bool { return g.Name == record.Name && g.From <= at && at <= g.Until+3000 } // its word may be slow
		assert.True(t, slices.ContainsFunc(greetings, shown), "%s at %d is not among %v", record.Name, at, greetings)
	}
	t.Log(len(records), "records, and", len(greetings), "greetings")
	v.assertClean()
}

func TestAKioskScreenOutlastsTheServersCamera(t *testing.T) {
	t.Parallel()
	var unplugged atomic.Bool
	var photos [][]byte // the same one throughout would be a frozen camera
	for _, x := range []float64{240, 244} {
		photos = append(photos, testkit.Photo(t, testkit.Clip(testkit.Stand(assets.GraceHopper, x, 0, time.Second))))
	}
	camera := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=next")
		for i := 0; r.Context().Err() == nil && !unplugged.Load(); i++ {
			time.Sleep(100 * time.Millisecond)
			photo := photos[i/3%2]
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
