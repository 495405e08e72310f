package stream

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/bluenviron/mediacommon/v2/pkg/bits"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"

	"facelive/capture"
)

// profile is one of H.264's. A decoder for one also takes those before it, in progressive video without B-frames.
type profile int

const (
	baselineProfile profile = iota
	mainProfile
	highProfile
	unplayable
)

// constrainedBaseline is the profile-level-id of what the encoder makes.
const constrainedBaseline = "42e01f"

var startCode = []byte{0, 0, 1}

// profileOf goes by a stream's parameter sets.
func profileOf(s *capture.Stream) profile {
	if s.Codec != "h264" {
		return unplayable
	}
	for nal := range bytes.SplitSeq(s.Config, startCode) {
		var sps h264.SPS
		if sps.Unmarshal(nal) != nil || !sps.FrameMbsOnlyFlag {
			continue
		}
		if p, known := map[uint8]profile{66: baselineProfile, 77: mainProfile, 100: highProfile}[sps.ProfileIdc]; known {
			return p
		}
	}
	return unplayable
}

var offeredProfile = regexp.MustCompile(`profile-level-id=([0-9a-f]{6})`)

// agree returns the least profile in an offer that covers the one wanted, or else the encoder's.
// Levels are ignored, since browsers offer 3.1 whatever they can play.
func agree(offer string, wanted profile) (agreed profile, id string) {
	// Chromium without a hardware decoder offers High only as High 4:4:4, which includes it.
	profiles := map[string]profile{"4d": mainProfile, "64": highProfile, "f4": highProfile}
	agreed = unplayable
	for line := range strings.Lines(strings.ToLower(offer)) {
		match := offeredProfile.FindStringSubmatch(line)
		if match == nil || !strings.Contains(line, "packetization-mode=1") {
			continue
		}
		if p := profiles[match[1][:2]]; p >= wanted && p < agreed {
			agreed, id = p, match[1]
		}
	}
	if wanted == baselineProfile || agreed == unplayable {
		return baselineProfile, constrainedBaseline
	}
	return agreed, id
}

// firstSlice returns the NAL unit of a frame's first slice, and all that follows it.
func firstSlice(data []byte) []byte {
	for {
		if _, data, _ = bytes.Cut(data, startCode); len(data) == 0 {
			return nil
		}
		if kind := h264.NALUType(data[0] & 31); kind == h264.NALUTypeIDR || kind == h264.NALUTypeNonIDR {
			return data
		}
	}
}

// isIDR tells the only kind of keyframe at which a browser starts.
func isIDR(u capture.Unit) bool {
	slice := firstSlice(u.Data)
	return slice != nil && h264.NALUType(slice[0]&31) == h264.NALUTypeIDR
}

// isReordered reports whether a frame shows that its stream has B-frames, which WebRTC would show out of order.
func isReordered(u capture.Unit) bool {
	const bSlice = 1 // H.264, table 7-6
	slice, position := firstSlice(u.Data), 8
	if slice == nil {
		return false
	}
	_, _ = bits.ReadGolombUnsigned(slice, &position) // first_mb_in_slice; the next read fails too
	kind, err := bits.ReadGolombUnsigned(slice, &position)
	return u.PTS > u.DTS || err == nil && kind%5 == bSlice
}
