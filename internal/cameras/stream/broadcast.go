// Package stream sends a camera's frames and their marks to viewers, over WebRTC (WHEP)
// or as JPEG, and receives a sender's camera over WebRTC (WHIP).
package stream

import (
	"log/slog"
	"sync"
	"time"

	"facelive/capture"
	"facelive/internal/engine/overlay"
)

// Picture is a frame on its way to viewers.
type Picture struct {
	*capture.Frame
	Captured time.Time
	// Interval is the usual time between the camera's frames.
	Interval time.Duration
	// Quarters is how far it has been turned clockwise from the way it came.
	Quarters int
	// Faces are its marks.
	Faces []overlay.Mark
}

// Unit is one encoded frame. Viewers share it and must not change it.
type Unit struct {
	Data     []byte
	Key      bool // it can be decoded by itself
	Time     time.Duration
	Captured time.Time
	Faces    []overlay.Mark
}

// Broadcast is all that one camera's viewers can get. It is safe for concurrent use.
type Broadcast struct {
	// Rendition has boxes and names drawn in.
	*Rendition
	// Plain has none, for players that draw the marks themselves. Faces are hidden in both alike.
	Plain *Rendition
	// Original, if it is set before the first viewer comes, stands in for Plain over WebRTC.
	Original Original

	marks markFeed
	looks looks
}

// NewBroadcast returns a broadcast with no viewers.
func NewBroadcast(log *slog.Logger) *Broadcast {
	return &Broadcast{Rendition: newRendition(log), Plain: newRendition(log), marks: markFeed{listeners: map[chan Marks]bool{}}}
}

// Choose returns the plain rendition, or the one with names drawn in.
func (b *Broadcast) Choose(plain bool) *Rendition {
	if plain {
		return b.Plain
	}
	return b.Rendition
}

// Viewers returns how many are watching either rendition, and so need every frame decoded.
func (b *Broadcast) Viewers() int { return b.Rendition.Viewers() + b.Plain.Viewers() }

// Close ends every viewer's stream, and waits for the encoders.
func (b *Broadcast) Close() {
	for _, r := range []*Rendition{b.Rendition, b.Plain} {
		r.h264.close()
		r.jpeg.close()
	}
}

// Rendition encodes one form of a camera's pictures once for all its viewers, and only while it has some.
type Rendition struct {
	h264, jpeg feed
}

func newRendition(log *slog.Logger) *Rendition {
	return &Rendition{
		h264: feed{log: log, backlog: 12, newCodec: func() codec { return &h264Codec{} }},
		jpeg: feed{log: log, backlog: 1, newCodec: func() codec { return &jpegCodec{} }},
	}
}

// Viewers returns how many are watching.
func (r *Rendition) Viewers() int { return r.h264.count() + r.jpeg.count() }

// Offer hands over a picture and never blocks. A busy encoder gets only the newest.
func (r *Rendition) Offer(p Picture) {
	r.h264.offer(p)
	r.jpeg.offer(p)
}

// WatchH264 adds a viewer, whose first unit is a keyframe.
func (r *Rendition) WatchH264() *Viewer { return r.h264.join() }

// WatchJPEG adds a viewer of about twelve pictures a second.
func (r *Rendition) WatchJPEG() *Viewer { return r.jpeg.join() }

// Viewer is one reader of a broadcast. One that falls behind loses frames up to
// the next keyframe, and holds nobody up.
type Viewer struct {
	// Units is closed when the viewer or the broadcast is.
	Units <-chan Unit

	units    chan Unit
	feed     *feed
	needsKey bool
}

// RequestKey asks for a keyframe soon.
func (v *Viewer) RequestKey() {
	v.feed.mutex.Lock()
	defer v.feed.mutex.Unlock()
	v.feed.keyWanted = true
}

// Close removes the viewer. A second call is harmless.
func (v *Viewer) Close() {
	v.feed.mutex.Lock()
	defer v.feed.mutex.Unlock()
	v.feed.leave(v)
}

// feed is one encoder and its viewers.
type feed struct {
	log      *slog.Logger
	backlog  int // units that a viewer may have waiting
	newCodec func() codec
	running  sync.WaitGroup

	mutex     sync.Mutex
	viewers   map[*Viewer]bool
	pictures  chan Picture // nil while nobody watches
	keyWanted bool
	closed    bool
}

func (f *feed) count() int {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return len(f.viewers)
}

func (f *feed) join() *Viewer {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	units := make(chan Unit, f.backlog)
	v := &Viewer{Units: units, units: units, feed: f, needsKey: true}
	if f.closed {
		close(units)
		return v
	}
	if f.pictures == nil {
		pictures, viewers := make(chan Picture, 1), map[*Viewer]bool{}
		f.pictures, f.viewers = pictures, viewers
		f.running.Go(func() { f.encode(pictures, viewers) })
	}
	f.viewers[v], f.keyWanted = true, true
	return v
}

// leave removes a viewer, and stops the encoder after the last. The caller holds the mutex.
func (f *feed) leave(v *Viewer) {
	if !f.viewers[v] {
		return
	}
	delete(f.viewers, v)
	close(v.units)
	if len(f.viewers) == 0 {
		close(f.pictures)
		f.pictures = nil
	}
}

func (f *feed) close() {
	f.mutex.Lock()
	f.closed = true
	for v := range f.viewers {
		f.leave(v)
	}
	f.mutex.Unlock()
	f.running.Wait()
}

func (f *feed) offer(p Picture) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.pictures != nil {
		Replace(f.pictures, p)
	}
}

// Replace puts a value in a channel of capacity one, in place of any that waits
// there. Only one goroutine at a time may send on that channel.
func Replace[T any](slot chan T, value T) (dropped bool) {
	select {
	case <-slot:
		dropped = true
	default:
	}
	slot <- value
	return dropped
}

// minKeyframeGap keeps one lossy viewer from turning everyone's stream into keyframes.
const minKeyframeGap = 400 * time.Millisecond

func (f *feed) encode(pictures <-chan Picture, viewers map[*Viewer]bool) {
	c := f.newCodec()
	defer c.Close()
	var lastKey, lastErrorLog time.Time
	for p := range pictures {
		f.mutex.Lock()
		key := f.keyWanted && time.Since(lastKey) >= minKeyframeGap
		f.mutex.Unlock()
		data, isKey, err := c.encode(p, key)
		if err != nil && time.Since(lastErrorLog) > time.Minute {
			lastErrorLog = time.Now()
			f.log.Error("a frame cannot be encoded", "reason", err)
		}
		if len(data) == 0 {
			continue
		}
		if isKey {
			lastKey = time.Now()
		}
		f.deliver(Unit{data, isKey, p.Time, p.Captured, p.Faces}, viewers)
	}
}

func (f *feed) deliver(u Unit, viewers map[*Viewer]bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.keyWanted = f.keyWanted && (!u.Key || len(viewers) == 0)
	for v := range viewers {
		switch {
		case len(v.units) == cap(v.units):
			v.needsKey = true // its queue is full; a keyframe is requested only once it has room again
		case v.needsKey && !u.Key:
			f.keyWanted = true
		default:
			v.needsKey = false
			v.units <- u
		}
	}
}
