package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"facelive/internal/app/home"
	"facelive/internal/store"
	"facelive/models"
)

// packFlag takes a built-in pack's name, in any letter case, or a pack's folder.
type packFlag struct{ value *string }

func (p packFlag) String() string { return *p.value }

func (packFlag) Type() string { return strings.Join(home.BuiltIn, "|") + "|FOLDER" }

func (p packFlag) Set(text string) error {
	if name := strings.ToLower(text); slices.Contains(home.BuiltIn, name) {
		text = name
	} else if info, err := os.Stat(text); err != nil || !info.IsDir() {
		return fmt.Errorf("choose one of %s, or give a pack's folder", strings.Join(home.BuiltIn, "|"))
	}
	*p.value = text
	return nil
}

// Tests replace these, to share one pack among hundreds of commands.
var loadPack, closePack = home.Models.Open, (*models.Pack).Close

// models shows any download.
func (a *program) models() home.Models {
	m, meter := home.Models{Named: a.modelsDir}, a.newMeter()
	announce := sync.OnceFunc(func() { a.say("Fetching the networks (13 MB in all) from their makers into", m.Dir()) })
	m.Download = func(name string, size int64) io.Writer {
		announce()
		return meter.bytes(name, size)
	}
	m.Lacking = func(reason error) {
		a.say(fmt.Sprintf("Using the neural pack, which names somewhat fewer people than the dual one: %v. `facelive models fetch` gets it.", reason))
	}
	return m
}

func (a *program) packFor(ctx context.Context, s *store.Store) (*models.Pack, error) {
	state, err := s.State()
	if err != nil {
		return nil, err
	}
	pack, err := a.openPack(ctx, state.UsedNeural)
	if err == nil && pack.Base() != models.Classic && !state.UsedNeural {
		err = s.MarkNeural()
	}
	return pack, err
}

// openPack opens the pack that was asked for, or else the best at hand. It falls back on the
// classic one only for a folder that has never had better, since names would silently get worse.
func (a *program) openPack(ctx context.Context, usedNeural bool) (*models.Pack, error) {
	pack, err := loadPack(a.models(), ctx, a.pack)
	switch {
	case err == nil && !pack.Calibrated():
		a.say(uncalibrated(a.pack))
		return pack, nil
	case err == nil, ctx.Err() != nil, home.IsFolder(a.pack), a.pack == models.Classic:
		return pack, err
	case a.pack == models.Dual:
		return nil, fmt.Errorf("the dual pack is not available: %w\n%s", err, a.modelAdvice())
	case usedNeural:
		return nil, fmt.Errorf("this data folder uses the neural pack, which is not available: %w\n%s", err, a.modelAdvice())
	case a.pack == models.Neural, a.needsNetwork:
		return nil, fmt.Errorf("the neural pack is not available: %w\n%s", err, a.modelAdvice())
	}
	a.say(fmt.Sprintf("Warning: using the classic pack, which names far fewer people. The neural pack is not available: %v\n%s\nNobody will need to enrol again.\n", err, a.modelAdvice()))
	return models.Open(models.Classic, "")
}

func uncalibrated(folder string) string {
	return "Warning: this pack is not calibrated. Its confidence is no probability, no strictness promises a rate of wrong names,\n" +
		"and children and relatives may be taken for each other. To calibrate it: facelive models calibrate " + folder + " PHOTOS..."
}

func (a *program) modelAdvice() string {
	how := "run `facelive models fetch` while online"
	if home.Offline() {
		how = "unset FACELIVE_OFFLINE and " + how
	}
	addresses := models.FilesOf(models.Dual).Addresses()
	return fmt.Sprintf("To get it, %s, or put these files in %s:\n  %s", how, a.models().Dir(), strings.Join(addresses, "\n  "))
}
