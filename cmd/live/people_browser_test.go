package main

import (
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/face"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/models"
)

func (v visitor) addFiles(paths ...string) {
	v.t.Helper()
	choose := v.MustHandleFileDialog()
	v.see("button", "Add from files").MustClick()
	choose(paths...)
}

func (v visitor) count(selector string) int {
	return v.MustEval(`(selector) => document.querySelectorAll(selector).length`, selector).Int()
}

func TestAddingNamesakesAndStraysInABrowser(t *testing.T) {
	testkit.NeedNeural(t)
	u := newUser(t)
	v, r := newVisitor(t), u.serve()
	v.MustNavigate(r.address + "#/people")

	// Only the stray first photo is questioned, and it is shown.
	v.addFiles(append([]string{u.eileen}, u.copiesOfGrace()...)...)
	v.see("dialog h2", "Who is this?")
	v.answer("Mary Jane O'Brien", "Add")
	v.see("dialog p", "From eileen.jpg")
	assert.Equal(t, 2, v.count("dialog .compared img"))
	v.shoot("stray")
	v.press("dialog button", "Cancel")
	v.see("h2", "3 photos")

	v.MustElement(".photos button").MustClick()
	require.NoError(t, v.Keyboard.Type(input.ArrowRight))
	v.see(".close-up h2", "Photo 2 of")
	v.shoot("close-up")
	v.press(".close-up button", "Make it the portrait")
	v.MustWait(`() => document.querySelector(".person img").src === document.querySelectorAll(".photos img")[1].src`)

	// Another face under the same name becomes another person.
	v.press("nav a", "People")
	v.addFiles(u.eileen)
	v.see("dialog h2", "Who is this?")
	v.MustElement("dialog input").MustInput("mary o’brien")
	v.see(".picker label", "new person")
	v.see(".picker label", "Mary Jane O'Brien")
	v.answer("Mary Jane O'Brien", "Add")
	v.see("dialog h2", "Add this face anyway?")
	v.shoot("namesake")
	v.press("dialog button", "Add another person called")
	both := func() bool { return len(u.people()) == 2 }
	require.Eventually(t, both, patience, 50*time.Millisecond)
	v.see("h1", "#"+u.people()[1].Tag)
	assert.Equal(t, []int{3, 1}, []int{u.people()[0].Photos, u.people()[1].Photos})

	// A name that two have picks neither.
	v.MustElement(".photos button").MustClick()
	v.press(".close-up button", "Move")
	v.answer("Mary Jane O'Brien", "Move")
	v.see("dialog .failure", "Choose one of the faces")
	v.shoot("which")
	v.press("dialog button", "Cancel")

	v.press("button", "Rename")
	v.answer("Eileen", "Save")
	v.see("h1", "Eileen")
	v.press("button", "Rename")
	v.answer("mary jane o'brien", "Save")
	merge := v.see("dialog button", "Merge into Mary Jane O'Brien")
	v.shoot("rename")
	merge.MustClick()
	v.see("h2", "4 photos")

	// One file is refused unsent, and another is cancelled on its way.
	large := testkit.File(t, t.TempDir(), "holiday.mov", nil)
	require.NoError(t, os.Truncate(large, 9<<30))
	v.addFiles(large)
	v.see("#toasts p", "the limit here is 8 GB")
	require.NoError(t, os.Truncate(large, 50<<20))
	v.MustEval(`() => { XMLHttpRequest.prototype.send = function () { this.upload.onprogress({ loaded: 10 << 20 }); this.abort = this.onabort } }`)
	v.addFiles(large)
	v.see("dialog p", "Sent 10 of 50 MB")
	v.shoot("sending")
	v.press("dialog button", "Cancel")
	v.MustWait(`() => !document.querySelector("dialog, [aria-busy]")`)
	v.assertClean()
}

// seeNearly stores sightings from hardly like somebody to much like them, an hour apart.
func (u user) seeNearly(person string) {
	s, network := testkit.Store(u.t, u.data), testkit.Pack(u.t, models.Neural).Network()
	vectors, err := s.Vectors(person, network)
	require.NoError(u.t, err)
	ids, _ := s.PhotoIDs(person)
	photo, err := s.Photo(ids[0])
	require.NoError(u.t, err)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 30 {
		cosine, values := 0.3+float64(i)/150, make([]float32, len(vectors[0][0]))
		for j, own := range vectors[0].Mean() {
			values[j] = float32(cosine*float64(own) + random.NormFloat64()*math.Sqrt((1-cosine*cosine)/float64(len(values))))
		}
		vector, _ := face.Unit(values)
		at := time.Now().Add(-time.Duration(i+1) * time.Hour)
		_, err := s.SaveSighting(store.Sighting{Visit: at.String(), Camera: "door", Track: i + 1, Status: "undecided", Start: at, End: at.Add(time.Second)},
			store.Faces{Network: network, Pack: models.Neural, Samples: []face.Sample{{Vector: vector, Quality: 0.9, Size: 80}}, Crops: []store.Photo{photo}})
		require.NoError(u.t, err)
	}
}

func TestSuggestionsInABrowser(t *testing.T) {
	testkit.NeedNeural(t)
	u := newUser(t)
	u.run(0, "enroll", "Grace", u.grace, "--pack", models.Neural)
	u.run(0, "enroll", "Eileen", u.eileen, "--pack", models.Neural)
	u.run(0, "enroll", markup, testkit.File(t, t.TempDir(), "again.jpg", testkit.LookAlike(t, assets.EileenCollins)), "--force", "--pack", models.Neural)
	u.seeNearly(u.people()[1].ID)
	v, r := newVisitor(t), u.serve("--pack", models.Neural)
	v.MustNavigate(r.address + "#/people")
	v.MustElement(".suggested .badge").MustClick()
	v.see("h2", "Is this Grace?")
	asked := v.count(".asked li")
	require.Greater(t, asked, 2)
	assert.Zero(t, v.count("input:checked"), "nothing is ticked beforehand")

	v.MustElement(".asked .openable").MustClick()
	require.NoError(t, v.Keyboard.Type(input.KeyY, input.KeyN))
	for range asked { // to the end, which marks nothing
		require.NoError(t, v.Keyboard.Type(input.ArrowRight))
	}
	v.shoot("asked-large")
	require.NoError(t, v.Keyboard.Type(input.Escape))
	v.shoot("suggestions")
	v.press(".pairs button", "Not the same")
	v.MustWait(`() => !document.querySelector(".pairs")`)
	v.press("button", "Save 2 answers") // they have outlasted the refresh
	v.see("#toasts p", "1 face is Grace. 1 face is not Grace.").MustElementR("button", "Undo").MustClick()
	v.see("#toasts p", "Undone.")
	v.MustWait(`(n) => document.querySelectorAll(".asked li").length === n`, asked)

	v.see("#toasts p", "are not the same person").MustElementR("button", "Undo").MustClick()
	v.press(".pairs button", "Merge…")
	keep := v.see("dialog button", "Keep Eileen")
	v.shoot("keep")
	keep.MustClick()
	v.see("#toasts p", markup+" is merged into Eileen")
	assert.Len(t, u.people(), 2)

	v.press(".near-misses a", "Grace")
	v.see("h1", "Grace")
	v.MustElement(".asked .openable").MustClick()
	v.press(".close-up a", "Show the visit")
	v.see("h1", "Activity")
	v.assertClean()
}
