package capture

// #include "libav.h"
import "C"

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"
	"unsafe"
)

// sounds copies all of a file's sound tracks, packet for packet.
type sounds struct {
	video   *Video
	in      *input
	format  *C.AVFormatContext
	tracks  map[C.int]*copiedSound // by their index in the source
	reached time.Duration
	leftOut []string
}

type copiedSound struct {
	from, to *C.AVStream
	clock    clock
	last     C.int64_t
}

// openSounds adds a stream to format for each track. zero is the source's stamp at which the new file begins.
func openSounds(v *Video, format *C.AVFormatContext, zero time.Duration) (*sounds, error) {
	in, err := openInput(v.ctx, C.GoString(v.in.format.url), fileOptions)
	if err != nil {
		return nil, err
	}
	s := &sounds{video: v, in: in, format: format, tracks: map[C.int]*copiedSound{}, reached: math.MinInt64}
	err = in.probe()
	for _, from := range in.streams() {
		if err == nil {
			err = s.add(from, zero)
		}
	}
	if err != nil {
		in.close()
		return nil, err
	}
	if in.format.nb_chapters > 0 {
		s.leaveOut("chapters are left out")
	}
	return s, nil
}

func (s *sounds) add(from *C.AVStream, zero time.Duration) error {
	p := from.codecpar
	from.discard = C.AVDISCARD_ALL
	codec := C.GoString(C.avcodec_get_name(p.codec_id))
	switch {
	case from.index == s.video.stream.index, p.codec_tag == 't'|'m'<<8|'c'<<16|'d'<<24: // a timecode is written anew
	case isMoving(from):
		s.leaveOut("other video streams are left out")
	case p.codec_type == C.AVMEDIA_TYPE_VIDEO || p.codec_type == C.AVMEDIA_TYPE_ATTACHMENT:
		s.leaveOut("cover art and attachments are left out")
	case p.codec_type != C.AVMEDIA_TYPE_AUDIO:
		s.leaveOut("subtitles and data tracks are left out, since they may hold names or a location")
	case p.sample_rate <= 0 || !holds(matroska(), p) && !holds(s.format.oformat, p):
		s.leaveOut(fmt.Sprintf("a sound track (%s) is left out, since it cannot be copied", codec))
	case !holds(s.format.oformat, p):
		return unfitSound(codec)
	default:
		to := C.avformat_new_stream(s.format, nil)
		if err := avError(C.avcodec_parameters_copy(to.codecpar, p)); err != nil {
			return err
		}
		if layout := &to.codecpar.ch_layout; layout.order == C.AV_CHANNEL_ORDER_UNSPEC && layout.nb_channels <= 2 {
			C.av_channel_layout_default(layout, layout.nb_channels) // MP4 takes PCM only with one
		}
		to.codecpar.codec_tag, to.time_base, to.disposition, from.discard = 0, from.time_base, from.disposition, C.AVDISCARD_DEFAULT
		copyTags(&to.metadata, from.metadata, "language", "title", "handler_name")
		s.tracks[from.index] = &copiedSound{from, to, clock{started: true, origin: zero, now: math.MinInt64 / 2}, noTime}
	}
	return nil
}

// unfitSound is a codec that the container does not hold, and Matroska does. It is an [errors.ErrUnsupported].
type unfitSound string

func (u unfitSound) Error() string {
	return fmt.Sprintf("its sound (%s) cannot be copied into that kind of file; write FILE.mkv", string(u))
}

func (unfitSound) Unwrap() error { return errors.ErrUnsupported }

func matroska() *C.AVOutputFormat {
	name := C.CString("matroska")
	defer C.free(unsafe.Pointer(name))
	return C.av_guess_format(name, nil, nil)
}

func holds(container *C.AVOutputFormat, p *C.AVCodecParameters) bool {
	// QuickTime lists these, and then refuses them.
	if C.GoString(container.name) == "mov" && slices.Contains([]uint32{C.AV_CODEC_ID_OPUS, C.AV_CODEC_ID_FLAC, C.AV_CODEC_ID_TRUEHD}, p.codec_id) {
		return false
	}
	return p.codec_id != C.AV_CODEC_ID_NONE && C.avformat_query_codec(container, p.codec_id, C.FF_COMPLIANCE_UNOFFICIAL) > 0
}

func (s *sounds) leaveOut(note string) {
	if !slices.Contains(s.leftOut, note) {
		s.leftOut = append(s.leftOut, note)
	}
}

// copyUntil goes on to the first packet after a time of the new file.
func (s *sounds) copyUntil(end time.Duration) error {
	for failures := 0; len(s.tracks) > 0 && s.reached <= end; {
		err := s.in.readAny()
		switch file := s.in.format.pb; {
		case s.video.ctx.Err() != nil:
			return s.video.ctx.Err()
		case err != nil && file != nil && file.error < 0:
			return fmt.Errorf("the file could not be read to its end: %w", avError(file.error))
		case errors.Is(err, io.EOF) || failures > hopeless:
			clear(s.tracks)
		case err != nil: // damage, which is stepped over as it is in the picture
			failures++
		case s.tracks[s.in.packet.stream_index] != nil:
			if err := s.copy(s.tracks[s.in.packet.stream_index], s.in.packet); err != nil {
				return fmt.Errorf("copy the sound: %w", err)
			}
		}
	}
	return nil
}

func (s *sounds) copy(t *copiedSound, packet *C.AVPacket) error {
	base := t.from.time_base
	if packet.pts == noTime && t.last == noTime {
		return nil // it has no place in time
	}
	s.reached = t.clock.tick(toDuration(packet.pts, base), packet.pts != noTime, toDuration(packet.duration, base))
	t.last = max(toTicks(s.reached, t.to.time_base), t.last+1)
	packet.pts, packet.dts, packet.duration = t.last, t.last, C.av_rescale_q(packet.duration, base, t.to.time_base)
	return mux(s.format, t.to, packet, t.to.time_base)
}
