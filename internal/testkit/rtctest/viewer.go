package rtctest

import (
	"bytes"
	"context"
	"slices"
	"testing"
	"time"

	"github.com/pion/rtcp"
	"github.com/pion/rtp/codecs"
	"github.com/pion/webrtc/v3"
	"github.com/stretchr/testify/require"

	"facelive/capture"
)

// Frame is H.264 as it was received.
type Frame struct {
	Data      []byte // Annex B
	Arrived   time.Time
	Timestamp uint32 // RTP
}

// Key reports whether it has SPS, PPS and an IDR slice, and so can be decoded alone.
func (f Frame) Key() bool {
	var kinds []byte
	for _, unit := range bytes.Split(f.Data, []byte{0, 0, 1})[1:] {
		kinds = append(kinds, unit[0]&31)
	}
	return slices.Contains(kinds, 7) && slices.Contains(kinds, 8) && slices.Contains(kinds, 5)
}

// Viewer offers to receive video and sound, as go2rtc does.
type Viewer struct {
	Peer
	// Frames holds those not yet taken. When it is full, later ones are lost.
	Frames chan Frame
}

// NewViewer returns a viewer that is not yet connected.
func NewViewer(t testing.TB) Viewer {
	t.Helper()
	v := Viewer{NewPeer(t), make(chan Frame, 4096)}
	for _, kind := range []webrtc.RTPCodecType{webrtc.RTPCodecTypeVideo, webrtc.RTPCodecTypeAudio} {
		_, err := v.AddTransceiverFromKind(kind, webrtc.RTPTransceiverInit{Direction: webrtc.RTPTransceiverDirectionRecvonly})
		require.NoError(t, err)
	}
	v.OnTrack(func(track *webrtc.TrackRemote, _ *webrtc.RTPReceiver) { v.receive(track) })
	return v
}

// receive needs no jitter buffer on loopback, and so adds no delay.
func (v Viewer) receive(track *webrtc.TrackRemote) {
	var unpacker codecs.H264Packet
	var data []byte
	for packet, _, err := track.ReadRTP(); err == nil; packet, _, err = track.ReadRTP() {
		part, _ := unpacker.Unmarshal(packet.Payload) // a broken frame fails when it is decoded
		data = append(data, part...)
		if packet.Marker {
			select {
			case v.Frames <- Frame{data, time.Now(), packet.Timestamp}:
			default:
			}
			data = nil
		}
	}
}

// Channel adds a data channel to the offer, and returns its messages. When too many wait, later ones are lost.
func (v Viewer) Channel(label string) <-chan []byte {
	v.t.Helper()
	channel, err := v.CreateDataChannel(label, nil)
	require.NoError(v.t, err)
	messages := make(chan []byte, 4096)
	channel.OnMessage(func(m webrtc.DataChannelMessage) {
		select {
		case messages <- m.Data:
		default:
		}
	})
	return messages
}

// Take waits for the next n frames.
func (v Viewer) Take(n int) (frames []Frame) {
	v.t.Helper()
	for len(frames) < n {
		select {
		case f := <-v.Frames:
			frames = append(frames, f)
		case <-time.After(time.Minute):
			v.t.Fatal("no frame comes")
		}
	}
	return frames
}

// RequestKey sends a picture loss indication.
func (v Viewer) RequestKey() {
	v.t.Helper()
	ssrc := v.GetReceivers()[0].Track().SSRC()
	require.NoError(v.t, v.WriteRTCP([]rtcp.Packet{&rtcp.PictureLossIndication{MediaSSRC: uint32(ssrc)}}))
}

// Decode calls do with each frame's picture. The first must be a keyframe, and none may be damaged.
func Decode(t testing.TB, frames []Frame, do func(Frame, *capture.Frame)) {
	t.Helper()
	packets := make(chan capture.Packet, 1)
	decoder := capture.NewReceiver(context.Background(), packets, func() { t.Error("a frame is damaged") })
	defer decoder.Close()
	for _, f := range frames {
		packets <- capture.Packet{Codec: capture.H264, Data: f.Data}
		_, err := decoder.Next()
		require.NoError(t, err)
		picture, err := decoder.Frame()
		require.NoError(t, err)
		do(f, picture)
	}
}
