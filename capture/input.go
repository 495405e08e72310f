package capture

// #include "libav.h"
import "C"

import (
	"context"
	"io"
	"path/filepath"
	"strconv"
	"syscall"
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
}

func openFileInput(ctx context.Context, path string) (*input, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// The prefix keeps a colon in the name from being read as a protocol.
	return openInput(ctx, "file:"+absolute, fileOptions)
}

// openInput gives up, here and in every read, when ctx ends.
func openInput(ctx context.Context, address string, options map[string]string) (*input, error) {
	return newInput(ctx).open(address, nil, options)
}

func newInput(ctx context.Context) *input {
	in := &input{format: C.avformat_alloc_context(), packet: C.av_packet_alloc()}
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
	return in
}

// open closes the input if it fails.
func (in *input) open(address string, kind *C.AVInputFormat, options map[string]string) (*input, error) {
	url, settings := C.CString(address), dictionary(options)
	defer C.free(unsafe.Pointer(url))
	defer C.av_dict_free(&settings)
	format := in.format
	code := C.avformat_open_input(&format, url, kind, &settings)
	in.format = format
	if code < 0 {
		in.close()
		return nil, readError(code)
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
	C.avformat_find_stream_info(in.format, &limits[0])
	return nil // a stream may still decode when probing fails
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
	for {
		if err := in.readAny(); err != nil || in.packet.stream_index == stream.index {
			return err
		}
	}
}

func (in *input) readAny() error {
	C.av_packet_unref(in.packet)
	return readError(C.av_read_frame(in.format, in.packet))
}

func readError(code C.int) error {
	const mostErrno = 255
	switch {
	case code == C.ERR_EOF:
		return io.EOF
	case code < 0 && code >= -mostErrno:
		return syscall.Errno(-code)
	}
	return avError(code)
}

func (in *input) close() {
	format, packet := in.format, in.packet
	C.avformat_close_input(&format)
	C.av_packet_free(&packet)
	in.release()
	C.free(unsafe.Pointer(in.dog))
}
