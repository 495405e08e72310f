package history

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/base/jobs"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

// watcher has a root, in which the folder "in" has been added, with a photo of Grace.
type watcher struct {
	*Folders
	t    *testing.T
	root string
}

func newWatcher(t *testing.T) *watcher {
	w := &watcher{t: t, root: t.TempDir()}
	w.start(New(testkit.Library(t)))
	w.write("in/grace.jpg", assets.GraceHopper)
	_, err := w.Add(w.path("in"))
	require.NoError(t, err)
	w.runner.Wait()
	return w
}

// start is as a server's: it remembers only what is in the store.
func (w *watcher) start(h *History) {
	log := slog.New(slog.DiscardHandler)
	w.Folders = NewFolders(h, jobs.NewRunner(w.t.Context(), nil, log), nil, []string{w.root}, log)
	w.glance, w.settle = 0, time.Hour
}

func (w *watcher) path(name string) string { return filepath.Join(w.root, name) }

func (w *watcher) write(name string, data []byte) { testkit.File(w.t, w.root, name, data) }

// pass runs the job, and returns the first folder.
func (w *watcher) pass() Folder {
	w.t.Helper()
	require.NoError(w.t, w.index(w.t.Context(), jobs.Silent))
	folders, err := w.List()
	require.NoError(w.t, err)
	return folders[0]
}

func (w *watcher) sources() (names []string) {
	videos, err := w.history.store.Videos()
	require.NoError(w.t, err)
	for _, v := range videos {
		names = append(names, filepath.Base(v.Source))
	}
	return names
}

func TestNothingLeadsOutOfTheRoots(t *testing.T) {
	w, outside := newWatcher(t), t.TempDir()
	private := testkit.File(t, outside, "private.jpg", assets.EileenCollins)
	require.NoError(t, os.Symlink(outside, w.path("door")))
	require.NoError(t, os.Symlink(private, w.path("in/link.jpg")))
	require.NoError(t, syscall.Mkfifo(w.path("in/pipe.mp4"), 0o600))
	require.NoError(t, os.Mkdir(w.root+"-beside", 0o700))
	for path, reason := range map[string]string{
		outside: "outside", w.root + "/in/../..": "outside", w.path("door"): "outside", w.root + "-beside": "outside", "in": "outside", outside + "/absent": "outside",
		w.path("absent"): "cannot be read", w.path("in/pipe.mp4"): "no folder",
	} {
		_, err := w.Roots.Browse(path)
		assert.ErrorContains(t, err, reason, path)
		_, err = w.Add(path)
		assert.ErrorContains(t, err, reason, path)
	}
	listing, err := w.Roots.Browse(w.root)
	require.NoError(t, err)
	assert.Equal(t, Listing{Path: w.root, Folders: []string{w.path("in")}}, listing)
	assert.Zero(t, w.pass().Failed)

	require.NoError(t, os.RemoveAll(w.path("in")))
	require.NoError(t, os.Symlink(outside, w.path("in")))
	assert.Contains(t, w.pass().Problem, "outside")
	assert.Equal(t, []string{"grace.jpg"}, w.sources())
}

func TestWatchingFollowsTheFiles(t *testing.T) {
	w := newWatcher(t)
	require.NoError(t, os.Rename(w.path("in/grace.jpg"), w.path("in/moved.jpg")))
	w.write("in/notes.txt", []byte("no video"))
	w.write("in/deep/copying.jpg", assets.EileenCollins[:100])
	require.NoError(t, w.look(t.Context()))
	w.write("in/deep/copying.jpg", assets.EileenCollins)
	assert.Equal(t, Folder{Path: w.path("in"), Files: 1, Tracks: 1, Copying: 1, Failures: []Failure{}}, w.pass())
	assert.Equal(t, []string{"moved.jpg"}, w.sources())

	w.settle = 10 * time.Millisecond
	ctx, stop := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	watching.Go(func() { w.Watch(ctx) })
	require.Eventually(t, func() bool { return len(w.sources()) == 2 }, time.Minute, 10*time.Millisecond)
	require.NoError(t, os.Rename(w.path("in/deep/copying.jpg"), w.path("in/moved.jpg")))
	require.Eventually(t, func() bool { return len(w.sources()) == 1 }, time.Minute, 10*time.Millisecond, "what it held before is replaced")
	stop()
	watching.Wait()
	w.runner.Wait()
}

func TestAnUnpluggedDiskAndARestartLoseNothing(t *testing.T) {
	w := newWatcher(t)
	require.NoError(t, os.Rename(w.path("in"), w.path("away")))
	assert.Contains(t, w.pass().Problem, "cannot be read")
	w.start(w.history)
	require.NoError(t, os.Mkdir(w.path("in"), 0o700))
	assert.Contains(t, w.pass().Problem, "not mounted")
	require.NoError(t, os.Remove(w.path("in")))
	require.NoError(t, os.Rename(w.path("away"), w.path("in")))
	assert.Equal(t, Folder{Path: w.path("in"), Files: 1, Tracks: 1, Failures: []Failure{}}, w.pass())
}

func TestABadFileIsLeftAloneUntilItChanges(t *testing.T) {
	w := newWatcher(t)
	defer func(was []time.Duration) { retryAfter = was }(retryAfter)
	retryAfter = []time.Duration{0, 0}
	w.write("in/broken.mp4", []byte("no video"))
	for range 5 {
		w.pass()
		w.start(w.history)
	}
	assert.Equal(t, []Failure{{w.path("in/broken.mp4"), "not a picture or a video that facelive can read"}}, w.pass().Failures)
	bad, err := w.history.store.BadFiles()
	require.NoError(t, err)
	assert.Equal(t, 3, bad[0].Tries)

	w.write("in/broken.mp4", assets.EileenCollins)
	assert.Equal(t, Folder{Path: w.path("in"), Files: 2, Tracks: 2, Failures: []Failure{}}, w.pass())
}

func TestWatchingDoesNotBringAForgottenFileBack(t *testing.T) {
	w := newWatcher(t)
	_, err := w.history.Forget(t.Context(), w.path("in/grace.jpg"))
	require.NoError(t, err)
	require.NoError(t, os.Rename(w.path("in/grace.jpg"), w.path("in/moved.jpg")))
	assert.Equal(t, Folder{Path: w.path("in"), Forgotten: 1, Failures: []Failure{}}, w.pass())
	require.NoError(t, w.history.Index(t.Context(), []string{w.path("in")}, ReadWith(w.history.library.Pack), 1, func(Outcome) {}))
	assert.Equal(t, Folder{Path: w.path("in"), Files: 1, Tracks: 1, Failures: []Failure{}}, w.pass())
}

func TestAddingAndRemovingFolders(t *testing.T) {
	w := newWatcher(t)
	w.write("in/deep/notes.txt", nil)
	_, err := w.Add(w.path("in/deep"))
	assert.ErrorContains(t, err, "as part of")
	_, err = w.Remove(w.path("in/deep"), true)
	assert.ErrorIs(t, err, store.ErrNotFound)
	_, err = w.Remove(w.path("in"), false)
	require.NoError(t, err)
	assert.Len(t, w.sources(), 1)

	// The folder goes while a file in it is being read, and one within it stays, since the settings give it.
	w.given = []string{w.path("in")}
	w.write("eileen.jpg", assets.EileenCollins)
	require.NoError(t, w.history.store.AddFolder(w.root, nil))
	var removing sync.WaitGroup
	remove := sync.OnceFunc(func() {
		removing.Go(func() {
			_, err := w.Remove(w.root, true)
			assert.NoError(t, err)
		})
	})
	require.NoError(t, w.index(t.Context(), func(step string, _, _ int) {
		if step == "Indexing" {
			remove()
		}
	}))
	removing.Wait()
	assert.Equal(t, []string{"grace.jpg"}, w.sources())
	_, err = w.Remove(w.path("in"), true)
	assert.ErrorContains(t, err, "--index")
}

func TestRemovingAFolderErasesTracksWhoseOtherCopyHasGone(t *testing.T) {
	w := newWatcher(t)
	copied := testkit.File(t, t.TempDir(), "copy.jpg", assets.GraceHopper)
	require.NoError(t, w.history.Index(t.Context(), []string{copied}, ReadWith(w.history.library.Pack), 1, func(Outcome) {}))
	require.NoError(t, os.Remove(copied))
	_, err := w.Remove(w.path("in"), true)
	require.NoError(t, err)
	assert.Empty(t, w.sources())
}

func TestRemovingAFolderInterruptsTheReadingOfOneThatItReplaced(t *testing.T) {
	w := newWatcher(t)
	reading, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := w.begin(map[string]store.File{w.path("in/grace.jpg"): {}}, interrupt)
	require.NoError(t, err)
	require.NoError(t, w.history.store.AddFolder(w.root, []string{w.path("in")}))
	_, err = w.Remove(w.root, true)
	require.NoError(t, err)
	assert.ErrorIs(t, reading.Err(), context.Canceled)
	assert.Empty(t, w.sources())
}

func TestClipsAndScratchFilesAreNotWatched(t *testing.T) {
	w := newWatcher(t)
	w.clips = []string{w.path("in/data/clips")}
	w.write("in/data/clips/1.jpg", assets.EileenCollins)
	w.write("in/facelive123/upload.jpg", assets.EileenCollins)
	w.pass()
	assert.Equal(t, []string{"grace.jpg"}, w.sources())
}
