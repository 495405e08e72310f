package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCorrectionsInABrowser(t *testing.T) {
	u := newUser(t)
	v, r := newVisitor(t), u.serve()
	v.nameSelf(r.address)
	photos := u.people()[0].Photos
	refuse := func() {
		v.press(".sighting button", "⋯")
		v.press(".choices button", "Remove the name")
		v.see("dialog p", "Any photos that were taken from it leave "+markup)
		v.press("dialog button", "Remove the name")
		v.see(".sighting .badge", "name removed")
		assert.Zero(t, u.people()[0].Photos)
	}

	v.press("nav a", "Activity")
	refuse()
	v.see("#toasts p", "This face is not "+markup).MustElementR("button", "Undo").MustClick()
	v.see(".sighting h3", markup)
	assert.Equal(t, photos, u.people()[0].Photos, "the photos come back")

	refuse()
	v.press("nav a", "Corrections")
	v.see(".decisions .badge", "overruled")
	v.shoot("corrections")
	v.press(".decisions button", "Undo")
	v.see("dialog p", "This face is not "+markup)
	v.press("dialog button", "Undo")
	v.MustWait(`() => document.querySelectorAll(".decisions li").length === 1 && !document.querySelector(".decisions .badge")`)
	v.press(".decisions button", "Undo")
	v.see("dialog p", "Undoing erases the")
	v.press("dialog button", "Cancel")

	v.press(".decisions a", markup)
	v.see(".faces .badge", "named by you")
	v.press("button", "Erase")
	v.see("dialog li", "1 correction")
	v.see("dialog li", "on cameras")
	v.shoot("erase")
	assert.Len(t, u.people(), 1, "looking erases nothing")
	v.press("dialog button", "Erase")
	v.see("#toasts p", markup+" is erased. Removed: ")
	v.see("h2", "Nobody is enrolled yet")
	assert.Empty(t, u.people())
	v.assertClean()
}
