package cameras

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"facelive/internal/cameras/stream"
	"facelive/internal/config"
)

// Configure starts, changes and stops cameras until they are those of the settings. Guests stay,
// and so does every frame of a camera whose settings are as they were.
func (h *Hub) Configure(settings config.Config) (err error) {
	h.changing.Lock()
	defer h.changing.Unlock()
	if h.settings.Swap(&settings).Keep != settings.Keep {
		stream.Replace(h.expiry, struct{}{})
	}
	for _, c := range h.Cameras() {
		i := slices.IndexFunc(settings.Cameras, func(own config.Camera) bool { return own.Name == c.Name() })
		switch {
		case i >= 0 && settings.Cameras[i].Kind() == c.own.Kind() && (c.Status().State != Finished || reflect.DeepEqual(settings.Cameras[i], c.own)):
			err = errors.Join(err, c.change(settings.Cameras[i]))
		case i < 0 && c.isGuest():
			err = errors.Join(err, c.change(c.own))
		default:
			h.remove(c)
		}
	}
	for _, own := range settings.Cameras {
		if _, missing := h.Camera(own.Name); missing != nil {
			_, errStart := h.start(own)
			err = errors.Join(err, errStart)
		}
	}
	place := func(c *Camera) uint { // guests come last
		return uint(slices.IndexFunc(settings.Cameras, func(own config.Camera) bool { return own.Name == c.Name() }))
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	slices.SortStableFunc(h.cameras, func(a, b *Camera) int { return cmp.Compare(place(a), place(b)) })
	return err
}

// AddGuest starts a camera that is in no settings. If there is one of that name and kind already, it returns that.
func (h *Hub) AddGuest(own config.Camera) (*Camera, error) {
	own.Origin = config.Guest
	fits := func(c *Camera) bool {
		return c.Settings().Kind() == own.Kind() && (!c.isGuest() || c.Settings().Role == h.Settings().Complete(own).Role)
	}
	if c, err := h.Camera(own.Name); err == nil && fits(c) { // as for each frame of a sender, which need not wait for a change
		return c, nil
	}
	h.changing.Lock()
	defer h.changing.Unlock()
	switch c, err := h.Camera(own.Name); {
	case err == nil && fits(c):
		return c, nil
	case err == nil:
		return nil, Conflict{fmt.Errorf("another kind of camera is called %q; choose another name", own.Name)}
	case len(slices.DeleteFunc(h.Cameras(), func(c *Camera) bool { return !c.isGuest() })) >= mostGuests:
		return nil, Conflict{fmt.Errorf("at most %d cameras can be added this way; name more in the settings, with the source whip", mostGuests)}
	}
	return h.start(own)
}

// RemoveGuest stops a guest, and forgets that it was paused.
func (h *Hub) RemoveGuest(name string) error {
	h.changing.Lock()
	defer h.changing.Unlock()
	c, err := h.Camera(name)
	if err != nil {
		return err
	}
	if !c.isGuest() {
		return Conflict{errors.New("this camera is in the settings; pause it, or remove it there")}
	}
	h.remove(c)
	if c.isPaused() {
		return h.library.Store.SetPaused(c.Name(), false)
	}
	return nil
}

func (h *Hub) start(own config.Camera) (*Camera, error) {
	if h.ctx.Err() != nil {
		return nil, Conflict{errors.New("facelive is stopping")}
	}
	c, err := newCamera(h, own)
	if err != nil {
		return nil, err
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.cameras = append(h.cameras, c)
	h.running.Go(c.run)
	return c, nil
}

// remove returns once the camera's tracks have ended.
func (h *Hub) remove(c *Camera) {
	c.stop()
	<-c.finished
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.Metrics.Forget(c.Name())
	h.cameras = slices.DeleteFunc(h.cameras, func(other *Camera) bool { return other == c })
}
