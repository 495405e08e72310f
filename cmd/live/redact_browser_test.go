package main

import (
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/assert"

	"facelive/internal/store"
	"facelive/internal/testkit"
)

func TestARedactionInABrowser(t *testing.T) {
	testkit.NeedNeural(t)
	u, video := newUser(t), testkit.Video(t, meeting(3*time.Second))
	u.run(0, "enroll", markup, u.grace)
	u.run(0, "index", video)
	id := lines[store.Appearance](t, u.run(0, "search", markup, "--json").out)[0].Video
	v, r := newVisitor(t), u.serve()
	v.MustNavigate(r.address + "#/videos/" + id + "?redact")
	v.press("label", "Everybody except")
	v.press(".who label", markup)
	v.shoot("redact-new")
	v.press("button", "Find the faces")
	v.see("p", "1 track hidden, 1 kept")
	v.press("button", "Render")
	v.see("a", "Download")

	v.press(".tracks button", "Hide")
	v.see("p", "2 tracks hidden")
	v.see(".badge", "Hidden by you")
	v.press("button", "Add a box")
	v.Keyboard.MustType(input.ArrowUp)
	v.MustElement(".mark .corner").MustHover()
	corner := v.Mouse.Position()
	v.Mouse.MustDown("left").MustMoveTo(corner.X-40, corner.Y+40).MustUp("left")
	v.press("button", "Remove")
	v.press("#toasts button", "Undo")
	v.press("button", "Render")
	v.press("button", "Watch the result")
	v.MustWait(`() => document.querySelector("dialog video").currentTime > 0`)
	v.press("dialog button", "Close")
	v.shoot("redact-review")
	box := v.MustElement(".mark").MustAttribute("style")
	assert.Contains(t, *box, "top: 34%")
	assert.NotContains(t, *box, "width: 20%")
	v.assertClean()

	r.stop()
	u.serve("--listen", strings.Trim(strings.TrimPrefix(r.address, "http:"), "/"))
	v.MustReload()
	v.press("button", "Find the faces")
	v.see(".badge", "Hidden by you")
	assert.Equal(t, *box, *v.MustElement(".mark").MustAttribute("style"))
	v.MustSetViewport(360, 800, 1, false)
	v.MustElement(".tracks .pick").MustClick()
	v.shoot("redact-restarted")
	v.MustSetViewport(360, 800, 1, false)
	assert.True(t, v.MustEval(`() => document.documentElement.scrollWidth <= innerWidth`).Bool(), "it fits a phone")

	u.run(0, "people", "remove", markup)
	v.see("#toasts", "has been erased or merged")
	v.see("button", "Find the faces")
	assert.Empty(t, v.MustElements(".tracks img"))
	v.assertClean()
}
