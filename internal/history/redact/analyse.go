package redact

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"facelive/capture"
	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/models"
	"facelive/recognize"
)

// Options are how a file is analysed. The zero value is for a file that will be published.
type Options struct {
	// Rule names the tracks. Unless it is set, that is done at strictness high.
	Rule    recognize.Rule
	Rotate  pipeline.Rotation
	MinFace float64
	// Keeping spares the checks that only a choice of whom to hide needs.
	Keeping bool
	// Ended, if set, is told of each of the pipeline's tracks.
	Ended    func(pipeline.Track)
	Progress jobs.Progress
}

// Analyse finds the faces of a video or a photo, and says who they are by the library's snapshot.
func Analyse(ctx context.Context, library *gallery.Library, path string, o Options) (*Plan, error) {
	if o.Progress == nil {
		o.Progress = jobs.Silent
	}
	a := &analysis{Options: o, pack: library.Pack, gallery: library.Gallery(), step: "Finding the faces in " + filepath.Base(path)}
	var err error
	if a.lenient, err = a.pack.Rule(recognize.Fused, recognize.Low); err == nil && o.Rule.Weights == nil {
		a.Rule, err = a.pack.Rule(recognize.Fused, recognize.High)
	}
	if err != nil {
		return nil, err
	}
	photo, err := capture.ReadPhoto(path)
	switch {
	case err == nil:
		err = a.photo(photo)
	case errors.Is(err, capture.ErrNotPhoto):
		err = a.video(ctx, path)
	}
	if err := cmp.Or(err, a.failure); err != nil {
		return nil, err
	}
	if a.pack.Base() == models.Classic {
		a.plan.Notes = append(a.plan.Notes, "the classic pack misses faces that are small or turned away; run `facelive models fetch`")
	}
	a.compare()
	for i, f := range a.found {
		f.Number = i + 1
		f.finish(a.plan.Quarters)
		a.plan.Tracks = append(a.plan.Tracks, f.Track)
	}
	return &a.plan, nil
}

type analysis struct {
	Options
	pack    *models.Pack
	gallery *recognize.Gallery
	lenient recognize.Rule
	step    string

	plan    Plan
	found   []*found
	failure error // the first in a callback
}

func (a *analysis) newPipeline(options pipeline.Options, ended func(pipeline.Track)) *pipeline.Pipeline {
	options.Rule, options.Limits.MinFace, options.Insistent = a.Rule, a.MinFace, true
	options.KeepPath, options.KeepCrops, options.KeepHistory, options.Glimpses = true, true, true, true
	return pipeline.New(a.pack, func() *recognize.Gallery { return a.gallery }, options, func(e pipeline.Event) {
		if e.Kind != pipeline.Ended {
			return
		}
		ended(e.Track)
		if a.Ended != nil && e.Track.ID != 0 {
			a.Ended(e.Track)
		}
	})
}

func (a *analysis) video(ctx context.Context, path string) error {
	var w *watcher
	options := pipeline.Options{Rotate: a.Rotate, Saw: func(f *capture.Frame, boxes []face.Box) { w.saw(f, boxes) }}
	p := a.newPipeline(options, func(t pipeline.Track) { a.add(t, w.share) })
	err := p.PlayFile(ctx, path, func(video *capture.Video) error {
		w, a.plan = newWatcher(p, a.pack), Plan{Quarters: p.Rotation().Quarters()}
		began := time.Now()
		err := p.PlayWith(ctx, video, true, w.feed, func(f *capture.Frame) error {
			if a.plan.Frames++; a.plan.Frames == 1 {
				a.plan.Width, a.plan.Height = f.Width, f.Height
			}
			a.plan.Last, a.plan.Interval = f.Time, video.Interval()
			a.Progress(a.step, int(f.Time.Milliseconds()), int(video.Duration().Milliseconds()))
			jobs.Yield(ctx, began)
			began = time.Now()
			return nil
		})
		if video.Damaged() {
			a.plan.Notes = append(a.plan.Notes, "the file is damaged in places; what could be read was used")
		}
		return err
	})
	if err != nil {
		return err
	}
	if a.plan.Quarters%2 == 1 {
		a.plan.Width, a.plan.Height = a.plan.Height, a.plan.Width
	}
	slices.SortStableFunc(a.found, func(x, y *found) int { return cmp.Compare(x.Start(), y.Start()) })
	a.extend(w)
	return nil
}
