package capture

// #include "libav.h"
import "C"

import (
	"errors"
	"fmt"
	"strconv"
	"time"
	"unsafe"
)

// encoder makes constrained-baseline H.264, which every browser plays. It uses
// OpenH264, whose licence is BSD.
type encoder struct {
	context *C.AVCodecContext
	picture *C.AVFrame
	packet  *C.AVPacket
	last    C.int64_t
}

var videoClock = C.AVRational{num: 1, den: 90000}

// newEncoder takes the usual time between frames. With apart, the stream's
// parameters go in the context, for a container, and not before each keyframe.
func newEncoder(width, height int, interval time.Duration, bitsPerPixel float64, apart bool) (*encoder, error) {
	name := C.CString("libopenh264")
	defer C.free(unsafe.Pointer(name))
	codec := C.avcodec_find_encoder_by_name(name)
	if codec == nil {
		return nil, errors.New("this FFmpeg has no OpenH264 encoder; build facelive with make, which installs one that has")
	}
	e := &encoder{C.avcodec_alloc_context3(codec), C.av_frame_alloc(), C.av_packet_alloc(), -1}
	rate := min(max(int(time.Second/max(interval, time.Millisecond)), 1), 60)
	c := e.context
	c.width, c.height, c.pix_fmt = C.int(width), C.int(height), C.AV_PIX_FMT_YUV420P
	c.time_base, c.framerate = videoClock, C.AVRational{num: C.int(rate), den: 1}
	c.bit_rate = C.int64_t(max(bitsPerPixel*float64(width*height*rate), 300e3))
	c.gop_size, c.thread_count = C.int(4*rate), 1
	if apart {
		c.flags |= C.AV_CODEC_FLAG_GLOBAL_HEADER
	}
	options := dictionary(map[string]string{"profile": strconv.Itoa(C.AV_PROFILE_H264_CONSTRAINED_BASELINE)})
	defer C.av_dict_free(&options)
	e.picture.width, e.picture.height, e.picture.format = c.width, c.height, C.AV_PIX_FMT_YUV420P
	if err := errors.Join(avError(C.avcodec_open2(c, codec, &options)), avError(C.av_frame_get_buffer(e.picture, 0))); err != nil {
		e.close()
		return nil, fmt.Errorf("start the H.264 encoder at %d×%d: %w", width, height, err)
	}
	return e, nil
}

func (e *encoder) fits(f *Frame) bool {
	return f.Width == int(e.context.width) && f.Height == int(e.context.height)
}

// encode leaves the frame's data in e.packet, and reports whether there is any.
// OpenH264 holds no frame back, so there is nothing to flush.
func (e *encoder) encode(f *Frame, key bool) (bool, error) {
	if err := avError(C.av_frame_make_writable(e.picture)); err != nil {
		return false, err
	}
	C.copy_into(e.picture, (*C.uint8_t)(&f.Pix[0]))
	e.last = max(toTicks(f.Time, videoClock), e.last+1)
	e.picture.pts, e.picture.pict_type = e.last, C.AV_PICTURE_TYPE_NONE
	if key {
		e.picture.pict_type = C.AV_PICTURE_TYPE_I
	}
	if err := avError(C.avcodec_send_frame(e.context, e.picture)); err != nil {
		return false, fmt.Errorf("encode a frame: %w", err)
	}
	return C.avcodec_receive_packet(e.context, e.packet) == 0, nil
}

func (e *encoder) close() {
	context, picture, packet := e.context, e.picture, e.packet
	C.avcodec_free_context(&context)
	C.av_frame_free(&picture)
	C.av_packet_free(&packet)
}
