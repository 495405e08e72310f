package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/adrg/xdg"

	"facelive/internal/archive"
	"facelive/internal/gallery"
	"facelive/internal/store"
	"facelive/models"
)

func (a *app) dataFolder() string {
	if a.dataDir != "" {
		return a.dataDir
	}
	return filepath.Join(xdg.DataHome, "facelive")
}

func (a *app) modelsFolder() string {
	if a.modelsDir != "" {
		return a.modelsDir
	}
	return filepath.Join(xdg.CacheHome, "facelive", "models")
}

// offline takes any value that does not plainly say no for a yes.
func offline() bool {
	value := os.Getenv("FACELIVE_OFFLINE")
	on, err := strconv.ParseBool(value)
	return on || err != nil && value != ""
}

// openLibrary opens the data folder, by [store.Open] or [store.Peek], with its model pack.
func (a *app) openLibrary(ctx context.Context, open func(string) (*store.Store, error)) (*gallery.Library, error) {
	library, err := a.openIdle(ctx, open)
	if err == nil {
		library.Pack.Warm()
	}
	return library, err
}

// openIdle is like openLibrary, for a command that may need no network.
func (a *app) openIdle(ctx context.Context, open func(string) (*store.Store, error)) (*gallery.Library, error) {
	s, err := open(a.dataFolder())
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
	l.Pack.Close()
	l.Store.Close()
}

func (a *app) packFor(ctx context.Context, s *store.Store) (*models.Pack, error) {
	state, err := s.State()
	if err != nil {
		return nil, err
	}
	pack, err := a.openPack(ctx, state.UsedNeural)
	if err == nil && pack.Name() == models.Neural && !state.UsedNeural {
		err = s.MarkNeural()
	}
	return pack, err
}

// openPack prefers the neural pack. It falls back on the classic one only for a
// folder that has never had better, since names would silently get worse.
func (a *app) openPack(ctx context.Context, usedNeural bool) (*models.Pack, error) {
	if a.pack == models.Classic {
		return models.Open(models.Classic, "")
	}
	pack, err := a.openNeural(ctx)
	switch {
	case err == nil, ctx.Err() != nil:
		return pack, err
	case usedNeural:
		return nil, fmt.Errorf("this data folder uses the neural pack, which is not available: %w\n%s", err, a.modelAdvice())
	case a.pack == models.Neural:
		return nil, fmt.Errorf("the neural pack is not available: %w\n%s", err, a.modelAdvice())
	}
	a.say(fmt.Sprintf("Warning: using the classic pack, which names far fewer people. The neural pack is not available: %v\n%s\nNobody will need to enrol again.\n", err, a.modelAdvice()))
	return models.Open(models.Classic, "")
}

// openNeural fetches the files on first use, unless the user has named their folder.
func (a *app) openNeural(ctx context.Context) (*models.Pack, error) {
	pack, err := models.Open(models.Neural, a.modelsFolder())
	if err == nil || a.modelsDir != "" || offline() {
		return pack, err
	}
	if err := a.fetchModels(ctx); err != nil {
		return nil, err
	}
	return models.Open(models.Neural, a.modelsFolder())
}

func (a *app) fetchModels(ctx context.Context) error {
	if offline() {
		return errors.New("FACELIVE_OFFLINE forbids downloads")
	}
	a.say("Fetching the neural pack (2.8 MB) from its makers into", a.modelsFolder())
	meter := a.newMeter()
	defer meter.clear()
	return models.Fetch(ctx, a.modelsFolder(), func(name string, size int64) io.Writer { return meter.bytes(name, size) })
}

func (a *app) modelAdvice() string {
	how := "run `facelive models fetch` while online"
	if offline() {
		how = "unset FACELIVE_OFFLINE and " + how
	}
	return fmt.Sprintf("To get it, %s, or put these files in %s:\n  %s", how, a.modelsFolder(), strings.Join(models.Addresses(), "\n  "))
}

// update brings the library's snapshot up to date, showing any slow step.
func (a *app) update(ctx context.Context, l *gallery.Library) error {
	meter := a.newMeter()
	defer meter.clear()
	return l.Update(ctx, meter.show)
}

// relabel is like update, after a change to the gallery, which the archive's names then follow.
func (a *app) relabel(ctx context.Context, l *gallery.Library) error {
	if err := a.update(ctx, l); err != nil {
		return err
	}
	meter := a.newMeter()
	defer meter.clear()
	return archive.New(l, meter.show).Relabel(ctx)
}
