package capture

// #include "libav.h"
import "C"

import (
	"cmp"
	"context"
	"time"
	"unsafe"
)

// Footage is what a player or an editor must know of a video file.
type Footage struct {
	// Start is the first frame's timestamp in the container.
	Start time.Duration
	// Lead is how long the file plays before its first frame, as when the sound starts earlier.
	Lead time.Duration
	// Length counts from the start of the lead. It is what the file claims, or zero.
	Length time.Duration
	// Width and Height are of the upright picture.
	Width, Height int
	// Rate is the usual number of frames a second.
	Rate float64
	// Timecode is the first frame's, like 01:00:00;00, or empty.
	Timecode string
	// Channels counts those of the first sound track.
	Channels int
}

// Probe describes a video file. It decodes the first frame, since those before a keyframe may be of no use.
func Probe(ctx context.Context, path string) (Footage, error) {
	v, err := OpenFile(ctx, path)
	if err != nil {
		return Footage{}, err
	}
	defer v.Close()
	if _, err := v.Next(); err != nil {
		return Footage{}, err
	}
	frame, err := v.Frame()
	if err != nil {
		return Footage{}, err
	}
	f := Footage{Start: v.firstStamp, Length: v.length, Width: frame.Width, Height: frame.Height, Rate: 1 / v.interval.Seconds()}
	if start := v.in.format.start_time; start != noTime {
		f.Lead = max(f.Start-time.Duration(start)*time.Microsecond, 0).Round(time.Millisecond)
	}
	f.Timecode = cmp.Or(timecodeIn(v.stream.metadata), timecodeIn(v.in.format.metadata))
	for _, s := range v.in.streams() {
		f.Timecode = cmp.Or(f.Timecode, timecodeIn(s.metadata))
		f.Channels = cmp.Or(f.Channels, int(s.codecpar.ch_layout.nb_channels))
	}
	return f, nil
}

func timecodeIn(tags *C.AVDictionary) string {
	key := C.CString("timecode")
	defer C.free(unsafe.Pointer(key))
	if entry := C.av_dict_get(tags, key, nil, 0); entry != nil {
		return C.GoString(entry.value)
	}
	return ""
}
