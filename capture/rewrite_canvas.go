package capture

// #include "libav.h"
import "C"

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"unsafe"
)

// canvas is a picture as an encoder takes it: not turned, and with the source's pixels, depth and range.
type canvas struct {
	picture *C.AVFrame
	deep    bool
	levels  [2][256]uint16 // for a [Frame]'s brightness and colour

	scaler *C.struct_SwsContext
	scales conversion
}

func newCanvas(encoder *C.AVCodecContext) (*canvas, error) {
	p, depth := C.av_frame_alloc(), C.av_pix_fmt_desc_get(encoder.pix_fmt).comp[0].depth
	p.width, p.height, p.format, p.color_range = encoder.width, encoder.height, C.int(encoder.pix_fmt), encoder.color_range
	c := &canvas{picture: p, deep: depth > 8}
	for v := range 256 {
		step, most := float64(int(1)<<(depth-8)), float64(int(1)<<depth-1)
		luma, chroma := float64(v)*step, float64(v)*step
		if p.color_range == C.AVCOL_RANGE_JPEG {
			luma, chroma = float64(v-16)/219*most, float64(v-128)/224*most+128*step
		}
		for i, level := range [2]float64{luma, chroma} {
			c.levels[i][v] = uint16(min(max(math.Round(level), 0), most))
		}
	}
	return c, avError(C.av_frame_get_buffer(p, 0))
}

// load takes a decoded picture. One of another size than the first is stretched.
func (c *canvas) load(source *C.AVFrame) error {
	p := c.picture
	want := conversion{format: int(source.format), width: int(source.width) &^ 1, height: int(source.height) &^ 1}
	if source.color_range == C.AVCOL_RANGE_JPEG && !isRGB(source) {
		want.fullRange = 1
	}
	if want != c.scales {
		C.sws_freeContext(c.scaler)
		c.scaler, c.scales = C.sws_alloc_context(), want
		options := dictionary(map[string]string{
			"srcw": strconv.Itoa(want.width), "srch": strconv.Itoa(want.height), "src_format": strconv.Itoa(want.format), "src_range": strconv.Itoa(want.fullRange),
			"dstw": fmt.Sprint(p.width), "dsth": fmt.Sprint(p.height), "dst_format": fmt.Sprint(p.format), "dst_range": fmt.Sprint(p.color_range == C.AVCOL_RANGE_JPEG),
		})
		defer C.av_dict_free(&options)
		C.av_opt_set_dict(unsafe.Pointer(c.scaler), &options)
		if err := avError(C.sws_init_context(c.scaler, nil, nil)); err != nil {
			return fmt.Errorf("the frame's pixel format is not supported: %w", err)
		}
	}
	if err := avError(C.av_frame_make_writable(p)); err != nil {
		return err
	}
	p.flags = source.flags & (C.AV_FRAME_FLAG_INTERLACED | C.AV_FRAME_FLAG_TOP_FIELD_FIRST)
	return avError(C.sws_scale(c.scaler, &source.data[0], &source.linesize[0], 0, C.int(want.height), &p.data[0], &p.linesize[0]))
}

// paste takes an area from a frame that was made of the same picture, with a turn.
func (c *canvas) paste(f *Frame, area image.Rectangle, turn orientation) {
	area = area.Intersect(f.Bounds())
	for i := range 3 {
		from, levels := f.Plane(i), &c.levels[min(i, 1)]
		width, height, part := int(c.picture.width), int(c.picture.height), area
		if i > 0 {
			width, height, part = width/2, height/2, image.Rect(area.Min.X/2, area.Min.Y/2, (area.Max.X+1)/2, (area.Max.Y+1)/2)
		}
		across := axis{part.Min.X, part.Max.X, from.Rect.Dx(), 1, turn.flipX}
		down := axis{part.Min.Y, part.Max.Y, from.Rect.Dy(), from.Stride, turn.flipY}
		if turn.transpose {
			across, down = down, across
		}
		left, columns := across.onto(width)
		top, rows := down.onto(height)
		stride := int(c.picture.linesize[i])
		plane := unsafe.Slice((*byte)(c.picture.data[i]), stride*height)
		for y, row := range rows {
			line, source := plane[(top+y)*stride:], from.Pix[row:]
			for x, column := range columns {
				if level := levels[source[column]]; c.deep {
					line[2*(left+x)], line[2*(left+x)+1] = byte(level), byte(level>>8)
				} else {
					line[left+x] = byte(level)
				}
			}
		}
	}
}

// axis is a stretch of a plane's columns or rows.
type axis struct {
	from, to, length, stride int
	flipped                  bool
}

// onto returns where the stretch begins along a side of another length, and for each pixel from there its offset in the plane.
func (a axis) onto(length int) (begin int, offsets []int) {
	if a.flipped {
		a.from, a.to = a.length-a.to, a.length-a.from
	}
	begin = a.from * length / a.length
	for at := begin; a.from < a.to && at*a.length < a.to*length; at++ {
		i := min(max((2*at+1)*a.length/(2*length), a.from), a.to-1)
		if a.flipped {
			i = a.length - 1 - i
		}
		offsets = append(offsets, i*a.stride)
	}
	return begin, offsets
}

func (c *canvas) close() {
	picture := c.picture
	C.av_frame_free(&picture)
	C.sws_freeContext(c.scaler)
}
