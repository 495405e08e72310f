package capture

// #include "libav.h"
import "C"

import (
	"context"
	"errors"
	"time"
)

// soundtrack carries a file's sound into a recording. AAC is copied as it is;
// anything else becomes AAC, which is what browsers play in MP4.
type soundtrack struct {
	in       *input
	from, to *C.AVStream
	format   *C.AVFormatContext
	origin   time.Duration // the stamp of the first video frame
	reached  time.Duration
	lastCopy C.int64_t
	done     bool

	// These are set only when converting.
	decoder, encoder *C.AVCodecContext
	resampler        *C.SwrContext
	decoded          *C.AVFrame
	next             C.int64_t // the next output sample's number
}

const sampleRate = 48000

// openSoundtrack adds a stream to format. It returns nil if the video has no sound.
func openSoundtrack(v *Video, format *C.AVFormatContext) (*soundtrack, error) {
	in, err := openInput(context.Background(), C.GoString(v.in.format.url), 0, fileOptions)
	if err != nil {
		return nil, err
	}
	s := &soundtrack{in: in, format: format, origin: v.clock.origin, lastCopy: noTime, next: noTime}
	if err = in.probe(); err == nil {
		s.from = in.choose(C.AVMEDIA_TYPE_AUDIO)
	}
	if s.from == nil {
		s.close()
		return nil, err
	}
	s.to = C.avformat_new_stream(format, nil)
	if s.from.codecpar.codec_id == C.AV_CODEC_ID_AAC {
		C.avcodec_parameters_copy(s.to.codecpar, s.from.codecpar)
		s.to.codecpar.codec_tag = 0
		return s, nil
	}
	return s, s.startConverting()
}

func (s *soundtrack) startConverting() error {
	s.decoded, s.resampler = C.av_frame_alloc(), C.swr_alloc()
	s.decoder = C.avcodec_alloc_context3(C.avcodec_find_decoder(s.from.codecpar.codec_id))
	C.avcodec_parameters_to_context(s.decoder, s.from.codecpar)
	s.encoder = C.avcodec_alloc_context3(C.avcodec_find_encoder(C.AV_CODEC_ID_AAC))
	e := s.encoder
	e.sample_fmt, e.sample_rate, e.bit_rate = C.AV_SAMPLE_FMT_FLTP, sampleRate, 160e3
	e.time_base, e.flags = C.AVRational{num: 1, den: sampleRate}, C.AV_CODEC_FLAG_GLOBAL_HEADER
	C.av_channel_layout_default(&e.ch_layout, 2)
	if err := errors.Join(avError(C.avcodec_open2(s.decoder, nil, nil)), avError(C.avcodec_open2(e, nil, nil))); err != nil {
		return err
	}
	return avError(C.avcodec_parameters_from_context(s.to.codecpar, e))
}

// writeUntil writes the sound that goes with the video up to a time.
func (s *soundtrack) writeUntil(end time.Duration) error {
	for !s.done && s.reached < end {
		if s.in.read(s.from) != nil {
			s.done = true
			break
		}
		packet, base := s.in.packet, s.from.time_base
		if packet.pts != noTime {
			s.reached = toDuration(packet.pts, base) - s.origin
		}
		var err error
		switch {
		case s.reached < 0: // from before the first picture
		case s.encoder != nil:
			err = s.convert()
		case packet.pts != noTime && packet.pts > s.lastCopy:
			s.lastCopy = packet.pts
			packet.pts -= toTicks(s.origin, base)
			packet.dts = packet.pts
			err = mux(s.format, s.to, packet, base)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// convert steps over a packet that does not decode, as the video does.
func (s *soundtrack) convert() error {
	C.avcodec_send_packet(s.decoder, s.in.packet)
	for C.avcodec_receive_frame(s.decoder, s.decoded) == 0 {
		if layout := &s.decoded.ch_layout; layout.order == C.AV_CHANNEL_ORDER_UNSPEC {
			C.av_channel_layout_default(layout, layout.nb_channels)
		}
		// Follow the stamps across a gap, so that the sound keeps in step.
		if stamped := toTicks(s.reached, s.encoder.time_base); s.next == noTime || stamped > s.next+sampleRate/2 {
			s.next = stamped
		}
		if C.swr_is_initialized(s.resampler) == 0 || C.swr_convert_frame(s.resampler, nil, s.decoded) < 0 {
			if err := s.startResampler(); err != nil {
				return err
			}
		}
		// The resampler is the queue from which the encoder gets frames of its own size.
		for C.swr_get_delay(s.resampler, sampleRate) > C.int64_t(2*s.encoder.frame_size) {
			if err := s.encodeQueued(); err != nil {
				return err
			}
		}
	}
	return nil
}

// startResampler sets it up for the decoded frame's format, and queues that frame.
func (s *soundtrack) startResampler() error {
	out := s.outputFrame()
	defer C.av_frame_free(&out)
	return errors.Join(
		avError(C.swr_config_frame(s.resampler, out, s.decoded)),
		avError(C.swr_init(s.resampler)),
		avError(C.swr_convert_frame(s.resampler, nil, s.decoded)))
}

func (s *soundtrack) outputFrame() *C.AVFrame {
	f := C.av_frame_alloc()
	f.format, f.sample_rate, f.nb_samples = C.AV_SAMPLE_FMT_FLTP, sampleRate, s.encoder.frame_size
	C.av_channel_layout_default(&f.ch_layout, 2)
	C.av_frame_get_buffer(f, 0)
	return f
}

func (s *soundtrack) encodeQueued() error {
	out := s.outputFrame()
	defer C.av_frame_free(&out)
	// An input of no samples reads the queue; no input at all would end it.
	if n := C.swr_convert(s.resampler, out.extended_data, out.nb_samples, s.decoded.extended_data, 0); n != out.nb_samples {
		return errors.New("the sound cannot be resampled")
	}
	out.pts = s.next
	s.next += C.int64_t(out.nb_samples)
	return s.encode(out)
}

func (s *soundtrack) encode(frame *C.AVFrame) error {
	err := avError(C.avcodec_send_frame(s.encoder, frame))
	for err == nil && C.avcodec_receive_packet(s.encoder, s.in.packet) == 0 {
		err = mux(s.format, s.to, s.in.packet, s.encoder.time_base)
	}
	return err
}

func (s *soundtrack) finish() error {
	if s.encoder == nil {
		return nil
	}
	return s.encode(nil)
}

func (s *soundtrack) close() {
	decoder, encoder, resampler, decoded := s.decoder, s.encoder, s.resampler, s.decoded
	C.avcodec_free_context(&decoder)
	C.avcodec_free_context(&encoder)
	C.swr_free(&resampler)
	C.av_frame_free(&decoded)
	s.in.close()
}
