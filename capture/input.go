package capture

// #include "libav.h"
import "C"

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strconv"
	"time"
	"unsafe"
)

// containers leaves out playlists, which would read other files, and formats
// that take any text for a video.
const containers = "mov,matroska,avi,asf,mpegts,mpeg,mpegvideo,flv,live_flv,ogg,mxf,dv,dhav,ivf,nut,rm,wtv," +
	"h264,hevc,m4v,obu,av1,mjpeg,mpjpeg,yuv4mpegpipe,gif,mp3,wav,flac,aac"

var fileOptions = map[string]string{"protocol_whitelist": "file", "format_whitelist": containers}

// input is an open container, read packet by packet.
type input struct {
	format  *C.AVFormatContext
	packet  *C.AVPacket
	dog     *C.watchdog
	release func() // parts the watchdog from its context
	stall   time.Duration
	asked   time.Time // when the present wait began
}

var (
	errStalled  = errors.New("no data arrives")
	errNoStream = errors.New("the address gives no video stream that facelive can read")
)

func openFileInput(ctx context.Context, path string) (*input, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// The prefix keeps a colon in the name from being read as a protocol.
	return openInput(ctx, "file:"+absolute, 0, fileOptions)
}

// openInput gives up, here and in every read, when ctx ends or when nothing has
// come for the stall time. Zero waits for ever.
func openInput(ctx context.Context, address string, stall time.Duration, options map[string]string) (*input, error) {
	in := &input{format: C.avformat_alloc_context(), packet: C.av_packet_alloc(), stall: stall}
	in.dog = C.watchdog_new(in.format)
	stopped := make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		C.watchdog_stop(in.dog)
		close(stopped)
	})
	in.release = func() {
		if !cancel() {
			<-stopped
		}
	}

	url, settings := C.CString(address), dictionary(options)
	defer C.free(unsafe.Pointer(url))
	defer C.av_dict_free(&settings)
	format := in.format
	in.allow()
	code := C.avformat_open_input(&format, url, nil, &settings)
	in.format = format
	if code < 0 {
		err := in.readError(code)
		if !errors.Is(err, errStalled) && (code == C.AVERROR_INVALIDDATA || code == -C.EINVAL) {
			err = errNoStream // such as a web page, or a single picture
		}
		in.close()
		return nil, err
	}
	return in, nil
}

// probe learns what the header does not say, which may decode a few frames.
func (in *input) probe() error {
	limits := make([]*C.AVDictionary, len(in.streams())+1)
	for _, stream := range in.streams() {
		if err := checkFrameSize(int(stream.codecpar.width), int(stream.codecpar.height)); err != nil && isMoving(stream) {
			return err
		}
	}
	for i := range in.streams() {
		limits[i] = dictionary(map[string]string{"max_pixels": strconv.Itoa(maxFramePixels)})
		defer C.av_dict_free(&limits[i])
	}
	in.allow()
	if code := C.avformat_find_stream_info(in.format, &limits[0]); code == C.ERR_EXIT {
		return errStalled
	}
	return nil // a stream may still decode when probing fails
}

func (in *input) allow() {
	in.asked = time.Now()
	C.watchdog_allow(in.dog, C.int64_t(in.stall.Microseconds()))
}

func (in *input) streams() []*C.AVStream {
	return unsafe.Slice(in.format.streams, in.format.nb_streams)
}

// isMoving tells video from sound and from cover art.
func isMoving(s *C.AVStream) bool {
	return s.codecpar.codec_type == C.AVMEDIA_TYPE_VIDEO && s.disposition&C.AV_DISPOSITION_ATTACHED_PIC == 0
}

// choose returns the best stream of a kind, or nil, and discards all others.
func (in *input) choose(kind C.enum_AVMediaType) *C.AVStream {
	best := int(C.av_find_best_stream(in.format, kind, -1, -1, nil, 0))
	if best < 0 {
		return nil
	}
	for i, stream := range in.streams() {
		if i != best {
			stream.discard = C.AVDISCARD_ALL
		}
	}
	return in.streams()[best]
}

// read puts the stream's next packet in in.packet. It returns io.EOF at the end.
func (in *input) read(stream *C.AVStream) error {
	in.allow()
	for {
		C.av_packet_unref(in.packet)
		if code := C.av_read_frame(in.format, in.packet); code < 0 {
			return in.readError(code)
		}
		if in.packet.stream_index == stream.index {
			return nil
		}
	}
}

// readError goes by the clock as well, since RTSP and TLS turn a timeout into other errors.
func (in *input) readError(code C.int) error {
	switch {
	case code == C.ERR_EXIT, in.stall > 0 && time.Since(in.asked) >= in.stall:
		return errStalled
	case code == C.ERR_EOF:
		return io.EOF
	}
	return avError(code)
}

func (in *input) close() {
	format, packet := in.format, in.packet
	C.watchdog_allow(in.dog, C.int64_t(time.Second.Microseconds())) // for a camera's goodbye
	C.avformat_close_input(&format)
	C.av_packet_free(&packet)
	in.release()
	C.free(unsafe.Pointer(in.dog))
}
