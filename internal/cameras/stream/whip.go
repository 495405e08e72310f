package stream

import (
	"context"
	"time"

	"github.com/pion/rtcp"
	"github.com/pion/webrtc/v3"

	"facelive/capture"
)

// Inlet takes a sender's frames.
type Inlet interface {
	// Put never blocks. It reports false when a keyframe is needed.
	Put(capture.Packet) bool
}

// Receive answers a WHIP offer for a camera, and disconnects any earlier sender to it.
// It calls open only once the offer has proved usable. The session lasts no longer than ctx.
func (p *Peers) Receive(ctx context.Context, offer, camera string, open func() (Inlet, error)) (id, answer string, err error) {
	engine, err := newCodecs(h264Profile("42e01f"), h264Profile("42001f"), h264Profile("4d001f"), h264Profile("64001f"),
		webrtc.RTPCodecCapability{MimeType: webrtc.MimeTypeVP8, ClockRate: videoRate})
	if err != nil {
		return "", "", err
	}
	s, err := p.open(ctx, engine, offer, camera)
	if err != nil {
		return "", "", err
	}
	var inlet Inlet
	answer, err = p.answer(s, offer)
	if err == nil {
		inlet, err = open()
	}
	if err != nil {
		s.end()
		return "", "", err
	}
	p.endWhere(func(other *session) bool { return other != s && other.sendsTo == camera })
	s.connection.OnTrack(func(track *webrtc.TrackRemote, receiver *webrtc.RTPReceiver) {
		go func() { // pion handles RTCP only while somebody reads it
			for {
				if _, _, err := receiver.ReadRTCP(); err != nil {
					return
				}
			}
		}()
		if track.Kind() == webrtc.RTPCodecTypeVideo {
			forwardFrames(s.connection, track, inlet)
		}
	})
	return s.id, answer, nil
}

func forwardFrames(connection *webrtc.PeerConnection, track *webrtc.TrackRemote, inlet Inlet) {
	frames := newAssembler(track.Codec().MimeType, inlet)
	for {
		if frames.asksForKey(time.Now()) {
			_ = connection.WriteRTCP([]rtcp.Packet{&rtcp.PictureLossIndication{MediaSSRC: uint32(track.SSRC())}}) // if this is lost, another follows
		}
		packet, _, err := track.ReadRTP()
		if err != nil {
			return
		}
		frames.push(packet, time.Now())
	}
}
