package clips

import (
	"context"
	"slices"
	"time"

	"facelive/capture"
	"facelive/face"
	"facelive/internal/cameras/ring"
	"facelive/internal/engine/overlay"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
)

// encoder makes video of the frames that were looked at. Each waits for the length of a clip's
// margin, by when it is known whether it is wanted, and where faces were about to be found.
type encoder struct {
	waiting  []Look
	streamer capture.Streamer
	stream   *capture.Stream
	open     *segment
	heard    *ring.Reader // for sound
}

func (e *encoder) close() { e.streamer.Close() }

func (r *Recorder) encode(l Look) {
	e := &r.encoder
	if most := r.MaxHeight; l.Frame.Height > most || l.Frame.Width > most*16/9 {
		view, err := l.Frame.Fit(most*16/9, most)
		if err != nil {
			r.report(err)
			return
		}
		l.Frame, l.Faces = view.Frame, slices.Clone(l.Faces)
		for i, f := range l.Faces {
			l.Faces[i].Box = face.Detection{Box: f.Box}.Moved(view.FromSource).Box
		}
	}
	e.waiting = append(e.waiting, l)
	for l.Frame.Time-e.waiting[0].Frame.Time >= store.ClipMargin {
		r.encodeOldest()
	}
}

func (r *Recorder) drainFrames() {
	for len(r.encoder.waiting) > 0 {
		r.encodeOldest()
	}
	r.closeEncoded(0)
	r.encoder.heard = nil
}

func (r *Recorder) encodeOldest() {
	e := &r.encoder
	defer func() { e.waiting = slices.Delete(e.waiting, 0, 1) }()
	l := e.waiting[0]
	f := l.Frame
	if f.Time > r.until {
		r.closeEncoded(0)
		e.streamer.Close()
		e.heard = nil
		return
	}
	if e.stream == nil || e.stream.Width != f.Width || e.stream.Height != f.Height {
		r.closeEncoded(0)
		e.stream = &capture.Stream{Codec: "h264", Width: f.Width, Height: f.Height}
	}
	if e.open != nil && f.Time-e.open.start() >= shortestSegment {
		r.closeEncoded(f.Time)
	}
	if e.heard == nil && r.Sound && l.Packets != nil {
		e.heard = l.Packets.From(f.Time)
	}
	var err error
	if r.Blur != overlay.BlurNone {
		f, err = overlay.Draw(f, toHide(e.waiting, r.Blur), overlay.BlurAll, f.Width, f.Height)
	}
	u := capture.Unit{Stream: e.stream, PTS: l.Frame.Time}
	if err == nil {
		u.Data, u.Key, err = e.streamer.Encode(f, pipeline.Beat, e.open == nil)
	}
	if err != nil {
		r.report(err)
	}
	if e.open == nil && u.Key {
		e.open = &segment{}
	}
	if e.open != nil && len(u.Data) > 0 {
		e.open.add(u)
		r.addSound(u.PTS)
	}
}

// addSound adds the camera's, up to a time.
func (r *Recorder) addSound(until time.Duration) {
	for e := &r.encoder; e.heard != nil && e.heard.Ready(); {
		u, err := e.heard.Next(context.Background())
		if err == nil && u.Stream.IsSound() && u.PTS >= e.open.start() {
			e.open.sound = append(e.open.sound, r.copier.sound.convert(u, r.Log)...)
		}
		if err != nil || u.PTS > until {
			return
		}
	}
}

func (r *Recorder) closeEncoded(next time.Duration) {
	if e := &r.encoder; e.open != nil {
		e.open.close(next)
		r.ready, e.open = append(r.ready, e.open), nil
	}
}

// toHide returns the boxes to hide in the first of some looks: of faces that are hidden in it or
// lose their name soon after, and of those that are found a moment later, where they were found.
func toHide(looks []Look, blur overlay.Blur) (boxes []pipeline.Face) {
	const foresight = 1500 * time.Millisecond
	first, hidden := map[int]face.Box{}, map[int]bool{}
	for _, l := range looks {
		if l.Frame.Time-looks[0].Frame.Time > foresight {
			break
		}
		for _, f := range l.Faces {
			if _, seen := first[f.Track]; !seen {
				first[f.Track] = f.Box
			}
			switch {
			case f.Track == 0: // it has no number yet
				boxes = append(boxes, pipeline.Face{Box: f.Box})
			case blur.Hides(f.Verdict.Status) && !hidden[f.Track]:
				hidden[f.Track], boxes = true, append(boxes, pipeline.Face{Box: first[f.Track]})
			}
		}
	}
	return boxes
}
