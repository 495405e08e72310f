// Package ring keeps a camera's latest packets, for any number of readers to follow.
// The writer never waits for one of them.
package ring

import (
	"context"
	"sync"
	"time"

	"facelive/capture"
)

const (
	// span is how far back a ring reaches at least, if mostBytes allows.
	span      = 6 * time.Second
	mostBytes = 16 << 20
	// overhead is counted for each packet, so that tiny ones are bounded too.
	overhead = 128
)

// Ring holds whole groups of pictures, so a reader always starts at a keyframe. Of a
// single group that outgrows it, the tail is kept for those who are reading it already.
// It is safe for concurrent use.
type Ring struct {
	// Began is when it was made.
	Began time.Time

	mutex   sync.Mutex
	units   []capture.Unit
	first   int64   // the number of units[0], counting all that were ever held
	keys    []int64 // the numbers of the keyframes held
	bytes   int
	codec   string
	changed chan struct{} // made by a reader that waits
	err     error
}

// New returns an empty ring.
func New() *Ring { return &Ring{Began: time.Now()} }

// Put adds a packet. Those before the first keyframe are of no use, and are dropped.
func (r *Ring) Put(u capture.Unit) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.end() == 0 && !u.Key {
		return
	}
	if u.Key {
		r.keys, r.codec = append(r.keys, r.end()), u.Stream.Codec
	}
	r.units, r.bytes = append(r.units, u), r.bytes+cap(u.Data)+overhead
	for len(r.units) > 1 {
		next := r.keyFrom(r.first + 1)
		if next < r.end() && (r.bytes > mostBytes || !u.Stream.IsSound() && u.DTS-r.at(next).PTS >= span) {
			r.dropTo(next)
		} else if r.bytes > mostBytes {
			r.dropTo(r.first + 1)
		} else {
			break
		}
	}
	r.wake()
}

// Close ends the ring. Readers get what is left, and then err, which must not be nil.
func (r *Ring) Close(err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.err = err
	r.wake()
}

func (r *Ring) end() int64                   { return r.first + int64(len(r.units)) }
func (r *Ring) at(number int64) capture.Unit { return r.units[number-r.first] }

// keyFrom returns the first keyframe at or after a number, or the end.
func (r *Ring) keyFrom(number int64) int64 {
	for _, key := range r.keys {
		if key >= number {
			return key
		}
	}
	return r.end()
}

func (r *Ring) dropTo(number int64) {
	dropped := r.units[:number-r.first]
	for _, u := range dropped {
		r.bytes -= cap(u.Data) + overhead
	}
	clear(dropped)
	r.units, r.first = r.units[len(dropped):], number
	for len(r.keys) > 0 && r.keys[0] < number {
		r.keys = r.keys[1:]
	}
}

func (r *Ring) wake() {
	if r.changed != nil {
		close(r.changed)
		r.changed = nil
	}
}

// From returns a reader that starts at the last keyframe shown at or before a time.
// If there is none, it starts at the oldest, or waits for the next.
func (r *Ring) From(at time.Duration) *Reader {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	start := r.keyFrom(r.first)
	for _, key := range r.keys {
		if r.at(key).PTS <= at {
			start = key
		}
	}
	return &Reader{ring: r, next: start, needsKey: true}
}

// Codec returns that of the latest keyframe, if there is one.
func (r *Ring) Codec() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.codec
}

// Latest returns a reader that starts at the latest keyframe.
func (r *Ring) Latest() *Reader { return r.From(1<<63 - 1) }

// Reader follows a ring. One goroutine owns it, and it needs no closing.
type Reader struct {
	// Skips counts the times that it fell out of the ring, and went on at a later keyframe.
	Skips int

	ring     *Ring
	next     int64
	needsKey bool
}

// Next returns the next packet, and waits for one if need be.
func (r *Reader) Next(ctx context.Context) (capture.Unit, error) {
	for ctx.Err() == nil {
		u, changed, err := r.poll()
		if changed == nil {
			return u, err
		}
		select {
		case <-ctx.Done():
		case <-changed:
		}
	}
	return capture.Unit{}, ctx.Err()
}

// poll returns a packet, or something to wait for, or the ring's end.
func (r *Reader) poll() (capture.Unit, <-chan struct{}, error) {
	ring := r.ring
	ring.mutex.Lock()
	defer ring.mutex.Unlock()
	if r.next < ring.first {
		r.Skips++
		r.needsKey = true
	}
	if r.needsKey {
		r.next = ring.keyFrom(r.next)
	}
	if r.next < ring.end() {
		r.next, r.needsKey = r.next+1, false
		return ring.at(r.next - 1), nil, nil
	}
	if ring.err != nil {
		return capture.Unit{}, nil, ring.err
	}
	if ring.changed == nil {
		ring.changed = make(chan struct{})
	}
	return capture.Unit{}, ring.changed, nil
}

// Ready reports whether [Reader.Next] would return at once.
func (r *Reader) Ready() bool {
	ahead := *r
	_, changed, _ := ahead.poll()
	return changed == nil
}
