package capture

import "time"

// timeline times a camera's frames. It goes by their stamps, which are smoother
// than their arrival and stay right through a pause in the network. But stamps may
// be missing, jump, or run at the wrong rate, so arrival has the last word.
type timeline struct {
	started, stamped bool
	now              time.Duration // the latest frame's time
	arrived, stamp   time.Duration // of the latest frame
	shift            time.Duration // from a stamp to a time

	// Lag is arrival less time. The network only adds to it, so the least in a while shows the clock's error.
	since, least time.Duration
	settled      bool
	usual        time.Duration // below zero if the camera began with a burst of older frames
	owed         time.Duration // what is still to be added to shift
}

// tick takes a frame's decoding stamp, if it has one, and its arrival, counted from the first frame's.
func (t *timeline) tick(stamp time.Duration, stamped bool, arrived time.Duration) time.Duration {
	const jump, least = time.Second, 100 * time.Microsecond
	step, gap := stamp-t.stamp, arrived-t.arrived
	at := t.now + gap
	switch {
	case !stamped:
	case !t.stamped, step == 0, step < -jump, step > jump && stamp+t.shift > arrived-t.usual+jump, step > gap+2*stallLimit:
		t.shift = at - stamp
	case step > 0:
		paid := min(max(t.owed, -max(step/2, step-gap)), gap)
		t.shift, t.owed = t.shift+paid, t.owed-paid
		fallthrough
	default:
		at = stamp + t.shift
	}
	if stamped {
		t.stamped, t.stamp = true, stamp
	}
	if t.started {
		t.now = max(at, t.now+least)
	}
	t.started, t.arrived = true, arrived
	t.measure()
	return t.now
}

func (t *timeline) measure() {
	const while, tolerance = 2 * time.Second, 250 * time.Millisecond
	lag := t.arrived - t.now
	t.least = min(t.least, lag)
	if t.arrived-t.since < while {
		return
	}
	if !t.settled {
		t.settled, t.usual = true, t.least
	}
	if t.owed = t.least - t.usual; t.owed.Abs() < tolerance {
		t.owed = 0
	}
	t.since, t.least = t.arrived, lag
}
