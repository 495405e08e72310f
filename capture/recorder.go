package capture

// #include "libav.h"
import "C"

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"time"
	"unsafe"

	"facelive/face"
)

// Recorder writes an MP4 file that plays in a browser. One goroutine owns it.
type Recorder struct {
	path     string
	interval time.Duration
	original *Video
	splice   *splice // that is due at the next frame

	format  *C.AVFormatContext
	stream  *C.AVStream
	encoder *encoder
	sound   *soundtrack
	started bool
}

// maxEncodedPixels is the most that H.264 level 5.2 allows. Larger frames are shrunk.
const maxEncodedPixels = 4096 * 2160

// NewRecorder returns a recorder whose file is made at the first frame. Frames
// usually come an interval apart. If they are from a file, original gives the
// recording its sound and colour description, and must stay open until Close.
func NewRecorder(path string, interval time.Duration, original *Video) *Recorder {
	return &Recorder{path: path, interval: interval, original: original}
}

// Write adds a frame at its time. One of another size than the first is fitted in.
func (r *Recorder) Write(f *Frame) error {
	if !r.started {
		if err := r.start(f); err != nil {
			return fmt.Errorf("write %s: %w", r.path, err)
		}
	}
	if r.splice != nil {
		if err := r.sound.cutTo(*r.splice); err != nil {
			return fmt.Errorf("the sound: %w", err)
		}
		r.splice = nil
	}
	if !r.encoder.fits(f) {
		w, h := float64(r.encoder.context.width), float64(r.encoder.context.height)
		scale := max(float64(f.Width)/w, float64(f.Height)/h)
		middle := face.Point{X: float64(f.Width) / 2, Y: float64(f.Height) / 2}
		view, err := f.SmoothView(face.Around(middle, w*scale, h*scale), int(w), int(h))
		if err != nil {
			return err
		}
		f = view.Frame
	}
	ready, err := r.encoder.encode(f, false)
	if err != nil || !ready {
		return err
	}
	r.encoder.packet.duration = toTicks(r.interval, videoClock)
	if err := mux(r.format, r.stream, r.encoder.packet, videoClock); err != nil {
		return fmt.Errorf("write %s: %w", r.path, err)
	}
	if r.sound != nil {
		r.sound.writeUntil(f.Time + r.interval)
	}
	return nil
}

func (r *Recorder) start(f *Frame) error {
	absolute, err := filepath.Abs(r.path)
	if err != nil {
		return err
	}
	url, container := C.CString("file:"+absolute), C.CString("mp4")
	defer C.free(unsafe.Pointer(url))
	defer C.free(unsafe.Pointer(container))
	var format *C.AVFormatContext
	if err := avError(C.avformat_alloc_output_context2(&format, nil, container, url)); err != nil {
		return err
	}
	r.format = format

	scale := min(1, math.Sqrt(maxEncodedPixels/float64(f.Width*f.Height)))
	side := func(n int) int { return max(int(float64(n)*scale)&^1, 16) }
	r.encoder, err = newEncoder(side(f.Width), side(f.Height), r.interval, 0.15, true)
	if err != nil {
		return err
	}
	r.stream = C.avformat_new_stream(format, nil)
	r.stream.time_base = videoClock
	C.avcodec_parameters_from_context(r.stream.codecpar, r.encoder.context)
	if r.original != nil && r.original.live == nil { // only a file can be opened again for its sound
		from, to := r.original.stream.codecpar, r.stream.codecpar
		if from.color_space != C.AVCOL_SPC_RGB {
			to.color_space, to.color_primaries, to.color_trc = from.color_space, from.color_primaries, from.color_trc
		}
		r.sound, err = openSoundtrack(r.original, format)
	} else if r.splice != nil {
		r.sound, err = newSplicedSound(format)
	}
	if err != nil {
		return fmt.Errorf("the sound: %w", err)
	}

	if err := avError(C.avio_open(&format.pb, url, C.AVIO_FLAG_WRITE)); err != nil {
		return err
	}
	options := dictionary(map[string]string{"movflags": "+faststart"})
	defer C.av_dict_free(&options)
	err = avError(C.avformat_write_header(format, &options))
	r.started = err == nil
	return err
}

func mux(format *C.AVFormatContext, stream *C.AVStream, packet *C.AVPacket, base C.AVRational) error {
	C.av_packet_rescale_ts(packet, base, stream.time_base)
	packet.stream_index = stream.index
	return avError(C.av_interleaved_write_frame(format, packet))
}

// Close finishes the file, which then plays up to the last frame written.
// Call it once, also after an error.
func (r *Recorder) Close() error {
	var err error
	if r.started {
		if r.sound != nil {
			r.sound.finish()
		}
		err = avError(C.av_write_trailer(r.format))
	}
	if r.sound != nil {
		r.sound.close()
	}
	if r.encoder != nil {
		r.encoder.close()
	}
	if r.format != nil {
		err = errors.Join(err, avError(C.avio_closep(&r.format.pb)))
		C.avformat_free_context(r.format)
	}
	if err != nil {
		return fmt.Errorf("finish %s: %w", r.path, err)
	}
	return nil
}
