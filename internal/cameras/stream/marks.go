package stream

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/pion/webrtc/v3"

	"facelive/internal/engine/overlay"
)

// Marks are the faces in the frame of one time. They pass no encoder, so they suit any stream with the camera's times.
type Marks struct {
	Time  time.Duration
	Faces []overlay.Mark
}

// json gives the time as the frame's RTP timestamp, which is what a browser knows of the frame that it shows.
func (m Marks) json() []byte {
	data, _ := json.Marshal(map[string]any{"time": rtpTime(m.Time), "faces": m.Faces}) // a player ignores an empty message
	return data
}

// rtpTime avoids microseconds × videoRate, which would overflow after three years.
func rtpTime(t time.Duration) uint32 { return uint32(t.Microseconds() * (videoRate / 1e4) / 100) }

// markFeed passes marks to its listeners. One that falls behind gets only the newest.
type markFeed struct {
	mutex     sync.Mutex
	listeners map[chan Marks]bool
}

// Mark hands over the marks of a frame that goes to the encoders, and never blocks.
func (b *Broadcast) Mark(m Marks) {
	b.marks.mutex.Lock()
	defer b.marks.mutex.Unlock()
	for listener := range b.marks.listeners {
		Replace(listener, m)
	}
}

func (f *markFeed) listen() (marks <-chan Marks, stop func()) {
	listener := make(chan Marks, 1)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.listeners[listener] = true
	return listener, func() {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		delete(f.listeners, listener)
	}
}

// marksLabel names the data channel that a viewer opens to get marks.
const marksLabel = "marks"

func (m Marks) send(channel *webrtc.DataChannel) {
	const mostWaiting = 64 << 10 // bytes; later marks would come too late to be shown
	if channel.BufferedAmount() < mostWaiting {
		_ = channel.SendText(string(m.json())) // a viewer may close the channel and watch on
	}
}

// sendMarks sends those of encoded frames until ctx ends. The original's go out with its frames.
func (w *watcher) sendMarks(ctx context.Context, channel *webrtc.DataChannel) {
	w.channel.Store(channel)
	marks, stop := w.broadcast.marks.listen()
	defer stop()
	for {
		select {
		case <-ctx.Done():
			return
		case m := <-marks:
			if !w.passing.Load() {
				m.send(channel)
			}
		}
	}
}

// MarkedJPEG returns a JPEG unit's picture with its marks as a comment, so that the two cannot come apart.
func (u Unit) MarkedJPEG() []byte {
	marks := Marks{u.Time, u.Faces}.json()
	if len(marks)+2 > math.MaxUint16 {
		return u.Data
	}
	at := 2 // after the start marker, and after the JFIF header, which must come first
	if u.Data[3] == 0xE0 {
		at += 2 + int(binary.BigEndian.Uint16(u.Data[4:]))
	}
	comment := binary.BigEndian.AppendUint16([]byte{0xFF, 0xFE}, uint16(len(marks)+2))
	return slices.Concat(u.Data[:at], comment, marks, u.Data[at:])
}
