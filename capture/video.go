package capture

// #include "libav.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

// Video is a [Source] that reads a file or a network camera.
type Video struct {
	ctx      context.Context
	in       *input // of a file, or else:
	live     *live
	stream   *C.AVStream
	base     C.AVRational // of the stamps
	length   time.Duration
	recorded time.Time
	decoder  *decoder
	clock    clock
	// firstStamp does not change after the first frame, so a recorder may read it while others are decoded.
	firstStamp time.Duration
	gate       func(key bool) bool
	shut       bool          // the last packet was passed over
	gap        time.Duration // that thinning may leave
	gaps       int           // rises with each longer one, and falls with each frame
	sparse     bool          // thinning has been given up
	interval   time.Duration
	damaged    bool
	failures   int // in a row
}

// hopeless is how many failures in a row end a file.
const hopeless = 1000

// OpenFile opens a video file. Reading stops when ctx ends.
func OpenFile(ctx context.Context, path string) (*Video, error) {
	file, _, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	in, err := openFileInput(ctx, path)
	if ctx.Err() != nil && err != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		// An MP4 file's index is written last, so a recorder that loses power leaves none.
		head := make([]byte, 8)
		if _, err := io.ReadFull(file, head); err == nil && string(head[4:]) == "ftyp" {
			return nil, errors.New("the recording was not finished: the file has no index, as after a power cut or an interrupted copy")
		}
		return nil, errors.New("not a picture or a video that facelive can read")
	}
	v := &Video{ctx: ctx, in: in, interval: time.Second / 25}
	if err := v.start(); err != nil {
		in.close()
		return nil, err
	}
	return v, nil
}

func (v *Video) start() error {
	if err := v.in.probe(); err != nil {
		return err
	}
	v.stream = v.in.choose(C.AVMEDIA_TYPE_VIDEO)
	if v.stream == nil || !isMoving(v.stream) {
		return errors.New("there is no video in it")
	}
	parameters := v.stream.codecpar
	if err := checkFrameSize(int(parameters.width), int(parameters.height)); err != nil {
		return err
	}
	v.base = v.stream.time_base
	v.describe(v.in, v.stream)
	// Threads cost CPU and hold frames back. They pay only for large recorded video.
	threads := 1
	if parameters.width*parameters.height > 1920*1200 {
		threads = 0
	}
	var err error
	v.decoder, err = newDecoder(parameters, threads)
	if err != nil {
		return err
	}
	v.decoder.aspect = v.stream.sample_aspect_ratio
	return nil
}

// describe takes what a container's header says.
func (v *Video) describe(in *input, stream *C.AVStream) {
	if rate := C.av_guess_frame_rate(in.format, stream, nil); rate.num > 0 && rate.den > 0 {
		v.interval = max(toDuration(1, C.av_inv_q(rate)), time.Millisecond)
	}
	v.length, v.recorded = max(time.Duration(in.format.duration), 0)*time.Microsecond, in.recorded()
}

// Next implements [Source]. It steps over damaged parts.
func (v *Video) Next() (time.Duration, error) {
	for v.ctx.Err() == nil {
		code := C.int(C.ERR_AGAIN)
		if v.decoder != nil { // a camera's starts with its first unit
			code = C.avcodec_receive_frame(v.decoder.context, v.decoder.picture)
		}
		switch {
		case code == 0:
			v.failures = 0
			v.damaged = v.damaged || v.decoder.flawed()
			return v.tick(), nil
		case code == C.ERR_EOF || v.failures > hopeless:
			return 0, v.end()
		case code != C.ERR_AGAIN:
			v.fail()
		default:
			if err := v.feed(); err != nil && v.ctx.Err() == nil {
				return 0, err
			}
		}
	}
	return 0, v.ctx.Err()
}

// feed gives the decoder one more packet, or tells it that there are none.
func (v *Video) feed() error {
	if v.live != nil {
		return v.live.feed(v)
	}
	err := v.in.read(v.stream)
	v.decoder.context.skip_frame = v.skippable(v.in.packet)
	switch file := v.in.format.pb; {
	case err != nil && file != nil && file.error < 0: // the disk's fault, and no damage to step over
		return fmt.Errorf("the file could not be read to its end: %w", avError(file.error))
	case errors.Is(err, io.EOF):
		C.avcodec_send_packet(v.decoder.context, nil)
	case err == nil && v.passesOver(v.in.packet.flags&C.AV_PKT_FLAG_KEY != 0, false):
	case err != nil, C.avcodec_send_packet(v.decoder.context, v.in.packet) < 0:
		v.fail()
	case v.in.packet.flags&C.AV_PKT_FLAG_CORRUPT != 0:
		v.damaged = true
	}
	return nil
}

// gapWeight is the number of frames in which a long gap is forgotten.
const gapWeight = 20

// tick returns the time of the picture just decoded.
func (v *Video) tick() time.Duration {
	before, stamp := v.clock.now, v.decoder.picture.best_effort_timestamp
	if stamp == noTime {
		v.sparse = true // such frames are timed by counting them
		return v.clock.tick(0, false, v.interval)
	}
	if !v.clock.started {
		v.firstStamp = toDuration(stamp, v.base)
	}
	at := v.clock.tick(toDuration(stamp, v.base), true, v.interval)
	// One long gap may be a camera's hiccup.
	if v.gap > 0 && at-before > v.gap {
		v.gaps += gapWeight
	}
	v.gaps = max(v.gaps-1, 0)
	v.sparse = v.sparse || v.gaps > 2*gapWeight
	return at
}

// Thin lets the video leave out the frames that no other is built on, which are
// often half of them. It stops for good if that often leaves a longer gap than this.
// Zero keeps every frame.
func (v *Video) Thin(gap time.Duration) { v.gap = gap }

func (v *Video) skippable(packet *C.AVPacket) C.enum_AVDiscard {
	if v.sparse || 2*v.interval > v.gap || !v.clock.started || packet.pts == noTime {
		return C.AVDISCARD_DEFAULT
	}
	return C.AVDISCARD_NONREF
}

func (v *Video) fail() {
	v.damaged = true
	v.failures++
}

func (v *Video) end() error {
	if !v.clock.started {
		return fmt.Errorf("no frame of the %s video can be decoded", C.GoString(C.avcodec_get_name(v.decoder.context.codec_id)))
	}
	return io.EOF
}

// Frame implements [Source].
func (v *Video) Frame() (*Frame, error) {
	f, err := v.decoder.frame()
	if err != nil {
		return nil, err
	}
	f.Time = v.clock.now
	return f, nil
}

// Duration returns the length that the file claims, or zero. It is only a guide.
func (v *Video) Duration() time.Duration { return v.length }

// Interval returns the usual time between frames. It is only a guide.
func (v *Video) Interval() time.Duration { return v.interval }

// Damaged reports whether any part read so far was broken.
func (v *Video) Damaged() bool { return v.damaged }

// Close implements [Source].
func (v *Video) Close() {
	if v.decoder != nil {
		v.decoder.close()
	}
	if v.live != nil {
		v.live.close()
	} else {
		v.in.close()
	}
}
