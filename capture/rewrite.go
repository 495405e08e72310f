package capture

// #include "libav.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"strings"
	"time"
	"unsafe"
)

// Rewrite writes a file that has just been opened to another, in the container that the path's
// extension names: .mp4, .m4v, .mov or .mkv. edit may draw on each frame, but not keep it, and
// returns where it drew. Only those parts are taken; the rest keeps the source's own depth and range.
//
// Every frame keeps its time, and the sound is copied. So are rotation, timecode and colour tags.
// Other tags and streams are left out, since they may hold a location or a picture. The notes say,
// in words for a user, what could not be kept. After an error the file is of no use.
// The error is an [errors.ErrUnsupported] if only .mkv can hold the sound.
func (v *Video) Rewrite(path string, edit func(*Frame) []image.Rectangle) (notes []string, err error) {
	if v.live != nil || v.clock.started {
		return nil, errors.New("only a file can be rewritten, and only from its start")
	}
	r := &rewriter{video: v, frame: &Frame{}, last: noTime, packet: C.av_packet_alloc()}
	defer func() { err = cmp.Or(err, r.close()) }()
	for {
		_, err := v.Next()
		if errors.Is(err, io.EOF) {
			return r.notes, r.finish()
		}
		if err == nil && r.format == nil {
			err = r.start(path)
		}
		if err == nil {
			err = r.write(edit)
		}
		if err != nil {
			return nil, err
		}
	}
}

type rewriter struct {
	video   *Video
	format  *C.AVFormatContext
	stream  *C.AVStream
	encoder *C.AVCodecContext
	canvas  *canvas
	frame   *Frame // the last one, whose memory the next takes
	sounds  *sounds
	packet  *C.AVPacket
	first   time.Duration // the first frame's stamp in the new file
	last    C.int64_t
	notes   []string
}

var muxers = map[string]string{".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska"}

// start needs a decoded picture, since a header may not tell its format.
func (r *rewriter) start(path string) error {
	v, muxer := r.video, muxers[strings.ToLower(filepath.Ext(path))]
	if muxer == "" {
		return errors.New("a video is written as .mp4, .m4v, .mov or .mkv")
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	url, container := C.CString("file:"+absolute), C.CString(muxer)
	defer C.free(unsafe.Pointer(url))
	defer C.free(unsafe.Pointer(container))
	var format *C.AVFormatContext
	if err := avError(C.avformat_alloc_output_context2(&format, nil, container, url)); err != nil {
		return err
	}
	r.format, format.strict_std_compliance = format, C.FF_COMPLIANCE_UNOFFICIAL // or MP4 drops the tags of 360° video

	// A broadcast's stamps count from any time of day, and its players begin at the first. Those of other files are times.
	var zero time.Duration
	if source := v.in.format; source.iformat.flags&C.AVFMT_TS_DISCONT != 0 && source.start_time != noTime {
		zero = min(time.Duration(source.start_time)*time.Microsecond, v.firstStamp)
	}
	r.first = v.firstStamp - zero
	if err := r.addPicture(); err != nil {
		return err
	}
	r.sounds, err = openSounds(v, format, zero)
	if err != nil {
		return err
	}
	r.notes = append(r.notes, r.sounds.leftOut...)
	copyTags(&format.metadata, v.in.format.metadata, "creation_time", "timecode", "reel_name", "copyright")

	if err := readError(C.avio_open(&format.pb, url, C.AVIO_FLAG_WRITE)); err != nil {
		return err
	}
	// The usual timescale would round a late start to a millisecond.
	options := dictionary(map[string]string{"movflags": "+faststart", "movie_timescale": fmt.Sprint(max(v.base.den, 1000))})
	defer C.av_dict_free(&options)
	return readError(C.avformat_write_header(format, &options))
}

func (r *rewriter) addPicture() (err error) {
	v, source := r.video, r.video.decoder.picture
	r.encoder, r.notes, err = openFaithfulEncoder(v)
	if err != nil {
		return err
	}
	r.canvas, err = newCanvas(r.encoder)
	if err != nil {
		return err
	}
	r.stream = C.avformat_new_stream(r.format, nil)
	to := r.stream.codecpar
	if err := avError(C.avcodec_parameters_from_context(to, r.encoder)); err != nil {
		return err
	}
	r.stream.time_base, r.stream.avg_frame_rate, r.stream.sample_aspect_ratio = v.base, r.encoder.framerate, to.sample_aspect_ratio
	if to.codec_id == C.AV_CODEC_ID_HEVC && C.GoString(r.format.oformat.name) != "matroska" {
		to.codec_tag = 'h' | 'v'<<8 | 'c'<<16 | '1'<<24 // Apple's players take no other
	}
	C.copy_display_data(to, v.stream.codecpar, source)
	for _, stream := range v.in.streams() { // a timecode may be a stream of its own
		copyTags(&r.stream.metadata, stream.metadata, "timecode", "reel_name")
	}
	copyTags(&r.stream.metadata, v.stream.metadata, "timecode", "language")
	return nil
}

// copyTags takes only those named, since makers put a location under any number of keys.
func copyTags(to **C.AVDictionary, from *C.AVDictionary, keys ...string) {
	for _, key := range keys {
		name := C.CString(key)
		if entry := C.av_dict_get(from, name, nil, 0); entry != nil {
			C.av_dict_set(to, name, entry.value, 0)
		}
		C.free(unsafe.Pointer(name))
	}
}

func (r *rewriter) write(edit func(*Frame) []image.Rectangle) error {
	v := r.video
	f, err := v.decoder.frameOver(r.frame)
	if err != nil {
		return err
	}
	r.frame, f.Time = f, v.clock.now
	if err := r.canvas.load(v.decoder.picture); err != nil {
		return err
	}
	for _, area := range edit(f) {
		r.canvas.paste(f, area, v.decoder.turn)
	}
	picture := r.canvas.picture
	r.last = max(toTicks(r.first+f.Time, v.base), r.last+1)
	picture.pts = r.last
	if err := r.encode(picture); err != nil {
		return err
	}
	return r.sounds.copyUntil(r.first + f.Time)
}

// encode takes nil for the end.
func (r *rewriter) encode(picture *C.AVFrame) error {
	code := C.avcodec_send_frame(r.encoder, picture)
	for code >= 0 {
		if code = C.avcodec_receive_packet(r.encoder, r.packet); code < 0 {
			break
		}
		r.packet.duration = max(toTicks(r.video.interval, r.video.base), 1)
		if err := mux(r.format, r.stream, r.packet, r.video.base); err != nil {
			return err
		}
	}
	if code == C.ERR_AGAIN || code == C.ERR_EOF {
		return nil
	}
	return fmt.Errorf("encode a frame: %w", avError(code))
}

func (r *rewriter) finish() error {
	if err := r.encode(nil); err != nil {
		return err
	}
	if err := r.sounds.copyUntil(1<<63 - 1); err != nil {
		return err
	}
	return readError(C.av_write_trailer(r.format))
}

func (r *rewriter) close() (err error) {
	encoder, packet := r.encoder, r.packet
	C.avcodec_free_context(&encoder)
	C.av_packet_free(&packet)
	if r.canvas != nil {
		r.canvas.close()
	}
	if r.sounds != nil {
		r.sounds.in.close()
	}
	if r.format != nil {
		err = readError(C.avio_closep(&r.format.pb))
		C.avformat_free_context(r.format)
	}
	return err
}
