package clips

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4/seekablebuffer"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"

	"facelive/capture"
	"facelive/internal/store"
)

const (
	// A kill loses the segment that is being gathered, and each costs two writes to the database.
	shortestSegment = 1900 * time.Millisecond
	// These bound a segment whose camera sends no further keyframe.
	longestSegment, largestSegment = store.LongestSegment / 2, 16 << 20

	videoTrack, soundTrack = 1, 2
	videoRate              = 90000
)

// segment is video from a keyframe on, in the order of decoding, with its sound.
type segment struct {
	video, sound []capture.Unit
	bytes        int
	quarters     int // by which a player must turn it
	end          time.Duration
}

func (g *segment) start() time.Duration { return g.video[0].PTS }

func (g *segment) add(u capture.Unit) { g.video, g.bytes = append(g.video, u), g.bytes+len(u.Data) }

// close takes the time of the next frame, or 0 if there is none, and returns the segment's end.
func (g *segment) close(next time.Duration) time.Duration {
	last := g.start()
	for _, u := range g.video {
		last = max(last, u.PTS)
	}
	if g.end = next; next <= last || next-last > longestSegment {
		g.end = last + max((last-g.start())/time.Duration(len(g.video)), 10*time.Millisecond)
	}
	return g.end
}

func ticks(d time.Duration, rate int) int64 { return d.Microseconds() * int64(rate) / 1e6 }

// stored returns the segment's row and its file.
func (g *segment) stored(clock func(time.Duration) time.Time, marks []mark) (row store.Segment, file []byte, err error) {
	head, part, err := g.mp4()
	if err != nil {
		return row, nil, err
	}
	var buffer seekablebuffer.Buffer
	err = head.Marshal(&buffer)
	stream, began := g.video[0].Stream, clock(g.start())
	row = store.Segment{
		Began: began, Ended: began.Add(g.end - g.start()), Head: len(buffer.Bytes()), Frames: len(g.video), Marks: encodeMarks(marks, g.start(), g.end),
		Format: store.VideoFormat{Codec: stream.Codec, Width: stream.Width, Height: stream.Height, Quarters: g.quarters, Sound: len(head.Tracks) > 1},
	}
	err = errors.Join(err, part.Marshal(&buffer))
	return row, buffer.Bytes(), err
}

// mp4 returns the segment as the two parts of a fragmented MP4 file, timed from zero.
func (g *segment) mp4() (head fmp4.Init, part fmp4.Part, err error) {
	// Frames are decoded at the times at which they are shown, taken in order. Not all cameras say more.
	order := []time.Duration{g.end}
	for _, u := range g.video {
		order = append(order, max(u.PTS, g.start()))
	}
	slices.Sort(order)
	at := func(t time.Duration) int64 { return ticks(t-g.start(), videoRate) }
	video := &fmp4.PartTrack{ID: videoTrack}
	for i, u := range g.video {
		var nals h264.AnnexB // H.265 is framed alike
		if err := nals.Unmarshal(u.Data); err != nil {
			return head, part, fmt.Errorf("the camera's video cannot be read: %w", err)
		}
		if i == 0 {
			head.Tracks = []*fmp4.InitTrack{{ID: videoTrack, TimeScale: videoRate, Codec: codecOf(u.Stream.Codec, nals)}}
		}
		payload, _ := h264.AVCC(nals).Marshal() // it never fails
		video.Samples = append(video.Samples, &fmp4.Sample{
			Duration: uint32(at(order[i+1]) - at(order[i])), PTSOffset: int32(at(u.PTS) - at(order[i])), IsNonSyncSample: !u.Key, Payload: payload,
		})
	}
	part.Tracks = []*fmp4.PartTrack{video}
	if track, samples := soundOf(g.sound, g.start()); track != nil {
		head.Tracks, part.Tracks = append(head.Tracks, track), append(part.Tracks, samples)
	}
	return head, part, nil
}

// codecOf takes the parameter sets from a keyframe.
func codecOf(name string, nals [][]byte) codecs.Codec {
	find := func(mask, kind byte) []byte {
		if i := slices.IndexFunc(nals, func(nal []byte) bool { return nal[0]&mask == kind }); i >= 0 {
			return nals[i]
		}
		return nil
	}
	if name == "hevc" {
		return &codecs.H265{VPS: find(0x7e, 32<<1), SPS: find(0x7e, 33<<1), PPS: find(0x7e, 34<<1)}
	}
	return &codecs.H264{SPS: find(0x1f, 7), PPS: find(0x1f, 8)}
}

// readSegment returns the two parts of a stored one.
func readSegment(s *store.Store, row store.Segment) (head fmp4.Init, part *fmp4.Part, err error) {
	file, err := s.ReadSegment(row)
	if err != nil {
		return head, nil, err
	}
	var parts fmp4.Parts
	if len(file) != row.Bytes || head.Unmarshal(bytes.NewReader(file[:row.Head])) != nil || parts.Unmarshal(file[row.Head:]) != nil || len(parts) != 1 {
		return head, nil, errors.New("a file of this clip is damaged")
	}
	return head, parts[0], nil
}
