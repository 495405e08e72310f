package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"facelive/internal/engine/overlay"
	"facelive/recognize"
)

// Kiosk is described in [Sample].
type Kiosk struct {
	Enabled         bool                 `json:"enabled"`
	SiteName        string               `yaml:"site_name" json:"site_name"`
	Logo            string               `json:"-"`
	Languages       []string             `json:"languages"`
	Sound           bool                 `json:"sound"`
	Strictness      recognize.Strictness `json:"strictness"`
	Liveness        string               `json:"liveness"`
	SelfEnrol       bool                 `yaml:"self_enrol" json:"self_enrol"`
	CooldownSeconds uint16               `yaml:"cooldown_seconds" json:"cooldown_seconds"`
	Timezone        string               `json:"timezone"`
	Words           string               `json:"-"`

	// ExactCooldown is the flag's, which need not be whole seconds.
	ExactCooldown time.Duration `yaml:"-" json:"-"`
}

// KioskKeys are the kiosk's settings that the app can change by a value. The others name files.
var KioskKeys = []string{"enabled", "site_name", "languages", "sound", "strictness", "liveness", "self_enrol", "cooldown_seconds", "timezone"}

// Cooldown is the time after a record in which coming back makes no other.
func (k Kiosk) Cooldown() time.Duration {
	return cmp.Or(k.ExactCooldown, time.Duration(k.CooldownSeconds)*time.Second)
}

// Role says what a camera is for.
type Role string

// The roles.
const (
	WatchRole Role = "watch" // it stores sightings
	KioskRole Role = "kiosk" // it checks people in and out
)

// Check refuses settings that cannot work, and tidies the rest.
func (k *Kiosk) Check() error {
	const longestName = 80
	k.SiteName = strings.Join(strings.Fields(k.SiteName), " ")
	if utf8.RuneCountInString(k.SiteName) > longestName || strings.ContainsFunc(k.SiteName, unicode.IsControl) {
		return Mistake{"kiosk.site_name", fmt.Sprintf("the site's name should be plain text, of at most %d characters", longestName)}
	}
	var languages []string
	for _, language := range k.Languages {
		if language = strings.ToLower(strings.TrimSpace(language)); !slices.Contains(languages, language) {
			languages = append(languages, language)
		}
	}
	k.Languages = languages
	if _, err := time.LoadLocation(k.Timezone); err != nil {
		return Mistake{"kiosk.timezone", fmt.Sprintf("there is no time zone %.60q; write it like Europe/Berlin", k.Timezone)}
	}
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
