package pipeline

import (
	"context"
	"errors"
	"io"

	"facelive/capture"
)

// Play feeds a whole source to the pipeline as fast as it can, decoding on
// another core meanwhile, and then flushes it, also after an error. It calls afterFrame
// for each frame fed. With allFrames, it also decodes and feeds those that [Pace] skips.
func (p *Pipeline) Play(ctx context.Context, source capture.Source, allFrames bool, afterFrame func(*capture.Frame) error) error {
	return p.PlayWith(ctx, source, allFrames, p.Feed, afterFrame)
}

// PlayWith is like [Pipeline.Play], for a caller that chooses which frames the pipeline gets.
func (p *Pipeline) PlayWith(ctx context.Context, source capture.Source, allFrames bool, feed, afterFrame func(*capture.Frame) error) error {
	defer p.Flush()
	ctx, stop := context.WithCancel(ctx)
	frames := make(chan *capture.Frame, 8)
	var readErr error
	go func() {
		defer close(frames)
		readErr = readFrames(ctx, source, allFrames || p.options.EveryFrame, p.options.Rotate.Quarters(), frames)
	}()
	var err error
	for f := range frames {
		if err != nil {
			continue // wait for the reader, since the caller closes its source
		}
		err = feed(f)
		if err == nil && p.checkPass != nil {
			err = p.checkPass(f.Time)
		}
		if err == nil {
			err = afterFrame(f)
		}
		if err != nil {
			stop()
		}
	}
	stop()
	if err != nil {
		return err
	}
	return readErr
}

func readFrames(ctx context.Context, source capture.Source, allFrames bool, quarters int, frames chan<- *capture.Frame) error {
	if video, ok := source.(*capture.Video); ok && !allFrames {
		video.Thin(Gap)
	}
	var pace Pace
	for ctx.Err() == nil {
		at, err := source.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if pace.Take(at) || allFrames {
			f, err := source.Frame()
			if err == nil {
				f, err = f.Turned(quarters)
			}
			if err != nil {
				return err
			}
			frames <- f
		}
	}
	return ctx.Err()
}
