package capture

// #include "libav.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"syscall"
	"time"
)

const (
	// openLimit outlasts go2rtc, which gives a source 30 s to start before it answers.
	openLimit = 35 * time.Second
	// stallLimit is how long a camera that streams may be silent before it counts as gone.
	stallLimit = 4 * time.Second
)

// DemuxerOptions may all be left out.
type DemuxerOptions struct {
	// Sound asks for the camera's sound beside its video.
	Sound bool
	// OpenLimit is how long the camera may take to send its first frame. Zero is 35 s.
	OpenLimit time.Duration
}

// Demuxer reads a network camera's units, and decodes none. One goroutine owns it.
// Its errors say what to do, and hold no part of the address.
type Demuxer struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	sound    bool
	answered bool   // the camera has, though perhaps with no video yet
	recorded bool   // it is a file on a web server, which comes as fast as it is read
	release  func() // frees what carries the data

	snapshots    *snapshots // or else:
	in           *input
	format       string
	video, audio feed
	nals         *annexB // for H.264 and H.265

	queue    []Unit
	began    time.Time
	timeline timeline
	heard    time.Duration // the latest time of sound
	waited   time.Duration // for the next frame, so far
}

// OpenDemuxer opens an rtsp, rtmp or http address, or one of those over TLS, and
// waits for its first frame. An http address that gives one picture is asked four
// times a second. A camera's certificate is not checked, since cameras sign their own.
func OpenDemuxer(ctx context.Context, address string, options DemuxerOptions) (*Demuxer, error) {
	a, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	d := &Demuxer{sound: options.Sound, release: func() {}}
	d.ctx, d.cancel = context.WithCancelCause(ctx)
	defer time.AfterFunc(cmp.Or(options.OpenLimit, openLimit), func() { d.cancel(errNoAnswer) }).Stop()
	switch a.protocol() {
	case "rtsp":
		err = d.openRTSP(a)
	case "rtmp":
		err = d.openRTMP(a, a.scheme+address[len(a.scheme):])
	default:
		err = d.openHTTP(a)
	}
	if err == nil && d.in != nil {
		d.answered, d.format = true, C.GoString(d.in.format.iformat.name)
		if d.in.format.ctx_flags&C.AVFMTCTX_NOHEADER == 0 && !slices.ContainsFunc(d.in.streams(), isMoving) {
			err = errNoStream
		}
	}
	for err == nil && len(d.queue) == 0 {
		if err = d.fill(); errors.Is(err, io.EOF) && d.format != "rtsp" {
			err = errNoStream
		}
	}
	if err != nil {
		if err = d.explain(err); errors.Is(err, errNoAnswer) && d.answered {
			err = errNoFrames
		}
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *Demuxer) openRTMP(a address, text string) error {
	// libav's own look-up cannot be interrupted, and does not say that it failed.
	if _, err := net.DefaultResolver.LookupHost(d.ctx, a.host); err != nil {
		return err
	}
	var err error
	d.in, err = openInput(d.ctx, text, map[string]string{"protocol_whitelist": "rtmp,rtmps,tcp,tls", "format_whitelist": "flv,live_flv"})
	switch {
	case err == nil, errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, syscall.ETIMEDOUT):
		return err
	case errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.ENETUNREACH):
		return errUnreachable
	}
	return errRTMP
}

func (d *Demuxer) explain(err error) error {
	if d.ctx.Err() == nil {
		return explain(err)
	}
	var cause advice
	if errors.As(context.Cause(d.ctx), &cause) {
		return cause
	}
	return d.ctx.Err()
}

// Read returns the next unit, which need not be a keyframe at first. It ends at once
// when the context does, fails after 4 s without video, and returns io.EOF when the camera hangs up.
func (d *Demuxer) Read() (Unit, error) {
	began := time.Now()
	defer time.AfterFunc(stallLimit-d.waited, func() { d.cancel(errStalled) }).Stop()
	for len(d.queue) == 0 {
		if err := d.fill(); err != nil {
			if d.ctx.Err() == nil && d.in != nil {
				return Unit{}, io.EOF // libav has many words for a broken connection
			}
			return Unit{}, d.explain(err)
		}
	}
	u := d.queue[0]
	d.queue = slices.Delete(d.queue, 0, 1)
	if d.waited += time.Since(began); !u.Stream.IsSound() {
		d.waited = 0
	}
	return u, nil
}

// fill reads once, which may add nothing to the queue. Nothing is probed: that
// would hold the first picture back, and give up on video that follows its sound late.
func (d *Demuxer) fill() error {
	if d.snapshots != nil {
		u, err := d.snapshots.next()
		if err == nil {
			d.addFrame(u, 0, false, 0)
		}
		return err
	}
	if err := cmp.Or(d.in.readAny(), d.ctx.Err()); err != nil {
		return err
	}
	packet := d.in.packet
	from := d.in.streams()[packet.stream_index]
	switch {
	case packet.size == 0:
	case isMoving(from) && (d.video.from == nil || d.video.from == from):
		d.takeVideo(from, packet)
	case d.sound && d.timeline.stamped && from.codecpar.codec_type == C.AVMEDIA_TYPE_AUDIO && (d.audio.from == nil || d.audio.from == from):
		d.takeSound(from, packet)
	}
	return nil
}

// Close hangs up. Units stay good.
func (d *Demuxer) Close() {
	d.cancel(nil)
	if d.in != nil {
		d.in.close()
	}
	d.release()
}
