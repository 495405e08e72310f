package stream

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/pion/rtcp"
	"github.com/pion/rtp"
	"github.com/pion/rtp/codecs"
	"github.com/pion/webrtc/v3"
)

// Watch answers a viewer's offer, and sends them a rendition from when they have connected until ctx ends, with its marks
// if they open a data channel for those. It calls done, also after an error, when they no longer count as a viewer.
func (p *Peers) Watch(ctx context.Context, offer string, b *Broadcast, plain bool, done func()) (id, answer string, err error) {
	constrainedBaseline := h264Profile("42e01f")
	engine, err := newCodecs(constrainedBaseline)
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
	track, err := webrtc.NewTrackLocalStaticRTP(constrainedBaseline, "video", "facelive")
	var sender *webrtc.RTPSender
	if err == nil {
		sender, err = s.connection.AddTrack(track)
	}
	if err != nil {
		s.end()
		return "", "", err
	}
	var marking sync.Once
	s.connection.OnDataChannel(func(channel *webrtc.DataChannel) {
		if channel.Label() == marksLabel {
			marking.Do(func() { channel.OnOpen(func() { go sendMarks(s.ended, &b.marks, channel) }) })
		}
	})
	go func() {
		defer s.end()
		select {
		case <-s.ended.Done():
		case <-s.connected:
			viewer := b.Choose(plain).WatchH264()
			context.AfterFunc(s.ended, viewer.Close)
			go answerFeedback(sender, viewer)
			send(viewer, track)
		}
	}()
	answer, err = p.answer(s, offer)
	return s.id, answer, err
}

// answerFeedback passes on a viewer's requests for a keyframe. It also lets pion
// resend lost packets, which it does only while RTCP is read.
func answerFeedback(sender *webrtc.RTPSender, viewer *Viewer) {
	for {
		packets, _, err := sender.ReadRTCP()
		if err != nil {
			return
		}
		for _, packet := range packets {
			switch packet.(type) {
			case *rtcp.PictureLossIndication, *rtcp.FullIntraRequest:
				viewer.RequestKey()
			}
		}
	}
}

func send(viewer *Viewer, track *webrtc.TrackLocalStaticRTP) {
	const payloadSize = 1150 // fits any path's MTU
	var payloader codecs.H264Payloader
	packet := rtp.Packet{Header: rtp.Header{Version: 2, SequenceNumber: uint16(rand.N(1 << 15))}}
	for unit := range viewer.Units {
		packet.Timestamp = rtpTime(unit.Time)
		payloads := payloader.Payload(payloadSize, unit.Data)
		for i, payload := range payloads {
			packet.SequenceNumber++
			packet.Payload, packet.Marker = payload, i == len(payloads)-1
			_ = track.WriteRTP(&packet) // a lost packet is asked for again, and a lost peer times out
		}
	}
}
