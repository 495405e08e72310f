// Package history reads recorded video once, and names, groups and searches the faces
// that were seen, in files and on cameras, with no video at hand.
package history

import (
	"context"

	"facelive/internal/base/jobs"
	"facelive/internal/engine/gallery"
	"facelive/internal/store"
	"facelive/recognize"
)

// History is a library's sightings. It is safe for concurrent use.
type History struct {
	library  *gallery.Library
	store    *store.Store
	progress jobs.Progress

	naming, grouping, peeking turn
	wishes                    *wishes
}

// New returns a library's history.
func New(library *gallery.Library) *History {
	return &History{
		library: library, store: library.Store, progress: jobs.Silent,
		naming: make(turn, 1), grouping: make(turn, 1), peeking: make(turn, 2), wishes: &wishes{},
	}
}

// Showing returns the same history, with its slow steps shown.
func (h *History) Showing(progress jobs.Progress) *History {
	shown := *h
	shown.progress = progress
	return &shown
}

// AddJobs lets a runner name and group the sightings, and trace videos.
func (h *History) AddJobs(runner *jobs.Runner) {
	runner.Add(jobs.Naming, func(ctx context.Context, progress jobs.Progress) error { return h.Showing(progress).Name(ctx) })
	runner.Add(jobs.Grouping, func(ctx context.Context, progress jobs.Progress) error { return h.Showing(progress).Group(ctx) })
	runner.Add(Tracing, func(ctx context.Context, progress jobs.Progress) error { return h.Showing(progress).traceWanted(ctx) })
}

// turn is a lock, for as many as it has room for, whose wait can be cancelled.
type turn chan struct{}

func (t turn) do(ctx context.Context, work func(context.Context) error) error {
	select {
	case t <- struct{}{}:
		defer func() { <-t }()
		return work(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Mistake is something that a user asked for wrongly.
type Mistake string

func (m Mistake) Error() string { return string(m) }

func (h *History) network() string { return h.library.Pack.Network() }

// rule returns the one for indexed files.
func (h *History) rule(method recognize.Method) (recognize.Rule, error) {
	strictness, err := h.store.Setting(store.Strictness)
	if err != nil {
		return recognize.Rule{}, err
	}
	return h.library.Pack.Rule(method, recognize.Strictness(strictness))
}
