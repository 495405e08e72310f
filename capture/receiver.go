package capture

// #include "libav.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"time"
	"unsafe"
)

// Codec is the format of a [Packet], as a MIME type.
type Codec string

// The codecs that a sender may use.
const (
	H264 Codec = "video/H264" // Annex B
	VP8  Codec = "video/VP8"
	JPEG Codec = "image/jpeg"
)

var codecIDs = map[Codec]C.enum_AVCodecID{H264: C.AV_CODEC_ID_H264, VP8: C.AV_CODEC_ID_VP8, JPEG: C.AV_CODEC_ID_MJPEG}

// Packet is one encoded frame.
type Packet struct {
	Codec Codec
	Data  []byte
}

// Receiver is a [Source] whose frames are pushed to it, as by a browser. They are
// timed by their arrival.
type Receiver struct {
	ctx     context.Context
	packets <-chan Packet
	lost    func()

	codec   Codec
	decoder *decoder
	packet  *C.AVPacket
	began   time.Time
	clock   clock
}

// NewReceiver decodes packets until ctx ends or they stop coming. It calls lost
// when it needs a keyframe to go on.
func NewReceiver(ctx context.Context, packets <-chan Packet, lost func()) *Receiver {
	return &Receiver{ctx: ctx, packets: packets, lost: lost, packet: C.av_packet_alloc(), began: time.Now()}
}

// Next implements [Source].
func (r *Receiver) Next() (time.Duration, error) {
	stalled := time.After(stallLimit)
	for r.decoder == nil || C.avcodec_receive_frame(r.decoder.context, r.decoder.picture) != 0 {
		select {
		case <-r.ctx.Done():
			return 0, r.ctx.Err()
		case <-stalled:
			r.lost()
			return 0, errors.New("no picture comes from the sender")
		case p := <-r.packets:
			if err := r.send(p); err != nil {
				return 0, err
			}
		}
	}
	if r.decoder.flawed() {
		r.lost()
	}
	return r.clock.tick(time.Since(r.began), true, 0), nil
}

func (r *Receiver) send(p Packet) error {
	if r.decoder == nil || p.Codec != r.codec {
		if err := r.start(p.Codec); err != nil {
			return err
		}
	}
	if len(p.Data) == 0 || C.av_new_packet(r.packet, C.int(len(p.Data))) < 0 {
		return nil
	}
	defer C.av_packet_unref(r.packet)
	copy(unsafe.Slice((*byte)(r.packet.data), len(p.Data)), p.Data)
	if C.avcodec_send_packet(r.decoder.context, r.packet) < 0 {
		r.lost()
	}
	return nil
}

func (r *Receiver) start(codec Codec) error {
	id, known := codecIDs[codec]
	if !known {
		return fmt.Errorf("%s cannot be received; send H.264, VP8 or JPEG", codec)
	}
	parameters := C.avcodec_parameters_alloc()
	defer C.avcodec_parameters_free(&parameters)
	parameters.codec_type, parameters.codec_id = C.AVMEDIA_TYPE_VIDEO, id
	next, err := newDecoder(parameters, 1)
	if err != nil {
		return err
	}
	if r.decoder != nil {
		r.decoder.close()
	}
	r.decoder, r.codec = next, codec
	return nil
}

// Frame implements [Source].
func (r *Receiver) Frame() (*Frame, error) {
	f, err := r.decoder.frame()
	if err != nil {
		return nil, err
	}
	f.Time = r.clock.now
	return f, nil
}

// Close implements [Source].
func (r *Receiver) Close() {
	if r.decoder != nil {
		r.decoder.close()
	}
	packet := r.packet
	C.av_packet_free(&packet)
}
