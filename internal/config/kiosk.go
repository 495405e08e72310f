package config

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"facelive/internal/engine/overlay"
	"facelive/recognize"
)

// Kiosk is described in [Sample].
type Kiosk struct {
	Enabled         bool
	Strictness      recognize.Strictness
	Liveness        string
	SelfEnrol       bool   `yaml:"self_enrol"`
	CooldownSeconds uint16 `yaml:"cooldown_seconds"`
	Timezone, Words string
}

// Role says what a camera is for.
type Role string

// The roles.
const (
	WatchRole Role = "watch" // it stores sightings
	KioskRole Role = "kiosk" // it checks people in and out
)

func (k *Kiosk) check() error {
	k.Liveness = strings.ToLower(k.Liveness)
	if k.Liveness != "none" && k.Liveness != "turn" {
		return Mistake{"kiosk.liveness", "liveness should be none or turn"}
	}
	if !tidyStrictness(&k.Strictness) {
		return Mistake{"kiosk.strictness", errStrictness.Error()}
	}
	return nil
}

var errStrictness = errors.New("strictness should be low, normal or high")

// tidyStrictness puts one in lower case, and reports whether there is such a level.
func tidyStrictness(s *recognize.Strictness) bool {
	*s = recognize.Strictness(strings.ToLower(string(*s)))
	return slices.Contains([]recognize.Strictness{recognize.Low, recognize.Normal, recognize.High}, *s)
}

// WithRole returns the cameras that have a role.
func (c Config) WithRole(role Role) []Camera {
	return slices.DeleteFunc(slices.Clone(c.Cameras), func(camera Camera) bool { return c.Complete(camera).Role != role })
}

// KioskCamera returns the name of the server's own camera for the kiosk, or nothing if each screen uses its own.
func (c Config) KioskCamera() string {
	for _, camera := range c.WithRole(KioskRole) {
		return camera.Name
	}
	return ""
}

// HasKiosk reports whether the server checks people in.
func (c Config) HasKiosk() bool { return c.Kiosk.Enabled || len(c.WithRole(KioskRole)) > 0 }

// Complete gives a camera the settings that it does not set itself.
func (c Config) Complete(camera Camera) Camera {
	camera.Role = cmp.Or(camera.Role, WatchRole)
	strictness, blur := c.Strictness, c.Blur
	if camera.Role == KioskRole {
		strictness, blur = c.Kiosk.Strictness, overlay.BlurNone
	}
	camera.Strictness, camera.Blur = cmp.Or(camera.Strictness, strictness), cmp.Or(camera.Blur, blur)
	camera.Clips, camera.ClipSound = cmp.Or(camera.Clips, &c.Clips), cmp.Or(camera.ClipSound, &c.ClipSound)
	return camera
}
