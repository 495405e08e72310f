package cameras

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"facelive/capture"
	"facelive/internal/cameras/ring"
	"facelive/internal/config"
)

// openLimit is how long a network camera may take to answer. Zero is capture's own, and tests shorten it.
var openLimit time.Duration

// pictureLimit is how long a network camera's data may hold no picture.
const pictureLimit = 6 * time.Second

// Packets returns a network camera's latest packets, timed as its frames are, or nil
// while it is not connected. Each connection has a ring of its own, which ends with it.
func (c *Camera) Packets() *ring.Ring { return c.packets.Load() }

// opening reports whether it is too soon to miss a network camera's picture.
func (c *Camera) opening() bool {
	packets := c.Packets()
	return packets == nil || time.Since(packets.Began) < pictureLimit
}

// connection is a network camera as a source. One goroutine only reads its packets
// into a ring, and the decoder follows the ring like any other reader, unless the camera dozes.
type connection struct {
	camera  *Camera
	ctx     context.Context
	stop    context.CancelFunc
	reading sync.WaitGroup
	// gate says whether it is this camera's turn to be decoded.
	gate    func(key bool) bool
	gap     time.Duration // that thinning may leave
	started func()        // lets the next camera start
	decoded atomic.Bool

	packets  *ring.Ring
	follower *ring.Reader
	decoder  *capture.Decoder // nil while it dozes, which also frees its pictures
	nodding  bool             // the decoder has been told that nothing more comes
	woke     time.Time
	arrived  time.Time     // of the latest unit decoded
	noted    time.Duration // the latest unit that the watch has had
	from     time.Duration // frames before this are decoded only to reach it
	shown    time.Duration // the latest frame given out
	watch
}

func (c *Camera) connect(ctx context.Context, settings config.Camera) (capture.Source, error) {
	ctx, stop := context.WithCancel(ctx)
	demuxer, err := capture.OpenDemuxer(ctx, settings.Address(), capture.DemuxerOptions{OpenLimit: openLimit, Sound: settings.KeepsSound()})
	if err != nil {
		stop()
		return nil, err
	}
	n := &connection{camera: c, ctx: ctx, stop: stop, packets: ring.New(), noted: -1, shown: -1, started: func() {}}
	n.motion.Watches = c.watches
	c.packets.Store(n.packets)
	n.reading.Go(func() {
		defer demuxer.Close()
		defer c.packets.Store(nil)
		n.packets.Close(c.receive(demuxer, n.packets))
	})
	if settings.Substream != "" {
		n.reading.Go(func() { n.watchSubstream(ctx, settings.SubstreamAddress()) })
	}
	n.wake(n.awaitStart())
	return n, nil
}

// awaitStart returns from when on frames should be looked at. Cameras that connect together start one to a core:
// each must search its whole picture before it can doze, and with all decoding at once, none might get that far.
func (n *connection) awaitStart() time.Duration {
	const undecodable = 5 * time.Second
	c := n.camera
	first, err := n.packets.From(0).Next(n.ctx)
	if err != nil {
		return 0
	}
	c.resting.Store(true)
	defer c.resting.Store(false)
	select {
	case <-n.ctx.Done():
		return 0
	case c.hub.starting <- struct{}{}:
	}
	n.started = sync.OnceFunc(func() { <-c.hub.starting })
	time.AfterFunc(undecodable, func() {
		if !n.decoded.Load() {
			n.started()
		}
	})
	c.woke.Store(time.Now().UnixNano())
	return first.PTS + max(time.Since(first.Arrived)-lead, 0)
}

// wake starts decoding at the keyframe before a time.
func (n *connection) wake(from time.Duration) {
	n.follower, n.from, n.woke, n.nodding = n.packets.From(from), max(from, n.shown+1), time.Now(), false
	n.decoder = capture.NewDecoder(n.ctx, n.nextUnit)
	n.decoder.KeepUp()
	n.decoder.Gate(func(key bool) bool { return n.gate(key) })
}

func (n *connection) nextUnit() (capture.Unit, error) {
	if n.nodding {
		return capture.Unit{}, io.EOF
	}
	u, err := n.follower.Next(n.ctx)
	if err != nil || u.Stream.IsSound() {
		return u, err
	}
	if u.DTS > n.noted {
		n.noted = u.DTS
		n.note(u)
		n.nodding = n.shown >= n.from && n.drowsy(u)
	}
	if n.arrived = u.Arrived; u.Arrived.Before(n.woke) { // it was left on purpose, so it is not late
		u.Arrived = n.woke
	}
	return u, nil
}

// Next implements [capture.Source].
func (n *connection) Next() (time.Duration, error) {
	for {
		n.decoder.Thin(n.gap)
		at, err := n.decoder.Next()
		switch {
		case n.nodding && errors.Is(err, io.EOF):
			n.decoder.Close()
			n.decoder = nil
			from, err := n.doze()
			if err != nil {
				return 0, err
			}
			n.wake(from)
		case err != nil, at >= n.from && !n.nodding:
			return at, err
		}
	}
}

// Frame implements [capture.Source].
func (n *connection) Frame() (*capture.Frame, error) {
	f, err := n.decoder.Frame()
	if err != nil {
		return nil, err
	}
	if n.shown >= 0 && n.camera.analyst.latestView().time > n.from {
		n.started()
	}
	n.decoded.Store(true)
	n.shown, n.swept = f.Time, f.Time
	if f.Time-n.compared >= 2*glanceEvery && !n.hasSubstream(time.Now()) {
		n.compare(f)
	}
	return f, nil
}

// Thin is like [capture.Video.Thin].
func (n *connection) Thin(gap time.Duration) { n.gap = gap }

// catchingUp reports whether the latest frame is one that came while the camera dozed.
func (n *connection) catchingUp() bool { return n.arrived.Before(n.woke) }

// receive moves packets onto the camera's time line, from the first keyframe on. It always returns an error.
func (c *Camera) receive(from *capture.Demuxer, to *ring.Ring) error {
	var shift time.Duration
	for started := false; ; {
		u, err := from.Read()
		if err != nil {
			return err
		}
		if !started && u.Key {
			started, shift = true, c.analyst.origin(u.Arrived)-u.DTS
		}
		u.PTS, u.DTS = u.PTS+shift, u.DTS+shift
		to.Put(u)
	}
}

func (n *connection) Close() {
	n.stop()
	n.started()
	n.reading.Wait()
	if n.decoder != nil {
		n.decoder.Close()
	}
}
