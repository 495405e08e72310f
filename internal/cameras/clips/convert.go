package clips

import (
	"errors"
	"io"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"

	"facelive/capture"
	"facelive/face"
	"facelive/internal/store"
)

// convertedShape is the size of H.265 once it is H.264: within 720p, turned as it is shown.
func (f *file) convertedShape() (width, height int) {
	format := f.Format()
	scale := min(1, 1280/float64(format.Width), 720/float64(format.Height))
	width, height = int(float64(format.Width)*scale)&^1, int(float64(format.Height)*scale)&^1
	if format.Quarters%2 == 1 {
		return height, width
	}
	return width, height
}

// convertedSize is twice what the encoder aims at, with room for the sound and for a keyframe.
func (f *file) convertedSize(g store.Segment) int {
	const bitsPerPixel, perSecond = 0.07, 100_000
	width, height := f.convertedShape()
	return int(2*bitsPerPixel/8*float64(width*height*g.Frames)+perSecond*g.Ended.Sub(g.Began).Seconds()) + width*height/4 + 4096
}

// interval is the same for all segments, since the parameter sets depend on it.
func (f *file) interval() time.Duration {
	first := f.Segments[0]
	return first.Ended.Sub(first.Began) / time.Duration(first.Frames)
}

func (f *file) convertedCodec() (codecs.Codec, error) {
	var encoder capture.Streamer
	defer encoder.Close()
	g := segment{end: time.Second}
	if err := g.encode(&encoder, capture.NewFrame(f.convertedShape()), f.interval()); err != nil {
		return nil, err
	}
	head, _, err := g.mp4()
	if err != nil {
		return nil, err
	}
	return head.Tracks[0].Codec, nil
}

func (g *segment) encode(encoder *capture.Streamer, f *capture.Frame, interval time.Duration) error {
	data, key, err := encoder.Encode(f, interval, false)
	if len(data) > 0 {
		g.add(capture.Unit{Stream: &capture.Stream{Codec: "h264"}, Data: data, Key: key, PTS: f.Time})
	}
	return err
}

// converted replaces a fragment's video with H.264. In the rare case that that outgrows its size, it ends early.
func (f *file) converted(part *fmp4.Part, row store.Segment, size int) error {
	const perSample = 32 // bytes that describe it, at most
	size -= 1024
	for _, track := range part.Tracks[1:] {
		for _, s := range track.Samples {
			size -= len(s.Payload) + perSample
		}
	}
	decoder := f.decoder(f.ctx, part)
	defer decoder.Close()
	var encoder capture.Streamer
	defer encoder.Close()
	var g segment
	for g.bytes+perSample*len(g.video) <= size {
		frame, err := f.nextConverted(decoder)
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = g.encode(&encoder, frame, f.interval())
		}
		if err != nil {
			return err
		}
	}
	if g.bytes+perSample*len(g.video) > size {
		g.video = g.video[:max(len(g.video)-1, 0)]
	}
	if len(g.video) == 0 {
		return errors.New("a part of this clip cannot be converted")
	}
	g.close(row.Ended.Sub(row.Began))
	_, made, err := g.mp4()
	if err == nil {
		part.Tracks[0] = made.Tracks[0]
	}
	return err
}

func (f *file) nextConverted(decoder *capture.Decoder) (*capture.Frame, error) {
	if _, err := decoder.Next(); err != nil {
		return nil, err
	}
	frame, err := decoder.Frame()
	if err != nil {
		return nil, err
	}
	width, height := f.convertedShape()
	quarters := f.Format().Quarters
	if quarters%2 == 1 {
		width, height = height, width
	}
	view, err := frame.View(face.Box{W: float64(frame.Width), H: float64(frame.Height)}, width, height)
	if err != nil {
		return nil, err
	}
	return view.Turned(quarters)
}
