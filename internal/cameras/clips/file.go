package clips

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4/seekablebuffer"
)

// file is a clip as one MP4 file, which is never written anywhere. It is a head, an index, and a
// fragment for each segment. Each fragment's size is settled beforehand, so any range can be made by itself.
type file struct {
	*Clip
	ctx     context.Context
	convert bool
	sound   uint32  // its rate, or 0 for none
	offsets []int64 // of each fragment, and then of the end
	head    []byte
	made    []byte // the fragment that was read last
	index   int    // its index
}

// File returns the clip as MP4. Unless original is set, H.265 becomes H.264, as it is read.
func (c *Clip) File(ctx context.Context, original bool) (io.ReadSeeker, error) {
	f := &file{Clip: c, ctx: ctx, convert: c.Format().Codec == "hevc" && !original, index: -1}
	if err := f.layOut(); err != nil {
		return nil, err
	}
	return io.NewSectionReader(f, 0, f.offsets[len(f.offsets)-1]), nil
}

func (f *file) layOut() error {
	head, _, err := readSegment(f.store, f.Segments[0])
	if err == nil && f.convert {
		head.Tracks[0].Codec, err = f.convertedCodec()
	}
	var buffer seekablebuffer.Buffer
	if err == nil {
		err = head.Marshal(&buffer)
	}
	if err != nil {
		return err
	}
	if len(head.Tracks) > 1 {
		f.sound = head.Tracks[1].TimeScale
	}
	f.head = buffer.Bytes()
	if !f.convert {
		turn(f.head, f.Format().Quarters)
	}
	// The index is a sidx box: ISO/IEC 14496-12, section 8.16.3.
	const startsWithKeyframe = 0x90000000
	n := uint32(len(f.Segments))
	index := []uint32{32 + 12*n, binary.BigEndian.Uint32([]byte("sidx")), 0, videoTrack, videoRate, 0, 0, n}
	f.offsets = []int64{int64(len(f.head)) + int64(index[0])}
	for i, g := range f.Segments {
		size := g.Bytes - g.Head
		if f.convert {
			size = f.convertedSize(g)
		}
		index = append(index, uint32(size), uint32(ticks(f.at(i+1), videoRate)-ticks(f.at(i), videoRate)), startsWithKeyframe)
		f.offsets = append(f.offsets, f.offsets[i]+int64(size))
	}
	f.head, err = binary.Append(f.head, binary.BigEndian, index)
	return err
}

// at returns when a segment starts in the clip, or past the last, when that ends.
func (f *file) at(i int) time.Duration {
	if i == len(f.Segments) {
		return f.Duration()
	}
	return f.Segments[i].Began.Sub(f.Began())
}

// turn sets the matrix of the first track's header, which the library leaves as the identity.
func turn(head []byte, quarters int) {
	const one, matrixAt = 1 << 16, 44
	cos, sin := [4]int32{one, 0, -one, 0}[quarters], [4]int32{0, one, 0, -one}[quarters]
	_, _ = binary.Encode(head[bytes.Index(head, []byte("tkhd"))+matrixAt:], binary.BigEndian, []int32{cos, sin, 0, -sin, cos}) // there is room
}

// ReadAt implements [io.ReaderAt], for one goroutine.
func (f *file) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		i, exact := slices.BinarySearch(f.offsets, at)
		if !exact {
			i--
		}
		switch {
		case i < 0:
			n += copy(p[n:], f.head[at:])
		case i == len(f.Segments):
			return n, io.EOF
		case i != f.index:
			if f.made, err = f.fragment(i); err != nil {
				return n, err
			}
			f.index = i
		default:
			n += copy(p[n:], f.made[at-f.offsets[i]:])
		}
	}
	return n, nil
}

func (f *file) fragment(i int) ([]byte, error) {
	size := int(f.offsets[i+1] - f.offsets[i])
	_, part, err := readSegment(f.store, f.Segments[i])
	if err == nil && f.convert {
		err = f.converted(part, f.Segments[i], size)
	}
	if err != nil {
		return nil, err
	}
	part.SequenceNumber = uint32(i + 1)
	video := part.Tracks[0]
	video.BaseTime = uint64(ticks(f.at(i), videoRate))
	// The last frame stays until the next segment, which a gap in the visit may put off.
	left := ticks(f.at(i+1), videoRate) - int64(video.BaseTime)
	for _, s := range video.Samples[:len(video.Samples)-1] {
		left -= int64(s.Duration)
	}
	video.Samples[len(video.Samples)-1].Duration = uint32(max(left, 1))
	if f.sound == 0 {
		part.Tracks = part.Tracks[:1]
	} else if len(part.Tracks) > 1 {
		part.Tracks[1].BaseTime += uint64(ticks(f.at(i), int(f.sound)))
	}
	return padded(part, size)
}

// padded fills what a fragment leaves of its size with a box that players pass over.
func padded(part *fmp4.Part, size int) ([]byte, error) {
	var buffer seekablebuffer.Buffer
	if err := part.Marshal(&buffer); err != nil {
		return nil, err
	}
	data := buffer.Bytes()
	switch spare := size - len(data); {
	case spare == 0:
		return data, nil
	case spare < 8:
		return nil, errors.New("a part of this clip is larger than was planned")
	default:
		return slices.Concat(data, binary.BigEndian.AppendUint32(nil, uint32(spare)), []byte("free"), make([]byte, spare-8)), nil
	}
}
