package live

import (
	"slices"
	"sync"
	"time"

	"facelive/internal/overlay"
	"facelive/internal/pipeline"
	"facelive/internal/stream"
)

const (
	// A track can still be named this long after its end, while a name is being typed.
	recall = 3 * time.Minute
	// recalled bounds such tracks, each of which holds up to 2 MB of crops.
	recalled = 12
	// sizesKept is how many sightings tell a camera's usual face size.
	sizesKept = 101
)

// analyst runs a camera's pipeline, and draws for its viewers.
type analyst struct {
	camera *Camera

	working  sync.Mutex // guards these
	pipeline *pipeline.Pipeline
	latest   stream.Picture
	ended    []Event

	mutex sync.Mutex // guards the rest, which is never held for long
	epoch time.Time  // time zero of the camera's time line
	last  time.Duration
	view  view
	sized time.Time
	sizes []float64
}

// view is what the latest frame showed.
type view struct {
	width, height int
	interval      time.Duration
	faces         []pipeline.Face
}

func newAnalyst(c *Camera) *analyst {
	a, h := &analyst{camera: c}, c.hub
	options := pipeline.Options{Limits: c.settings.Limits(), Rule: h.options.Rule, KeepPath: h.options.KeepPath, KeepCrops: true}
	a.pipeline = pipeline.New(h.library.Pack, h.library.Gallery, options, a.report)
	return a
}

// origin returns the time of a new connection's first frame.
// A camera has one time line, which starts at zero and runs on across outages.
func (a *analyst) origin(now time.Time) time.Duration {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.epoch.IsZero() {
		a.epoch = now
		return 0
	}
	return max(now.Sub(a.epoch), a.last+time.Second)
}

func (a *analyst) report(e pipeline.Event) {
	clock := func(t time.Duration) time.Time { return a.latest.Captured.Add(t - a.latest.Time) }
	event := Event{e, a.camera.Name(), clock(e.Track.Start), clock(e.Track.End)}
	if e.Kind == pipeline.Ended {
		a.ended = append(a.ended[max(len(a.ended)+1-recalled, 0):], event)
	}
	a.camera.hub.publish(event)
	a.camera.hub.observe(event, time.Now())
}

func (a *analyst) take(p stream.Picture) error {
	options, watched := a.camera.hub.options, a.camera.Broadcast.Viewers() > 0
	faces, err := a.analyse(p, watched && options.Blur != overlay.BlurNone)
	if err != nil {
		return err
	}
	a.show(p, faces)
	if !watched {
		return nil
	}
	if p.Frame, err = overlay.Draw(p.Frame, faces, options.Blur, options.MaxHeight*16/9, options.MaxHeight); err != nil {
		return err
	}
	a.camera.Broadcast.Offer(p)
	return nil
}

// analyse looks at this very frame if it must, as before faces are hidden in it.
func (a *analyst) analyse(p stream.Picture, must bool) ([]pipeline.Face, error) {
	a.working.Lock()
	defer a.working.Unlock()
	a.latest = p
	a.ended = slices.DeleteFunc(a.ended, func(e Event) bool { return p.Captured.Sub(e.To) > recall })
	feed := a.pipeline.Feed
	if must {
		feed = a.pipeline.Look
	}
	err := feed(p.Frame)
	return a.pipeline.Faces(p.Time), err
}

func (a *analyst) show(p stream.Picture, faces []pipeline.Face) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.view, a.last = view{p.Width, p.Height, p.Interval, faces}, p.Time
	if len(faces) == 0 || p.Captured.Sub(a.sized) < time.Second {
		return
	}
	a.sized = p.Captured
	for _, f := range faces {
		a.sizes = append(a.sizes[max(len(a.sizes)+1-sizesKept, 0):], f.Box.W)
	}
}

func (a *analyst) flush() {
	a.working.Lock()
	a.pipeline.Flush()
	a.working.Unlock()
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.view.faces = nil
}

// Track returns one of the camera's tracks that is alive, or ended a moment ago.
func (c *Camera) Track(id int) (pipeline.Track, bool) {
	a := c.analyst
	a.working.Lock()
	defer a.working.Unlock()
	for _, e := range a.ended {
		if e.Track.ID == id {
			return e.Track, true
		}
	}
	return a.pipeline.Track(id)
}
