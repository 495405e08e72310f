package cameras

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"facelive/face"
	"facelive/internal/cameras/clips"
	"facelive/internal/cameras/stream"
	"facelive/internal/config"
	"facelive/internal/engine/pipeline"
	"facelive/recognize"
)

const (
	// A track can still be named this long after its end, while a name is being typed.
	recall = 3 * time.Minute
	// recalled bounds such tracks, each of which holds up to 2 MB of crops.
	recalled = 12
	// trackBlock is how many track numbers a camera takes at a time. None is given twice,
	// even after a crash, so that a dialog left open cannot name somebody else.
	trackBlock = 1000
	// sizesKept is how many sightings tell a camera's usual face size.
	sizesKept = 101
)

// analyst runs a camera's pipeline.
type analyst struct {
	camera *Camera
	clips  atomic.Pointer[clips.Recorder] // while it keeps any

	// urgent means that a face in view is new, and has no verdict.
	urgent atomic.Bool
	faceAt atomic.Int64 // when a face was last in view, on the camera's time line
	// hidUntil is when settings that hide faces were last replaced.
	hidUntil atomic.Pointer[time.Time]

	working  sync.Mutex // guards these
	pipeline *pipeline.Pipeline
	latest   stream.Picture // has no frame before the first, nor when that is old
	latestAt time.Duration  // its time
	ended    []Event
	// lastTrack is the highest number given to a track, and reserved the highest that is its own to give.
	lastTrack, reserved int

	mutex sync.Mutex // guards the rest, which is never held for long
	epoch time.Time  // time zero of the camera's time line
	view  view
	load  load
	sized time.Time
	sizes []float64
}

// view is what the latest frame showed.
type view struct {
	width, height  int
	time, interval time.Duration
	faces          []pipeline.Face
	predicted      []pipeline.Face // the same, a prediction later
	living         bool            // it has tracks, in view or just lost, that are not fixtures
	askew          bool            // the frame may not be upright, so its faces are not known
}

func newAnalyst(c *Camera, rule recognize.Rule, lastTrack int) *analyst {
	a := &analyst{camera: c, reserved: lastTrack + trackBlock, lastTrack: lastTrack}
	a.start(rule)
	return a
}

func (a *analyst) start(rule recognize.Rule) {
	h, settings := a.camera.hub, a.camera.Settings()
	a.camera.limits.Store(new(settings.Limits()))
	a.pipeline = pipeline.New(h.library.Pack, h.library.Gallery, pipeline.Options{
		Limits: settings.Limits(), Continuous: settings.Kind() == config.Network, Rule: rule, Overrule: h.library.Overrule, LastTrack: a.lastTrack,
		KeepPath: h.options.KeepPath, KeepCrops: true, Thorough: settings.Role == config.KioskRole, Timed: h.Metrics.Stage,
	}, a.report)
	a.pipeline.Notice(settings.Rotate == "")
}

// restart ends the tracks under the old settings, calls change, and goes on under the new ones.
func (a *analyst) restart(rule recognize.Rule, change func()) {
	a.working.Lock()
	defer a.working.Unlock()
	a.pipeline.Flush()
	a.stopClips()
	if a.camera.hidesFaces() {
		a.hidUntil.Store(new(time.Now()))
	}
	change()
	a.start(rule)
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
	return max(now.Sub(a.epoch), a.view.time+time.Second)
}

// place puts a pipeline's event on the clock.
func (a *analyst) place(e pipeline.Event) Event {
	clock := func(t time.Duration) time.Time { return a.latest.Captured.Add(t - a.latestAt) }
	settings := a.camera.Settings()
	return Event{Event: e, Camera: settings.Name, Role: settings.Role, Blur: settings.Blur, From: clock(e.Track.Start), To: clock(e.Track.End)}
}

func (a *analyst) report(e pipeline.Event) {
	event, h := a.place(e), a.camera.hub
	if e.Kind == pipeline.Changed && e.Track.Verdict.Status == recognize.Known { // they have been enrolled again
		h.erased.visits.Delete(e.Track.Visit)
	}
	erased := h.erased.has(e.Track.Visit)
	if e.Kind == pipeline.Ended {
		a.camera.metrics.Verdicts[e.Track.Verdict.Status].Inc()
	}
	if e.Kind == pipeline.Ended && !erased {
		a.ended = append(a.ended[max(len(a.ended)+1-recalled, 0):], event)
	}
	if erased {
		event.Track.Verdict, event.Track.Labels = recognize.Verdict{Status: recognize.Unknown}, nil
	}
	h.publish(event)
	if !erased {
		h.observe(event, time.Now())
	}
	a.lastTrack = max(a.lastTrack, e.Track.ID)
	a.reserve(e.Track.ID)
}

// reserve stays half a block of stored numbers ahead of the tracks.
func (a *analyst) reserve(track int) {
	if track < a.reserved-trackBlock/2 {
		return
	}
	a.reserved += trackBlock
	upTo, h := a.reserved, a.camera.hub
	h.running.Go(func() {
		if err := h.library.Store.ReserveTracks(a.camera.Name(), upTo); err != nil {
			a.camera.log.Warn("track numbers cannot be stored", "reason", err)
		}
	})
}

func (a *analyst) take(p stream.Picture) error {
	hiding := a.camera.hidesFaces() && a.camera.Broadcast.Viewers() > 0
	v, err := a.analyse(p, hiding || a.camera.hidesFaces() && a.camera.keepsClips())
	if err != nil {
		return err
	}
	a.show(v, p.Captured)
	a.camera.Broadcast.Look(v.marks())
	if a.camera.Settings().Role == config.KioskRole {
		a.camera.hub.options.Attend(a.camera.Name(), !a.camera.isGuest(), p.Frame, v.faces)
	}
	if !hiding || v.askew {
		return nil
	}
	return a.camera.draw(p, v.faces)
}

// analyse looks at this very frame if it must, as before faces are hidden in it.
func (a *analyst) analyse(p stream.Picture, must bool) (view, error) {
	a.working.Lock()
	defer a.working.Unlock()
	if a.camera.isStale(p) {
		return view{width: p.Width, height: p.Height, time: p.Time, interval: p.Interval, askew: true}, nil
	}
	a.latest, a.latestAt = p, p.Time
	frugal, _ := a.camera.hub.governor.state()
	a.pipeline.SetFrugal(frugal)
	feed := a.pipeline.Feed
	if must {
		feed = a.pipeline.Look
	}
	err := feed(p.Frame)
	a.followTurn()
	askew := a.pipeline.Disoriented() || a.camera.isStale(p)
	if !askew && err == nil {
		a.record(p, a.pipeline.Faces(p.Time))
	}
	return view{p.Width, p.Height, p.Time, p.Interval, a.pipeline.Faces(p.Time), a.pipeline.Faces(p.Time + prediction), a.pipeline.Busy(), askew}, err
}

func (a *analyst) lastFace() time.Duration { return time.Duration(a.faceAt.Load()) }

func (a *analyst) latestView() view {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.view
}

func (a *analyst) show(v view, captured time.Time) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.view = v
	a.urgent.Store(slices.ContainsFunc(v.faces, func(f pipeline.Face) bool { return f.AwaitsVerdict(v.time) }))
	if v.living {
		a.faceAt.Store(int64(v.time))
	}
	a.load.add(captured, time.Now())
	a.camera.metrics.Analysed.Inc()
	a.camera.metrics.Delay.Observe(time.Since(captured).Seconds())
	if len(v.faces) == 0 || captured.Sub(a.sized) < time.Second {
		return
	}
	a.sized = captured
	for _, f := range v.faces {
		a.sizes = append(a.sizes[max(len(a.sizes)+1-sizesKept, 0):], f.Box.W)
	}
}

func (a *analyst) flush() {
	a.working.Lock()
	a.pipeline.Flush()
	a.stopClips()
	a.working.Unlock()
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.view.faces, a.load = nil, load{}
	a.urgent.Store(false)
}

// dropOld forgets faces that have gone, also while the camera is paused or offline.
func (a *analyst) dropOld(now time.Time) {
	if !a.working.TryLock() { // the next tick will do
		return
	}
	defer a.working.Unlock()
	a.ended = slices.DeleteFunc(a.ended, func(e Event) bool { return now.Sub(e.To) > recall })
	if now.Sub(a.latest.Captured) > pipeline.VisitGap {
		a.pipeline.ForgetVisits(func(face.Vector) bool { return true })
		a.latest.Frame = nil
	}
}

// living is for a caller that holds a.working.
func (a *analyst) living() (events []Event) {
	for _, t := range a.pipeline.Tracks() {
		events = append(events, a.place(pipeline.Event{Kind: pipeline.Changed, Track: t}))
	}
	return events
}

// inView returns the living tracks as they stand now.
func (a *analyst) inView() []Event {
	a.working.Lock()
	defer a.working.Unlock()
	return a.living()
}

func (c *Camera) event(track int) (Event, bool) {
	a := c.analyst
	a.working.Lock()
	defer a.working.Unlock()
	for _, e := range append(a.living(), a.ended...) {
		if e.Track.ID == track {
			return e, true
		}
	}
	return Event{}, false
}

// Track returns one of the camera's tracks that is alive, or ended a moment ago.
func (c *Camera) Track(id int) (pipeline.Track, bool) {
	e, found := c.event(id)
	return e.Track, found
}
