package capture

// #include "libav.h"
import "C"

import (
	"math"
	"time"
	"unsafe"
)

// SkipTo is like [Video.Next], but moves on to the first frame at or after a time.
func (v *Video) SkipTo(at time.Duration) (time.Duration, error) {
	now, err := v.Next()
	const worthwhile = 3 * time.Second
	if err == nil && at-now > worthwhile && v.live == nil && (v.in.seek(v.stream, v.clock.origin+at) || v.leap(now, at)) {
		C.avcodec_flush_buffers(v.decoder.context)
		v.clock.now = math.MinInt64 / 2 // the keyframe may lie before the last frame read
	}
	for err == nil && now < at {
		now, err = v.Next()
	}
	return now, err
}

// seek moves to the keyframe before a stamp. It declines where stamps may be missing or jump.
func (in *input) seek(stream *C.AVStream, stamp time.Duration) bool {
	return in.format.iformat.flags&(C.AVFMT_TS_DISCONT|C.AVFMT_NOTIMESTAMPS) == 0 && in.format.duration > 0 &&
		C.av_seek_frame(in.format, stream.index, toTicks(stamp, stream.time_base), C.AVSEEK_FLAG_BACKWARD) >= 0
}

// leap moves on to the last keyframe between two times of an MPEG-TS file. Its stamps may jump, so
// the keyframe is found by reading the packets before it, which is far quicker than decoding them.
func (v *Video) leap(from, to time.Duration) bool {
	if C.GoString(v.in.format.iformat.name) != "mpegts" {
		return false
	}
	scout, err := openInput(v.ctx, C.GoString(v.in.format.url), fileOptions)
	if err != nil {
		return false
	}
	defer scout.close()
	if scout.probe() != nil {
		return false
	}
	stream := scout.choose(C.AVMEDIA_TYPE_VIDEO)
	c := clock{started: true, origin: v.firstStamp, now: math.MinInt64 / 2} // packets may come before the first frame
	place, origin := C.int64_t(-1), c.origin
	for stream != nil && c.now <= to && scout.read(stream) == nil {
		p := scout.packet
		at := c.tick(toDuration(p.pts, v.base), p.pts != noTime, v.interval)
		if p.flags&C.AV_PKT_FLAG_KEY != 0 && p.pts != noTime && p.pos >= 0 && at > from && at <= to {
			place, origin = p.pos, c.origin
		}
	}
	if place < 0 || C.av_seek_frame(v.in.format, v.stream.index, place, C.AVSEEK_FLAG_BYTE) < 0 {
		return false
	}
	v.clock.origin = origin
	return true
}

// Recorded returns when the file says that it was made, if it says anything likely.
func (v *Video) Recorded() (time.Time, bool) { return v.recorded, v.recorded.Year() > 1970 }

func (in *input) recorded() time.Time {
	key := C.CString("creation_time")
	defer C.free(unsafe.Pointer(key))
	entry := C.av_dict_get(in.format.metadata, key, nil, 0)
	if entry == nil {
		return time.Time{}
	}
	t, _ := time.Parse(time.RFC3339, C.GoString(entry.value))
	return t
}
