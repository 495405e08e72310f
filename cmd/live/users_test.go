package main

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/store"
	"facelive/internal/testkit"
)

// typing calls the program with a line on its standard input.
func (u user) typing(line string, status int, args ...string) {
	u.t.Helper()
	in, err := os.Open(testkit.File(u.t, u.t.TempDir(), "input", []byte(line+"\n")))
	require.NoError(u.t, err)
	defer in.Close()
	require.Equal(u.t, status, (&program{in: in, out: io.Discard, err: io.Discard}).execute(u.t.Context(), u.call(args...)), args)
}

func TestUsersOnTheCommandLine(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.typing("long enough", 1, "users", "add", "vera", "--role", "viewer")
	u.typing("short", 1, "users", "add", "ada")
	u.typing("long enough", 0, "users", "add", "ada")
	u.typing("long enough", 2, "users", "add", "vera", "--camera", "attic")
	u.typing("long enough", 0, "users", "add", "vera")
	assert.Regexp(t, `ada +administrator +all\nvera +viewer +all`, u.run(0, "users").out)
	assert.Contains(t, u.run(1, "users", "remove", "ada").err, "last administrator")
	assert.Contains(t, u.run(1, "users", "reset", "eve").err, "no user")
	u.run(0, "users", "remove", "vera")
	u.run(0, "users", "remove", "ada", "--force")
	assert.Contains(t, u.run(0, "users").err, "no users")

	u.run(0, "backup", filepath.Join(t.TempDir(), "backup"))
	entries, err := testkit.Store(t, u.data).Entries(0, 10)
	require.NoError(t, err)
	require.Len(t, entries, 1)
	assert.Equal(t, []any{store.DidBackUp, commandLine}, []any{entries[0].Action, entries[0].Via})
}

func TestAccountsInABrowser(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "enroll", "Grace", u.grace)
	v, r := newVisitor(t), u.serve()
	fill := func(fields ...string) {
		for i := 0; i < len(fields); i += 2 {
			v.MustElement("input[name=" + fields[i] + "]").MustSelectAllText().MustInput(fields[i+1])
		}
	}
	v.MustNavigate(r.address + "#/accounts")
	v.see(".log li", "Command line enrolled Grace")
	v.press("button", "Add yourself")
	fill("name", "Ada", "password", "long enough", "again", "long enough")
	v.press("dialog button", "Add")
	v.see("#account button", "Ada")
	assert.FileExists(t, filepath.Join(u.data, "token"))

	v.press("button", "Add a user")
	fill("name", "ada", "password", "long enough", "again", "long enough")
	v.press("dialog button", "Add")
	v.see("dialog [role=alert]", "has that name")
	fill("name", markup)
	v.shoot("add-user")
	v.press("dialog button", "Add")
	v.see(".accounts strong", markup)
	v.press("button", "Make a token")
	fill("name", "Hall display")
	v.press("dialog button", "Make")
	assert.Contains(t, v.MustElement("input.secret").MustProperty("value").Str(), "facelive_")
	v.press("dialog button", "Done")
	v.see(".accounts button", "Revoke")
	v.shoot("accounts")
	v.assertClean()

	v.press("#account button", "Ada")
	v.press("dialog button", "Log out")
	v.MustElement("#password")
	v.MustNavigate(r.address + "#/people")
	fill("name", markup, "password", "a wrong one")
	v.press("button", "Log in")
	v.see("[role=alert]", "is wrong")
	v.shoot("login-user")
	fill("password", "long enough")
	v.press("button", "Log in")
	v.see("#account button", markup)
	v.press(".people a", "Grace") // the link has outlasted a redirect and a wrong password
	v.see("h1", "Grace")
	v.shoot("viewer")
	assert.Equal(t, "Live People Activity", v.MustEval(
		`() => [...document.querySelectorAll("nav a, main button:not(.openable)")].filter((e) => e.checkVisibility()).map((e) => e.textContent).join(" ")`).Str())
	v.assertClean()

	u.typing("another one", 0, "users", "reset", markup)
	v.MustElement("#password")
}
