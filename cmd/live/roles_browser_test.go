package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheAppFollowsARenameAndAChangeOfRole(t *testing.T) {
	t.Parallel()
	const name = "Adalberta Wolfeschlegelstein"
	v, r := newVisitor(t), newUser(t).serve("--kiosk", "hall=whip")
	call := func(method, route string, body any) string {
		return v.MustEval(`async (...call) => (await (await import("./app/api.js")).api(...call)).id`, method, route, body).Str()
	}
	v.MustNavigate(r.address)
	user := call("POST", "users", map[string]string{"name": name, "password": "long enough", "role": "administrator"})
	call("POST", "users", map[string]string{"name": "Bo", "password": "long enough", "role": "administrator"})
	v.MustReload()
	v.see("#account button", name)
	v.MustSetViewport(320, 800, 1, false)
	assert.True(t, v.MustEval(`() => document.querySelector("header").offsetHeight < 64 && document.documentElement.scrollWidth <= innerWidth`).Bool(),
		"the header is one line on a phone")

	for _, camera := range []string{"door", "yard"} {
		call("POST", "cameras", map[string]string{"name": camera, "source": "whip"})
	}
	v.see(".camera h2", "yard")
	call("PATCH", "cameras/door", map[string]string{"name": "gate"})
	v.see(".camera h2", "gate")
	assert.Equal(t, "hall false,gate true,yard true", v.MustEval(`() => [...document.querySelectorAll(".camera")].map(
		(tile) => tile.querySelector("h2").textContent + " " + tile.querySelector(".controls a").checkVisibility()).join()`).Str(),
		"a tile keeps its place, and offers settings only if it has any")
	v.shoot("roles")

	v.press("nav a", "Cameras")
	v.see("main button", "Edit")
	reloaded := v.MustWaitNavigation()
	call("PATCH", "users/"+user, map[string]string{"role": "viewer"})
	reloaded()
	v.see("main p", "Only an administrator")
	assert.Empty(t, v.MustElements("main button"))
	v.assertClean()
}
