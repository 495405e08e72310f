package promises

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheChecksBite(t *testing.T) {
	type sample struct {
		text string
		read func(string) facts
	}
	line := sample{`{"name": "Ada", "tracks": [{"id": "a", "start": 1}]}`, func(text string) facts {
		f := facts{}
		f.addShape("$", decode[any](t, []byte(text)))
		return f
	}}
	data := sample{line.text, func(text string) facts { return valuesOf("$", decode[any](t, []byte(text))) }}
	help := sample{`
Aliases:
  enroll, enrol

Flags:
      --force           accept it
  -m, --mode low|high   how sure to be (default low)
`, func(text string) facts {
		f := facts{}
		f.addHelp("enroll", text)
		return f
	}}
	api := sample{`
openapi: 3.0.3
paths:
  /a: {delete: {responses: {"204": {}}}}
  /b:
    get:
      parameters: [{name: q, in: query, schema: {type: string}}]
      responses: {"200": {content: {application/json: {schema: {properties: {count: {type: integer}}}}}}}
`, func(text string) facts { return routesOf(t, []byte(text)) }}

	for _, c := range []struct {
		name string
		sample
		from, to, want string
	}{
		{"a removed field", line, `, "start": 1`, "", "$.tracks[].start is there"},
		{"another type", line, `1`, `"1"`, "$.tracks[].start is a number"},
		{"an added field", line, `"id"`, `"end": 2, "id"`, ""},
		{"a lost name", data, `"Ada"`, "null", `$.name = "Ada"`},
		{"another id", data, `"a"`, `"b"`, `$.tracks[a].id = "a"`},
		{"an added item", data, `[`, `[{"id": "b"}, `, ""},
		{"a removed flag", help, "      --force           accept it\n", "", `enroll --force takes ""`},
		{"a removed shorthand", help, "-m,", "   ", "enroll --mode is also -m"},
		{"a removed alias", help, ", enrol", "", "enroll answers to enrol"},
		{"another default", help, "default low", "default high", `enroll --mode has the default "low"`},
		{"an added choice", help, "low|high", "low|normal|high", ""},
		{"a removed route", api, "/a:", "/c:", "DELETE /a answers 204"},
		{"a removed reply field", api, "count:", "total:", "GET /b 200 $.count has the type integer"},
		{"a parameter that is now needed", api, "in: query", "in: query, required: true", "GET /b parameters needs no more than []"},
		{"an added parameter", api, "[{name", "[{name: r, in: query}, {name", ""},
	} {
		require.Contains(t, c.text, c.from, c.name)
		gone := lost(c.read(c.text), c.read(strings.Replace(c.text, c.from, c.to, 1)))
		if c.want == "" {
			assert.Empty(t, gone, c.name)
		} else {
			assert.Contains(t, gone, c.want, c.name)
		}
	}
}

func TestTheGoAPICheckBites(t *testing.T) {
	module := func(path, code string) string {
		dir := t.TempDir()
		write(t, dir, "go.mod", []byte("module "+path+"\ngo 1.26\n"))
		write(t, dir, "a.go", []byte("package a\n"+code))
		return dir
	}
	before := module("a", "func Open() {}")
	assert.Contains(t, incompatibilities(t, before, module("a", "func Close() {}")), "Open: removed")
	assert.Contains(t, incompatibilities(t, before, module("b", "func Open() {}")), "has become b")
}

func TestOnlyANamelessSightingMayGetAName(t *testing.T) {
	before := contents{nameless: []string{"a"}, facts: facts{
		"/api/sightings[a].name = <nil>": true, "/api/strangers/1.tracks[a].track = 1": true,
		"/api/sightings[a].track = 1": true, "/api/sightings[b].name = <nil>": true,
	}}
	assert.Equal(t, before.facts, before.owed(contents{}))
	assert.Equal(t, facts{"/api/sightings[a].track = 1": true, "/api/sightings[b].name = <nil>": true}, before.owed(contents{named: []string{"a", "b"}}))
}
