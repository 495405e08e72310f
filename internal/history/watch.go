package history

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"facelive/internal/base/jobs"
	"facelive/internal/base/walk"
	"facelive/internal/store"
)

// Watch indexes the folders, and then whatever changes in them, until ctx ends. It looks
// again and again, since a network disk sends no news of other machines' changes.
func (f *Folders) Watch(ctx context.Context) {
	const idleShare, longestRest = 50, 10 * time.Minute
	if f.runner.Start(jobs.Indexing) != nil {
		_ = f.look(ctx) // only for the page to say why folders that were added earlier are not watched
		return
	}
	for rest := f.settle; sleep(ctx, rest); {
		began := time.Now()
		if err := f.look(ctx); err != nil && ctx.Err() == nil {
			f.log.Warn("the folders cannot be looked at", "reason", err)
		}
		rest = min(max(f.settle, idleShare*time.Since(began)), longestRest)
		if len(f.still(f.settle)) > 0 {
			_, _ = f.runner.Request(jobs.Indexing) // the kind is known
		}
	}
}

// sleep reports whether ctx has lasted.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

var errInterrupted = errors.New("a folder was removed while it was being read")

// index is the job. It reads the files that lie still, and leaves the rest for later.
func (f *Folders) index(ctx context.Context, progress jobs.Progress) error {
	progress("Looking for new files", 0, 0)
	err := f.look(ctx)
	if err == nil && len(f.still(0)) > len(f.still(f.settle)) && sleep(ctx, f.glance) {
		err = f.look(ctx)
	}
	if err != nil {
		return err
	}
	err = f.reading.do(ctx, func(ctx context.Context) error { return f.read(ctx, f.still(f.glance), progress) })
	if errors.Is(err, errInterrupted) {
		return f.index(ctx, progress)
	}
	return cmp.Or(err, f.look(ctx))
}

// begin leaves out the files of folders that have been removed since the look. It lets [Folders.Remove] interrupt the rest.
func (f *Folders) begin(files map[string]store.File, interrupt context.CancelFunc) (found []walk.File, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	folders, err := f.paths()
	f.busy, f.interrupt = nil, interrupt
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if i := slices.IndexFunc(folders, func(folder string) bool { return within(path, folder) }); i >= 0 {
			found = append(found, walk.File{Path: path, Named: f.isGiven(path)})
			if !slices.Contains(f.busy, folders[i]) {
				f.busy = append(f.busy, folders[i])
			}
		}
	}
	return found, err
}

func (f *Folders) read(job context.Context, files map[string]store.File, progress jobs.Progress) error {
	ctx, interrupt := context.WithCancel(job)
	defer interrupt()
	found, err := f.begin(files, interrupt)
	if err != nil || len(found) == 0 {
		return err
	}
	defer f.begin(nil, nil) //nolint:errcheck // it only clears
	unchanged := func(path string) bool {
		now, err := describe(path)
		return err == nil && now == files[path]
	}
	read := func(ctx context.Context, file store.File, progress func(float64)) (r Reading, err error) {
		if unchanged(file.Path) {
			r, err = ReadWith(f.history.library.Pack)(ctx, file, progress)
		}
		if !unchanged(file.Path) {
			return r, errors.New("it changed while it was read")
		}
		return r, err
	}
	var errRecord error
	err = f.history.Showing(progress).indexFound(ctx, found, read, jobs.Workers(ctx), func(o Outcome) {
		// A file that has changed or gone, as with its disk, is not to blame.
		if o.Result != Failed || unchanged(o.Source) {
			errRecord = cmp.Or(errRecord, f.record(files[o.Source], o))
		}
	})
	if ctx.Err() != nil && job.Err() == nil {
		return errInterrupted
	}
	return cmp.Or(err, errRecord)
}

func (f *Folders) record(file store.File, o Outcome) error {
	f.mutex.Lock()
	delete(f.seen.pending, file.Path)
	if o.Result == Skipped {
		f.skipped[file] = true
	}
	f.mutex.Unlock()
	switch o.Result {
	case Failed:
		f.log.Warn("a file cannot be indexed", "file", o.Source, "reason", o.Reason)
		return f.history.store.AddBadFile(file, o.Reason)
	case Indexed:
		f.log.Info("indexed", "file", o.Source, "tracks", o.Tracks)
	case Replaced:
		f.log.Warn(o.Reason, "file", o.Source, "tracks", o.Tracks)
	}
	return nil
}
