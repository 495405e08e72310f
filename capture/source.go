package capture

import "time"

// Source gives frames in order of time. One goroutine owns it. Its errors never
// hold its path or address, which may be secret; the caller names the source.
type Source interface {
	// Next moves to the next frame and returns its time, which starts at zero and
	// always rises. It returns io.EOF at the end.
	Next() (time.Duration, error)
	// Frame returns the frame that Next moved to. Frames that nobody asks for
	// are not converted.
	Frame() (*Frame, error)
	// Close frees the source. Call it once.
	Close()
}

// clock turns a stream's timestamps into times that start at zero and always rise.
type clock struct {
	started bool
	origin  time.Duration // the stamp that stands for time zero
	now     time.Duration
}

// tick takes a frame's stamp, if it has one, and the usual time between frames.
func (c *clock) tick(stamp time.Duration, stamped bool, interval time.Duration) time.Duration {
	const reordering = time.Second // a step back beyond this is a new recording, joined on
	switch at := stamp - c.origin; {
	case !c.started:
		c.started, c.origin = true, stamp
	case !stamped:
		c.now += interval
	case at > c.now:
		c.now = at
	case at > c.now-reordering:
		c.now += time.Millisecond
	default:
		c.now += interval
		c.origin = stamp - c.now
	}
	return c.now
}
