package capture

// #include "libav.h"
import "C"

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"
)

// stallLimit is how long a camera may be silent before it counts as gone.
const stallLimit = 4 * time.Second

// OpenNetwork opens a camera's rtsp, rtsps, http or https address. A read ends at
// once when ctx does, and fails when the camera stalls. A camera's TLS certificate
// is not checked, since cameras sign their own.
func OpenNetwork(ctx context.Context, address string) (*Video, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	scheme = strings.ToLower(scheme)
	options := map[string]string{
		"protocol_whitelist": "tcp,tls,rtp,udp,http,https",
		"format_whitelist":   "rtsp,mpjpeg,mjpeg,mpegts,flv,live_flv,h264,hevc,matroska,mov",
		"analyzeduration":    "500000",
	}
	switch scheme {
	case "rtsp", "rtsps":
		options["rtsp_transport"], options["allowed_media_types"] = "tcp", "video"
	case "http", "https":
	default:
		return nil, errors.New("the address must start with rtsp://, rtsps://, http:// or https://")
	}
	in, err := openInput(ctx, scheme+"://"+rest, stallLimit, options)
	if errors.Is(err, io.EOF) {
		err = errors.New("the camera closed the connection")
	}
	if err != nil {
		return nil, err
	}
	return newVideo(ctx, in, true)
}

// described reports whether the header names a video codec, so that a camera's
// first picture need not wait for probing.
func (in *input) described() bool {
	return slices.ContainsFunc(in.streams(), func(s *C.AVStream) bool {
		return isMoving(s) && s.codecpar.codec_id != C.AV_CODEC_ID_NONE
	})
}

// backlog notices when a camera's packets are read later and later, because
// decoding cannot keep up, and has all but keyframes dropped until they are not.
type backlog struct {
	began    time.Time
	last     time.Duration // when the previous packet was read
	lead     time.Duration // the least that reading has trailed the stamps
	skipping bool
	trailed  time.Duration // how far reading trailed the previous keyframe, while skipping
}

// drop takes when a packet was read and its stamp, each from any fixed origin.
func (b *backlog) drop(now, stamp time.Duration, key bool) bool {
	const tooLate, caughtUp = time.Second, 300 * time.Millisecond
	// The lead creeps up by 1%, so that a slow clock in the camera is not taken for delay.
	b.lead, b.last = min(b.lead+(now-b.last)/100, now-stamp), now
	behind := now - stamp - b.lead
	switch {
	case !b.skipping && behind > tooLate:
		b.skipping, b.trailed = true, 1<<62
	case !b.skipping || !key:
	case behind < caughtUp:
		b.skipping = false
	case now-stamp >= b.trailed: // dropping gains nothing, so the stamps themselves have jumped
		b.skipping, b.lead = false, now-stamp
	default:
		b.trailed = now - stamp
	}
	return b.skipping && !key
}

// Gate has a camera's packets decoded only if wanted says so. Having refused one,
// wanted must go on refusing until a keyframe.
func (v *Video) Gate(wanted func(key bool) bool) { v.gate = wanted }

// passesOver reports whether the packet just read should not be decoded.
func (v *Video) passesOver() bool {
	late := v.late()
	if v.gate != nil && !v.gate(v.in.packet.flags&C.AV_PKT_FLAG_KEY != 0) {
		v.shut = true
		return true
	}
	if v.shut { // what the decoder still holds back is stale
		C.avcodec_flush_buffers(v.decoder.context)
		v.shut, v.gaps = false, -gapWeight
	}
	return late
}

// late reports whether the packet just read from a camera should be dropped.
func (v *Video) late() bool {
	packet := v.in.packet
	if !v.live || packet.dts == noTime {
		return false
	}
	stamp := toDuration(packet.dts, v.stream.time_base)
	if v.backlog.began.IsZero() {
		v.backlog = backlog{began: time.Now(), lead: -stamp}
	}
	return v.backlog.drop(time.Since(v.backlog.began), stamp, packet.flags&C.AV_PKT_FLAG_KEY != 0)
}
