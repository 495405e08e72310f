package capture

// #include "libav.h"
import "C"

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"unsafe"
)

// maxFramePixels allows 8K video. It is checked before a frame is decoded.
const maxFramePixels = 8192 * 4352

func checkFrameSize(width, height int) error {
	if width*height > maxFramePixels {
		return fmt.Errorf("too large: frames of %d×%d, and the limit is 8192×4352", width, height)
	}
	return nil
}

// decoder turns packets into pictures, and a picture into a [Frame] on request.
// The picture's size and format may change at any frame.
type decoder struct {
	context *C.AVCodecContext
	picture *C.AVFrame
	turn    orientation
	aspect  C.AVRational // of a pixel, where the container overrides the codec

	scaler *C.struct_SwsContext
	scales conversion
}

type conversion struct{ format, fullRange, width, height, outWidth int }

func newDecoder(parameters *C.AVCodecParameters, threads int) (*decoder, error) {
	codec := C.avcodec_find_decoder(parameters.codec_id)
	if codec == nil {
		return nil, fmt.Errorf("there is no decoder for %s", C.GoString(C.avcodec_get_name(parameters.codec_id)))
	}
	d := &decoder{context: C.avcodec_alloc_context3(codec), picture: C.av_frame_alloc(), turn: orientationOf(parameters)}
	C.avcodec_parameters_to_context(d.context, parameters)
	d.context.max_pixels = maxFramePixels
	d.context.thread_count = C.int(threads)
	if err := avError(C.avcodec_open2(d.context, codec, nil)); err != nil {
		d.close()
		return nil, fmt.Errorf("start the decoder: %w", err)
	}
	return d, nil
}

// orientationOf reads the display matrix, which maps (x, y) to (ax + cy, bx + dy).
func orientationOf(p *C.AVCodecParameters) orientation {
	side := C.av_packet_side_data_get(p.coded_side_data, p.nb_coded_side_data, C.AV_PKT_DATA_DISPLAYMATRIX)
	if side == nil || side.size < 9*4 {
		return orientation{}
	}
	m := unsafe.Slice((*int32)(unsafe.Pointer(side.data)), 9)
	a, b, c, d := float64(m[0]), float64(m[1]), float64(m[3]), float64(m[4])
	if math.Abs(a) < math.Abs(b) {
		return orientation{transpose: true, flipX: c < 0, flipY: b < 0}
	}
	return orientation{flipX: a < 0, flipY: d < 0}
}

// flawed reports whether the decoder had to patch up the current picture.
func (d *decoder) flawed() bool {
	return d.picture.decode_error_flags != 0 || d.picture.flags&C.AV_FRAME_FLAG_CORRUPT != 0
}

// frame converts the current picture: upright, with square pixels.
func (d *decoder) frame() (*Frame, error) { return d.frameOver(&Frame{}) }

// frameOver is like frame, and may write over one that is no longer needed.
func (d *decoder) frameOver(f *Frame) (*Frame, error) {
	p := d.picture
	want := conversion{format: int(p.format), width: int(p.width) &^ 1, height: int(p.height) &^ 1}
	if want.width == 0 || want.height == 0 {
		return nil, errors.New("the frame has no picture")
	}
	if p.color_range == C.AVCOL_RANGE_JPEG {
		want.fullRange = 1
	}
	aspect := d.aspect
	if aspect.num <= 0 {
		aspect = p.sample_aspect_ratio
	}
	want.outWidth = want.width
	if ratio := float64(aspect.num) / float64(aspect.den); ratio >= 0.25 && ratio <= 4 {
		want.outWidth = max(int(math.Round(float64(want.width)*ratio))&^1, 2)
	}
	if err := d.prepare(want); err != nil {
		return nil, err
	}
	if f.Width != want.outWidth || f.Height != want.height {
		f = blankFrame(want.outWidth, want.height)
	}
	if err := avError(C.scale_into(d.scaler, p, C.int(want.height), (*C.uint8_t)(&f.Pix[0]), C.int(f.Width), C.int(f.Height))); err != nil {
		return nil, fmt.Errorf("convert the frame: %w", err)
	}
	return f.oriented(d.turn)
}

func (d *decoder) prepare(c conversion) error {
	if c == d.scales {
		return nil
	}
	C.sws_freeContext(d.scaler)
	d.scaler, d.scales = C.sws_alloc_context(), conversion{}
	options := dictionary(map[string]string{
		"srcw": strconv.Itoa(c.width), "srch": strconv.Itoa(c.height), "src_format": strconv.Itoa(c.format),
		"dstw": strconv.Itoa(c.outWidth), "dsth": strconv.Itoa(c.height), "dst_format": "yuv420p",
		"src_range": strconv.Itoa(c.fullRange), "sws_flags": "bilinear",
	})
	defer C.av_dict_free(&options)
	C.av_opt_set_dict(unsafe.Pointer(d.scaler), &options)
	if err := avError(C.sws_init_context(d.scaler, nil, nil)); err != nil {
		return fmt.Errorf("the frame's pixel format is not supported: %w", err)
	}
	d.scales = c
	return nil
}

func (d *decoder) close() {
	context, picture := d.context, d.picture
	C.avcodec_free_context(&context)
	C.av_frame_free(&picture)
	C.sws_freeContext(d.scaler)
}
