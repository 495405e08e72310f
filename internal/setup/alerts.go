package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"facelive/internal/config"
	"facelive/internal/store"
)

// mostAlerts bounds the rules, and the destinations, that are made in the app.
const mostAlerts = 64

type identified interface{ ID() string }

func indexOf[T identified](all []T, id string) int {
	return slices.IndexFunc(all, func(item T) bool { return item.ID() == id })
}

// beside returns the file's items, and those of the app's whose place the file has not taken.
func beside[T identified](given, own []T) []T {
	return slices.Concat(given, slices.DeleteFunc(slices.Clone(own), func(item T) bool { return indexOf(given, item.ID()) >= 0 }))
}

// ownIndex returns the index of an item that the app may change.
func ownIndex[T identified](given, own []T, id, kind string) (int, error) {
	if indexOf(given, id) >= 0 {
		return 0, Conflict{fmt.Errorf("this %s is in the settings file; change it there", kind)}
	}
	if i := indexOf(own, id); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("this %s was %w; it may have been renamed or removed, so reload the page", kind, store.ErrNotFound)
}

// save edits the app's item with an id, or with none a new one. Its name must be its own.
func save[T identified](given []T, own *[]T, id, kind string, edit func(before T) (T, error)) (item T, err error) {
	i := len(*own)
	switch {
	case id != "":
		if i, err = ownIndex(given, *own, id, kind); err != nil {
			return item, err
		}
	case i >= mostAlerts:
		return item, Conflict{fmt.Errorf("at most %d %ss can be added here", mostAlerts, kind)}
	default:
		*own = append(*own, item)
	}
	if item, err = edit((*own)[i]); err != nil {
		return item, err
	}
	if item.ID() != id && indexOf(slices.Concat(given, *own), item.ID()) >= 0 {
		return item, Conflict{config.Mistake{Place: "name", Advice: "another " + kind + " has this name; choose another"}}
	}
	(*own)[i] = item
	return item, nil
}

// editedDestination lets a stored secret go to no other server, and with no less encryption.
func editedDestination(before config.Destination, patch Patch) (config.Destination, error) {
	d, err := patched(before, patch)
	if err == nil {
		err = d.Check()
	}
	if err != nil {
		return d, err
	}
	moved := d.Service != before.Service || !strings.EqualFold(d.Server, before.Server) || d.Security != before.Security && d.Security == "none"
	for _, key := range []string{"token", "user_key", "password"} {
		if moved && *d.Secrets()[key] != "" && !patch.has(key) {
			return d, config.Mistake{Place: key, Advice: "the server has changed, so type the " + strings.ReplaceAll(key, "_", " ") + " again"}
		}
	}
	return d, nil
}

// EditedDestination returns a destination with a patch laid over it, or with no id a new one. It stores nothing.
func (s *Setup) EditedDestination(id string, patch Patch) (config.Destination, error) {
	all := s.Settings().Alerts.Destinations
	if i := indexOf(all, id); i >= 0 {
		return editedDestination(all[i], patch)
	}
	if id != "" {
		return config.Destination{}, fmt.Errorf("this destination was %w", store.ErrNotFound)
	}
	return editedDestination(config.Destination{}, patch)
}

// SaveDestination changes a destination, or with no id adds one. The app's rules follow a new name.
func (s *Setup) SaveDestination(id string, patch Patch) (d config.Destination, err error) {
	err = s.change(func(m *made, _ config.Config) error {
		var was string
		d, err = save(s.given.Alerts.Destinations, &m.Alerts.Destinations, id, "destination", func(before config.Destination) (config.Destination, error) {
			was = before.Name
			return editedDestination(before, patch)
		})
		for i, r := range m.Alerts.Rules {
			m.Alerts.Rules[i].To = renamed(r.To, was, d.Name)
		}
		return err
	})
	return d, err
}

// RemoveDestination takes one of the app's out of its rules too. A rule that is left with none sends nothing.
func (s *Setup) RemoveDestination(id string) error {
	return s.change(func(m *made, _ config.Config) error {
		i, err := ownIndex(s.given.Alerts.Destinations, m.Alerts.Destinations, id, "destination")
		if err != nil {
			return err
		}
		for k, r := range m.Alerts.Rules {
			m.Alerts.Rules[k].To = slices.DeleteFunc(slices.Clone(r.To), func(name string) bool { return name == m.Alerts.Destinations[i].Name })
		}
		m.Alerts.Destinations = slices.Delete(m.Alerts.Destinations, i, i+1)
		return nil
	})
}

// SaveRule changes a rule, or with no id adds one. Its people are given by name or id, and kept as aliases.
func (s *Setup) SaveRule(id string, patch Patch) (r config.Rule, err error) {
	err = s.change(func(m *made, now config.Config) error {
		r, err = save(s.given.Alerts.Rules, &m.Alerts.Rules, id, "rule", func(before config.Rule) (config.Rule, error) {
			r, err := patched(before, patch)
			if err == nil {
				err = r.Check(now.Alerts.Destinations)
			}
			if err == nil && patch.has("people") {
				err = s.aliasPeople(r.People)
			}
			if err == nil && patch.has("cameras") {
				err = s.checkCameras(r.Cameras, before.Cameras)
			}
			return r, err
		})
		return err
	})
	return r, err
}

func (s *Setup) aliasPeople(people []string) (err error) {
	for i, person := range people {
		people[i], err = s.Store.Alias(person)
		if _, isName := errors.AsType[store.NameError](err); isName || errors.Is(err, store.ErrNotFound) {
			return config.Mistake{Place: "people", Advice: err.Error()}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkCameras lets a rule keep one that has been removed.
func (s *Setup) checkCameras(names, before []string) error {
	for _, name := range names {
		if _, err := s.Hub.Camera(name); err != nil && !slices.Contains(before, name) {
			return config.Mistake{Place: "cameras", Advice: fmt.Sprintf("no camera is called %.64q", name)}
		}
	}
	return nil
}

// RemoveRule removes one of the app's.
func (s *Setup) RemoveRule(id string) error {
	return s.change(func(m *made, _ config.Config) error {
		i, err := ownIndex(s.given.Alerts.Rules, m.Alerts.Rules, id, "rule")
		if err == nil {
			m.Alerts.Rules = slices.Delete(m.Alerts.Rules, i, i+1)
		}
		return err
	})
}
