package redact

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"facelive/internal/base/jobs"
	"facelive/internal/engine/gallery"
	"facelive/internal/history"
	"facelive/internal/store"
)

// Reviews are the redactions of indexed files that users are working on. They hold faces, in memory and in
// a scratch folder, so each goes when any face is erased or its video is forgotten. It is safe for concurrent use.
type Reviews struct {
	library *gallery.Library
	history *history.History
	runner  *jobs.Runner
	scratch string
	addJob  sync.Once

	mutex    sync.Mutex
	reviews  []*review // the one used last at the end
	task     task
	sweeping bool
}

const mostReviews = 8

type review struct {
	video  string
	purges int64 // the store's count when it began
	choice Choice
	chosen bool
	plan   *Plan
	photos map[string]int // how many each person had when the plan was made
	file   string         // rendered, in a folder of its own
	notes  []string       // of that file
	takers []string       // the accounts that have had it
	// failure is why the last job failed.
	failure string
}

// NewReviews takes a private folder for the rendered files.
func NewReviews(library *gallery.Library, h *history.History, runner *jobs.Runner, scratch string) *Reviews {
	return &Reviews{library: library, history: h, runner: runner, scratch: scratch}
}

// Conflict is a request that must wait for something else.
type Conflict string

func (c Conflict) Error() string { return string(c) }

// with calls do under the lock, on a video's review, which it begins if there is none.
func (rs *Reviews) with(video string, do func(*review) error) error {
	rs.mutex.Lock()
	defer rs.mutex.Unlock()
	purges, err := rs.sweep()
	if err != nil {
		return err
	}
	r := &review{video: video, purges: purges, choice: Choice{Style: Blur}.whole()}
	if i := slices.IndexFunc(rs.reviews, func(r *review) bool { return r.video == video }); i >= 0 {
		r = rs.reviews[i]
		rs.reviews = slices.Delete(rs.reviews, i, i+1)
	}
	rs.reviews = append(rs.reviews, r)
	if len(rs.reviews) > mostReviews { // one that has cost no work goes first
		older := rs.reviews[:mostReviews]
		i := slices.IndexFunc(older, func(r *review) bool { return r.plan == nil && !rs.busyWith(r) })
		if i < 0 {
			i = slices.IndexFunc(older, func(r *review) bool { return !rs.busyWith(r) })
		}
		rs.drop(older[i])
	}
	if !rs.sweeping {
		rs.sweeping = true
		go rs.keepSweeping()
	}
	return do(r)
}

// sweep drops the reviews that may hold a face that was erased, by this process or another. It returns the count of purges.
func (rs *Reviews) sweep() (int64, error) {
	state, err := rs.library.Store.State()
	for _, r := range slices.Clone(rs.reviews) {
		if _, gone := rs.library.Store.Video(r.video); err != nil || gone != nil || r.purges != state.Purges {
			rs.drop(r)
		}
	}
	return state.Purges, err
}

// keepSweeping ends with the last review, as it does once the store is closed.
func (rs *Reviews) keepSweeping() {
	for more := true; more; {
		time.Sleep(time.Second)
		rs.mutex.Lock()
		_, _ = rs.sweep() // after an error no review is left
		more = len(rs.reviews) > 0
		rs.sweeping = more
		rs.mutex.Unlock()
	}
}

func (rs *Reviews) drop(r *review) {
	rs.reviews = slices.DeleteFunc(rs.reviews, func(other *review) bool { return other == r })
	if rs.task.review == r {
		rs.stop()
	}
	r.dropFile()
}

func (r *review) dropFile() {
	if r.file != "" {
		os.RemoveAll(filepath.Dir(r.file))
	}
	r.file, r.notes, r.takers = "", nil, nil
}

// Drop ends a video's review.
func (rs *Reviews) Drop(video string) error {
	return rs.with(video, func(r *review) error {
		rs.drop(r)
		return nil
	})
}

// whole returns the choice with no nil in it, which JSON would show as null.
func (c Choice) whole() Choice {
	c.Keep, c.Hide, c.Boxes, c.Style = append([]string{}, c.Keep...), append([]string{}, c.Hide...), append([]Box{}, c.Boxes...), cmp.Or(c.Style, Blur)
	if c.Flips == nil {
		c.Flips = map[string]bool{}
	}
	return c
}

// Choose takes a choice. What was rendered for another, or is being, is dropped.
func (rs *Reviews) Choose(video string, c Choice) error {
	c = c.whole()
	if err := c.Check(); err != nil {
		return err
	}
	for _, id := range slices.Concat(c.Keep, c.Hide) {
		person, err := rs.library.Store.Person(id)
		if errors.Is(err, store.ErrNotFound) {
			return history.Mistake(fmt.Sprintf("nobody has the id %q; they may have been erased or merged", id))
		}
		if err := cmp.Or(err, Recognisable(person)); err != nil {
			return err
		}
	}
	return rs.with(video, func(r *review) error {
		if !reflect.DeepEqual(c, r.choice) {
			r.dropFile()
			if rs.task.review == r && rs.task.state == Rendering {
				rs.stop()
			}
		}
		r.choice, r.chosen = c, true
		return nil
	})
}

// Recognisable refuses a person who cannot be kept or hidden, since their face is not known.
func Recognisable(p store.Person) error {
	if p.Photos == 0 {
		return history.Mistake(fmt.Sprintf("%s has no photo, and so cannot be recognised; enrol one first", p.Name))
	}
	return nil
}

// State says where a review stands.
type State string

// The states.
const (
	New       State = "new"
	Analysing State = "analysing"
	Outdated  State = "outdated" // a chosen person's photos have changed since the analysis
	Ready     State = "ready"
	Rendering State = "rendering"
	Rendered  State = "rendered"
)

// Review is one as JSON shows it.
type Review struct {
	State    State     `json:"state"`
	Choice   Choice    `json:"choice"`
	Chosen   bool      `json:"chosen"`
	Progress float64   `json:"progress"`
	Failure  string    `json:"failure,omitempty"`
	Photo    bool      `json:"photo"`
	Last     float64   `json:"last"`
	Interval float64   `json:"interval"`
	File     string    `json:"file,omitempty"`
	Bytes    int64     `json:"bytes,omitempty"`
	Notes    []string  `json:"notes"`
	Tracks   []Outcome `json:"tracks"`
}

// Review returns how a video's review stands.
func (rs *Reviews) Review(video string) (Review, error) {
	people, err := rs.library.Store.People()
	if err != nil {
		return Review{}, err
	}
	var shown Review
	var plan *Plan
	err = rs.with(video, func(r *review) error {
		plan, shown = r.plan, Review{State: rs.stateOf(r, people), Choice: r.choice, Chosen: r.chosen, Failure: r.failure, Notes: []string{}, Tracks: []Outcome{}}
		if rs.busyWith(r) {
			job := rs.job()
			shown.Progress = min(float64(job.Done)/float64(max(job.Total, 1)), 1)
		}
		if info, err := os.Stat(r.file); err == nil {
			shown.File, shown.Bytes, shown.Notes = info.Name(), info.Size(), append(shown.Notes, r.notes...)
		}
		return nil
	})
	if plan != nil {
		shown.Photo, shown.Last, shown.Interval = plan.Photo, seconds(plan.Last), plan.Interval.Seconds()
		shown.Notes, shown.Tracks = append(shown.Notes, plan.Notes...), plan.Mask(shown.Choice).Outcomes(people)
	}
	return shown, err
}

func (rs *Reviews) stateOf(r *review, people []store.Person) State {
	photos := photosOf(people)
	switch {
	case rs.busyWith(r):
		return rs.task.state
	case r.plan == nil:
		return New
	case slices.ContainsFunc(slices.Concat(r.choice.Keep, r.choice.Hide), func(id string) bool { return photos[id] == 0 || photos[id] != r.photos[id] }):
		return Outdated
	case r.file == "":
		return Ready
	}
	return Rendered
}

func photosOf(people []store.Person) map[string]int {
	photos := map[string]int{}
	for _, p := range people {
		photos[p.ID] = p.Photos
	}
	return photos
}

var errNotAnalysed = Conflict("the faces must be found first")

// Mask returns a review's mask as it is now.
func (rs *Reviews) Mask(video string) (mask *Mask, err error) {
	err = rs.with(video, func(r *review) error {
		if r.plan == nil {
			return errNotAnalysed
		}
		mask = r.plan.Mask(r.choice)
		return nil
	})
	return mask, err
}

// Portrait returns the picture of a track, by its number.
func (rs *Reviews) Portrait(video string, track int) (jpeg []byte, err error) {
	err = rs.with(video, func(r *review) error {
		if r.plan == nil || track < 1 || track > len(r.plan.Tracks) || r.plan.Tracks[track-1].Portrait == nil {
			return store.ErrNotFound
		}
		jpeg = r.plan.Tracks[track-1].Portrait
		return nil
	})
	return jpeg, err
}

// File returns the path of what was rendered for the present choice, and whether an account asks for it for the first time.
func (rs *Reviews) File(video, account string) (path string, first bool, err error) {
	err = rs.with(video, func(r *review) error {
		if path = r.file; path == "" {
			return fmt.Errorf("a rendered file was %w; render it again", store.ErrNotFound)
		}
		if first = !slices.Contains(r.takers, account); first {
			r.takers = append(r.takers, account)
		}
		return nil
	})
	return path, first, err
}
