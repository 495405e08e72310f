package capture

import "time"

// Unit is one encoded frame, or a piece of sound, as a camera sent it. It lives in
// Go's memory, and may be kept and shared as long as nobody writes to what it points at.
type Unit struct {
	// Stream is shared by all units until the camera changes its format.
	Stream *Stream
	// Data is in Annex B for H.264 and H.265, with the parameter sets before every keyframe. AAC is bare.
	Data []byte
	// Key marks a frame of video at which decoding can start.
	Key bool
	// PTS is when to show it and DTS when to decode it. Video's DTS starts at zero and always rises.
	PTS, DTS time.Duration
	// Arrived is when it was read from the network.
	Arrived time.Time
}

// Stream describes units well enough to start a decoder or a muxer.
type Stream struct {
	// Codec is FFmpeg's name for it, such as h264, hevc, mjpeg, aac or pcm_mulaw.
	Codec string
	// Config is what FFmpeg calls extradata: the parameter sets in Annex B, or AAC's AudioSpecificConfig.
	Config []byte
	// Width and Height are zero for sound, and where only decoding would tell.
	Width, Height int
	// SampleRate and Channels are zero for video.
	SampleRate, Channels int

	// What the container says of the picture.
	turn   orientation
	aspect [2]int
	tag    uint32
	depth  int
}

// IsTurned reports whether the container has the picture turned or mirrored after decoding.
func (s *Stream) IsTurned() bool { return s.turn != orientation{} }

// IsSound tells sound from video.
func (s *Stream) IsSound() bool { return s.SampleRate > 0 }
