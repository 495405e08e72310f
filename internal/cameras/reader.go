package cameras

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"time"

	"facelive/capture"
	"facelive/internal/cameras/stream"
	"facelive/internal/config"
	"facelive/internal/engine/pipeline"
)

func (c *Camera) open(ctx context.Context) (capture.Source, error) {
	if c.Settings().Kind() == config.Sender {
		return capture.NewReceiver(ctx, c.inbox, func() { c.needsKey.Store(true) }), nil
	}
	if settings := c.Settings(); settings.Kind() == config.Network {
		return c.connect(ctx, settings)
	}
	return c.hub.open(ctx, c.Settings())
}

func (h *Hub) open(ctx context.Context, settings config.Camera) (capture.Source, error) {
	switch settings.Kind() {
	case config.Webcam:
		return h.options.OpenWebcam(settings.Source)
	case config.Network:
		return capture.OpenNetwork(ctx, settings.Address())
	}
	return capture.OpenFile(ctx, settings.Source)
}

// reader decodes a source as fast as it gives frames, and passes on only the
// newest, so that slow analysis drops frames and builds no delay.
type reader struct {
	camera             *Camera
	toAnalyse, toPaint chan stream.Picture
	pace               pipeline.Pace
	turns              turns
	began              time.Time     // of the first frame
	origin             time.Duration // its time, on the camera's own time line
	elapsed            time.Duration // from then to the latest frame
	interval           time.Duration // between frames, on average
}

// read always returns an error, which is io.EOF at the end of the source.
func (c *Camera) read(ctx context.Context, toAnalyse, toPaint chan stream.Picture) error {
	r := &reader{camera: c, toAnalyse: toAnalyse, toPaint: toPaint, interval: time.Second / 25, turns: turns{stagger: rand.Float64()}}
	for offset := time.Duration(0); ; offset = r.elapsed + r.interval {
		source, err := c.open(ctx)
		if err != nil {
			return err
		}
		err = r.play(ctx, source, offset)
		source.Close()
		if !errors.Is(err, io.EOF) || c.Settings().Kind() != config.File || !c.Settings().Loop {
			return err
		}
	}
}

func (r *reader) play(ctx context.Context, source capture.Source, offset time.Duration) error {
	network, gated := source.(*connection)
	if gated {
		network.gate = r.awake
	}
	for ctx.Err() == nil {
		at, err := source.Next()
		if err != nil {
			return err
		}
		r.camera.metrics.Frames.Inc()
		if r.began.IsZero() {
			r.began = time.Now()
			if r.origin = at; !gated {
				r.origin = r.camera.analyst.origin(r.began)
			}
		}
		at += offset
		switch {
		case gated: // its frames are on the camera's time line already
			at -= r.origin
		case r.camera.Settings().Kind() == config.File:
			select {
			case <-ctx.Done():
			case <-time.After(at - time.Since(r.began)):
			}
		default:
			at = r.checked(at)
		}
		r.interval += (min(at-r.elapsed, time.Second) - r.interval) / 16
		r.elapsed = at
		captured, due, watched := time.Now(), r.pace.Take(r.origin+at), r.camera.Broadcast.Viewers() > 0
		thin(source, !watched)
		if !gated && !r.awake(true) {
			continue
		}
		if !due && !watched {
			continue
		}
		quarters := int(r.camera.quarters.Load())
		f, err := source.Frame()
		if err == nil {
			f, err = f.Turned(quarters)
		}
		if err != nil {
			return err
		}
		r.camera.hub.Metrics.Stage("convert", captured)
		f.Time = r.origin + at
		p := stream.Picture{Frame: f, Captured: captured, Interval: r.interval, Quarters: quarters}
		if gated {
			p.Captured = network.arrived
		}
		sent := gated && due && r.await(ctx, p, network.catchingUp(), watched)
		if !sent && (due || r.camera.hidesFaces()) && stream.Replace(r.toAnalyse, p) {
			r.camera.metrics.Dropped.Inc()
		}
		if watched && !r.camera.hidesFaces() {
			stream.Replace(r.toPaint, p)
		}
	}
	return ctx.Err()
}

// await lets a network camera's frame wait for analysis, since a gap breaks tracks and a rush is mostly brief.
// The first moments of a visit wait for as long as it takes. It reports whether the frame was taken.
func (r *reader) await(ctx context.Context, p stream.Picture, first, watched bool) bool {
	const patience = 500 * time.Millisecond
	var late <-chan time.Time
	if !first {
		if watched {
			return false
		}
		late = time.After(patience - time.Since(p.Captured))
	}
	select {
	case r.toAnalyse <- p:
		return true
	case <-late:
	case <-ctx.Done():
	}
	return false
}

// awake reports whether it is this camera's turn. One that is watched does not rest, nor one with a face that awaits its verdict.
func (r *reader) awake(key bool) bool {
	frugal, share := r.camera.hub.governor.state()
	urgent := r.camera.analyst.urgent.Load()
	r.pace.Frugal = frugal && !urgent
	if urgent || r.camera.Broadcast.Viewers() > 0 {
		share = 0
	}
	awake := r.turns.awake(time.Now(), key, share)
	r.camera.resting.Store(!awake)
	return awake
}

// thin spares the decoder the frames that only a viewer would see.
func thin(source capture.Source, wanted bool) {
	video, ok := source.(interface{ Thin(gap time.Duration) })
	switch {
	case ok && wanted:
		video.Thin(pipeline.Gap)
	case ok:
		video.Thin(0)
	}
}

// checked returns a webcam's or a sender's own time for a frame, which is smoother than the time
// of its arrival, as long as the two agree. Clocks drift.
func (r *reader) checked(at time.Duration) time.Duration {
	const tolerance = 250 * time.Millisecond
	arrived := time.Since(r.began)
	if (at - arrived).Abs() > tolerance {
		at = arrived
	}
	if arrived > time.Millisecond {
		at = max(at, r.elapsed+time.Millisecond)
	}
	return at
}
