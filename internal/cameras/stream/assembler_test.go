package stream

import (
	"slices"
	"testing"
	"time"

	"github.com/pion/rtp"
	"github.com/stretchr/testify/assert"

	"facelive/capture"
)

// refusing is an inlet that has no room for one frame.
type refusing struct {
	refused byte
	got     []byte // the frames' numbers
}

func (r *refusing) Put(p capture.Packet) bool {
	number := p.Data[len(p.Data)-1]
	if number != r.refused {
		r.got = append(r.got, number)
	}
	return number != r.refused
}

func TestALossLeadsToAKeyframeAndNotToGarbledPictures(t *testing.T) {
	t.Parallel()
	type halves [2][]byte
	payloads := map[capture.Codec]struct{ key, delta halves }{
		capture.VP8:  {halves{{0x10, 0, 9, 9}, {0, 9, 9, 9}}, halves{{0x10, 1, 9, 9}, {0, 9, 9, 9}}},
		capture.H264: {halves{{0x7c, 0x85, 9}, {0x7c, 0x45, 9}}, halves{{0x5c, 0x81, 9}, {0x5c, 0x41, 9}}},
	}
	// A script has a letter for each frame, at 5 a second, each of two packets: a Keyframe, a plain one (.), or one that is
	// Lost, lacks its Head or its Tail, has its head Resent late, is followed by Padding, or finds the inlet Full.
	for script, want := range map[string]struct {
		frames   []byte
		requests int
	}{
		"K.P.P..":           {[]byte{1, 2, 3, 4, 5, 6, 7}, 0},
		"K.R...":            {[]byte{1, 2, 3, 4, 5, 6}, 0},
		"K.L....K.":         {[]byte{1, 2, 8, 9}, 1},
		"K.H....K.":         {[]byte{1, 2, 8, 9}, 1},
		"K.T....K.":         {[]byte{1, 2, 8, 9}, 1},
		"K.F..K.":           {[]byte{1, 2, 6, 7}, 1},
		"K.L...........":    {[]byte{1, 2, 11, 12, 13, 14}, 2}, // a sender that does not answer
		"K.L..L...K.L...K.": {[]byte{1, 2, 10, 11, 16, 17}, 2},
	} {
		for codec, payload := range payloads {
			inlet := &refusing{refused: byte(slices.Index([]byte(script), 'F') + 1)}
			a, number, requests := newAssembler(string(codec), inlet), uint16(65530), 0
			var late []*rtp.Packet
			for i, kind := range script {
				packet := func(payload []byte, last bool) *rtp.Packet {
					number++
					return &rtp.Packet{Header: rtp.Header{SequenceNumber: number, Timestamp: uint32(i), Marker: last}, Payload: payload}
				}
				parts := payload.delta
				if kind == 'K' {
					parts = payload.key
				}
				packets := append([]*rtp.Packet{packet(parts[0], false), packet(append(slices.Clone(parts[1]), byte(i+1)), true)}, late...)
				late = nil
				switch kind {
				case 'L':
					packets = nil
				case 'H':
					packets = packets[1:]
				case 'T':
					packets = packets[:1]
				case 'R':
					late, packets = []*rtp.Packet{packets[0], packets[0]}, packets[1:]
				case 'P':
					packets = append(packets, packet(nil, false), packet(nil, false), packet(nil, false))
				}
				now := time.UnixMilli(200 * int64(i))
				for _, p := range packets {
					a.push(p, now)
				}
				if a.asksForKey(now) {
					requests++
				}
			}
			assert.Equal(t, want.frames, inlet.got, "%s %s", codec, script)
			assert.Equal(t, want.requests, requests, "%s %s", codec, script)
		}
	}
}
