package capture

import "time"

// backlog notices when units wait longer and longer, because decoding cannot keep
// up, and has them dropped up to a keyframe that is fresh.
type backlog struct {
	last Unit // without its data
	// burst is how much video came faster than it plays, as after a pause in the network.
	// That has to wait whatever the decoder's speed, so it is allowed for, and slowly forgotten.
	burst    time.Duration
	skipping bool
}

func (b *backlog) drop(u Unit, now time.Time) bool {
	const tooLate, fresh = time.Second, 300 * time.Millisecond
	if !b.last.Arrived.IsZero() {
		b.burst = min(max(b.burst+u.DTS-b.last.DTS-u.Arrived.Sub(b.last.Arrived)*21/20, 0), stallLimit)
	}
	limit := tooLate + b.burst
	if b.skipping && b.last.Key { // all are keyframes, so a fresher one costs no wait
		limit = fresh
	}
	b.skipping = now.Sub(u.Arrived) > limit || b.skipping && !u.Key
	b.last = Unit{DTS: u.DTS, Key: u.Key, Arrived: u.Arrived}
	return b.skipping
}
