package cameras

import (
	"context"
	"errors"
	"io"
	"time"

	"facelive/capture"
	"facelive/detect"
	"facelive/internal/config"
	"facelive/internal/engine/overlay"
	"facelive/internal/engine/pipeline"
)

// Unreachable says why a camera gives no picture.
type Unreachable struct{ error }

// Preview returns one picture from a camera that need not be running, turned as its settings say.
// With any blur, all faces in it are hidden, since one picture is too little to name them by.
func (h *Hub) Preview(ctx context.Context, own config.Camera) (*capture.Frame, error) {
	settings := h.Settings().Complete(own)
	f, quarters := h.latestOf(settings)
	var err error
	if f == nil {
		f, err = h.firstPicture(ctx, settings)
		if err != nil {
			return nil, Unreachable{err}
		}
	}
	if settings.Rotate != "" {
		f, err = f.Turned(settings.Rotate.Quarters() - quarters)
	}
	if err != nil || settings.Blur == overlay.BlurNone {
		return f, err
	}
	return h.withFacesHidden(f)
}

// withFacesHidden looks all four ways up, since the picture may not have been turned yet.
func (h *Hub) withFacesHidden(f *capture.Frame) (*capture.Frame, error) {
	for range 4 {
		found, err := detect.InPhoto(h.library.Pack, f)
		faces := make([]pipeline.Face, len(found))
		for i, d := range found {
			faces[i].Box = d.Box
		}
		if err == nil {
			f, err = overlay.Draw(f, faces, overlay.BlurAll, f.Width, f.Height)
		}
		if err == nil {
			f, err = f.Turned(1)
		}
		if err != nil {
			return nil, err
		}
	}
	return f, nil
}

// latestOf returns the latest picture of a running camera with this source, and how far it was turned.
// A webcam cannot be opened twice, and a sender not at all.
func (h *Hub) latestOf(settings config.Camera) (f *capture.Frame, quarters int) {
	for _, c := range h.Cameras() {
		if c.Settings().Address() == settings.Address() && c.Status().State == Online && (settings.Kind() != config.Sender || c.Name() == settings.Name) {
			c.analyst.working.Lock()
			defer c.analyst.working.Unlock()
			return c.analyst.latest.Frame, c.analyst.latest.Quarters
		}
	}
	return nil, 0
}

func (h *Hub) firstPicture(ctx context.Context, settings config.Camera) (*capture.Frame, error) {
	if settings.Kind() == config.Sender {
		return nil, errors.New("there is no picture until a sender has connected")
	}
	const patience = 50 * time.Second // for a slow restream to answer, and then for its keyframe
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	source, err := h.open(ctx, settings)
	if err == nil {
		defer source.Close()
		_, err = source.Next()
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, errors.New("the camera answers, but sends no picture; set its keyframe interval to 2 s or less")
	case errors.Is(err, io.EOF):
		return nil, errClosed
	case err != nil:
		return nil, err
	}
	return source.Frame()
}
