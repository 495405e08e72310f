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

const (
	// prediction is how long after a look its boxes go on moving. A moving face then loses its box.
	prediction = 400 * time.Millisecond
	// stillLook is how long a look serves for a face that was not moving.
	stillLook = time.Second
)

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
			v := c.viewFor(ctx, p)
			if c.hidesFaces() { // since a moment ago
				continue
			}
			if err := c.draw(p, v.facesIn(p)); err != nil {
				return err
			}
		}
	}
}

// viewFor returns the latest look. Where frames are so rare that the one before is too old, it waits a little for this one's.
func (c *Camera) viewFor(ctx context.Context, p stream.Picture) view {
	began := time.Now()
	for {
		v := c.analyst.latestView()
		if p.Interval < prediction*2/3 || v.time >= p.Time || time.Since(began) > p.Interval || ctx.Err() != nil {
			return v
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// draw sends a picture's marks, and makes only the renditions that are being watched.
func (c *Camera) draw(p stream.Picture, faces []pipeline.Face) error {
	defer c.hub.Metrics.Stage("draw", time.Now())
	settings, height := c.Settings(), c.hub.Settings().Stream.EncodedHeight()
	marks := overlay.Marks(faces, p.Width, p.Height)
	c.Broadcast.Mark(stream.Marks{Time: p.Time, Faces: marks})
	if c.Broadcast.Plain.Viewers() > 0 {
		view, err := overlay.Plain(p.Frame, faces, settings.Blur, height*16/9, height)
		if err != nil {
			return err
		}
		plain := p
		plain.Frame, plain.Faces = view.Frame, marks
		c.Broadcast.Plain.Offer(plain)
	}
	if c.Broadcast.Rendition.Viewers() == 0 {
		return nil
	}
	if settings.Role == config.KioskRole && settings.Blur == overlay.BlurNone { // a kiosk's screen shows a plain picture
		faces = nil
	}
	drawn, err := overlay.Draw(p.Frame, faces, settings.Blur, height*16/9, height)
	if err == nil {
		p.Frame, p.Faces = drawn, marks
		c.Broadcast.Offer(p)
	}
	return err
}

// facesIn returns the faces whose place in a later picture is fairly sure, since no box is better than a wrong one.
func (v view) facesIn(p stream.Picture) (sure []pipeline.Face) {
	age := (p.Time - v.time).Abs()
	if age > stillLook || p.Width != v.width || p.Height != v.height {
		return nil
	}
	for i, f := range v.facesAt(p.Time) {
		seen := v.faces[i].Box
		drift := f.Box.Centre().Distance(seen.Centre()) / seen.Side() // in face widths, all of it guessed
		if drift < 0.15 || age <= prediction && drift < 1 {
			sure = append(sure, f)
		}
	}
	return sure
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
