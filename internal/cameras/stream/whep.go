package stream

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pion/rtcp"
	"github.com/pion/rtp"
	"github.com/pion/rtp/codecs"
	"github.com/pion/webrtc/v3"

	"facelive/capture"
	"facelive/internal/cameras/ring"
)

// Watch answers a viewer's offer, and sends them a rendition from when they have connected until ctx ends, with its marks
// if they open a data channel for those. The plain rendition is the [Original] wherever that serves.
// It calls done, also after an error, when they no longer count as a viewer.
func (p *Peers) Watch(ctx context.Context, offer string, b *Broadcast, plain bool, done func()) (id, answer string, err error) {
	w, profileID := &watcher{broadcast: b, plain: plain}, constrainedBaseline
	if key, packets, _ := b.latestKey(); plain && packets != nil {
		w.profile, profileID = agree(offer, profileOf(key.Stream))
	}
	engine, err := newCodecs(h264Profile(profileID))
	var s *session
	if err == nil {
		s, err = p.open(ctx, engine, offer, "")
	}
	if err != nil {
		done()
		return "", "", err
	}
	context.AfterFunc(s.ended, done)

	// Each viewer has a track of their own, since a shared track writes to its peers
	// in turn, and a slow one would delay the rest.
	w.track, err = webrtc.NewTrackLocalStaticRTP(h264Profile(profileID), "video", "facelive")
	var sender *webrtc.RTPSender
	if err == nil {
		sender, err = s.connection.AddTrack(w.track)
	}
	if err != nil {
		s.end()
		return "", "", err
	}
	var marking sync.Once
	s.connection.OnDataChannel(func(channel *webrtc.DataChannel) {
		if channel.Label() == marksLabel {
			marking.Do(func() { channel.OnOpen(func() { go w.sendMarks(s.ended, channel) }) })
		}
	})
	go func() {
		defer s.end()
		select {
		case <-s.ended.Done():
		case <-s.connected:
			go w.answerFeedback(sender)
			w.run(s.ended)
		}
	}()
	answer, err = p.answer(s, offer)
	return s.id, answer, err
}

// watcher sends one viewer's video. It moves between the original and the encoder's
// within one track, each time at a keyframe, so that the viewer need do nothing.
type watcher struct {
	broadcast *Broadcast
	plain     bool
	profile   profile // the most that was agreed on
	track     *webrtc.TrackLocalStaticRTP

	channel   atomic.Pointer[webrtc.DataChannel] // for marks, once it is open
	encoded   atomic.Pointer[Viewer]             // the latest seat at the encoder
	passing   atomic.Bool
	keyWanted atomic.Bool // while passing

	// The rest belongs to run.
	payloader   codecs.H264Payloader
	packet      rtp.Packet
	sent        time.Duration // the time given to the latest frame
	began, free time.Time     // when that frame began to leave, and when the link has carried it
	stream      *capture.Stream
	playable    bool       // that stream is
	reordered   *ring.Ring // has B-frames
	losses      []time.Time
}

// run returns when ctx or the broadcast ends.
func (w *watcher) run(ctx context.Context) {
	w.packet.Header = rtp.Header{Version: 2, SequenceNumber: uint16(rand.N(1 << 15))}
	w.sent = math.MinInt64
	for p := w.findPassage(ctx); ; {
		if p != nil {
			w.pass(ctx, p)
		}
		if p = w.encode(ctx); p == nil {
			return
		}
	}
}

// encode sends the encoder's frames until the original can take over, or else to the end.
func (w *watcher) encode(ctx context.Context) *passage {
	if ctx.Err() != nil {
		return nil
	}
	viewer := w.broadcast.Choose(w.plain).WatchH264()
	defer viewer.Close()
	defer context.AfterFunc(ctx, viewer.Close)()
	w.encoded.Store(viewer)
	for unit := range viewer.Units {
		if p := w.findPassage(ctx); p != nil {
			return p
		}
		payloads := w.split(unit.Data, unit.Time)
		for i, payload := range payloads {
			w.write(payload, i == len(payloads)-1)
		}
	}
	return nil
}

// split begins a frame, whose time is moved if it would not rise.
func (w *watcher) split(data []byte, at time.Duration) (payloads [][]byte) {
	const payloadSize = 1150 // fits any path's MTU
	if at <= w.sent {
		at = w.sent + time.Millisecond
	}
	w.sent, w.packet.Timestamp = at, rtpTime(at)
	return w.payloader.Payload(payloadSize, data)
}

func (w *watcher) write(payload []byte, last bool) {
	w.packet.SequenceNumber++
	w.packet.Payload, w.packet.Marker = payload, last
	_ = w.track.WriteRTP(&w.packet) // a lost packet is asked for again, and a lost peer times out
}

// answerFeedback passes on a viewer's requests for a keyframe. It also lets pion
// resend lost packets, which it does only while RTCP is read.
func (w *watcher) answerFeedback(sender *webrtc.RTPSender) {
	for {
		packets, _, err := sender.ReadRTCP()
		if err != nil {
			return
		}
		for _, packet := range packets {
			switch packet.(type) {
			case *rtcp.PictureLossIndication, *rtcp.FullIntraRequest:
				if w.passing.Load() {
					w.keyWanted.Store(true)
				} else if viewer := w.encoded.Load(); viewer != nil {
					viewer.RequestKey()
				}
			}
		}
	}
}
