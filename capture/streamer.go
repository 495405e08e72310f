package capture

// #include "libav.h"
import "C"

import (
	"time"
	"unsafe"
)

// Streamer encodes live frames as constrained-baseline H.264, with no delay. The
// zero value is ready to use. One goroutine owns it.
type Streamer struct {
	// Fine spends three times the bits, for video that is kept.
	Fine    bool
	encoder *encoder
}

// Encode returns a frame in Annex B form, and whether it is a keyframe, which it
// is when asked for and when the size changes. A keyframe carries SPS and PPS.
// Frames usually come an interval apart.
func (s *Streamer) Encode(f *Frame, interval time.Duration, key bool) (data []byte, isKey bool, err error) {
	if s.encoder == nil || !s.encoder.fits(f) {
		s.Close()
		bitsPerPixel := 0.07 // 1.6 Mbit/s for 720p at 25 frames a second
		if s.Fine {
			bitsPerPixel *= 3
		}
		s.encoder, err = newEncoder(f.Width, f.Height, interval, bitsPerPixel, false)
		if err != nil {
			return nil, false, err
		}
	}
	if ready, err := s.encoder.encode(f, key); err != nil || !ready {
		return nil, false, err
	}
	packet := s.encoder.packet
	return C.GoBytes(unsafe.Pointer(packet.data), packet.size), packet.flags&C.AV_PKT_FLAG_KEY != 0, nil
}

// Close frees the encoder.
func (s *Streamer) Close() {
	if s.encoder != nil {
		s.encoder.close()
		s.encoder = nil
	}
}
