package cameras

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"facelive/capture"
	"facelive/detect"
	"facelive/internal/cameras/metrics"
	"facelive/internal/cameras/ring"
	"facelive/internal/cameras/stream"
	"facelive/internal/config"
	"facelive/internal/store"
	"facelive/recognize"
)

// State says whether a camera gives pictures.
type State string

// The states.
const (
	Connecting State = "connecting"
	Online     State = "online"
	Offline    State = "offline"
	Paused     State = "paused"
	Finished   State = "finished" // a file that does not loop
)

// Camera is one source, with its pipeline and its viewers. It is safe for concurrent use.
type Camera struct {
	// Broadcast carries its annotated picture.
	Broadcast *stream.Broadcast

	id       string
	hub      *Hub
	settings atomic.Pointer[config.Camera]
	own      config.Camera // its settings before the server's filled them in; the hub's changing mutex guards it
	log      *slog.Logger
	ctx      context.Context
	stop     context.CancelFunc
	analyst  *analyst
	metrics  metrics.Camera
	finished chan struct{}
	switched chan struct{} // the pause switch has moved, or the source has changed

	inbox    chan capture.Packet // from a sender
	needsKey atomic.Bool
	packets  atomic.Pointer[ring.Ring] // of a network camera, while it is connected
	dozing   atomic.Bool               // nothing happens before it, so it is not decoded
	woke     atomic.Int64              // when it last stopped dozing, as Unix nanoseconds
	limits   atomic.Pointer[detect.Limits]
	resting  atomic.Bool  // it waits for its turn
	quarters atomic.Int32 // by which its frames are turned clockwise

	mutex  sync.Mutex
	state  State
	reason string
	since  time.Time // of the state
	paused bool
	heard  time.Time // from its sender
}

func newCamera(h *Hub, own config.Camera) (*Camera, error) {
	settings := h.Settings().Complete(own)
	rule, err := h.library.Pack.Rule(recognize.Fused, settings.Strictness)
	if err != nil {
		return nil, err
	}
	stored, err := h.store(settings, trackBlock)
	if err != nil {
		return nil, err
	}
	c := &Camera{
		id: stored.ID, hub: h, own: own, log: h.options.Log.With("camera", settings.Name),
		finished: make(chan struct{}), switched: make(chan struct{}, 1), inbox: make(chan capture.Packet, 12),
		state: Connecting, since: time.Now(), heard: time.Now(), paused: stored.Paused,
	}
	c.settings.Store(&settings)
	c.metrics = h.Metrics.Camera(settings.Name, string(Connecting), string(Online), string(Offline), string(Paused), string(Finished))
	c.metrics.States[string(c.state)].Set(1)
	c.Broadcast = stream.NewBroadcast(c.log)
	c.Broadcast.Original = c
	c.ctx, c.stop = context.WithCancel(h.ctx)
	c.analyst = newAnalyst(c, rule, stored.LastTrack)
	c.SetRotation(settings.Rotate)
	return c, nil
}

// store records how a camera runs, and takes so many track numbers for it.
func (h *Hub) store(settings config.Camera, tracks int) (store.Camera, error) {
	stored, err := h.library.Store.StartCamera(store.Camera{
		Name: settings.Name, Role: string(settings.Role), Strictness: string(settings.Strictness), Blur: string(settings.Blur), SetPaused: settings.Paused,
	}, tracks)
	if err == nil {
		return stored, nil
	}
	h.options.Log.Warn("a camera cannot be stored", "camera", settings.Name, "reason", err) // cameras run on a full disk too
	stored, err = h.library.Store.Camera(settings.Name)
	stored.Paused = stored.Paused || settings.Paused && !stored.SetPaused
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return stored, err
}

// change takes new settings while it runs. Viewers stay, and it reconnects only for another source.
func (c *Camera) change(own config.Camera) error {
	before, settings := c.Settings(), c.hub.Settings().Complete(own)
	c.own = own
	if reflect.DeepEqual(before, settings) {
		return nil
	}
	rule, err := c.hub.library.Pack.Rule(recognize.Fused, settings.Strictness)
	if err != nil {
		return err
	}
	stored, err := c.hub.store(settings, 0)
	if err != nil {
		return err
	}
	c.analyst.restart(rule, func() { c.settings.Store(&settings) })
	moved := settings.Address() != before.Address()
	if moved || settings.Rotate != before.Rotate {
		c.SetRotation(settings.Rotate)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if moved || settings.Substream != before.Substream || settings.KeepsSound() != before.KeepsSound() || c.paused != stored.Paused {
		c.paused = stored.Paused
		stream.Replace(c.switched, struct{}{})
	}
	return nil
}

// ID returns the id that it is stored under, which outlasts a change of name.
func (c *Camera) ID() string { return c.id }

// Name returns the camera's name.
func (c *Camera) Name() string { return c.settings.Load().Name }

// Settings returns those that it runs with.
func (c *Camera) Settings() config.Camera { return *c.settings.Load() }

func (c *Camera) isGuest() bool { return c.Settings().Origin == config.Guest }

// Finished is closed when the camera has stopped for good, as a file does at its end.
func (c *Camera) Finished() <-chan struct{} { return c.finished }

// SetPaused moves the pause switch. A paused camera is closed, and stays so
// across a restart.
func (c *Camera) SetPaused(paused bool) error {
	if err := c.hub.library.Store.SetPaused(c.Name(), paused); err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if paused != c.paused {
		c.paused = paused
		stream.Replace(c.switched, struct{}{})
	}
	return nil
}

func (c *Camera) isPaused() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.paused
}

// Hear notes that its sender is still there, as one that sends nothing while it is paused must say.
func (c *Camera) Hear() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.heard = time.Now()
}

// Put implements [stream.Inlet], for a camera whose source is a sender.
func (c *Camera) Put(p capture.Packet) bool {
	c.Hear()
	if c.isPaused() || p.Codec == capture.JPEG && len(c.inbox) > 0 {
		return true
	}
	select {
	case c.inbox <- p:
		return !c.needsKey.Swap(false)
	default:
		return false
	}
}

// enter logs only changes, so that a camera that is down for a week fills no log.
func (c *Camera) enter(state State, reason string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if state == c.state && reason == c.reason {
		return
	}
	if state != c.state {
		c.since = time.Now()
		c.metrics.States[string(c.state)].Set(0)
		c.metrics.States[string(state)].Set(1)
	}
	c.state, c.reason = state, reason
	switch state {
	case Offline:
		c.log.Warn("camera offline", "reason", reason)
	case Online, Paused, Finished:
		c.log.Info("camera " + string(state))
	}
}

func (c *Camera) abandoned(now time.Time) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.isGuest() && c.Settings().Kind() == config.Sender && now.Sub(c.heard) > guestLinger
}

var errClosed = errors.New("the camera closed the connection; if this goes on, check its cable or Wi-Fi, and close other programs that watch it")

// retryAfter returns the least wait after a failure. Cameras lock out those who keep trying a password.
func retryAfter(err error) time.Duration {
	if errors.Is(err, capture.ErrPassword) {
		return 30 * time.Second
	}
	return 0
}

// run connects, and connects again, until the camera is stopped.
func (c *Camera) run() {
	defer close(c.finished)
	defer c.Broadcast.Close()
	const soonest, latest = 250 * time.Millisecond, 2 * time.Second
	for wait := soonest; c.ctx.Err() == nil; {
		var retry <-chan time.Time
		if c.isPaused() {
			c.enter(Paused, "")
		} else {
			frames, err := c.session()
			switch {
			case errors.Is(err, context.Canceled):
				if c.ctx.Err() == nil && !c.isPaused() { // its source has changed
					c.enter(Connecting, "")
				}
				continue
			case errors.Is(err, io.EOF) && c.Settings().Kind() == config.File:
				c.enter(Finished, "")
				return
			case errors.Is(err, io.EOF):
				err = errClosed
			}
			c.enter(Offline, err.Error())
			wait = min(2*wait, latest)
			if frames > 0 || c.Settings().Kind() == config.Sender {
				wait = soonest
			}
			retry = time.After(max(wait, retryAfter(err)))
		}
		select {
		case <-c.ctx.Done():
		case <-c.switched:
			c.enter(Connecting, "")
		case <-retry:
		}
	}
}

// session analyses one connection's frames. Only a network camera's reader is waited
// for, since a stalled webcam cannot be interrupted; it closes its own source.
func (c *Camera) session() (frames int, err error) {
	ctx, cancel := context.WithCancel(c.ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	toAnalyse, toPaint, failed := make(chan stream.Picture, 1), make(chan stream.Picture, 1), make(chan error, 2)
	network := c.Settings().Kind() == config.Network
	if read := func() { failed <- c.read(ctx, toAnalyse, toPaint) }; network {
		running.Go(read)
	} else {
		go read()
	}
	running.Go(func() { failed <- c.paint(ctx, toPaint) })
	defer c.analyst.flush()
	for {
		select {
		case <-ctx.Done():
			return frames, ctx.Err()
		case <-c.switched:
			return frames, context.Canceled
		case err := <-failed:
			return frames, err
		case <-c.stall():
			if c.resting.Load() || c.dozing.Load() || time.Since(time.Unix(0, c.woke.Load())) < pictureLimit || network && c.opening() {
				continue
			}
			reason := "no picture comes from the camera; plug it in again, and close other programs that use it"
			if network {
				reason = "no picture comes from the camera; set it to H.264 or H.265, with a keyframe interval of 2 s or less"
			}
			c.enter(Offline, reason)
			c.analyst.flush()
		case p := <-toAnalyse:
			if err := c.analyst.take(p); err != nil {
				return frames, err
			}
			frames++
			c.enter(Online, "")
		}
	}
}

// stall fires for a silent webcam, and for a network camera whose data holds no
// picture. A network camera or a sender that falls silent fails by itself, sooner.
func (c *Camera) stall() <-chan time.Time {
	switch c.Settings().Kind() {
	case config.Webcam:
		return time.After(4 * time.Second)
	case config.Network:
		return time.After(pictureLimit)
	}
	return nil
}
