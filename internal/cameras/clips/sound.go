package clips

/*
#cgo pkg-config: libavcodec libavutil
#include <libavcodec/avcodec.h>
*/
import "C"

import (
	"encoding/binary"
	"log/slog"
	"time"
	"unsafe"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/g711"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/mpeg4audio"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"

	"facelive/capture"
)

// soundtrack gives a camera's sound in a form that browsers play from MP4. AAC and Opus
// are that already, and G.711, which most other cameras send, becomes AAC.
type soundtrack struct {
	from, to *capture.Stream
	encoder  *C.AVCodecContext
	samples  []float32     // that are not yet encoded
	next     time.Duration // the time of the first of them
}

func (s *soundtrack) convert(u capture.Unit, log *slog.Logger) []capture.Unit {
	var pcm []byte
	switch fresh := u.Stream != s.from; {
	case u.Stream.Codec == "aac", u.Stream.Codec == "opus":
		return []capture.Unit{u}
	case u.Stream.Codec == "pcm_mulaw":
		(*g711.Mulaw)(&pcm).Unmarshal(u.Data)
	case u.Stream.Codec == "pcm_alaw":
		(*g711.Alaw)(&pcm).Unmarshal(u.Data)
	case fresh:
		log.Warn("clips have no sound; set the camera to AAC or G.711", "codec", u.Stream.Codec)
	}
	const adrift = 250 * time.Millisecond
	if u.Stream != s.from || (s.next+s.lasting(len(s.samples))-u.PTS).Abs() > adrift {
		s.start(u)
	}
	if s.encoder == nil {
		return nil
	}
	for step := 2 * max(u.Stream.Channels, 1); len(pcm) >= step; pcm = pcm[step:] { // the first channel
		s.samples = append(s.samples, float32(int16(binary.BigEndian.Uint16(pcm)))/(1<<15))
	}
	return s.encode()
}

func (s *soundtrack) lasting(samples int) time.Duration {
	return time.Duration(samples) * time.Second / time.Duration(s.from.SampleRate)
}

func (s *soundtrack) start(u capture.Unit) {
	s.close()
	s.from, s.samples, s.next = u.Stream, nil, u.PTS
	e := C.avcodec_alloc_context3(C.avcodec_find_encoder(C.AV_CODEC_ID_AAC))
	s.encoder = e
	e.sample_fmt, e.sample_rate, e.bit_rate, e.flags = C.AV_SAMPLE_FMT_FLTP, C.int(u.Stream.SampleRate), 32e3, C.AV_CODEC_FLAG_GLOBAL_HEADER
	C.av_channel_layout_default(&e.ch_layout, 1)
	if C.avcodec_open2(e, nil, nil) < 0 {
		s.close()
		return
	}
	s.to = &capture.Stream{Codec: "aac", SampleRate: u.Stream.SampleRate, Channels: 1, Config: C.GoBytes(unsafe.Pointer(e.extradata), e.extradata_size)}
}

func (s *soundtrack) encode() (units []capture.Unit) {
	frame, packet := C.av_frame_alloc(), C.av_packet_alloc()
	defer C.av_frame_free(&frame)
	defer C.av_packet_free(&packet)
	for size := int(s.encoder.frame_size); len(s.samples) >= size; s.samples, s.next = s.samples[size:], s.next+s.lasting(size) {
		C.av_frame_unref(frame)
		frame.format, frame.nb_samples = C.AV_SAMPLE_FMT_FLTP, C.int(size)
		C.av_channel_layout_default(&frame.ch_layout, 1)
		if C.av_frame_get_buffer(frame, 0) < 0 {
			return units
		}
		copy(unsafe.Slice((*float32)(unsafe.Pointer(frame.data[0])), size), s.samples)
		for C.avcodec_send_frame(s.encoder, frame); C.avcodec_receive_packet(s.encoder, packet) == 0; {
			// What comes out is the frame before.
			units = append(units, capture.Unit{Stream: s.to, Data: C.GoBytes(unsafe.Pointer(packet.data), packet.size), PTS: s.next - s.lasting(size)})
		}
	}
	return units
}

func (s *soundtrack) close() {
	encoder := s.encoder
	C.avcodec_free_context(&encoder)
	s.encoder = nil
}

// soundOf returns a segment's sound as an MP4 track, or nil if it has none that can be one.
func soundOf(units []capture.Unit, start time.Duration) (*fmp4.InitTrack, *fmp4.PartTrack) {
	if len(units) == 0 {
		return nil, nil
	}
	stream := units[0].Stream
	track, usual := &fmp4.InitTrack{ID: soundTrack, TimeScale: uint32(stream.SampleRate)}, int64(mpeg4audio.SamplesPerAccessUnit)
	if aac := new(codecs.MPEG4Audio); stream.Codec == "opus" {
		track.Codec, usual = &codecs.Opus{ChannelCount: stream.Channels}, int64(stream.SampleRate/50)
	} else if track.Codec = aac; aac.Config.Unmarshal(stream.Config) != nil {
		return nil, nil
	}
	at := func(u capture.Unit) int64 { return ticks(u.PTS-start, stream.SampleRate) }
	part := &fmp4.PartTrack{ID: soundTrack, BaseTime: uint64(max(at(units[0]), 0))}
	for i, u := range units {
		duration := usual
		if i+1 < len(units) {
			duration = max(at(units[i+1])-at(u), 1)
		}
		part.Samples = append(part.Samples, &fmp4.Sample{Duration: uint32(duration), Payload: u.Data})
	}
	return track, part
}
