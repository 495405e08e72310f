// Package jobs runs long work in the background, where it shows its progress, can be
// cancelled, and gives way to the cameras.
package jobs

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"
)

// Kind names a job. One of each kind runs at a time.
type Kind string

// The kinds of job.
const (
	Training  Kind = "training"  // the people's models
	Naming    Kind = "naming"    // the stored sightings, after a change to the people
	Grouping  Kind = "grouping"  // the nameless sightings into strangers
	Indexing  Kind = "indexing"  // recorded video
	Redacting Kind = "redacting" // one file, to find its faces or to hide them
)

// State says where a job stands.
type State string

// The states.
const (
	Idle      State = "idle"
	Running   State = "running"
	Cancelled State = "cancelled"
	Failed    State = "failed"
)

// Status is a job as JSON shows it.
type Status struct {
	Kind  Kind  `json:"kind"`
	State State `json:"state"`
	// Step, Done and Total are the latest [Progress].
	Step   string `json:"step"`
	Done   int    `json:"done"`
	Total  int    `json:"total"`
	Reason string `json:"reason,omitempty"`
}

// Work brings something up to date. It may be cut off, and the next run then goes on from there.
type Work func(context.Context, Progress) error

// ErrNoJob means that there is no job of a kind.
var ErrNoJob = errors.New("there is no such job")

// These are how long [Runner.Request] leaves a job alone.
const restAfterCancel, restAfterFailure = time.Hour, 10 * time.Second

// Runner is safe for concurrent use.
type Runner struct {
	ctx     context.Context
	log     *slog.Logger
	running sync.WaitGroup

	mutex sync.Mutex
	jobs  []*job
}

type job struct {
	Status
	work      Work
	cancel    context.CancelFunc
	again     bool          // it was asked for while it ran
	ended     chan struct{} // closed unless it is running
	restUntil time.Time
}

// NewRunner returns a runner whose jobs end with ctx. cameras may be nil.
func NewRunner(ctx context.Context, cameras Cameras, log *slog.Logger) *Runner {
	return &Runner{ctx: context.WithValue(ctx, camerasKey{}, cameras), log: log}
}

// Add makes a kind of job known, and does not start it.
func (r *Runner) Add(kind Kind, work Work) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	j := &job{Status: Status{Kind: kind, State: Idle}, work: work, ended: make(chan struct{})}
	close(j.ended)
	r.jobs = append(r.jobs, j)
}

// with calls do under the lock.
func (r *Runner) with(kind Kind, do func(*job)) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	i := slices.IndexFunc(r.jobs, func(j *job) bool { return j.Kind == kind })
	if i < 0 {
		return ErrNoJob
	}
	do(r.jobs[i])
	return nil
}

// Start runs a job. One that is running runs once more afterwards, since it may have missed a change.
func (r *Runner) Start(kind Kind) error { return r.with(kind, r.start) }

// Request is like [Runner.Start], but leaves a job that has lately failed or been cancelled.
// It returns a channel that is closed when the job is no longer running.
func (r *Runner) Request(kind Kind) (ended <-chan struct{}, err error) {
	err = r.with(kind, func(j *job) {
		if time.Now().After(j.restUntil) {
			r.start(j)
		}
		ended = j.ended
	})
	return ended, err
}

// Retry starts the jobs that failed or were cancelled, once they have rested.
func (r *Runner) Retry() {
	for _, s := range r.Statuses() {
		if s.Kind != Indexing && s.Kind != Redacting && (s.State == Failed || s.State == Cancelled) { // only a user starts those
			_, _ = r.Request(s.Kind) // the kind is known
		}
	}
}

// Cancel stops a job. What it has done stays done.
func (r *Runner) Cancel(kind Kind) error {
	return r.with(kind, func(j *job) {
		if j.State == Running {
			j.again, j.restUntil = false, time.Now().Add(restAfterCancel)
			j.cancel()
		}
	})
}

// Statuses returns how every job stands.
func (r *Runner) Statuses() []Status {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	statuses := []Status{}
	for _, j := range r.jobs {
		statuses = append(statuses, j.Status)
	}
	return statuses
}

// Wait returns when no job is running.
func (r *Runner) Wait() { r.running.Wait() }

func (r *Runner) start(j *job) {
	j.restUntil = time.Time{}
	switch {
	case j.State == Running:
		j.again = true
	case r.ctx.Err() == nil:
		j.ended = make(chan struct{})
		r.launch(j)
	}
}

func (r *Runner) launch(j *job) {
	ctx, cancel := context.WithCancel(r.ctx)
	j.Status, j.cancel, j.again = Status{Kind: j.Kind, State: Running}, cancel, false
	kind := j.Kind
	r.running.Go(func() {
		defer cancel()
		err := j.work(ctx, func(step string, done, total int) {
			_ = r.with(kind, func(j *job) { j.Step, j.Done, j.Total = step, done, total }) // the kind is known
		})
		r.finish(j, err, ctx.Err() != nil)
	})
}

func (r *Runner) finish(j *job, err error, cancelled bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case j.again && r.ctx.Err() == nil && (err == nil || cancelled):
		r.launch(j)
		return
	case cancelled:
		j.State = Cancelled
	case err != nil:
		j.State, j.Reason, j.restUntil = Failed, err.Error(), time.Now().Add(restAfterFailure)
		r.log.Error("a job has failed", "job", j.Kind, "reason", err)
	default:
		j.Status = Status{Kind: j.Kind, State: Idle}
	}
	close(j.ended)
}
