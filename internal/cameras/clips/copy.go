package clips

import (
	"context"
	"time"

	"facelive/capture"
	"facelive/internal/cameras/ring"
	"facelive/internal/store"
)

// copier takes the camera's own packets as they are.
type copier struct {
	packets  *ring.Ring
	quarters int
	reader   *ring.Reader // nil between recordings
	skips    int
	open     *segment
	covered  time.Duration // the end of the last segment
	sound    soundtrack
}

func copyable(packets *ring.Ring) bool {
	return packets != nil && (packets.Codec() == "h264" || packets.Codec() == "hevc")
}

func (r *Recorder) copy(at time.Duration) {
	if c := &r.copier; c.reader == nil && at < r.until {
		c.reader, c.skips = c.packets.From(at-store.ClipMargin), 0
	}
	r.drainPackets(false)
}

// drainPackets reads what has arrived. A recording ends only at a keyframe, so that the next never repeats its end.
func (r *Recorder) drainPackets(all bool) {
	c := &r.copier
	for c.reader != nil && c.reader.Ready() {
		u, err := c.reader.Next(context.Background())
		if err != nil {
			all = true
			break
		}
		if c.reader.Skips != c.skips {
			c.skips = c.reader.Skips
			r.closeCopy(0)
		}
		r.copyUnit(u)
	}
	if all {
		r.closeCopy(0)
		c.reader = nil
	}
}

func (r *Recorder) copyUnit(u capture.Unit) {
	c := &r.copier
	if u.Stream.IsSound() {
		if r.Sound && c.open != nil {
			c.open.sound = append(c.open.sound, c.sound.convert(u, r.Log)...)
		}
		return
	}
	switch g := c.open; {
	case g == nil:
	case u.Key && (u.PTS-g.start() >= shortestSegment || u.PTS > r.until || u.Stream != g.video[0].Stream):
		r.closeCopy(u.PTS)
	case u.PTS-g.start() > longestSegment, g.bytes > largestSegment:
		r.closeCopy(0)
	}
	switch {
	case c.open != nil:
		c.open.add(u)
	case u.Key && u.PTS > r.until:
		c.reader = nil
	case u.Key && u.PTS >= c.covered:
		c.open = &segment{quarters: c.quarters}
		c.open.add(u)
	}
}

// closeCopy takes the time of the next frame, or 0 if there is none.
func (r *Recorder) closeCopy(next time.Duration) {
	if c := &r.copier; c.open != nil {
		c.covered = c.open.close(next)
		r.ready, c.open = append(r.ready, c.open), nil
	}
}
