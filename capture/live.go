package capture

// #include "libav.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"
	"unsafe"
)

// Decoder is a [Source] that decodes units, from a [Demuxer] or from wherever they
// were kept. A frame's time is its unit's PTS, so the first need not be zero.
type Decoder struct {
	video *Video
	now   time.Duration
}

// NewDecoder decodes what next returns, until that fails or ctx ends. It passes
// over sound and damage, and follows a change of codec or size.
func NewDecoder(ctx context.Context, next func() (Unit, error)) *Decoder {
	return &Decoder{video: newLiveVideo(ctx, next), now: math.MinInt64}
}

// Next implements [Source].
func (d *Decoder) Next() (time.Duration, error) {
	at, err := d.video.Next()
	if err != nil {
		return 0, err
	}
	d.now = max(at+d.video.clock.origin, d.now+time.Microsecond) // rising, even through damage
	return d.now, nil
}

// Frame implements [Source].
func (d *Decoder) Frame() (*Frame, error) {
	f, err := d.video.Frame()
	if err == nil {
		f.Time = d.now
	}
	return f, err
}

// KeepUp has it skip to a later keyframe whenever units have waited over a second
// since they arrived. Those that arrived in a burst may wait longer.
func (d *Decoder) KeepUp() { d.video.live.backlog = new(backlog) }

// Gate is like [Video.Gate].
func (d *Decoder) Gate(wanted func(key bool) bool) { d.video.Gate(wanted) }

// Thin is like [Video.Thin].
func (d *Decoder) Thin(gap time.Duration) { d.video.Thin(gap) }

// Close implements [Source].
func (d *Decoder) Close() { d.video.Close() }

// live feeds a [Video] with units, in place of a file.
type live struct {
	next    func() (Unit, error)
	release func()
	packet  *C.AVPacket
	stream  *Stream // that the decoder was started for
	backlog *backlog
	last    time.Duration // the latest unit's DTS
	units   int           // so far
}

func newLiveVideo(ctx context.Context, next func() (Unit, error)) *Video {
	return &Video{ctx: ctx, base: nanoseconds, interval: time.Second / 25, live: &live{next: next, release: func() {}, packet: C.av_packet_alloc()}}
}

// feed gives the decoder one more unit, or tells it that there are none.
func (l *live) feed(v *Video) error {
	u, err := l.next()
	if errors.Is(err, io.EOF) && v.decoder != nil {
		C.avcodec_send_packet(v.decoder.context, nil)
		return nil
	}
	if err != nil || u.Stream.IsSound() || len(u.Data) == 0 {
		return err
	}
	if err := l.start(v, u.Stream); err != nil {
		return err
	}
	if l.units++; l.units > 1 {
		v.interval += (min(max(u.DTS-l.last, time.Millisecond), time.Second) - v.interval) / time.Duration(min(l.units-1, 16))
	}
	l.last = u.DTS
	if v.passesOver(u.Key, l.backlog != nil && l.backlog.drop(u, time.Now())) {
		return nil
	}
	if err := avError(C.av_new_packet(l.packet, C.int(len(u.Data)))); err != nil {
		return err
	}
	defer C.av_packet_unref(l.packet)
	copy(unsafe.Slice((*byte)(l.packet.data), len(u.Data)), u.Data)
	l.packet.pts = C.int64_t(u.PTS)
	if u.Key {
		l.packet.flags = C.AV_PKT_FLAG_KEY
	}
	v.decoder.context.skip_frame = v.skippable(l.packet)
	if C.avcodec_send_packet(v.decoder.context, l.packet) < 0 {
		v.fail()
	}
	return nil
}

// start makes sure that the decoder suits a stream.
func (l *live) start(v *Video, s *Stream) error {
	if s == l.stream {
		return nil
	}
	if err := checkFrameSize(s.Width, s.Height); err != nil {
		return fmt.Errorf("%w; choose a smaller size in the camera's settings", err)
	}
	before := l.stream
	l.stream = s
	if before != nil && before.Codec == s.Codec && (s.Codec == "h264" || s.Codec == "hevc") {
		return nil // the new parameter sets are in the units too
	}
	name := C.CString(s.Codec)
	defer C.free(unsafe.Pointer(name))
	p := C.avcodec_parameters_alloc()
	defer C.avcodec_parameters_free(&p)
	if codec := C.avcodec_descriptor_get_by_name(name); codec != nil {
		p.codec_id = codec.id
	}
	p.codec_type, p.width, p.height = C.AVMEDIA_TYPE_VIDEO, C.int(s.Width), C.int(s.Height)
	p.codec_tag, p.bits_per_coded_sample = C.uint32_t(s.tag), C.int(s.depth)
	if size := len(s.Config); size > 0 {
		p.extradata, p.extradata_size = (*C.uint8_t)(C.av_mallocz(C.size_t(size+C.AV_INPUT_BUFFER_PADDING_SIZE))), C.int(size)
		copy(unsafe.Slice((*byte)(p.extradata), size), s.Config)
	}
	next, err := newDecoder(p, 1) // threads cost CPU and hold frames back
	if err != nil {
		l.stream = before
		return fmt.Errorf("%w; set the camera to H.264 or H.265", err)
	}
	if v.decoder != nil {
		v.decoder.close()
	}
	next.turn, next.aspect = s.turn, C.AVRational{num: C.int(s.aspect[0]), den: C.int(s.aspect[1])}
	v.decoder = next
	return nil
}

func (l *live) close() {
	packet := l.packet
	C.av_packet_free(&packet)
	l.release()
}

// Gate has a camera's packets decoded only if wanted says so. Having refused one,
// wanted must go on refusing until a keyframe.
func (v *Video) Gate(wanted func(key bool) bool) { v.gate = wanted }

// passesOver reports whether a packet should not be decoded.
func (v *Video) passesOver(key, late bool) bool {
	if v.gate != nil && !v.gate(key) || late || v.shut && !key && v.live != nil {
		v.shut = true
		return true
	}
	if v.shut { // what the decoder still holds back is stale
		C.avcodec_flush_buffers(v.decoder.context)
		v.shut, v.gaps = false, -gapWeight
	}
	return false
}
