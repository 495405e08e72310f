package cameras

import (
	"errors"

	"facelive/internal/engine/overlay"
	"facelive/internal/store"
	"facelive/recognize"
)

// BlurOf returns what a sighting's pictures must hide: its running camera's blur, and otherwise the server's too.
func (h *Hub) BlurOf(v store.Sighting) overlay.Blur {
	if camera, err := h.Camera(v.Camera); err == nil {
		return camera.Settings().Blur
	}
	if own := overlay.Blur(v.Blur); own.Covers(h.Settings().Blur) && own != "" {
		return own
	}
	return h.Settings().Blur
}

// ErrBlurred refuses a picture of a face that is to be hidden.
var ErrBlurred = errors.New("this face is hidden by the blur setting")

// Picture returns a sighting's best crop, as JPEG, unless it has been erased or is to be hidden.
func (h *Hub) Picture(sighting string) ([]byte, error) {
	v, err := h.library.Store.Sighting(sighting)
	if err == nil && v.Expired {
		err = store.ErrNotFound
	}
	if err != nil {
		return nil, err
	}
	crops, err := h.library.Store.Crops(sighting)
	if err != nil {
		return nil, err
	}
	if len(crops) == 0 || h.BlurOf(v).Hides(v.Status) {
		return nil, ErrBlurred
	}
	return crops[0].Crop, nil
}

// Verdicts returns those of a visit's tracks that are alive, or ended a moment ago.
func (h *Hub) Verdicts(camera, visit string) (all []recognize.Verdict) {
	c, err := h.Camera(camera)
	if err != nil {
		return nil
	}
	a := c.analyst
	a.working.Lock()
	defer a.working.Unlock()
	for _, e := range append(a.living(), a.ended...) {
		if e.Track.Visit == visit {
			all = append(all, e.Track.Verdict)
		}
	}
	return all
}
