package cameras

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"facelive/capture"
	"facelive/face"
	"facelive/internal/cameras/sentry"
	"facelive/internal/config"
	"facelive/internal/store"
)

const (
	// A camera dozes once it has had no track for afterFace, and nothing has moved for afterStir.
	afterFace, afterStir = 1500 * time.Millisecond, 2 * time.Second
	// lead is how long before a sign of movement its frames are looked at. A substream may lag its camera.
	lead = 700 * time.Millisecond
	// sweepEvery is how often a keyframe is searched anyway, for somebody who came unnoticed and stands still.
	// A substream misses less, so with one it is four times as long.
	sweepEvery = 30 * time.Second
	// glanceEvery is the least time between two pictures that are compared.
	glanceEvery = 190 * time.Millisecond
)

// watch is what a network camera knows of whether anything is happening. While nothing is,
// the camera dozes: its packets go into the ring, and are not decoded.
type watch struct {
	sizes  sentry.Sizes
	motion sentry.Motion
	// stirred is when something last moved, compared the time of the last picture compared, and swept that of the last looked at.
	stirred, compared, swept time.Duration
	// unconfirmed means that only the packets' sizes have shown movement since it last dozed.
	unconfirmed bool
	// grew is when they last showed some that the substream has yet to confirm.
	grew time.Time
	// These are the substream's, as Unix nanoseconds: when it last gave a picture, and last showed movement.
	subSeen, subStirred atomic.Int64
	// skimming means that the machine is short of time, so that only the substream's keyframes are decoded. The
	// camera then goes by its packets' sizes, and those keyframes stand in for its own, which cost far more.
	skimming atomic.Bool
	// skimmed is when the substream last gave any picture, and skimmedStill when it gave the one before a changed keyframe, or zero.
	skimmed, skimmedStill atomic.Int64
}

func (w *watch) skims(now time.Time) bool {
	return now.Sub(time.Unix(0, w.skimmed.Load())) < 3*time.Second
}

func (w *watch) hasSubstream(now time.Time) bool {
	return now.Sub(time.Unix(0, w.subSeen.Load())) < time.Second
}

// needsFrames reports whether anything but movement keeps a camera awake.
func (c *Camera) needsFrames() bool {
	return c.Broadcast.Viewers() > 0 || c.Settings().Role == config.KioskRole
}

// watches maps a point of the picture as it comes into the camera's areas, which are of the turned picture.
func (c *Camera) watches(p face.Point) bool {
	for range c.quarters.Load() {
		p = face.Point{X: 1 - p.Y, Y: p.X}
	}
	return c.limits.Load().Allow(&capture.Frame{Width: 1, Height: 1}, p)
}

// note takes each unit of video, and returns whether it shows that something has moved.
func (n *connection) note(u capture.Unit) bool {
	stirred := u.PTS
	frugal, _ := n.camera.hub.governor.state()
	n.skimming.Store(frugal && n.sizes.Suffice())
	if grew := n.sizes.Grew(u); n.hasSubstream(time.Now()) {
		n.checkSizes(u, grew)
		stirred -= max(u.Arrived.Sub(time.Unix(0, n.subStirred.Load())), 0)
	} else if !grew || n.decoder != nil { // awake, it goes by the pictures
		return false
	}
	if stirred <= n.stirred+glanceEvery/2 {
		return false
	}
	n.stirred = stirred
	return true
}

// checkSizes lets the substream show the packets' false alarms, so that they are known before it is skimmed.
func (w *watch) checkSizes(u capture.Unit, grew bool) {
	switch {
	case w.grew.IsZero() && grew:
		w.grew = u.Arrived
	case !w.grew.IsZero() && u.Arrived.Sub(w.grew) > afterStir:
		if w.grew.Sub(time.Unix(0, w.subStirred.Load())) > afterStir {
			w.sizes.FalseAlarm()
		}
		w.grew = time.Time{}
	}
}

// compare takes a decoded picture, and returns whether it shows that something has moved.
func (n *connection) compare(f *capture.Frame) bool {
	n.compared = f.Time
	changed := n.motion.Changed(f, f.Time-n.camera.analyst.lastFace() < afterFace)
	if changed {
		n.stirred, n.unconfirmed = max(n.stirred, f.Time), false
	}
	return changed
}

// drowsy reports whether the camera may doze from a unit on.
func (n *connection) drowsy(u capture.Unit) bool {
	// Analysis need only have got past the last movement. On a busy machine it never reaches the latest frame.
	a := n.camera.analyst
	analysed := a.latestView().time
	return analysed >= max(n.from, n.stirred) && analysed-a.lastFace() > afterFace && u.PTS-n.stirred > afterStir &&
		!n.camera.needsFrames() && (n.hasSubstream(time.Now()) || n.sizes.Suffice())
}

// doze reads packets until there is a reason to decode them, and returns from when on frames should be looked at.
func (n *connection) doze() (from time.Duration, err error) {
	c := n.camera
	c.dozing.Store(true)
	n.started()
	defer func() {
		c.woke.Store(time.Now().UnixNano())
		c.dozing.Store(false)
	}()
	if n.unconfirmed {
		n.sizes.FalseAlarm()
	}
	n.unconfirmed = false
	n.skimmedStill.Store(0)
	margin := lead
	if c.keepsClips() && c.hidesFaces() { // such a clip is made of the frames that are looked at
		margin = store.ClipMargin
	}
	for {
		u, err := n.follower.Next(n.ctx)
		if err != nil {
			return 0, err
		}
		if u.Stream.IsSound() {
			continue
		}
		n.noted = u.DTS
		substream := n.hasSubstream(time.Now())
		if substream { // nothing has been missed so far
			n.compared = u.PTS
		}
		switch before := n.compared; {
		case n.note(u):
			n.unconfirmed = !substream
			return n.stirred - margin, nil
		case c.needsFrames(), c.analyst.latestView().living: // found in a frame that was still waiting
			return u.PTS, nil
		case !substream && !n.sizes.Suffice():
			return u.PTS - 2*lead, nil
		case n.skimmedStill.Load() != 0:
			n.stirred = u.PTS
			return u.PTS - u.Arrived.Sub(time.Unix(0, n.skimmedStill.Load())) - margin + lead, nil
		case !substream && !n.skims(u.Arrived) && u.Key && u.PTS-before >= glanceEvery && n.compareKeyframe(u):
			return before - margin + lead, nil // it happened at some time since the last
		case u.Key && u.PTS-n.swept >= sweepEvery && (!substream && !n.skims(u.Arrived) || u.PTS-n.swept >= 4*sweepEvery):
			return u.PTS, nil
		}
	}
}

// compareKeyframe takes one that cannot be decoded by itself for a change.
func (n *connection) compareKeyframe(u capture.Unit) bool {
	sent := false
	decoder := capture.NewDecoder(n.ctx, func() (capture.Unit, error) {
		if sent {
			return u, io.EOF
		}
		sent = true
		return u, nil
	})
	defer decoder.Close()
	if _, err := decoder.Next(); err != nil {
		return true
	}
	f, err := decoder.Frame()
	return err != nil || n.compare(f)
}

// watchSubstream compares its pictures until ctx ends. While it fails, the camera goes by its main stream.
func (n *connection) watchSubstream(ctx context.Context, address string) {
	for logged := ""; ctx.Err() == nil; {
		err := n.readSubstream(ctx, address)
		if ctx.Err() == nil && err.Error() != logged {
			logged = err.Error()
			n.camera.log.Warn("the substream cannot be read, so the main stream is watched", "reason", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(max(retryAfter(err), 5*time.Second)):
		}
	}
}

func (n *connection) readSubstream(ctx context.Context, address string) error {
	video, err := capture.OpenNetwork(ctx, address)
	if err != nil {
		return err
	}
	defer video.Close()
	video.Thin(glanceEvery)
	skimming := false
	video.Gate(func(key bool) bool {
		skimming = n.skimming.Load() || skimming && !key
		return key || !skimming
	})
	motion := sentry.Motion{Watches: n.camera.watches}
	for next, before := time.Duration(0), time.Now().UnixNano(); ; {
		at, err := video.Next()
		if err != nil {
			return err
		}
		if at < next {
			continue
		}
		next = at + glanceEvery
		f, err := video.Frame()
		if err != nil {
			return err
		}
		a, now := n.camera.analyst, time.Now().UnixNano()
		changed := motion.Changed(f, !n.camera.dozing.Load() && a.latestView().time-a.lastFace() < afterFace)
		switch {
		case changed && skimming:
			n.skimmedStill.Store(before)
		case changed:
			n.subStirred.Store(now)
		}
		if !skimming {
			n.subSeen.Store(now)
		}
		n.skimmed.Store(now)
		before = now
	}
}
