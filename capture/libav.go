package capture

/*
#cgo pkg-config: libavformat libavcodec libavutil libswscale libswresample opencv4
#cgo CXXFLAGS: -std=c++11
#include "libav.h"
*/
import "C"

import (
	"errors"
	"os"
	"time"
	"unsafe"

	"gocv.io/x/gocv"
)

func init() {
	// The libraries' own messages quote camera addresses, passwords and all.
	C.av_log_set_level(C.AV_LOG_QUIET)
	C.quiet_opencv()
	// Stages run side by side instead, which costs less CPU. OpenVINO reads this
	// when it compiles a network, so it must come first.
	gocv.SetNumThreads(1)
	// Intel's routines ask the processor for its maker at every call, which is slow in a virtual machine.
	os.Setenv("OPENCV_IPP", "disabled")
}

// avError returns libav's words for a negative result, and nil for any other.
func avError(code C.int) error {
	if code >= 0 {
		return nil
	}
	var text [C.AV_ERROR_MAX_STRING_SIZE]C.char
	C.av_strerror(code, &text[0], C.size_t(len(text)))
	return errors.New(C.GoString(&text[0]))
}

// dictionary returns options in libav's form. The caller frees it.
func dictionary(options map[string]string) *C.AVDictionary {
	var d *C.AVDictionary
	for key, value := range options {
		k, v := C.CString(key), C.CString(value)
		C.av_dict_set(&d, k, v, 0)
		C.free(unsafe.Pointer(k))
		C.free(unsafe.Pointer(v))
	}
	return d
}

var nanoseconds = C.AVRational{num: 1, den: 1e9}

func toDuration(ticks C.int64_t, base C.AVRational) time.Duration {
	return time.Duration(C.av_rescale_q(ticks, base, nanoseconds))
}

func toTicks(d time.Duration, base C.AVRational) C.int64_t {
	return C.av_rescale_q(C.int64_t(d), nanoseconds, base)
}

// noTime is AV_NOPTS_VALUE.
const noTime = -1 << 63
