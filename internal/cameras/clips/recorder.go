// Package clips keeps the video around each visit, and plays it back.
//
// A camera's video is stored in segments of a few seconds, each a small MP4 file that begins
// with a keyframe. A visit's clip is the segments around it, so visits that overlap share them.
package clips

import (
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"facelive/capture"
	"facelive/internal/cameras/ring"
	"facelive/internal/engine/overlay"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
)

// Options are a recorder's settings.
type Options struct {
	Store  *store.Store
	Camera string
	// Clock returns when a time on the camera's time line was.
	Clock func(time.Duration) time.Time
	// Purges returns how many of the store's purges the caller has acted on.
	Purges func() int64
	Blur   overlay.Blur
	Sound  bool
	// MaxHeight bounds video that has to be encoded.
	MaxHeight int
	Log       *slog.Logger
}

// Look is a frame that has been analysed.
type Look struct {
	Frame *capture.Frame
	// Quarters is how far the frame has been turned from the way that the camera sent it.
	Quarters int
	Faces    []pipeline.Face
	// Packets are the camera's, if it has any.
	Packets *ring.Ring
}

// Recorder records one camera. It is safe for concurrent use, and holds no caller up.
type Recorder struct {
	Options
	looks   chan Look
	stop    chan struct{}
	running sync.WaitGroup
	barred  atomic.Int64 // no video from before this time is kept
	problem atomic.Pointer[string]

	// The rest belongs to its goroutine.
	looked  time.Time     // when the latest look came
	until   time.Duration // the end of the video that is wanted
	marks   []mark
	copier  copier
	encoder encoder
	ready   []*segment
}

// NewRecorder starts one.
func NewRecorder(options Options) *Recorder {
	r := &Recorder{Options: options, looks: make(chan Look, 16), stop: make(chan struct{}), until: -1}
	r.encoder.streamer.Fine = true
	r.running.Go(r.run)
	return r
}

// Look takes each frame that has been analysed.
func (r *Recorder) Look(l Look) {
	select {
	case r.looks <- l:
	default: // encoded video loses a frame, and copied video only some boxes
	}
}

// Bar keeps the video that is still in memory, and that up to a time, from being stored.
func (r *Recorder) Bar(until time.Duration) { r.barred.Store(max(r.barred.Load(), int64(until))) }

// Problem says why no clips are stored just now, or nothing.
func (r *Recorder) Problem() string {
	if p := r.problem.Load(); p != nil {
		return *p
	}
	return ""
}

// Close stores what is pending. Call it once.
func (r *Recorder) Close() {
	close(r.stop)
	r.running.Wait()
}

func (r *Recorder) run() {
	// Looks stop when the camera does, or while it rests.
	const silence = 2 * time.Second
	defer r.copier.sound.close()
	defer r.encoder.close()
	for ticks := time.Tick(silence / 4); ; {
		select {
		case l := <-r.looks:
			r.take(l)
			r.save(l.Frame.Time)
		case <-ticks:
			if time.Since(r.looked) > silence {
				r.finish(false)
			}
		case <-r.stop:
			for len(r.looks) > 0 {
				r.take(<-r.looks)
			}
			r.finish(true)
			return
		}
	}
}

func (r *Recorder) take(l Look) {
	at := l.Frame.Time
	if l.Packets != r.copier.packets || l.Quarters != r.copier.quarters {
		r.finish(true)
		r.copier.packets, r.copier.quarters = l.Packets, l.Quarters
	}
	r.looked = time.Now()
	if slices.ContainsFunc(l.Faces, worthRecording(at)) {
		r.until = at + store.ClipMargin
	}
	const markedFor = 2 * longestSegment
	old := slices.IndexFunc(r.marks, func(m mark) bool { return at-m.at < markedFor })
	if old < 0 {
		old = len(r.marks)
	}
	r.marks = append(r.marks[old:], marksOf(l)...)
	if r.Blur == overlay.BlurNone && copyable(l.Packets) {
		r.copy(at)
	} else {
		r.encode(l)
	}
}

func worthRecording(at time.Duration) func(pipeline.Face) bool {
	return func(f pipeline.Face) bool {
		return f.Track != 0 && !f.Hidden && !f.Fixture && !f.Verdict.Dismissed && at-f.Start < store.LongestClip
	}
}

// finish stores what has come since the last look. With all, it does not wait for the end of a group of pictures.
func (r *Recorder) finish(all bool) {
	r.drainPackets(all)
	r.drainFrames()
	r.save(1 << 62)
}

// save stores the segments whose frames have all been looked at, so that their boxes are known.
func (r *Recorder) save(looked time.Duration) {
	for len(r.ready) > 0 && r.ready[0].end <= looked {
		g := r.ready[0]
		r.ready = slices.Delete(r.ready, 0, 1)
		purges := r.Purges() // first, since a purge bars video before it is counted
		if g.start() < time.Duration(r.barred.Load()) {
			continue
		}
		row, data, err := g.stored(r.Clock, r.marks)
		if err == nil {
			row.Blur = string(r.Blur)
			err = r.Store.AddSegment(r.Camera, row, data, purges)
		}
		r.report(err)
	}
}

// report logs only changes.
func (r *Recorder) report(err error) {
	var problem string
	if err != nil {
		problem = store.Explain(err).Error()
	}
	switch {
	case problem == r.Problem():
	case err != nil:
		r.Log.Warn("clips cannot be stored", "reason", problem)
	default:
		r.Log.Info("clips are stored again")
	}
	r.problem.Store(&problem)
}
