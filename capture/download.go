package capture

// #include "libav.h"
import "C"

import (
	"context"
	"io"
	"runtime/cgo"
	"unsafe"
)

// openDownload has libav read what Go fetches, so libav itself can reach neither a file nor the network.
// With no format, it goes by the content.
func openDownload(ctx context.Context, source *download, format string, options map[string]string) (*input, error) {
	in := newInput(ctx)
	handle := cgo.NewHandle(source)
	reader := C.download_new(C.uintptr_t(handle), C.int(min(source.size, 1)))
	in.format.pb = reader
	release := in.release
	in.release = func() {
		release()
		C.download_free(reader)
		handle.Delete()
	}
	name := C.CString(format)
	defer C.free(unsafe.Pointer(name))
	return in.open("", C.av_find_input_format(name), options)
}

//export faceliveRead
func faceliveRead(handle C.uintptr_t, buffer *C.uint8_t, size C.int) C.int {
	n, _ := io.ReadAtLeast(cgo.Handle(handle).Value().(*download), unsafe.Slice((*byte)(buffer), size), 1)
	if n == 0 {
		return C.ERR_EOF
	}
	return C.int(n)
}

//export faceliveSeek
func faceliveSeek(handle C.uintptr_t, offset C.int64_t, whence C.int) C.int64_t {
	switch source := cgo.Handle(handle).Value().(*download); {
	case whence == C.AVSEEK_SIZE:
		return C.int64_t(source.size)
	case whence == io.SeekStart && source.seek(int64(offset)):
		return offset
	}
	return -1
}
