package setup

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"facelive/internal/config"
	"facelive/internal/kiosk"
	"facelive/internal/store"
)

// ChangeKiosk makes all of a change to the kiosk's settings, or none.
func (s *Setup) ChangeKiosk(patch Patch) error {
	var changed config.Kiosk
	edit := func(m *made, _ config.Config) (err error) {
		own := Patch{}
		maps.Copy(own, m.Kiosk)
		for key, value := range patch {
			switch {
			case !slices.Contains(config.KioskKeys, key):
				return config.Mistake{Place: key, Advice: fmt.Sprintf("there is no setting %.40q here", key)}
			case s.given.IsFixed("kiosk." + key):
				return Conflict{fmt.Errorf("kiosk.%s is given by the settings file or a flag; change it there", key)}
			case string(value) == "null" || string(value) == `""`:
				delete(own, key)
			default:
				own[key] = value
			}
		}
		changed, err = kioskWith(s.given, own)
		delete(own, "timezone")
		m.Kiosk = own
		return err
	}
	// The zone is kept with the records, where every command finds it.
	keepZone := func() error {
		if !patch.has("timezone") {
			return nil
		}
		return s.Store.SetSetting(store.Zone, changed.Timezone)
	}
	return s.change(edit, keepZone)
}

// kioskWith lays the given settings of the kiosk over those made in the app.
func kioskWith(given config.Config, own Patch) (config.Kiosk, error) {
	own = maps.Clone(own)
	for key := range own {
		if given.IsFixed("kiosk." + key) {
			delete(own, key)
		}
	}
	k, err := patched(given.Kiosk, own)
	if err != nil {
		return k, err
	}
	k.Words, k.Logo, k.ExactCooldown = given.Kiosk.Words, given.Kiosk.Logo, given.Kiosk.ExactCooldown
	if err := k.Check(); err != nil {
		return k, err
	}
	return k, CheckLanguages(k)
}

// CheckLanguages refuses one that the screen does not speak.
func CheckLanguages(k config.Kiosk) error {
	var known []string
	for _, language := range kiosk.Languages() {
		known = append(known, language.Tag)
	}
	for _, language := range k.Languages {
		if !slices.Contains(known, language) {
			return config.Mistake{Place: "kiosk.languages", Advice: fmt.Sprintf("the kiosk has no language %.40q; choose from %s, or translate it with kiosk.words", language, strings.Join(known, ", "))}
		}
	}
	return nil
}

// FixedOfKiosk lists the keys of the kiosk's settings that the app cannot change.
func (s *Setup) FixedOfKiosk() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.DeleteFunc(append([]string{"logo"}, config.KioskKeys...), func(key string) bool { return !s.given.IsFixed("kiosk." + key) })
}

// dropRefusedKiosk turns off a kiosk that was turned on in the app and cannot run now.
// Otherwise the server would not start, and the app is the only place to turn it off.
func (s *Setup) dropRefusedKiosk() {
	if settings := s.merged(s.given, s.made); settings.Kiosk.Enabled && !s.given.Kiosk.Enabled {
		if err := s.admit(settings); err != nil {
			s.Log.Error("the kiosk cannot run, and is off; turn it on again on the Kiosk page", "reason", err)
			delete(s.made.Kiosk, "enabled")
		}
	}
}
