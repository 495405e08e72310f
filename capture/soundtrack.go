package capture

// #include "libav.h"
import "C"

import (
	"context"
	"errors"
	"math"
	"time"
)

// soundtrack carries a file's sound into a recording. AAC that is fit for MP4 is
// copied as it is; anything else becomes AAC, which is what browsers play there.
//
// Bad sound never fails a recording: whatever does not decode, convert or fit is
// stepped over. A failing disk shows when the video is written or finished.
type soundtrack struct {
	in       *input
	from, to *C.AVStream
	format   *C.AVFormatContext
	clock    clock         // the time of in.packet, from the first video frame
	shift    time.Duration // from that time to the recording's
	begins   time.Duration // in the recording; what comes before is left out
	packet   *C.AVPacket   // from the encoder
	waiting  bool          // in.packet is read but not yet due
	lastCopy C.int64_t
	done     bool

	// These are set only when converting.
	decoder, encoder *C.AVCodecContext
	resampler        *C.SwrContext
	decoded          *C.AVFrame
	next             C.int64_t // the next output sample's number
}

const sampleRate = 48000

func newSoundtrack(format *C.AVFormatContext) *soundtrack {
	return &soundtrack{format: format, lastCopy: noTime, packet: C.av_packet_alloc()}
}

// openSoundtrack adds a stream to format. It returns nil if the video has no
// sound that can be used.
func openSoundtrack(v *Video, format *C.AVFormatContext) (*soundtrack, error) {
	s := newSoundtrack(format)
	err := s.openSource(v)
	if s.from == nil || !s.copyable() && errors.Join(s.startDecoder(), s.startEncoder()) != nil {
		s.close()
		return nil, err
	}
	s.to = C.avformat_new_stream(format, nil)
	if s.encoder != nil {
		return s, avError(C.avcodec_parameters_from_context(s.to.codecpar, s.encoder))
	}
	err = avError(C.avcodec_parameters_copy(s.to.codecpar, s.from.codecpar))
	s.to.codecpar.codec_tag = 0
	return s, err
}

// openSource leaves s.from nil if the video has no sound.
func (s *soundtrack) openSource(v *Video) (err error) {
	s.in, err = openInput(context.Background(), C.GoString(v.in.format.url), fileOptions)
	if err != nil {
		return err
	}
	s.clock = clock{started: true, origin: v.firstStamp, now: math.MinInt64 / 2} // sound may start before the picture
	err = s.in.probe()
	if err == nil {
		s.from = s.in.choose(C.AVMEDIA_TYPE_AUDIO)
	}
	return err
}

// copyable leaves out AAC with a header in every packet, as in MPEG-TS, where the
// format may change at any time and MP4's cannot.
func (s *soundtrack) copyable() bool {
	return s.from.codecpar.codec_id == C.AV_CODEC_ID_AAC && s.from.codecpar.extradata_size > 0
}

func (s *soundtrack) startDecoder() error {
	s.decoder = C.avcodec_alloc_context3(C.avcodec_find_decoder(s.from.codecpar.codec_id))
	C.avcodec_parameters_to_context(s.decoder, s.from.codecpar)
	return avError(C.avcodec_open2(s.decoder, nil, nil))
}

func (s *soundtrack) startEncoder() error {
	s.decoded, s.resampler = C.av_frame_alloc(), C.swr_alloc()
	s.encoder = C.avcodec_alloc_context3(C.avcodec_find_encoder(C.AV_CODEC_ID_AAC))
	e := s.encoder
	e.sample_fmt, e.sample_rate, e.bit_rate = C.AV_SAMPLE_FMT_FLTP, sampleRate, 160e3
	e.time_base, e.flags = C.AVRational{num: 1, den: sampleRate}, C.AV_CODEC_FLAG_GLOBAL_HEADER
	C.av_channel_layout_default(&e.ch_layout, 2)
	return avError(C.avcodec_open2(e, nil, nil))
}

// writeUntil writes the sound that goes with the video up to a time.
func (s *soundtrack) writeUntil(end time.Duration) {
	for s.peek() && s.clock.now+s.shift < end {
		s.waiting = false
		switch {
		case s.clock.now+s.shift < s.begins: // from before the first picture
		case s.encoder != nil:
			s.convert()
		default:
			s.copy()
		}
	}
}

// peek reports whether a packet is waiting, and reads one if need be.
func (s *soundtrack) peek() bool {
	if s.waiting || s.done {
		return s.waiting
	}
	s.done = s.in.read(s.from) != nil
	if s.done {
		return false
	}
	packet, base := s.in.packet, s.from.time_base
	s.clock.tick(toDuration(packet.pts, base), packet.pts != noTime, toDuration(packet.duration, base))
	s.waiting = true
	return true
}

func (s *soundtrack) copy() {
	packet, base := s.in.packet, s.from.time_base
	if stamp := toTicks(s.clock.now, base); stamp > s.lastCopy {
		packet.pts, packet.dts, s.lastCopy = stamp, stamp, stamp
		_ = mux(s.format, s.to, packet, base)
	}
}

func (s *soundtrack) convert() {
	C.avcodec_send_packet(s.decoder, s.in.packet)
	stamp := toTicks(s.clock.now+s.shift, s.encoder.time_base)
	if stamp > s.next+sampleRate/2 { // follow the stamps across a gap, so that the sound keeps in step
		s.drain()
	}
	for C.avcodec_receive_frame(s.decoder, s.decoded) == 0 {
		if layout := &s.decoded.ch_layout; layout.order == C.AV_CHANNEL_ORDER_UNSPEC {
			C.av_channel_layout_default(layout, layout.nb_channels)
		}
		if C.swr_is_initialized(s.resampler) == 0 || C.swr_convert_frame(s.resampler, nil, s.decoded) < 0 {
			s.drain()
			s.next = max(s.next, stamp)
			if !s.startResampler() {
				continue
			}
		}
		// The resampler is the queue from which the encoder gets frames of its own size.
		for C.swr_get_delay(s.resampler, sampleRate) > C.int64_t(2*s.encoder.frame_size) && s.encodeQueued(s.decoded.extended_data) {
		}
	}
}

// startResampler sets it up for the decoded frame's format, and queues that frame.
func (s *soundtrack) startResampler() bool {
	out := s.silence()
	defer C.av_frame_free(&out)
	return C.swr_config_frame(s.resampler, out, s.decoded) >= 0 && C.swr_init(s.resampler) >= 0 &&
		C.swr_convert_frame(s.resampler, nil, s.decoded) >= 0
}

// drain encodes all that is queued, and stops the resampler.
func (s *soundtrack) drain() {
	for C.swr_is_initialized(s.resampler) != 0 && s.encodeQueued(nil) {
	}
	C.swr_close(s.resampler)
}

// silence returns a frame for the encoder. The caller frees it.
func (s *soundtrack) silence() *C.AVFrame {
	f := C.av_frame_alloc()
	f.format, f.sample_rate, f.nb_samples = C.AV_SAMPLE_FMT_FLTP, sampleRate, s.encoder.frame_size
	C.av_channel_layout_default(&f.ch_layout, 2)
	C.av_frame_get_buffer(f, 0)
	C.av_samples_set_silence(f.extended_data, 0, f.nb_samples, 2, C.AV_SAMPLE_FMT_FLTP)
	return f
}

// encodeQueued encodes a frame from the queue, and reports whether there was one.
// None of the input is read, but nil tells the resampler that no more will come.
func (s *soundtrack) encodeQueued(input **C.uint8_t) bool {
	out := s.silence()
	defer C.av_frame_free(&out)
	if C.swr_convert(s.resampler, out.extended_data, out.nb_samples, input, 0) <= 0 {
		return false
	}
	s.encodeNext(out)
	return true
}

func (s *soundtrack) encodeNext(frame *C.AVFrame) {
	frame.pts = s.next
	s.next += C.int64_t(frame.nb_samples)
	s.encode(frame)
}

func (s *soundtrack) encode(frame *C.AVFrame) {
	C.avcodec_send_frame(s.encoder, frame)
	for C.avcodec_receive_packet(s.encoder, s.packet) == 0 {
		_ = mux(s.format, s.to, s.packet, s.encoder.time_base)
	}
}

func (s *soundtrack) finish() {
	if s.encoder != nil {
		s.drain()
		s.encode(nil)
	}
}

func (s *soundtrack) closeSource() {
	decoder := s.decoder
	C.avcodec_free_context(&decoder)
	if s.in != nil {
		s.in.close()
	}
	s.in, s.from, s.decoder, s.waiting, s.done = nil, nil, nil, false, true
}

func (s *soundtrack) close() {
	encoder, resampler, decoded, packet := s.encoder, s.resampler, s.decoded, s.packet
	C.avcodec_free_context(&encoder)
	C.swr_free(&resampler)
	C.av_frame_free(&decoded)
	C.av_packet_free(&packet)
	s.closeSource()
}
