package history

import (
	"context"
	"errors"
	"fmt"
	"time"

	"facelive/capture"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
)

// cover picks the frame that stands for a video: the one with the most and clearest faces, or else one a little way in.
type cover struct {
	frame *capture.Frame
	score float64
}

func (c *cover) offer(f *capture.Frame, faces []pipeline.Face, length time.Duration) {
	var score float64
	for _, face := range faces {
		switch {
		case face.Track == 0 || face.Hidden:
		case face.Flaw == "":
			score += face.Box.Side()
		default:
			score += face.Box.Side() / 2
		}
	}
	if c.frame == nil || score > c.score || c.score == 0 && f.Time <= min(length/3, 10*time.Second) {
		c.frame, c.score = f, score
	}
}

func thumbnailOf(f *capture.Frame) ([]byte, error) {
	const side, quality = 400, 72
	view, err := f.Fit(side, side)
	if err != nil {
		return nil, err
	}
	return view.JPEG(quality)
}

// Thumbnail returns a video's, as a JPEG. For one that is not traced yet it is cut from the
// file each time, and never stored: it may show a face that was erased.
func (h *History) Thumbnail(ctx context.Context, video string) ([]byte, error) {
	jpeg, err := h.store.Thumbnail(video)
	if err == nil && len(jpeg) == 0 {
		return nil, fmt.Errorf("the thumbnail was %w: it went with a face that was erased", store.ErrNotFound)
	}
	if !errors.Is(err, store.ErrNotFound) {
		return jpeg, err
	}
	path, err := h.Locate(video)
	if err != nil {
		return nil, err
	}
	err = h.peeking.do(ctx, func(ctx context.Context) error {
		f, err := earlyFrame(ctx, path)
		if err == nil {
			jpeg, err = thumbnailOf(f)
		}
		return err
	})
	return jpeg, err
}

// earlyFrame returns a photo, or a frame that is quick to reach and past any black one at the start.
func earlyFrame(ctx context.Context, path string) (*capture.Frame, error) {
	photo, err := capture.ReadPhoto(path)
	if !errors.Is(err, capture.ErrNotPhoto) {
		return photo, err
	}
	video, err := capture.OpenFile(ctx, path)
	if err != nil {
		return nil, err
	}
	defer video.Close()
	if _, err := video.Next(); err != nil {
		return nil, err
	}
	first, err := video.Frame()
	if _, errLater := video.SkipTo(time.Second / 2); errLater == nil {
		return video.Frame()
	}
	return first, err
}
