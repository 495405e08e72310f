package history

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"facelive/internal/base/jobs"
	"facelive/internal/store"
)

// Folders keeps a server's folders indexed: those of its settings, and those added in the app. It is safe for concurrent use.
type Folders struct {
	Roots   Roots
	given   []string
	clips   []string // the data folder's, which is never indexed
	history *History
	runner  *jobs.Runner
	log     *slog.Logger
	// A new file must lie still for glance, and one that was seen to grow for settle. Looks are at least settle apart.
	glance, settle time.Duration

	looking, reading turn

	mutex   sync.Mutex
	seen    survey
	skipped map[store.File]bool // no videos or photos
	// busy holds the folders in which files are being read, and interrupt ends that.
	busy      []string
	interrupt context.CancelFunc
}

// NewFolders gives a runner the job of indexing, unless there are neither given paths nor roots.
func NewFolders(h *History, runner *jobs.Runner, given, roots []string, log *slog.Logger) *Folders {
	f := &Folders{
		Roots: absolute(roots), given: absolute(given), clips: absolute([]string{h.store.ClipsFolder()}),
		history: h, runner: runner, log: log, glance: time.Second, settle: 10 * time.Second,
		looking: make(turn, 1), reading: make(turn, 1), skipped: map[store.File]bool{},
	}
	if len(f.given)+len(f.Roots) > 0 {
		runner.Add(jobs.Indexing, f.index)
	}
	return f
}

func absolute(paths []string) []string {
	all := []string{}
	for _, path := range paths {
		if whole, err := filepath.Abs(path); err == nil && path != "" && !slices.Contains(all, whole) {
			all = append(all, whole)
		}
	}
	return all
}

// Folder is how a watched folder stands.
type Folder struct {
	Path string `json:"path"`
	// Given means that the settings or a flag name it, so that the app cannot remove it.
	Given bool `json:"given"`
	// Files and Tracks are those that are indexed.
	Files  int `json:"files"`
	Tracks int `json:"tracks"`
	// Waiting files are yet to be read, and Copying ones were changing at the last look.
	Waiting int `json:"waiting"`
	Copying int `json:"copying"`
	// Missing files are indexed and no longer there. Forgotten ones are passed over.
	Missing   int `json:"missing"`
	Forgotten int `json:"forgotten"`
	// Failed counts the files and folders in it that could not be read, and Failures lists the first of them.
	Failed   int       `json:"failed"`
	Failures []Failure `json:"failures"`
	// Problem says why the folder itself cannot be looked at.
	Problem string `json:"problem,omitempty"`
}

// Failure is a file or a folder that could not be read.
type Failure struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// paths returns the given ones first.
func (f *Folders) paths() ([]string, error) {
	added, err := f.history.store.Folders()
	return slices.Concat(f.given, slices.DeleteFunc(added, f.isGiven)), err
}

func (f *Folders) isGiven(path string) bool { return slices.Contains(f.given, path) }

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(path, folder) })
}

// List returns all, as of the last look. It touches none of them, so a disk that hangs does not hold it up.
func (f *Folders) List() ([]Folder, error) {
	paths, err := f.paths()
	if err != nil {
		return nil, err
	}
	bad, err := f.history.store.BadFiles()
	folders := []Folder{}
	for i := 0; i < len(paths) && err == nil; i++ {
		folder := f.describe(paths[i], bad)
		folder.Files, folder.Tracks, err = f.history.store.CountBelow(folder.Path)
		folders = append(folders, folder)
	}
	return folders, err
}

func (f *Folders) describe(path string, bad []store.BadFile) Folder {
	const mostFailures = 100
	f.mutex.Lock()
	defer f.mutex.Unlock()
	folder := f.seen.folders[path]
	folder.Path, folder.Given, folder.Failures = path, f.isGiven(path), append([]Failure{}, folder.Failures...)
	for _, b := range bad {
		if _, again := f.seen.pending[b.Path]; !again && within(b.Path, path) {
			folder.Failures = append(folder.Failures, Failure{b.Path, b.Reason})
		}
	}
	folder.Failed = len(folder.Failures)
	folder.Failures = folder.Failures[:min(folder.Failed, mostFailures)]
	for _, p := range f.seen.pending {
		switch {
		case !within(p.Path, path):
		case p.grew && time.Since(p.since) < f.settle:
			folder.Copying++
		default:
			folder.Waiting++
		}
	}
	return folder
}

// Add has a folder within the roots indexed and watched. It takes the place of any that were added within it.
func (f *Folders) Add(path string) (Folder, error) {
	if path == "" {
		return Folder{}, Mistake("give the path of a folder")
	}
	listing, err := f.Roots.Browse(path)
	if err != nil {
		return Folder{}, err
	}
	paths, err := f.paths()
	if err != nil {
		return Folder{}, err
	}
	var replaced []string
	for _, other := range paths {
		_, unwatched := f.Roots.locate(other)
		switch {
		case other == listing.Path:
			return Folder{}, Mistake(other + " is watched already")
		case within(listing.Path, other) && (unwatched == nil || f.isGiven(other)):
			return Folder{}, Mistake(fmt.Sprintf("%s is watched already, as part of %s", listing.Path, other))
		case within(other, listing.Path):
			replaced = append(replaced, other)
		}
	}
	if err := f.history.store.AddFolder(listing.Path, replaced); err != nil {
		return Folder{}, err
	}
	return f.describe(listing.Path, nil), f.runner.Start(jobs.Indexing)
}

// Remove stops watching a folder that was added. With forget, it erases the tracks of its files, but for those that lie in
// another watched folder too. It returns how many.
func (f *Folders) Remove(path string, forget bool) (tracks int, err error) {
	path = filepath.Clean(path)
	if f.isGiven(path) {
		return 0, Mistake(path + " is given by --index or the settings file; remove it there")
	}
	if err := f.history.store.RemoveFolder(path); err != nil {
		return 0, fmt.Errorf("the folder %s: %w", path, err)
	}
	// Or else a file that is being read would be stored afterwards.
	f.mutex.Lock()
	busy := slices.ContainsFunc(f.busy, func(folder string) bool { return within(folder, path) }) // it may have replaced that one
	if busy {
		f.interrupt()
	}
	f.mutex.Unlock()
	if busy {
		f.reading <- struct{}{}
		defer func() { <-f.reading }()
	}
	others, err := f.paths()
	if err != nil {
		return 0, err
	}
	goes := func(file string) bool { return within(file, path) && !withinAny(file, others) }
	if err := f.dropBadFiles(goes); err != nil || !forget {
		return 0, err
	}
	files, err := f.history.store.Files("")
	if err != nil {
		return 0, err
	}
	var paths []string
	for _, file := range files {
		if goes(file.Path) {
			gone, err := f.history.gone(file.Video) // a copy that no longer exists keeps no track
			if err != nil {
				return 0, err
			}
			paths = append(append(paths, file.Path), slices.DeleteFunc(gone, func(path string) bool { return withinAny(path, others) })...)
		}
	}
	erased, err := f.history.store.ForgetFiles(paths)
	for _, v := range erased {
		tracks += v.Tracks
	}
	return tracks, err
}

// Retry starts a look now, in which the bad files are tried again too.
func (f *Folders) Retry() error {
	if err := f.dropBadFiles(func(string) bool { return true }); err != nil {
		return err
	}
	return f.runner.Start(jobs.Indexing)
}

func (f *Folders) dropBadFiles(goes func(path string) bool) error {
	bad, err := f.history.store.BadFiles()
	if err != nil {
		return err
	}
	var paths []string
	for _, b := range bad {
		if goes(b.Path) {
			paths = append(paths, b.Path)
		}
	}
	return f.history.store.DropBadFiles(paths)
}
