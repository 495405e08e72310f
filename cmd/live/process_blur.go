package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"facelive/capture"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/overlay"
	"facelive/internal/engine/pipeline"
	"facelive/internal/history/redact"
)

// processBlurred takes two passes, as redact does, so that each track is hidden or shown whole.
// It returns the time between the file's frames.
func (a *program) processBlurred(ctx context.Context, library *gallery.Library, path string, f processFlags, options redact.Options, meter *meter) (time.Duration, error) {
	photo, err := redact.IsPhoto(path)
	if err == nil && !photo && !hasExtension(f.output, ".mp4") {
		err = errVideoAsPhoto
	}
	if err != nil {
		return 0, err
	}
	plan, err := redact.Analyse(ctx, library, path, options)
	meter.clear()
	if err != nil {
		return 0, err
	}
	if f.rotate == "" && plan.Quarters != 0 && !photo {
		a.sayTurned(path, pipeline.Rotations[plan.Quarters])
	}
	for _, note := range plan.Notes {
		fmt.Fprintf(a.err, "Warning: %s: %s.\n", path, note)
	}
	choice := redact.Choice{Style: redact.Mosaic}
	for _, t := range plan.Tracks {
		if !f.blur.Hides(t.Verdict.Status) && !slices.Contains(choice.Keep, t.Verdict.Person) {
			choice.Keep = append(choice.Keep, t.Verdict.Person)
		}
	}
	if f.blur == overlay.BlurAll && !f.plain && slices.ContainsFunc(plan.Tracks, func(t *redact.Track) bool { return t.Verdict.Name != "" }) {
		fmt.Fprintln(a.err, "Names are drawn under the hidden faces. --plain leaves them out.")
	}
	mask := plan.Mask(choice)
	draw := func(frame *capture.Frame) (*capture.Frame, error) {
		mask.Paint(frame)
		frame, err := frame.Turned(plan.Quarters)
		if err != nil {
			return nil, err
		}
		return f.draw(frame, mask.Faces(frame.Time, frame.Width, frame.Height))
	}
	if !photo {
		return plan.Interval, record(ctx, path, f.output, plan.Frames, draw, meter)
	}
	frame, err := capture.ReadPhoto(path)
	if err == nil {
		frame, err = draw(frame)
	}
	if err != nil {
		return 0, err
	}
	return time.Second, writePhoto(frame, f.output)
}

// record writes only the frames that were analysed, since a recording that is still growing would end in bare faces.
func record(ctx context.Context, path, output string, frames int, draw func(*capture.Frame) (*capture.Frame, error), meter *meter) (err error) {
	video, err := capture.OpenFile(ctx, path)
	if err != nil {
		return err
	}
	defer video.Close()
	recorder := capture.NewRecorder(output, video.Interval(), video)
	defer func() { err = errors.Join(err, recorder.Close()) }()
	for range frames {
		at, err := video.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		var frame *capture.Frame
		if err == nil {
			frame, err = video.Frame()
		}
		if err == nil {
			frame, err = draw(frame)
		}
		if err == nil {
			err = recorder.Write(frame)
		}
		if err != nil {
			return err
		}
		meter.show("Writing "+filepath.Base(output), int(at.Milliseconds()), int(video.Duration().Milliseconds()))
	}
	return nil
}
