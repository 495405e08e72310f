package history

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	"facelive/internal/base/walk"
	"facelive/internal/store"
)

// Result says what became of a file.
type Result string

// The results.
const (
	Indexed   Result = "indexed"
	Known     Result = "known"   // its content was indexed before
	Skipped   Result = "skipped" // it lay in a folder, and is no video or photo
	Failed    Result = "failed"
	Replaced  Result = "replaced" // the tracks of what the file held before are gone
	Forgotten Result = "forgotten"
)

// Outcome is a file's result.
type Outcome struct {
	Source string `json:"source"`
	Result Result `json:"result"`
	Tracks int    `json:"tracks"`
	// Reason says why it failed, or what else the user should know.
	Reason string `json:"reason,omitempty"`
}

// indexing is one run of [History.Index].
type indexing struct {
	*History
	read    Reader
	report  func(Outcome)
	disk    chan struct{} // the turns to read a whole file's bytes
	copies  singleflight.Group
	done    atomic.Int64 // bytes
	total   int64
	telling sync.Mutex
}

// Index stores the tracks of the files at or below some paths, reading so many side by
// side. Each file is stored whole or not at all, so a run that is cut off is taken up by the
// next. A bad file is reported and stops nothing. Calls of report do not overlap.
func (h *History) Index(ctx context.Context, paths []string, read Reader, abreast int, report func(Outcome)) error {
	return h.indexFound(ctx, walk.Files(paths...), read, abreast, report)
}

func (h *History) indexFound(ctx context.Context, found []walk.File, read Reader, abreast int, report func(Outcome)) error {
	x := &indexing{History: h, read: read, report: report, disk: make(chan struct{}, runtime.GOMAXPROCS(0))}
	files, err := x.plan(ctx, found)
	if err != nil {
		return err
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(abreast)
	for _, file := range files {
		if running.Err() == nil {
			group.Go(func() error { return x.index(running, file) })
		}
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return err
	}
	// Only now, since what a file held before may have turned up under another name.
	replaced, err := h.store.ForgetFiles(nil)
	for _, v := range replaced {
		report(Outcome{v.Source, Replaced, v.Tracks, "the file has changed, so its earlier tracks are gone"})
	}
	return cmp.Or(err, h.Name(ctx))
}

// plan reports the files that need no work, and returns the rest. The largest are
// first, so that no core is left alone with one at the end.
func (x *indexing) plan(ctx context.Context, all []walk.File) (files []store.File, err error) {
	stored, errFiles := x.store.Files("")
	videos, errVideos := x.store.Videos()
	if err := cmp.Or(errFiles, errVideos); err != nil {
		return nil, err
	}
	byID, unchanged := map[string]store.Video{}, map[store.File]store.Video{}
	for _, v := range videos {
		byID[v.ID] = v
	}
	for _, f := range stored {
		unchanged[store.File{Path: f.Path, Size: f.Size, Modified: f.Modified}] = byID[f.Video]
	}
	met := map[string]bool{}
	for _, found := range all {
		file, err := describe(found.Path)
		video := unchanged[file]
		switch {
		case met[file.Path]:
		case found.Err != nil:
			x.tell(Outcome{file.Path, Failed, 0, cmp.Or(errors.Unwrap(found.Err), found.Err).Error()})
		case video.Pack == x.library.Pack.Base():
			file.Video = video.ID
			if video.Source != file.Path && isGone(video.Source) {
				if err := x.store.PlaceFile(file, []string{video.Source}); err != nil {
					return nil, err
				}
			}
			x.tell(Outcome{file.Path, Known, video.Tracks, ""})
		case !found.Named && !IsFootage(ctx, file.Path):
			x.tell(Outcome{Source: file.Path, Result: Skipped})
		case err != nil:
			x.tell(Outcome{file.Path, Failed, 0, err.Error()})
		default:
			files, x.total = append(files, file), x.total+file.Size
		}
		met[file.Path] = true
	}
	slices.SortStableFunc(files, func(a, b store.File) int { return cmp.Compare(b.Size, a.Size) })
	return files, ctx.Err()
}

func (x *indexing) tell(o Outcome) {
	x.telling.Lock()
	defer x.telling.Unlock()
	x.report(o)
}

// badFile is a failure that concerns one file alone.
type badFile struct{ error }

func (x *indexing) index(ctx context.Context, file store.File) (err error) {
	var counted int64
	progress := func(share float64) {
		const kB = 1024
		now := int64(share * float64(file.Size))
		x.progress("Indexing", int(x.done.Add(now-counted)/kB), int(x.total/kB)+1)
		counted = now
	}
	progress(0)
	outcome, err := x.take(ctx, file, progress)
	if _, bad := errors.AsType[badFile](err); bad && ctx.Err() == nil {
		outcome, err = Outcome{file.Path, Failed, 0, err.Error()}, nil
	}
	if err == nil {
		progress(1)
		x.tell(outcome)
	}
	return cmp.Or(ctx.Err(), err)
}

func (x *indexing) take(ctx context.Context, file store.File, progress func(float64)) (outcome Outcome, err error) {
	x.disk <- struct{}{}
	file.Video, err = Digest(ctx, file.Path)
	<-x.disk
	if err != nil {
		return outcome, badFile{err}
	}
	outcome = Outcome{Source: file.Path, Result: Known}
	tracks, err, _ := x.copies.Do(file.Video, func() (any, error) {
		v, err := x.store.Video(file.Video)
		if v.Pack == x.library.Pack.Base() || err != nil && !errors.Is(err, store.ErrNotFound) {
			return v.Tracks, err
		}
		r, err := x.read(ctx, file, progress)
		if err != nil {
			return 0, badFile{err}
		}
		var reasons []string
		if r.Damaged {
			reasons = append(reasons, "it is damaged in places; what could be read was used")
		}
		if v.Tracks > 0 {
			reasons = append(reasons, "its tracks from the "+v.Pack+" pack are replaced; your corrections of them stay")
		}
		outcome.Result, outcome.Reason = Indexed, strings.Join(reasons, "; ")
		heirs, err := x.heirs(ctx, file.Video, r.Tracks)
		if err != nil {
			return 0, err
		}
		return len(r.Tracks), x.store.AddVideo(r.Video, file, store.Reading{Network: x.network(), Tracks: r.Tracks, Thumbnail: r.Thumbnail, Heirs: heirs})
	})
	outcome.Tracks, _ = tracks.(int)
	if err != nil {
		return outcome, err
	}
	gone, err := x.gone(file.Video)
	if err != nil {
		return outcome, err
	}
	return outcome, x.store.PlaceFile(file, gone)
}

// gone returns the paths of a video at which there is nothing any more.
func (h *History) gone(video string) (paths []string, err error) {
	files, err := h.store.Files(video)
	for _, f := range files {
		if isGone(f.Path) {
			paths = append(paths, f.Path)
		}
	}
	return paths, err
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
