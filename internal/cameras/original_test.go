package cameras

import (
	"bytes"
	"context"
	"encoding/json"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pion/webrtc/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
	"facelive/internal/cameras/stream"
	"facelive/internal/config"
	"facelive/internal/engine/overlay"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtctest"
	"facelive/internal/testkit/rtsptest"
)

// seat is a camera and a viewer of its plain picture.
type seat struct {
	rtctest.Viewer
	t      *testing.T
	rtsp   *rtsptest.Camera
	camera *Camera
	own    sync.Map // the last NAL unit of each frame that the camera has sent
}

func newSeat(t *testing.T, video string, change func(*config.Config)) *seat {
	s := &seat{Viewer: rtctest.NewViewer(t), t: t, rtsp: rtsptest.Start(t, video, rtsptest.Options{})}
	h, settings := newHub(t, testkit.Library(t)), with(config.Camera{Name: "door", Source: s.rtsp.URL()})
	if change != nil {
		change(&settings)
	}
	require.NoError(t, h.Configure(settings))
	s.camera = h.Cameras()[0]
	await(t, s.camera, is(Online))
	go func() {
		for reader := s.camera.Packets().From(0); ; {
			u, err := reader.Next(t.Context())
			if err != nil {
				return
			}
			s.own.Store(lastNAL(u.Data), true)
		}
	}()
	return s
}

func lastNAL(data []byte) string { return string(data[bytes.LastIndex(data, []byte{0, 0, 1}):]) }

func (s *seat) watch(ctx context.Context, offer string) {
	peers, err := stream.Listen(stream.Network{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(s.t, err)
	s.t.Cleanup(peers.Close)
	_, answer, err := peers.Watch(ctx, offer, s.camera.Broadcast, true, func() {})
	require.NoError(s.t, err)
	s.Accept(answer)
}

func (s *seat) isOwn(f rtctest.Frame) bool {
	_, own := s.own.Load(lastNAL(f.Data))
	return own
}

// until takes frames up to one that is the camera's own, or is not. That must be a keyframe.
func (s *seat) until(own bool) (frames []rtctest.Frame) {
	s.t.Helper()
	for began := time.Now(); time.Since(began) < patience; {
		f := s.Take(1)[0]
		if frames = append(frames, f); s.isOwn(f) == own {
			require.True(s.t, f.Key())
			return frames
		}
	}
	require.FailNow(s.t, "the viewer stays as it was")
	return nil
}

func assertPlays(t *testing.T, frames []rtctest.Frame) {
	for i := 1; i < len(frames); i++ {
		assert.Positive(t, int32(frames[i].Timestamp-frames[i-1].Timestamp))
	}
	rtctest.Decode(t, frames, func(rtctest.Frame, *capture.Frame) {})
}

func TestAViewerGetsTheOriginalWithMarksUntilAccessEnds(t *testing.T) {
	t.Parallel()
	s := newSeat(t, testkit.Video(t, portrait()), nil)
	await(t, s.camera, seesAFace)
	messages := s.Channel("marks")
	access, revoke := context.WithCancel(t.Context())
	s.watch(access, s.Offer())
	frames := s.Take(1)
	var m struct {
		Time  uint32
		Faces []overlay.Mark
	}
	for len(m.Faces) == 0 {
		require.NoError(t, json.Unmarshal(<-messages, &m))
	}
	for frames[len(frames)-1].Timestamp < m.Time {
		frames = append(frames, s.Take(1)...)
	}
	assert.Equal(t, m.Time, frames[len(frames)-1].Timestamp, "marks have their frame's time")
	assert.False(t, slices.ContainsFunc(frames, func(f rtctest.Frame) bool { return !s.isOwn(f) }))
	assertPlays(t, frames)
	assert.Equal(t, 1, s.camera.Status().Viewers)

	s.rtsp.Down()
	await(t, s.camera, is(Offline))
	s.rtsp.Up()
	await(t, s.camera, func(now Status) bool { return now.State == Online && s.camera.Broadcast.Passing() == 1 })
	s.Take(len(s.Frames))
	assert.True(t, s.isOwn(s.Take(3)[2]), "it comes back with its camera")

	revoke()
	await(t, s.camera, func(s Status) bool { return s.Viewers == 0 })
}

func TestAViewerOfTheOriginalLetsTheCameraDozeAndWaitsForNoKeyframe(t *testing.T) {
	t.Parallel()
	s := newSeat(t, testkit.Video(t, testkit.Clip()), nil)
	await(t, s.camera, dozes)
	s.rtsp.Stall(true)
	s.watch(t.Context(), s.Offer())
	assert.True(t, s.Take(1)[0].Key())
	s.rtsp.Stall(false)
	s.Take(12)
	await(t, s.camera, func(s Status) bool { return dozes(s) && s.Viewers == 1 })
}

func TestTheEncoderStandsInForTheOriginal(t *testing.T) {
	t.Parallel()
	s := newSeat(t, "testdata/high.mp4", nil)
	s.watch(t.Context(), s.Offer())
	frames := s.until(true)
	h, plain := s.camera.hub, s.camera.hub.Settings()
	blurred := plain
	blurred.Blur = overlay.BlurAll

	require.NoError(t, h.Configure(blurred))
	began := time.Now()
	frames = append(frames, s.until(false)...)
	frames = append(frames, s.Take(12)...)
	assert.False(t, slices.ContainsFunc(frames[len(frames)-12:], s.isOwn), "not at the camera's next keyframe either")
	require.NoError(t, h.Configure(plain))
	assert.False(t, s.camera.MayPass(capture.Unit{Stream: &capture.Stream{}, Arrived: began}), "what was hidden stays so")
	frames = append(frames, s.until(true)...)

	s.camera.SetRotation("180")
	frames = append(frames, s.until(false)...)
	s.camera.SetRotation("0")
	frames = append(frames, s.until(true)...)

	for began = time.Now(); s.isOwn(frames[len(frames)-1]); frames = append(frames, s.Take(1)...) {
		require.Less(t, time.Since(began), patience)
		s.RequestKey()
	}
	assertPlays(t, append(frames, s.until(true)...))
}

func TestWhatABrowserCannotTakeIsEncoded(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		video, lacks string
		height       uint16
	}{
		"H.265":     {video: "testdata/h265.mp4"},
		"B-frames":  {video: "testdata/bframes.mp4"},
		"a profile": {video: "testdata/high.mp4", lacks: "profile-level-id=64"},
		"a height":  {video: testkit.Video(t, testkit.Clip()), height: 144},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSeat(t, c.video, func(settings *config.Config) { settings.Stream.MaxHeight = c.height })
			offer := s.Offer()
			if c.lacks != "" {
				offer = strings.ReplaceAll(offer, c.lacks, "profile-level-id=4d")
			}
			s.watch(t.Context(), offer)
			s.until(false)
			assert.False(t, slices.ContainsFunc(s.Take(12), s.isOwn))
		})
	}
}

func TestALostPacketOfTheOriginalIsSentAgain(t *testing.T) {
	t.Parallel()
	s, resent := newSeat(t, testkit.Video(t, portrait()), nil), make(chan struct{})
	s.OnTrack(func(track *webrtc.TrackRemote, _ *webrtc.RTPReceiver) {
		last, _, err := track.ReadRTP()
		s.LosePacket()
		for err == nil {
			packet, _, err := track.ReadRTP()
			if err != nil {
				return
			}
			if int16(packet.SequenceNumber-last.SequenceNumber) < 0 {
				close(resent)
				return
			}
			last = packet
		}
	})
	s.watch(t.Context(), s.Offer())
	select {
	case <-resent:
		assert.Equal(t, 1, s.camera.Broadcast.Passing())
	case <-time.After(patience):
		t.Fatal("it stays lost")
	}
}
