// Package cameras runs cameras for months on end. Each has its own goroutines, keeps
// only its newest frame, and reconnects by itself.
package cameras

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"facelive/capture"
	"facelive/internal/cameras/metrics"
	"facelive/internal/config"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
)

// Options are the settings that all cameras share.
type Options struct {
	// Settings are those to start with. Their cameras start with [Hub.Configure].
	Settings config.Config
	KeepPath bool
	// Attend is given every analysed frame of a kiosk's camera, with landmarks for each face.
	// A fixed camera is one of the settings, and not a screen's own.
	Attend func(camera string, fixed bool, f *capture.Frame, faces []pipeline.Face)
	// OpenWebcam is given by the program, which knows its main thread.
	OpenWebcam func(source string) (capture.Source, error)
	Log        *slog.Logger
}

// Hub holds the cameras. It is safe for concurrent use.
type Hub struct {
	Metrics *metrics.Metrics
	// Stored passes on each event once [Hub.Record] has stored its sighting.
	Stored *bus

	bus
	presence
	governor governor
	starting chan struct{} // holds a value for each network camera that is at its first search
	erased   erasedVisits
	// These are what [Hub.Load] reports.
	online, strained atomic.Bool

	library *gallery.Library
	options Options
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	settings atomic.Pointer[config.Config]
	expiry   chan struct{} // asks for old sightings to be removed now

	changing sync.Mutex // held while cameras are added, changed or removed
	mutex    sync.Mutex
	cameras  []*Camera
}

// Conflict is a request that the cameras' present state does not allow.
type Conflict struct{ error }

// ErrNoCamera means that no camera has that name.
var ErrNoCamera = errors.New("there is no such camera")

const (
	// mostGuests bounds the cameras that come with their senders.
	mostGuests = 8
	// guestLinger is how long such a camera stays after its sender has gone.
	guestLinger = 30 * time.Second
)

// NewHub returns a running hub with no cameras.
func NewHub(library *gallery.Library, options Options) *Hub {
	h := &Hub{bus: bus{log: options.Log, subscribers: map[chan Event]bool{}}, library: library, options: options, expiry: make(chan struct{}, 1)}
	h.Stored = &bus{log: options.Log, subscribers: map[chan Event]bool{}}
	h.undecidedDelay = func() time.Duration { return time.Duration(h.Settings().Visits.StrangerSeconds) * time.Second }
	h.settings.Store(&options.Settings)
	h.starting = make(chan struct{}, runtime.GOMAXPROCS(0))
	h.announce, h.Metrics = h.publish, metrics.New()
	h.Metrics.Gauge("people", "People who can be named.", func() float64 { return float64(library.Gallery().Len()) })
	h.Metrics.Gauge("overloaded", "1 while the machine cannot keep up, and fewer frames are analysed.", func() float64 {
		if overloaded, _ := h.governor.state(); overloaded {
			return 1
		}
		return 0
	})
	h.ctx, h.stop = context.WithCancel(context.Background())
	library.OnPurge(h.forget)
	h.running.Go(h.govern)
	h.running.Go(func() {
		for ticks := time.Tick(250 * time.Millisecond); ; {
			select {
			case <-h.ctx.Done():
				return
			case now := <-ticks:
				h.tick(now)
				for _, c := range h.Cameras() {
					c.analyst.dropOld(now)
					if c.abandoned(now) {
						_ = h.RemoveGuest(c.Name()) // unless somebody just has
					}
				}
			}
		}
	})
	return h
}

// Load implements [jobs.Cameras].
func (h *Hub) Load() (running, strained bool) { return h.online.Load(), h.strained.Load() }

// Settings returns the server's, as they are now.
func (h *Hub) Settings() config.Config { return *h.settings.Load() }

// Cameras returns them in the order that they were added.
func (h *Hub) Cameras() []*Camera {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return slices.Clone(h.cameras)
}

// Camera returns the camera of that name.
func (h *Hub) Camera(name string) (*Camera, error) {
	name, _ = config.CameraName(name) // no camera has the empty name
	for _, c := range h.Cameras() {
		if c.Name() == name {
			return c, nil
		}
	}
	return nil, ErrNoCamera
}

// Close may be called twice. It stops every camera, ends their tracks and stays, and closes subscribers' channels.
func (h *Hub) Close() {
	h.changing.Lock()
	h.stop()
	h.changing.Unlock()
	h.running.Wait()
	h.tick(time.Now().Add(departureDelay))
	h.close()
}
