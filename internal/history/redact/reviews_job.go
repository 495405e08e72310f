package redact

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"facelive/internal/base/jobs"
)

// task is what the job is doing, or last failed to do.
type task struct {
	review *review
	state  State // Analysing or Rendering
}

func (rs *Reviews) job() jobs.Status {
	statuses := rs.runner.Statuses()
	if i := slices.IndexFunc(statuses, func(s jobs.Status) bool { return s.Kind == jobs.Redacting }); i >= 0 {
		return statuses[i]
	}
	return jobs.Status{}
}

func (rs *Reviews) busyWith(r *review) bool {
	return r != nil && rs.task.review == r && rs.job().State == jobs.Running
}

// stop abandons the task. The job then runs once more with nothing to do, so that it is not shown as cancelled.
func (rs *Reviews) stop() {
	rs.task = task{}
	_ = rs.runner.Cancel(jobs.Redacting) // the kind is known
	_ = rs.runner.Start(jobs.Redacting)
}

// Start begins to analyse or to render a video. To ask again for what is under way does nothing.
func (rs *Reviews) Start(video string, state State) error {
	people, err := rs.library.Store.People()
	if err != nil {
		return err
	}
	rs.addJob.Do(func() { rs.runner.Add(jobs.Redacting, rs.work) })
	return rs.with(video, func(r *review) error {
		switch now := rs.stateOf(r, people); {
		case now == state, now == Rendered && state == Rendering:
			return nil
		case rs.busyWith(rs.task.review):
			return Conflict("another redaction is under way; wait for it, or cancel it")
		case state == Rendering && now != Ready:
			return errNotAnalysed
		}
		rs.task, r.failure = task{r, state}, ""
		return rs.runner.Start(jobs.Redacting)
	})
}

func (rs *Reviews) work(ctx context.Context, progress jobs.Progress) error {
	rs.mutex.Lock()
	t := rs.task
	var before review
	if t.review != nil {
		before = *t.review
	}
	rs.mutex.Unlock()
	if t.review == nil {
		return nil
	}
	do := rs.analyse
	if t.state == Rendering {
		do = rs.render
	}
	var made review
	source, err := rs.history.Locate(before.video)
	if err == nil {
		made, err = do(ctx, source, before, progress)
	}

	rs.mutex.Lock()
	defer rs.mutex.Unlock()
	switch r := t.review; {
	case ctx.Err() != nil: // it may have been dropped, or chosen anew
		made.dropFile()
		return ctx.Err()
	case err != nil:
		r.failure = err.Error()
		return err
	default:
		r.dropFile()
		r.plan, r.photos, r.file, r.notes, r.failure, rs.task = made.plan, made.photos, made.file, made.notes, "", task{}
		return nil
	}
}

func (rs *Reviews) analyse(ctx context.Context, source string, _ review, progress jobs.Progress) (review, error) {
	people, err := rs.library.Store.People()
	if err == nil {
		err = rs.library.Update(ctx, progress) // or somebody who was just enrolled would pass for a stranger
	}
	if err != nil {
		return review{}, err
	}
	plan, err := Analyse(ctx, rs.library, source, Options{Progress: progress})
	return review{plan: plan, photos: photosOf(people)}, err
}

func (rs *Reviews) render(ctx context.Context, source string, r review, progress jobs.Progress) (review, error) {
	dir, err := os.MkdirTemp(rs.scratch, "redaction")
	if err != nil {
		return review{}, err
	}
	stem := strings.TrimSuffix(filepath.Base(source), filepath.Ext(source))
	const longest = 200 // bytes, which leaves room for the rest in any file system
	stem = strings.ToValidUTF8(stem[:min(len(stem), longest)], "") + "-redacted"
	r.file, r.notes, err = r.plan.Mask(r.choice).RenderAs(ctx, source, filepath.Join(dir, stem), func(string) error { return nil }, progress)
	if err != nil {
		os.RemoveAll(dir)
		return review{}, err
	}
	return r, nil
}
