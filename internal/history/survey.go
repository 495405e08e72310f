package history

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"time"

	"facelive/internal/base/walk"
	"facelive/internal/store"
	"facelive/models"
)

// survey is what one look at the folders found.
type survey struct {
	folders map[string]Folder
	// pending holds the files that need work, by path.
	pending map[string]pendingFile
}

type pendingFile struct {
	store.File
	since time.Time // from which it has been as it is
	grew  bool      // it was seen to change while it waited
}

// retryAfter is how long a bad file rests after each try, in case the disk was at fault. After the last, it waits to be changed.
var retryAfter = []time.Duration{time.Minute, time.Hour}

// ledger is what the store knows of files.
type ledger struct {
	indexed   map[string]store.IndexedFile
	bad       map[store.File]store.BadFile
	forgotten map[store.File]bool // by size and time alone
}

func (h *History) ledger() (ledger, error) {
	indexed, errIndexed := h.store.IndexedFiles()
	bad, errBad := h.store.BadFiles()
	forgotten, errForgotten := h.store.ForgottenFiles()
	l := ledger{map[string]store.IndexedFile{}, map[store.File]store.BadFile{}, map[store.File]bool{}}
	for _, f := range indexed {
		l.indexed[f.Path] = f
	}
	for _, f := range bad {
		l.bad[f.File] = f
	}
	for _, f := range forgotten {
		l.forgotten[f] = true
	}
	return l, cmp.Or(errIndexed, errBad, errForgotten)
}

// holds reports whether a file is indexed as it is now.
func (l ledger) holds(file store.File) bool {
	known := l.indexed[file.Path]
	return known.Video != "" && known.Size == file.Size && known.Modified == file.Modified
}

func (l ledger) forgot(file store.File) bool {
	return !l.holds(file) && l.forgotten[store.File{Size: file.Size, Modified: file.Modified}]
}

// needsWork is also true of a copy whose original has gone, since its video is to take its path.
func (l ledger) needsWork(file store.File, pack string) bool {
	if b, bad := l.bad[file]; bad {
		return b.Tries <= len(retryAfter) && time.Since(b.Tried.Time) >= retryAfter[b.Tries-1]
	}
	known := l.indexed[file.Path]
	// Any other change of pack is not worth a reading that brings erased tracks back.
	improves := known.Pack == models.Classic && pack != models.Classic
	return !l.holds(file) || improves || known.Source != file.Path && isGone(known.Source)
}

// look compares the folders with the store. It opens no file, and takes no tracks from one that has gone.
func (f *Folders) look(ctx context.Context) error {
	return f.looking.do(ctx, func(context.Context) error {
		paths, errPaths := f.paths()
		l, errLedger := f.history.ledger()
		if err := cmp.Or(errPaths, errLedger); err != nil {
			return err
		}
		folders, present := map[string]Folder{}, map[string]store.File{}
		var needy []store.File
		for _, path := range paths {
			files, folder := f.filesIn(path)
			for _, file := range files {
				present[file.Path] = file
				if l.forgot(file) {
					folder.Forgotten++
				} else if l.needsWork(file, f.history.library.Pack.Base()) {
					needy = append(needy, file)
				}
			}
			for indexed := range l.indexed {
				if _, there := present[indexed]; !there && within(indexed, path) {
					folder.Missing++
				}
			}
			if folder.Problem == "" && len(files) == 0 && folder.Missing > 0 {
				folder.Problem = "it is empty, as when its disk is not mounted"
			}
			folders[path] = folder
		}
		f.note(folders, needy)
		var stale []string
		for file := range l.bad {
			if withinAny(file.Path, paths) && present[file.Path] != file {
				stale = append(stale, file.Path)
			}
		}
		return f.history.store.DropBadFiles(stale)
	})
}

// filesIn returns the ordinary files at or below a path, and what could not be listed.
func (f *Folders) filesIn(path string) (files []store.File, folder Folder) {
	confined := !f.isGiven(path)
	_, err := os.Stat(path)
	if err != nil {
		err = unreadable(path, err)
	} else if confined {
		_, err = f.Roots.locate(path) // it may have become a link, or the roots may have changed
	}
	if err != nil {
		return nil, Folder{Problem: err.Error()}
	}
	for _, found := range walk.Files(path) {
		if f.isOwn(found.Path) {
			continue
		}
		if found.Err != nil {
			folder.Failures = append(folder.Failures, Failure{found.Path, cmp.Or(errors.Unwrap(found.Err), found.Err).Error()})
			continue
		}
		info, err := os.Lstat(found.Path)
		if err == nil && info.Mode()&fs.ModeSymlink != 0 {
			if _, outside := f.Roots.locate(found.Path); outside != nil && confined {
				continue
			}
			info, err = os.Stat(found.Path)
		}
		switch {
		case err == nil && info.Mode().IsRegular():
			files = append(files, store.File{Path: found.Path, Size: info.Size(), Modified: info.ModTime().UnixNano()})
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			folder.Failures = append(folder.Failures, Failure{found.Path, errors.Unwrap(err).Error()})
		}
	}
	return files, folder
}

// scratchFolder matches the name that the server gives its temporary folder.
var scratchFolder = regexp.MustCompile(`/facelive\d+/`)

// isOwn reports whether a file is a clip, an upload or a rendering, whose faces must not outlast it.
func (f *Folders) isOwn(path string) bool {
	return withinAny(path, f.clips) || scratchFolder.MatchString(path) && within(path, os.TempDir())
}

// note replaces the survey, and keeps for how long each pending file has lain still.
func (f *Folders) note(folders map[string]Folder, needy []store.File) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	pending, skipped := map[string]pendingFile{}, map[store.File]bool{}
	for _, file := range needy {
		switch before, waited := f.seen.pending[file.Path]; {
		case f.skipped[file]:
			skipped[file] = true
		case before.File == file:
			pending[file.Path] = before
		default:
			pending[file.Path] = pendingFile{file, time.Now(), waited}
		}
	}
	f.seen, f.skipped = survey{folders, pending}, skipped
}

// still returns the pending files that have not changed for a time, or for settle if they were seen to grow.
func (f *Folders) still(least time.Duration) map[string]store.File {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	files := map[string]store.File{}
	for path, p := range f.seen.pending {
		if age := time.Since(p.since); age >= f.settle || age >= least && !p.grew {
			files[path] = p.File
		}
	}
	return files
}
