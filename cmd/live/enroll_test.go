package main

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

func TestEnrollSaysWhatItDidWithEachFile(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	both := testkit.File(t, t.TempDir(), "both.jpg", testkit.Photo(t, meeting(time.Second)))
	got := u.run(1, "enroll", "Grace", "missing.jpg", both, u.grace)
	assert.Equal(t, u.grace+": accepted\nGrace has 1 photo\n", got.out)
	assert.Regexp(t, `missing.jpg: refused: no such file.*\n.*both.jpg: refused: several faces .*--face N`, got.err)

	assert.Contains(t, u.run(0, "enroll", "GRACE", u.grace).out, "nothing changed")
	assert.Regexp(t, `very like someone else: Grace .*--force`, u.run(1, "enroll", "Twin", u.grace).err)
	assert.Len(t, u.people(), 1)

	files := lines[enrolledFile](t, u.run(0, "enroll", "Eileen", both, "--face", "2", "--json").out)
	assert.Equal(t, []enrolledFile{{Source: both, Name: "Eileen", Person: u.people()[0].ID, Result: "accepted", Faces: 1}}, files)
}

func TestEnrollAFolder(t *testing.T) {
	t.Parallel()
	u, dir := newUser(t), t.TempDir()
	for name, data := range map[string][]byte{
		"Zoe\u0308/2024/1.jpg": assets.GraceHopper, "Zoe\u0308/empty.jpg": nil, "李明/1.jpg": assets.GraceHopper, "李明/Thumbs.db": nil,
	} {
		testkit.File(t, dir, name, data)
	}
	got := u.run(0, "enroll", "--dir", dir)
	assert.Contains(t, got.out, "warning: very like someone else: Zoë")
	assert.Contains(t, got.err, "empty.jpg: refused")
	assert.NotContains(t, got.err, "Thumbs.db")
	before := u.people()
	require.Len(t, before, 2)

	testkit.File(t, dir, "Nobody/.DS_Store", nil)
	assert.Contains(t, u.run(1, "enroll", "--dir", dir).err, "Nobody was not enrolled")
	assert.Equal(t, before, u.people())
}

func TestNamesakesAndIDs(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "enroll", "Sam", u.grace)
	u.run(0, "enroll", "Sam", u.eileen, "--new")
	people := u.people()
	require.Len(t, people, 2)

	ids := people[0].ID + ", " + people[1].ID
	assert.Contains(t, u.run(1, "people", "remove", "Sam").err, ids)
	files := lines[enrolledFile](t, u.run(1, "enroll", "Sam", u.grace, "--json").out)
	require.Len(t, files, 1)
	assert.Contains(t, files[0].Reason, ids)

	u.run(0, "enroll", people[0].ID, u.grace)
	assert.Contains(t, u.run(1, "enroll", uuid.NewString(), u.grace, "--force").err, "not found")
	assert.Equal(t, people, u.people())
}

func TestPeople(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	assert.Equal(t, output{err: "Nobody is enrolled. Add someone with `facelive enroll NAME PHOTO`.\n"}, u.run(0, "people"))
	u.run(0, "enroll", "<b>x</b>", u.grace)
	u.run(0, "enroll", "李明", u.eileen)
	first := u.people()[0].ID
	assert.Regexp(t, first+` +1 +<b>x</b>\n.* 1 +李明\n`, u.run(0, "people", "list").out)

	assert.Equal(t, output{out: "<b>x</b> is now Zoë\n"}, u.run(0, "people", "rename", "<B>X</B>", " Zoe\u0308 "))
	second := u.people()[1].ID
	assert.Contains(t, u.run(0, "people", "rename", "李明", "zoë").err, "people merge "+second+" "+first)
	u.run(0, "people", "merge", second, first)
	assert.Equal(t, []store.Person{{ID: first, Name: "Zoë", Photos: 2}}, u.people())

	got := u.run(1, "people", "remove", "Nobody", "Zoë")
	assert.Equal(t, "Zoë is erased\n", got.out)
	assert.Contains(t, got.err, `"Nobody" was not found`)
	assert.Empty(t, u.people())
	assert.Empty(t, shown(u.tracks(u.grace)))
}

// TestChild is the program itself, when [user.child] starts it.
func TestChild(t *testing.T) {
	if os.Getenv("FACELIVE_TEST_CHILD") != "" {
		os.Args = append(os.Args[:1], flag.Args()...)
		main()
	}
}

func (u user) child(args ...string) *exec.Cmd {
	child := exec.CommandContext(u.t.Context(), os.Args[0], append([]string{"-test.run=^TestChild$", "--"}, u.call(args...)...)...)
	child.Env, child.Stderr = append(os.Environ(), "FACELIVE_TEST_CHILD=1"), u.t.Output()
	return child
}

func TestAKillLosesNoReportedEnrolment(t *testing.T) {
	u, dir := newUser(t), t.TempDir()
	for i := range 40 {
		testkit.File(t, dir, fmt.Sprintf("Person %02d/1.jpg", i), assets.GraceHopper)
	}
	child := u.child("enroll", "--dir", dir, "--json")
	out, err := child.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, child.Start())
	var reported []enrolledFile
	for scanner := bufio.NewScanner(out); scanner.Scan(); {
		reported = append(reported, lines[enrolledFile](t, scanner.Text())...)
		if len(reported) == 2 {
			require.NoError(t, child.Process.Kill())
		}
	}
	require.ErrorContains(t, child.Wait(), "killed")

	people := u.people()
	for _, file := range reported {
		assert.Contains(t, people, store.Person{ID: file.Person, Name: file.Name, Photos: 1})
	}
	assert.NoError(t, testkit.Store(t, u.data).Check())
	require.Len(t, u.tracks(u.grace), 1, "the next command finishes the training")
}

func TestTwoProcessesEnrolAtOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a, b := u.child("enroll", "Sam", u.grace, "--force"), u.child("enroll", "Sam", u.eileen, "--force")
	require.NoError(t, a.Start())
	assert.NoError(t, b.Run())
	require.NoError(t, a.Wait())
	people := u.people()
	require.Len(t, people, 1)
	assert.Equal(t, 2, people[0].Photos)
}
