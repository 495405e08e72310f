package stream

import (
	"bytes"
	"strings"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/pion/rtp"
	"github.com/pion/rtp/codecs"
	"github.com/pion/webrtc/v3"

	"facelive/capture"
)

const (
	resendPatience = 400 * time.Millisecond // for a missing packet to be sent again
	keyPatience    = time.Second            // for a keyframe that was asked for; some senders never answer
	mostWaiting    = 2048                   // packets behind a missing one
	mostFrameBytes = 4 << 20
)

// assembler makes frames of a sender's packets. It must notice a loss itself, since VP8's decoder takes the frames after
// one without complaint, and gives garbled pictures. pion's sample builder cannot tell a loss from a browser's padding.
type assembler struct {
	codec capture.Codec
	inlet Inlet

	waiting map[uint16]*rtp.Packet // nil before the first
	next    uint16
	moved   time.Time // when no packet was overdue

	depacketiser rtp.Depacketizer
	frame        []byte
	timestamp    uint32
	size         int // of its packets so far, some of which the depacketiser may hold

	needsKey  bool
	asked     time.Time
	heldUntil time.Time // frames that wait for a keyframe are left out until then
}

func newAssembler(mimeType string, inlet Inlet) *assembler {
	a := &assembler{codec: capture.H264, inlet: inlet, needsKey: true}
	if strings.EqualFold(mimeType, webrtc.MimeTypeVP8) {
		a.codec = capture.VP8
	}
	a.clear()
	return a
}

// asksForKey reports whether a request is due.
func (a *assembler) asksForKey(now time.Time) bool {
	due := a.needsKey && now.Sub(a.asked) > keyPatience
	if due {
		a.asked = now
	}
	return due
}

// push takes packets in any order.
func (a *assembler) push(packet *rtp.Packet, now time.Time) {
	if a.waiting == nil {
		a.waiting, a.next = map[uint16]*rtp.Packet{}, packet.SequenceNumber
	}
	if int16(packet.SequenceNumber-a.next) < 0 {
		return
	}
	if len(a.waiting) == 0 {
		a.moved = now
	}
	a.waiting[packet.SequenceNumber] = packet
	for len(a.waiting) > 0 {
		if a.waiting[a.next] == nil {
			if now.Sub(a.moved) < resendPatience && len(a.waiting) < mostWaiting {
				return
			}
			a.lose(now)
			for a.waiting[a.next] == nil {
				a.next++
			}
		} else {
			a.moved = now
		}
		for ; a.waiting[a.next] != nil; a.next++ {
			a.take(a.waiting[a.next], now)
			delete(a.waiting, a.next)
		}
	}
}

// take takes packets in order.
func (a *assembler) take(packet *rtp.Packet, now time.Time) {
	if len(packet.Payload) == 0 { // padding, by which a browser measures the bandwidth
		return
	}
	if a.size > 0 && packet.Timestamp != a.timestamp {
		a.finish(now)
	}
	if a.size == 0 && !a.depacketiser.IsPartitionHead(packet.Payload) {
		a.lose(now)
		return
	}
	data, err := a.depacketiser.Unmarshal(packet.Payload)
	if err != nil || a.size > mostFrameBytes {
		a.lose(now)
		return
	}
	a.frame, a.timestamp, a.size = append(a.frame, data...), packet.Timestamp, a.size+len(packet.Payload)
	if packet.Marker {
		a.finish(now)
	}
}

func (a *assembler) finish(now time.Time) {
	frame := capture.Packet{Codec: a.codec, Data: a.frame}
	a.clear()
	switch {
	case isKeyframe(frame):
		a.needsKey, a.heldUntil = !a.inlet.Put(frame), time.Time{}
	case now.Before(a.heldUntil):
	case !a.inlet.Put(frame):
		a.lose(now)
	}
}

// lose holds frames back once for each keyframe that is needed, since a flawed picture is better than none for long.
func (a *assembler) lose(now time.Time) {
	a.clear()
	if !a.needsKey {
		a.needsKey, a.heldUntil = true, now.Add(keyPatience)
	}
}

func (a *assembler) clear() {
	a.frame, a.size, a.depacketiser = nil, 0, &codecs.H264Packet{}
	if a.codec == capture.VP8 {
		a.depacketiser = &codecs.VP8Packet{}
	}
}

func isKeyframe(p capture.Packet) bool {
	if p.Codec == capture.VP8 {
		return len(p.Data) > 0 && p.Data[0]&1 == 0
	}
	for unit := range bytes.SplitSeq(p.Data, []byte{0, 0, 1}) {
		if len(unit) > 0 && h264.NALUType(unit[0]&0x1f) == h264.NALUTypeIDR {
			return true
		}
	}
	return false
}
