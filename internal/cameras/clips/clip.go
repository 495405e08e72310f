package clips

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"

	"facelive/capture"
	"facelive/internal/store"
)

// Clip is the video of one sighting.
type Clip struct {
	store.Clip
	store *store.Store
}

// Open returns a sighting's clip, as far as it has been recorded.
func Open(s *store.Store, sighting string) (*Clip, error) {
	stored, err := s.Clip(sighting)
	return &Clip{stored, s}, err
}

// Began returns the time of its first frame.
func (c *Clip) Began() time.Time { return c.Segments[0].Began }

// Duration returns its length.
func (c *Clip) Duration() time.Duration { return c.Segments[len(c.Segments)-1].Ended.Sub(c.Began()) }

// Format returns how it is stored.
func (c *Clip) Format() store.VideoFormat { return c.Segments[0].Format }

// Frame returns the whole picture in which the sighting's face is clearest.
func (c *Clip) Frame(ctx context.Context) (best *capture.Frame, err error) {
	i := max(slices.IndexFunc(c.Segments, func(g store.Segment) bool { return g.Ended.After(c.Best) }), 0)
	_, part, err := readSegment(c.store, c.Segments[i])
	if err != nil {
		return nil, err
	}
	decoder := c.decoder(ctx, part)
	defer decoder.Close()
	const rounding = 5 * time.Millisecond
	for at := -time.Hour; at < c.Best.Sub(c.Segments[i].Began)-rounding; {
		if at, err = decoder.Next(); err != nil {
			break
		}
		if c.Best.Sub(c.Segments[i].Began)-at < time.Second || best == nil { // one near it serves if the video ends first
			if best, err = decoder.Frame(); err != nil {
				return nil, err
			}
		}
	}
	if best == nil {
		return nil, err
	}
	return best.Turned(c.Format().Quarters)
}

// decoder returns a segment's frames, timed from its start.
func (c *Clip) decoder(ctx context.Context, part *fmp4.Part) *capture.Decoder {
	stream, samples, at := &capture.Stream{Codec: c.Format().Codec}, part.Tracks[0].Samples, int64(0)
	return capture.NewDecoder(ctx, func() (capture.Unit, error) {
		if len(samples) == 0 {
			return capture.Unit{}, io.EOF
		}
		s := samples[0]
		var nals h264.AVCC
		errRead := nals.Unmarshal(s.Payload)
		data, errWrite := h264.AnnexB(nals).Marshal()
		u := capture.Unit{Stream: stream, Data: data, Key: !s.IsNonSyncSample}
		u.DTS, u.PTS = time.Duration(at)*time.Second/videoRate, time.Duration(at+int64(s.PTSOffset))*time.Second/videoRate
		samples, at = samples[1:], at+int64(s.Duration)
		return u, errors.Join(errRead, errWrite)
	})
}
