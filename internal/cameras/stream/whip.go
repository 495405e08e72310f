package stream

import (
	"context"
	"strings"
	"time"

	"github.com/pion/rtcp"
	"github.com/pion/rtp"
	"github.com/pion/rtp/codecs"
	"github.com/pion/webrtc/v3"
	"github.com/pion/webrtc/v3/pkg/media/samplebuilder"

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
	codec, depacketiser := capture.H264, rtp.Depacketizer(&codecs.H264Packet{})
	if strings.EqualFold(track.Codec().MimeType, webrtc.MimeTypeVP8) {
		codec, depacketiser = capture.VP8, &codecs.VP8Packet{}
	}
	const mostPackets = 2048 // must exceed the number of packets in a keyframe
	builder := samplebuilder.New(mostPackets, depacketiser, videoRate, samplebuilder.WithMaxTimeDelay(400*time.Millisecond))
	var lastKeyRequest time.Time
	needsKey := true
	for {
		if needsKey && time.Since(lastKeyRequest) > time.Second {
			needsKey, lastKeyRequest = false, time.Now()
			_ = connection.WriteRTCP([]rtcp.Packet{&rtcp.PictureLossIndication{MediaSSRC: uint32(track.SSRC())}}) // if this request is lost, Put causes another
		}
		packet, _, err := track.ReadRTP()
		if err != nil {
			return
		}
		builder.Push(packet)
		for sample := builder.Pop(); sample != nil; sample = builder.Pop() {
			decodable := inlet.Put(capture.Packet{Codec: codec, Data: sample.Data})
			needsKey = needsKey || !decodable
		}
	}
}
