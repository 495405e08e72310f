package cameras

import (
	"context"
	"slices"
	"time"

	"facelive/face"
	"facelive/internal/cameras/stream"
	"facelive/internal/config"
	"facelive/internal/engine/overlay"
	"facelive/internal/engine/pipeline"
)

// prediction is how long after a look its boxes go on moving.
const prediction = 400 * time.Millisecond

// hidesFaces means that a frame must be analysed before anyone may see it.
// Otherwise viewers never wait for analysis, which can take several frames' time.
func (c *Camera) hidesFaces() bool { return c.Settings().Blur != overlay.BlurNone }

// paint shows pictures as they come, with the faces of the latest look, until ctx ends.
func (c *Camera) paint(ctx context.Context, pictures <-chan stream.Picture) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case p := <-pictures:
			if err := c.draw(p, c.analyst.latestView().facesAt(p.Time)); err != nil {
				return err
			}
		}
	}
}

func (c *Camera) draw(p stream.Picture, faces []pipeline.Face) (err error) {
	defer c.hub.Metrics.Stage("draw", time.Now())
	if c.Settings().Role == config.KioskRole && !c.hidesFaces() { // a kiosk's screen shows a plain picture
		faces = nil
	}
	height := int(c.hub.Settings().Stream.MaxHeight)
	p.Frame, err = overlay.Draw(p.Frame, faces, c.Settings().Blur, height*16/9, height)
	if err == nil {
		c.Broadcast.Offer(p)
	}
	return err
}

// facesAt moves the faces on to a later time.
func (v view) facesAt(at time.Duration) []pipeline.Face {
	share := min(max(float64(at-v.time)/float64(prediction), 0), 1)
	mix := func(a, b float64) float64 { return a + (b-a)*share }
	faces := slices.Clone(v.faces)
	for i, f := range faces {
		if k := slices.IndexFunc(v.predicted, func(later pipeline.Face) bool { return later.Track == f.Track }); k >= 0 {
			from, to := f.Box, v.predicted[k].Box
			faces[i].Box = face.Box{X: mix(from.X, to.X), Y: mix(from.Y, to.Y), W: mix(from.W, to.W), H: mix(from.H, to.H)}
		}
	}
	return faces
}
