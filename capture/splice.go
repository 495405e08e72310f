package capture

// #include "libav.h"
import "C"

import (
	"errors"
	"math"
	"time"
)

// splice is where a recording goes on with another part of a video.
type splice struct {
	video    *Video
	from, at time.Duration
}

// Splice gives the frames that follow the sound of a video, from a time in it, which
// comes at another time in the recording. It is for a recorder with no original, and
// must be called before the first frame too. The video must stay open until the next frame.
func (r *Recorder) Splice(v *Video, from, at time.Duration) { r.splice = &splice{v, from, at} }

// newSplicedSound adds a stream to format that any sound can go into.
func newSplicedSound(format *C.AVFormatContext) (*soundtrack, error) {
	s := newSoundtrack(format)
	s.to = C.avformat_new_stream(format, nil)
	return s, errors.Join(s.startEncoder(), avError(C.avcodec_parameters_from_context(s.to.codecpar, s.encoder)))
}

// cutTo goes on with another sound, or with silence if the video has none.
func (s *soundtrack) cutTo(c splice) error {
	s.drain()
	for toDuration(s.next, s.encoder.time_base) < c.at {
		quiet := s.silence()
		s.encodeNext(quiet)
		C.av_frame_free(&quiet)
	}
	// The last sound ran on to the end of an AAC frame, so this one starts that much later.
	s.begins, s.shift = toDuration(s.next, s.encoder.time_base), c.at-c.from
	if s.in == nil || C.GoString(s.in.format.url) != C.GoString(c.video.in.format.url) {
		s.closeSource()
		if err := s.openSource(c.video); err != nil {
			return err
		}
		s.done = s.from == nil || s.startDecoder() != nil
	}
	if !s.done && s.in.seek(s.from, s.clock.origin+c.from) { // or else it is read up to there
		s.waiting, s.clock.now = false, math.MinInt64/2
	}
	return nil
}
