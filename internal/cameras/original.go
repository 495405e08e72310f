package cameras

import (
	"facelive/capture"
	"facelive/internal/cameras/stream"
	"facelive/internal/engine/overlay"
)

// MayPass implements [stream.Original]. What came while faces were hidden never may.
func (c *Camera) MayPass(u capture.Unit) bool {
	if c.hidesFaces() || c.quarters.Load() != 0 || u.Stream.IsTurned() {
		return false
	}
	if hid := c.analyst.hidUntil.Load(); hid != nil && u.Arrived.Before(*hid) {
		return false
	}
	most := int(c.hub.Settings().Stream.MaxHeight)
	return most == 0 || u.Stream.Height <= most && u.Stream.Width <= most*16/9
}

// marks are none for a frame that may not be upright.
func (v view) marks() stream.Marks {
	if v.askew {
		v.faces = nil
	}
	return stream.Marks{Time: v.time, Faces: overlay.Marks(v.faces, v.width, v.height)}
}
