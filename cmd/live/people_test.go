package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"facelive/assets"
	"facelive/internal/testkit"
)

// copiesOfGrace are three files of one face.
func (u user) copiesOfGrace() (paths []string) {
	for _, name := range []string{"a.jpg", "bb.jpg", "ccc.jpg"} {
		paths = append(paths, testkit.File(u.t, u.t.TempDir(), name, slices.Concat(assets.GraceHopper, []byte(name))))
	}
	return paths
}

func TestEnrollDoubtsAStrayFirstPhotoAndNotTheRest(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	u := newUser(t)
	got := u.run(1, append([]string{"enroll", "Grace Brewster Hopper", u.eileen}, u.copiesOfGrace()...)...)
	assert.Contains(t, got.err, "eileen.jpg: refused: unlike the other photos")
	assert.Contains(t, got.out, "has 3 photos")
	assert.Contains(t, u.run(1, "people", "rename", "grace hopper", "Admiral").err, "did you mean Grace Brewster Hopper?")
}
