package stream

import (
	"bytes"
	"context"
	"slices"
	"time"

	"facelive/capture"
	"facelive/internal/cameras/ring"
)

// Original is a camera's own video, which viewers of the plain picture get untouched where it serves.
type Original interface {
	// Packets returns nil while there are none.
	Packets() *ring.Ring
	// MayPass reports whether a viewer may see a frame as it came, as things stand now.
	MayPass(capture.Unit) bool
}

const (
	// hold is how long a frame is kept back, so that the look after it reaches the viewer first.
	hold = 200 * time.Millisecond
	// longestHold is how long it waits for a look that is late.
	longestHold = 600 * time.Millisecond

	// Packets leave at 40 Mbit/s at most, which Wi-Fi carries, in runs of about one slot.
	byteTime, slot = 200 * time.Nanosecond, 4 * time.Millisecond
	// hurriedFrame is the least time between frames on the way from an old keyframe to the present.
	hurriedFrame = 2 * time.Millisecond

	// settling is how long after it has caught up a viewer's requests for a keyframe are taken for impatience.
	settling = time.Second
	// A viewer that loses the picture mostLosses times within lossSpan has too weak a link or decoder for the original.
	mostLosses, lossSpan = 3, 2 * time.Minute
)

// latestKey returns the latest keyframe of the original, if there is one, and a reader that starts at it.
func (b *Broadcast) latestKey() (key capture.Unit, packets *ring.Ring, reader *ring.Reader) {
	if b.Original != nil {
		packets = b.Original.Packets()
	}
	if packets == nil {
		return key, nil, nil
	}
	reader = packets.Latest()
	if ahead := *reader; ahead.Ready() {
		if key, err := ahead.Next(context.Background()); err == nil {
			return key, packets, reader
		}
	}
	return key, nil, nil
}

// passage is a viewer's way through the original, from a keyframe on.
type passage struct {
	packets *ring.Ring
	reader  *ring.Reader
	newest  capture.Unit // when it began
}

// findPassage returns nil unless the viewer can take the original from a keyframe that is later than all it has had.
func (w *watcher) findPassage(ctx context.Context) *passage {
	if !w.plain || len(w.losses) >= mostLosses {
		return nil
	}
	key, packets, reader := w.broadcast.latestKey()
	if packets == nil || packets == w.reordered || key.PTS <= w.sent || !w.takes(key, packets) || !isIDR(key) {
		return nil
	}
	p := &passage{packets, reader, key}
	for ahead := *reader; ahead.Ready(); {
		u, err := ahead.Next(ctx)
		if err == nil && u.Stream.IsSound() {
			continue
		}
		if err != nil || !w.takes(u, packets) {
			return nil
		}
		p.newest = u
	}
	return p
}

// takes reports whether the viewer can play a frame, and may see it.
func (w *watcher) takes(u capture.Unit, from *ring.Ring) bool {
	if u.Stream != w.stream {
		w.stream, w.playable = u.Stream, profileOf(u.Stream) <= w.profile
	}
	if w.playable && isReordered(u) {
		w.reordered = from
	}
	return w.playable && w.reordered != from && w.broadcast.Original.MayPass(u)
}

// pass sends the original for as long as it serves. Frames from the keyframe up to the present
// are hurried: each is timed as it is sent, so that a player runs through them at once. They get no marks.
func (w *watcher) pass(ctx context.Context, p *passage) {
	looks := &w.broadcast.looks
	defer looks.follow()()
	w.passing.Store(true)
	defer w.passing.Store(false)
	var caughtUp time.Time
	var marked time.Duration // looks up to this time are not to be sent
	for {
		u, err := p.reader.Next(ctx)
		if err != nil {
			return
		}
		if u.Stream.IsSound() {
			continue
		}
		if caughtUp.IsZero() && time.Since(u.Arrived) < hold && u.PTS > w.sent {
			caughtUp, marked = time.Now(), u.PTS-1
		}
		time.Sleep(hold - time.Since(u.Arrived))
		at := u.PTS
		if caughtUp.IsZero() {
			time.Sleep(hurriedFrame - time.Since(w.began))
			at = p.newest.PTS + time.Since(p.newest.Arrived) - hold
		} else {
			for looks.awaited(at) && time.Since(u.Arrived) < longestHold {
				time.Sleep(10 * time.Millisecond)
			}
			marked = w.sendLooks(marked)
		}
		if w.keyWanted.Swap(false) && !caughtUp.IsZero() && time.Since(caughtUp) > settling && !u.Key {
			// A camera cannot be asked for a keyframe, so the encoder stands in until its next.
			w.losses = append(slices.DeleteFunc(w.losses, func(t time.Time) bool { return time.Since(t) > lossSpan }), time.Now())
			return
		}
		if !w.takes(u, p.packets) || !w.sendPaced(u, at) {
			return
		}
	}
}

// sendLooks sends those after a time, and returns the time of the last that has gone.
func (w *watcher) sendLooks(after time.Duration) time.Duration {
	channel := w.channel.Load()
	if channel == nil {
		return after
	}
	for _, m := range w.broadcast.looks.after(after) {
		m.send(channel)
		after = m.Time
	}
	return after
}

// sendPaced gives up in the middle of a frame that may no longer be seen.
func (w *watcher) sendPaced(u capture.Unit, at time.Duration) bool {
	w.began = time.Now()
	// pion's aggregate packet holds only one SPS and one PPS.
	w.payloader.DisableStapA = bytes.Count(u.Stream.Config, startCode) > 2
	payloads := w.split(u.Data, at)
	for i, payload := range payloads {
		if earliest := time.Now().Add(-slot); w.free.Before(earliest) {
			w.free = earliest
		}
		if w.free = w.free.Add(time.Duration(len(payload)) * byteTime); time.Until(w.free) > slot {
			time.Sleep(time.Until(w.free))
			if !w.broadcast.Original.MayPass(u) {
				return false
			}
		}
		w.write(payload, i == len(payloads)-1)
	}
	return true
}
