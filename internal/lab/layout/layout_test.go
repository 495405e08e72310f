// Package layout holds the code to the rules of docs/architecture.md that can be read off the source.
package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// wings are in order: each may use only those after it.
var wings = strings.Fields("testkit lab app web setup notify kiosk cameras config people history engine store base")

// sources returns the text of each Go file that is no test, by its path.
func sources(t *testing.T) map[string]string {
	root, files := os.DirFS("../../.."), map[string]string{}
	require.NoError(t, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			data, err := fs.ReadFile(root, path)
			files[path] = string(data)
			return err
		}
		return nil
	}))
	require.NotEmpty(t, files)
	return files
}

func wingOf(path string) (string, bool) {
	rest, internal := strings.CutPrefix(path, "internal/")
	wing, _, _ := strings.Cut(rest, "/")
	return wing, internal
}

func TestAWingUsesOnlyThoseBelowIt(t *testing.T) {
	for path, text := range sources(t) {
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
		require.NoError(t, err)
		own, internal := wingOf(path)
		isProgram := own == "cmd" || !strings.Contains(path, "/")
		for _, spec := range file.Imports {
			used, isWing := wingOf(strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), "facelive/"))
			if isWing && !isProgram {
				assert.True(t, internal && slices.Contains(wings, own) && slices.Index(wings, own) <= slices.Index(wings, used), "%s imports %s", path, spec.Path.Value)
			}
		}
	}
}

func TestOnlyPeopleChangesWhoIsWho(t *testing.T) {
	change := regexp.MustCompile(`(Store|store|\bs)\.(Enrol|Approve|AddPerson|Rename|Decide|Undo|Merge|MergeStrangers|MoveFace|Erase\w*|Withdraw|Deactivate|DeleteSighting)\(`)
	for path, text := range sources(t) {
		if wing, _ := wingOf(path); !slices.Contains([]string{"people", "store", "testkit"}, wing) {
			for line := range strings.Lines(text) {
				assert.False(t, change.MatchString(line) && !strings.Contains(line, "os.Rename("), "%s: %s", path, line)
			}
		}
	}
}
