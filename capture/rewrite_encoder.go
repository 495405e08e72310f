package capture

// #include "libav.h"
import "C"

import (
	"fmt"
	"slices"
	"time"
	"unsafe"
)

// faithfulEncoder is one way to encode a picture again with little loss.
type faithfulEncoder struct {
	name    string
	deepest int  // in bits
	fields  bool // it can encode interlaced video
	options map[string]string
}

// faithfulEncoders are in order of preference. The first is always there, and the others only in a GPL build of FFmpeg.
var faithfulEncoders = []faithfulEncoder{
	{"libopenh264", 8, false, map[string]string{"profile": "high", "coder": "cabac", "qmin": "22", "qmax": "22"}},
	{"libx265", 12, false, map[string]string{"preset": "veryfast", "crf": "20", "x265-params": "log-level=none:info=0"}},
	{"libx264", 10, true, map[string]string{"preset": "veryfast", "crf": "18"}},
}

// openFaithfulEncoder returns the encoder that loses least of a video's current picture, and says what it does lose.
func openFaithfulEncoder(v *Video) (_ *C.AVCodecContext, notes []string, err error) {
	p := v.decoder.picture
	depth, interlaced := int(C.av_pix_fmt_desc_get(int32(p.format)).comp[0].depth), p.flags&C.AV_FRAME_FLAG_INTERLACED != 0
	loss := func(e faithfulEncoder) (n int) {
		if interlaced && !e.fields {
			n++
		}
		return n + max(min(depth, 12)-e.deepest, 0)
	}
	for _, e := range slices.SortedStableFunc(slices.Values(faithfulEncoders), func(a, b faithfulEncoder) int { return loss(a) - loss(b) }) {
		bits := min(max(depth+depth&1, 8), e.deepest)
		c := e.open(v, bits, interlaced && e.fields)
		if c == nil {
			continue
		}
		if bits < depth {
			notes = append(notes, fmt.Sprintf("the picture has %d bits in place of %d, since no encoder here takes more", bits, depth))
		}
		if interlaced && !e.fields {
			notes = append(notes, "the picture is no longer marked as interlaced")
		}
		if c.width != p.width || c.height != p.height {
			notes = append(notes, fmt.Sprintf("the picture is %d×%d, since its sides must be even", c.width, c.height))
		}
		return c, notes, nil
	}
	return nil, nil, fmt.Errorf("no encoder here takes a picture of %d×%d", p.width, p.height)
}

// open returns nil if the encoder is missing or refuses the picture.
func (e faithfulEncoder) open(v *Video, bits int, interlaced bool) *C.AVCodecContext {
	name, p := C.CString(e.name), v.decoder.picture
	defer C.free(unsafe.Pointer(name))
	codec := C.avcodec_find_encoder_by_name(name)
	if codec == nil || e.deepest == 8 && (p.width*p.height > maxEncodedPixels || min(p.width, p.height) < 16) {
		return nil
	}
	c := C.avcodec_alloc_context3(codec)
	c.width, c.height = p.width&^1, p.height&^1
	c.pix_fmt = map[int]int32{8: C.AV_PIX_FMT_YUV420P, 10: C.AV_PIX_FMT_YUV420P10LE, 12: C.AV_PIX_FMT_YUV420P12LE}[bits]
	c.time_base, c.framerate = v.base, C.av_guess_frame_rate(v.in.format, v.stream, nil)
	if c.framerate.num <= 0 || c.framerate.den <= 0 {
		c.framerate = C.AVRational{num: 25, den: 1}
	}
	c.sample_aspect_ratio = C.av_guess_sample_aspect_ratio(v.in.format, v.stream, p)
	c.color_primaries, c.color_trc, c.colorspace, c.color_range = p.color_primaries, p.color_trc, p.colorspace, p.color_range
	c.chroma_sample_location = p.chroma_location
	if isRGB(p) { // libswscale makes this of it
		c.colorspace, c.color_range = C.AVCOL_SPC_SMPTE170M, C.AVCOL_RANGE_MPEG
	}
	c.gop_size, c.thread_count = C.int(min(max(4*time.Second/v.interval, 1), 240)), 0
	if e.deepest == 8 {
		c.thread_count = 1 // its threads cut the picture into slices, which costs CPU and size
	}
	c.flags |= C.AV_CODEC_FLAG_GLOBAL_HEADER
	if interlaced {
		c.flags |= C.AV_CODEC_FLAG_INTERLACED_DCT
		c.field_order = C.AV_FIELD_BB
		if p.flags&C.AV_FRAME_FLAG_TOP_FIELD_FIRST != 0 {
			c.field_order = C.AV_FIELD_TT
		}
	}
	options := dictionary(e.options)
	defer C.av_dict_free(&options)
	if C.avcodec_open2(c, codec, &options) < 0 {
		C.avcodec_free_context(&c)
	}
	return c
}

func isRGB(p *C.AVFrame) bool {
	return C.av_pix_fmt_desc_get(int32(p.format)).flags&(C.AV_PIX_FMT_FLAG_RGB|C.AV_PIX_FMT_FLAG_PAL) != 0
}
