package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
)

// A process that is killed cannot remove its temporary files, and some of those hold faces. So
// each is noted in the data folder, in a file that its process keeps locked. A note that nobody
// has locked tells of a leftover.
const notePattern = "temporary-*.note"

var errInUse = errors.New("in use")

// NoteTemporary has a file or a folder removed by [Store.Sweep], if this process dies before it calls done.
func (s *Store) NoteTemporary(path string) (done func()) {
	note, err := os.CreateTemp(s.dir, notePattern)
	if err != nil { // a backup must work on a full disk too
		return func() {}
	}
	_ = syscall.Flock(int(note.Fd()), syscall.LOCK_EX)
	_, _ = note.WriteString(path)
	return func() {
		os.Remove(note.Name())
		note.Close()
	}
}

// Sweep removes what killed processes have left behind, and returns the paths, with those removed on opening.
func (s *Store) Sweep() ([]string, error) {
	removed, err := s.sweep()
	return slices.Concat(s.swept, removed), err
}

func (s *Store) sweep() (removed []string, err error) {
	if s.dir == "" {
		return nil, nil
	}
	// No restore is under way while the store is open.
	removed, err = removeUnfinished(filepath.Join(s.dir, fileName))
	err = errors.Join(err, s.sweepClips())
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if isNote, _ := filepath.Match(notePattern, entry.Name()); !isNote {
			continue
		}
		path, errNote := followNote(filepath.Join(s.dir, entry.Name()))
		if path != "" {
			removed = append(removed, path)
		}
		err = errors.Join(err, errNote)
	}
	return removed, err
}

// temporaryName matches only what facelive makes, so that no note can have another file removed.
var temporaryName = regexp.MustCompile(`^(\..+|facelive)\d+$`)

// followNote returns the path that it has removed, if any.
func followNote(note string) (string, error) {
	file, err := lock(note, os.O_RDONLY, syscall.LOCK_EX, errInUse)
	if err != nil {
		return "", nil //nolint:nilerr // its process is alive, or has just finished
	}
	defer file.Close()
	text, err := os.ReadFile(note)
	if err != nil || len(text) == 0 { // it is about to be written
		return "", nil //nolint:nilerr // there is nothing to follow
	}
	path := string(text)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) || !temporaryName.MatchString(filepath.Base(path)) {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return "", fmt.Errorf("%s may hold faces, and cannot be reached; attach its disk, or delete it and %s", path, note)
		}
		return "", os.Remove(note)
	}
	if err := errors.Join(os.RemoveAll(path), os.RemoveAll(path+"-journal")); err != nil {
		return "", fmt.Errorf("%s may hold faces, and cannot be removed: %w", path, err)
	}
	return path, os.Remove(note)
}

// removeUnfinished removes the hidden files that were to become a path, unless one is still being written.
func removeUnfinished(path string) (removed []string, err error) {
	dir := filepath.Dir(path)
	unfinished := regexp.MustCompile(`^\.` + regexp.QuoteMeta(filepath.Base(path)) + `\d{6,}$`)
	entries, _ := os.ReadDir(dir) // a folder that is not there has none
	for _, entry := range entries {
		if !unfinished.MatchString(entry.Name()) {
			continue
		}
		leftover := filepath.Join(dir, entry.Name())
		file, errLock := lock(leftover, os.O_RDONLY, syscall.LOCK_EX, errInUse)
		if errLock != nil {
			continue
		}
		err = errors.Join(err, os.Remove(leftover), os.RemoveAll(leftover+"-journal"))
		removed = append(removed, leftover)
		file.Close()
	}
	return removed, err
}
