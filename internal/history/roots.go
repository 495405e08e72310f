package history

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"facelive/internal/base/walk"
	"facelive/internal/store"
)

// Roots are the absolute paths of the folders within which the web app may browse and index.
type Roots []string

// locate returns a path as it is spelt from its root, with no link after that. It refuses one that leads out of the roots.
func (roots Roots) locate(path string) (string, error) {
	if len(roots) == 0 {
		return "", Mistake("no folder can be chosen, since the server names no root; start it with --index-root FOLDER")
	}
	outside := Mistake(path + " is outside the roots that index_roots names")
	path = filepath.Clean(path)
	if !slices.ContainsFunc(roots, func(root string) bool { return within(path, root) }) {
		return "", outside // before the disk is asked, so that the answer says nothing of what is there
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", unreadable(path, err)
	}
	for _, root := range roots {
		if start, err := filepath.EvalSymlinks(root); err == nil && within(target, start) {
			rest, err := filepath.Rel(start, target)
			return filepath.Join(root, rest), err
		}
	}
	return "", outside
}

func unreadable(path string, err error) error {
	return Mistake(fmt.Sprintf("%s cannot be read: %v", path, cmp.Or(errors.Unwrap(err), err)))
}

// Listing is a folder's folders, by their paths.
type Listing struct {
	// Path is empty for the list of the roots, and Parent for a root.
	Path    string   `json:"path"`
	Parent  string   `json:"parent"`
	Folders []string `json:"folders"`
	// Footage counts the files in it, but not below it, whose names are those of videos or photos.
	Footage int `json:"footage"`
}

// Browse lists a folder within the roots or, for an empty path, the roots. It leaves out links, which indexing passes over too.
func (roots Roots) Browse(path string) (Listing, error) {
	if path == "" {
		return Listing{Folders: append([]string{}, roots...)}, nil
	}
	path, err := roots.locate(path)
	if err != nil {
		return Listing{}, err
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() { // opening a pipe would wait for ever
		return Listing{}, Mistake(path + " is no folder")
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return Listing{}, unreadable(path, err)
	}
	l := Listing{Path: path, Folders: []string{}}
	if !slices.Contains(roots, path) {
		l.Parent = filepath.Dir(path)
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case walk.Litter(name):
		case entry.IsDir() && utf8.ValidString(name): // JSON could not carry any other name back
			l.Folders = append(l.Folders, filepath.Join(path, name))
		case isNamedAsFootage(name):
			l.Footage++
		}
	}
	slices.SortStableFunc(l.Folders, func(a, b string) int { return cmp.Compare(store.NameKey(a), store.NameKey(b)) })
	return l, nil
}
