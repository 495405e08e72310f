package cameras

import (
	"cmp"
	"slices"
	"time"

	"facelive/face"
	"facelive/internal/cameras/clips"
	"facelive/internal/cameras/stream"
	"facelive/internal/config"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
)

// keepsClips is false where no sighting would be there to have one.
func (c *Camera) keepsClips() bool {
	settings := c.Settings()
	return settings.KeepsClips() && (c.hub.keeps(settings.Role, true) || c.hub.keeps(settings.Role, false))
}

// record gives a frame to the clips, and starts or stops them as the settings say. The caller holds a.working.
func (a *analyst) record(p stream.Picture, faces []pipeline.Face) {
	c, settings := a.camera, a.camera.Settings()
	if !c.keepsClips() {
		a.stopClips()
		return
	}
	recorder := a.clips.Load()
	if recorder == nil {
		recorder = clips.NewRecorder(clips.Options{
			Store: c.hub.library.Store, Camera: c.Name(), Clock: a.clock, Purges: c.hub.library.Purges, Blur: settings.Blur, Sound: settings.KeepsSound(),
			MaxHeight: c.hub.Settings().Stream.EncodedHeight(), Log: c.log,
		})
		a.clips.Store(recorder)
	}
	if slices.ContainsFunc(faces, func(f pipeline.Face) bool { return c.hub.erased.has(f.Visit) }) {
		recorder.Bar(p.Time + store.ClipMargin)
	}
	recorder.Look(clips.Look{Frame: p.Frame, Quarters: p.Quarters, Faces: faces, Packets: c.Packets()})
}

func (a *analyst) stopClips() {
	if recorder := a.clips.Swap(nil); recorder != nil {
		recorder.Close()
	}
}

// barClips keeps the video up to a time from being stored.
func (a *analyst) barClips(until time.Duration) {
	if recorder := a.clips.Load(); recorder != nil {
		recorder.Bar(until)
	}
}

// clock returns when a time on the camera's time line was, by the system's clock as it is set now.
func (a *analyst) clock(at time.Duration) time.Time {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	now := time.Now()
	return now.Add(at - now.Sub(a.epoch))
}

// bestMoment returns when a track's face was clearest, or nothing if its camera keeps no clips.
func (h *Hub) bestMoment(e Event) time.Time {
	c, err := h.Camera(e.Camera)
	if err != nil || !c.keepsClips() || len(e.Track.Samples) == 0 {
		return time.Time{}
	}
	return c.analyst.clock(slices.MaxFunc(e.Track.Samples, func(a, b face.Sample) int { return cmp.Compare(a.Quality, b.Quality) }).Time)
}

// dropVideo removes what was recorded of a face whose sighting is not kept.
func (h *Hub) dropVideo(e Event) error {
	c, err := h.Camera(e.Camera)
	if err != nil || !c.keepsClips() || e.Kind != pipeline.Ended {
		return nil //nolint:nilerr // a camera that has been removed records no more
	}
	c.analyst.barClips(e.Track.End + store.ClipMargin)
	return h.library.Store.DropVideo(e.Camera, e.From, e.To)
}

func (h *Hub) tidyClips(keep config.Keep, now time.Time) error {
	const unsettled = 20 * time.Second // by when a face in view has its sighting
	return h.library.Store.TidyClips(now.Add(-unsettled), int64(keep.ClipGigabytes*1e9))
}
