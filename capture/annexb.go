package capture

import (
	"bytes"
	"slices"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h265"
)

// annexB brings H.264 and H.265 into one form, whatever carried them, in which every keyframe stands alone.
type annexB struct {
	hevc       bool
	lengthSize int         // of the length before each NAL unit, or 0 for start codes
	sets       [3][][]byte // the latest VPS, SPS and PPS
	order      interface {
		Extract(nals [][]byte, pts int64) (int64, error)
	}
}

var startCode = []byte{0, 0, 0, 1}

// configure takes a container's parameter sets: in Annex B, or an avcC or hvcC record (ISO 14496-15).
func (a *annexB) configure(config []byte) {
	if len(config) < 7 || bytes.HasPrefix(config, startCode) || bytes.HasPrefix(config, startCode[1:]) {
		a.lengthSize = 0
		a.remember(a.split(config))
		return
	}
	var nals [][]byte
	take := func(count int) {
		for ; count > 0 && len(config) > 0; count-- {
			var nal []byte
			if nal, config = cutSized(config, 2); len(nal) > 0 {
				nals = append(nals, nal)
			}
		}
	}
	if !a.hevc {
		a.lengthSize, config = int(config[4]&3)+1, config[5:]
		for _, mask := range []byte{31, 255} {
			if len(config) > 0 {
				count := config[0] & mask
				config = config[1:]
				take(int(count))
			}
		}
	} else if len(config) > 22 {
		for a.lengthSize, config = int(config[21]&3)+1, config[23:]; len(config) > 3; {
			count := int(config[1])<<8 | int(config[2])
			config = config[3:]
			take(count)
		}
	}
	a.remember(nals)
}

// cutSized cuts off a part that follows its own length.
func cutSized(data []byte, lengthSize int) (part, rest []byte) {
	if len(data) < lengthSize {
		return nil, nil
	}
	var size uint64
	for _, b := range data[:lengthSize] {
		size = size<<8 | uint64(b)
	}
	data = data[lengthSize:]
	size = min(size, uint64(len(data)))
	return data[:size], data[size:]
}

func (a *annexB) split(data []byte) (nals [][]byte) {
	for len(data) > 0 {
		var nal []byte
		if a.lengthSize > 0 {
			nal, data = cutSized(data, a.lengthSize)
		} else {
			nal, data, _ = bytes.Cut(data, startCode[1:])
			nal = bytes.TrimRight(nal, "\x00")
		}
		if len(nal) > 0 {
			nals = append(nals, nal)
		}
	}
	return nals
}

// The kinds of NAL unit that matter here. The first three index annexB.sets.
const (
	nalVPS = iota
	nalSPS
	nalPPS
	nalDelimiter
	nalOther
)

func (a *annexB) kind(nal []byte) int {
	if kind := int(nal[0]>>1&63) - 32; a.hevc && kind >= nalVPS && kind <= nalDelimiter {
		return kind
	}
	if kind := int(nal[0]&31) - 6; !a.hevc && kind >= nalSPS && kind <= nalDelimiter {
		return kind
	}
	return nalOther
}

// remember reports whether there were parameter sets.
func (a *annexB) remember(nals [][]byte) bool {
	var seen [3]bool
	for _, nal := range nals {
		if kind := a.kind(nal); kind <= nalPPS {
			if !seen[kind] {
				seen[kind], a.sets[kind] = true, nil
			}
			a.sets[kind] = append(a.sets[kind], bytes.Clone(nal))
		}
	}
	return seen != [3]bool{}
}

// complete puts the parameter sets at the head of a keyframe.
func (a *annexB) complete(nals [][]byte) [][]byte {
	nals = slices.DeleteFunc(nals, func(nal []byte) bool { return a.kind(nal) <= nalDelimiter })
	return append(slices.Concat(a.sets[:]...), nals...)
}

func joinNALs(nals [][]byte) []byte {
	return bytes.Join(append([][]byte{nil}, nals...), startCode)
}

// described returns s, or a copy if the parameter sets have changed.
func (a *annexB) described(s *Stream) *Stream {
	config := joinNALs(slices.Concat(a.sets[:]...))
	if bytes.Equal(config, s.Config) && s.Width > 0 {
		return s
	}
	next := *s
	next.Config = config
	for _, nal := range a.sets[nalSPS] {
		if sps := new(h265.SPS); a.hevc && sps.Unmarshal(nal) == nil {
			next.Width, next.Height = sps.Width(), sps.Height()
		} else if sps := new(h264.SPS); !a.hevc && sps.Unmarshal(nal) == nil {
			next.Width, next.Height = sps.Width(), sps.Height()
		}
	}
	return &next
}

// reordering returns how long after its decoding a frame is shown, where the container does not say.
func (a *annexB) reordering(nals [][]byte, key bool, pts time.Duration) time.Duration {
	if a.order == nil && key && a.hevc {
		order := new(h265.DTSExtractor)
		order.Initialize()
		a.order = order
	} else if a.order == nil && key {
		order := new(h264.DTSExtractor)
		order.Initialize()
		a.order = order
	}
	if a.order == nil || len(nals) == 0 {
		return 0
	}
	const perSecond = 90000
	ticks := pts.Microseconds() * 9 / 100
	dts, err := a.order.Extract(nals, ticks)
	if err != nil || dts > ticks || ticks-dts > 2*perSecond {
		a.order = nil // until the next keyframe
		return 0
	}
	return time.Duration(ticks-dts) * time.Second / perSecond
}
