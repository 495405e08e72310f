package redact

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/internal/engine/pipeline"
)

// watcher sees every frame, and chooses those that the pipeline gets: about ten a second, and the
// two on either side of any sudden change, so that a track ends at the very frame of a cut.
type watcher struct {
	pipeline *pipeline.Pipeline
	trailer

	pace       pipeline.Pace
	nextSearch time.Duration
	frames     [3]*capture.Frame // the latest last
	change     float64           // of the whole picture, at the previous frame

	sizes   []size
	glances []glance      // about ten a second
	cuts    []step        // of the whole picture
	jumps   map[step]bool // of one face
}

// size is that of the frames from a time on.
type size struct {
	since         time.Duration
	width, height float64
}

// step is the times of two frames in a row.
type step struct{ before, after time.Duration }

// searchEvery is how often all that has changed is searched. A new face is then followed back to where it came from.
const searchEvery = 780 * time.Millisecond

func newWatcher(p *pipeline.Pipeline, d detect.Detector) *watcher {
	return &watcher{pipeline: p, jumps: map[step]bool{}, trailer: trailer{detector: d, trails: map[spot][]*trail{}}}
}

func (w *watcher) feed(f *capture.Frame) (err error) {
	previous := w.frames[2]
	w.frames = [3]*capture.Frame{cmp.Or(w.frames[1], previous), previous, f}
	resized := previous == nil || previous.Bounds() != f.Bounds()
	if resized {
		w.sizes = append(w.sizes, size{f.Time, float64(f.Width), float64(f.Height)})
	}
	cut := previous != nil && (resized || w.isCut(previous, f))
	jumpers := slices.DeleteFunc(slices.Clone(w.latest().faces), func(b face.Box) bool { return cut || !jumped(w.frames, b) })
	jump := len(jumpers) > 0
	if (cut || jump) && w.latest().frame != previous {
		err = w.pipeline.Follow(previous)
	}
	if cut { // each shot is judged alone, so that no name passes to a look-alike
		w.cuts = append(w.cuts, step{previous.Time, f.Time})
		w.pipeline.Reorient()
	}
	for _, box := range jumpers {
		w.pipeline.Recheck(box)
		w.jumps[step{previous.Time, f.Time}] = true
	}
	due := w.pace.Take(f.Time)
	if due {
		w.glances = append(w.glances, glanceAt(f))
	}
	switch {
	case err != nil, !due && !cut && !jump:
	case f.Time >= w.nextSearch:
		w.nextSearch = f.Time + searchEvery
		err = w.pipeline.Look(f)
	default:
		err = w.pipeline.Follow(f)
	}
	return cmp.Or(err, w.failure)
}

// isCut reports whether the picture has changed far more than it did a frame ago. A change of brightness alone, as in a flash, is none.
func (w *watcher) isCut(a, b *capture.Frame) bool {
	const least, sudden = 0.35, 3
	before := w.change
	w.change = 1 - likeness(a, b, face.Box{W: float64(a.Width), H: float64(a.Height)}, 48)
	return w.change > least && w.change > sudden*before
}

// jumped reports whether a face has changed far more from the second of three frames to the third than it did before.
func jumped(frames [3]*capture.Frame, box face.Box) bool {
	const side, least, sudden = 24, 0.08, 4
	change := 1 - likeness(frames[1], frames[2], box, side)
	if change < least || change < sudden*(1-likeness(frames[0], frames[1], box, side)) {
		return false
	}
	look := detect.Assess(frames[1], face.Detection{Box: box})
	_, correlation := look.Locate(frames[2], box) // it may only have moved
	return 1-correlation >= least
}

// likeness is the correlation of two frames' brightness at side×side points of an area.
func likeness(a, b *capture.Frame, area face.Box, side int) float64 {
	inA, inB := make([]byte, side*side), make([]byte, side*side)
	a.Thumbnail(area, inA, side)
	b.Thumbnail(area, inB, side)
	return correlation(inA, inB)
}

// correlation takes two blank pictures to be alike.
func correlation(a, b []byte) float64 {
	x, y := make([]float64, len(a)), make([]float64, len(a))
	for i := range a {
		x[i], y[i] = float64(a[i]), float64(b[i])
	}
	const noise = 9 // a variance that says nothing
	return (stat.Covariance(x, y, nil) + noise) / math.Sqrt((stat.Variance(x, nil)+noise)*(stat.Variance(y, nil)+noise))
}

// share turns a spot's pixels into shares of its frame.
func (w *watcher) share(s spot) spot {
	i, exact := slices.BinarySearchFunc(w.sizes, s.at, func(z size, at time.Duration) int { return cmp.Compare(z.since, at) })
	if !exact {
		i--
	}
	return spot{s.at, scaled(s.box, 1/w.sizes[i].width, 1/w.sizes[i].height)}
}
