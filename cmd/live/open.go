package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"facelive/internal/app/home"
	"facelive/internal/base/jobs"
	"facelive/internal/engine/gallery"
	"facelive/internal/history"
	"facelive/internal/people"
	"facelive/internal/store"
)

func (a *program) dataFolder() string { return cmp.Or(a.dataDir, home.Data()) }

// opener is [store.Open] or [store.Peek].
type opener func(dir string, progress jobs.Progress) (*store.Store, error)

// openStore shows any upgrade of the data folder.
func (a *program) openStore(open opener) (*store.Store, error) {
	meter := a.newMeter()
	defer meter.clear()
	return open(a.dataFolder(), func(step string, done, total int) {
		if done == 0 {
			a.say(fmt.Sprintf("Upgrading %s to data format %d. If this is cut off, it goes on next time.", a.dataFolder(), store.Format))
		}
		meter.show(step, done, total)
	})
}

// withStore gives a command the data folder's store, and makes none.
func (a *program) withStore(do func(*cobra.Command, *store.Store, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		s, err := a.openStore(store.Peek)
		if err != nil {
			return err
		}
		defer s.Close()
		return do(command, s, args)
	}
}

// openLibrary opens the data folder with its model pack.
func (a *program) openLibrary(ctx context.Context, open opener) (*gallery.Library, error) {
	library, err := a.openIdle(ctx, open)
	if err == nil {
		library.Pack.Warm()
	}
	return library, err
}

// openIdle is like openLibrary, for a command that may need no network.
func (a *program) openIdle(ctx context.Context, open opener) (*gallery.Library, error) {
	s, err := a.openStore(open)
	if err != nil {
		return nil, err
	}
	pack, err := a.packFor(ctx, s)
	if err != nil {
		s.Close()
		return nil, err
	}
	return gallery.New(s, pack), nil
}

func closeLibrary(l *gallery.Library) {
	closePack(l.Pack)
	l.Store.Close()
}

// update brings the library's snapshot up to date, showing any slow step.
func (a *program) update(ctx context.Context, l *gallery.Library) error {
	meter := a.newMeter()
	defer meter.clear()
	return l.Update(ctx, meter.show)
}

// folder is an open data folder, with the meter that shows its slow steps.
type folder struct {
	*gallery.Library
	history *history.History
	people  *people.Registry
	meter   *meter
}

func (a *program) folderOf(library *gallery.Library) folder {
	meter := a.newMeter()
	h := history.New(library).Showing(meter.show)
	return folder{library, h, people.New(library, h, commandLine).Showing(meter.show), meter}
}

// catchUp trains the models after a change to the people, and lets the sightings' names follow.
func (f folder) catchUp(ctx context.Context) error {
	defer f.meter.clear()
	if err := f.Update(ctx, f.meter.show); err != nil {
		return err
	}
	return f.history.Name(ctx)
}

// withFolder loads no network until one is needed.
func (a *program) withFolder(ctx context.Context, open opener, do func(folder) error) error {
	library, err := a.openIdle(ctx, open)
	if err != nil {
		return err
	}
	defer closeLibrary(library)
	f := a.folderOf(library)
	defer f.meter.clear()
	err = do(f)
	if _, mistake := errors.AsType[history.Mistake](err); mistake {
		return wrongCall{err}
	}
	return err
}

// withAnyPack is like withFolder, but goes on with no pack, since a missing one must not keep anybody from being erased.
func (a *program) withAnyPack(ctx context.Context, do func(folder) error) error {
	s, err := a.openStore(store.Peek)
	if err != nil {
		return err
	}
	defer s.Close()
	pack, err := a.packFor(ctx, s)
	if err != nil {
		fmt.Fprintf(a.err, "Warning: going on with no model pack: %v\n", err)
		pack = nil
	} else {
		defer closePack(pack)
	}
	f := a.folderOf(gallery.New(s, pack))
	defer f.meter.clear()
	return do(f)
}

// retrain spares the next command the wait. The change itself is already made,
// so a failure here is no failure of the command.
func (a *program) retrain(ctx context.Context, f folder) {
	if f.Pack == nil {
		return
	}
	if err := f.catchUp(ctx); err != nil {
		fmt.Fprintf(a.err, "The people's models will be trained at the next start, and not now: %v\n", err)
	}
}
