package web

import (
	"maps"
	"net/http"
	"slices"

	"facelive/internal/config"
	"facelive/internal/notify/alerts"
	"facelive/internal/setup"
	"facelive/internal/store"
)

type shownDestination struct {
	ID string `json:"id"`
	config.Destination
	// Secrets holds the keys of those that are saved.
	Secrets     []string       `json:"secrets"`
	Waiting     int            `json:"waiting"`
	LastFailure *store.Failure `json:"last_failure"`
	Fixed       bool           `json:"fixed"`
}

func (s *server) shownDestination(d config.Destination) (shown shownDestination, err error) {
	shown = shownDestination{ID: d.ID(), Destination: d, Secrets: []string{}, Fixed: slices.Contains(s.Setup.Fixed(), d.ID())}
	secrets := shown.Destination.Secrets()
	for _, key := range slices.Sorted(maps.Keys(secrets)) {
		if *secrets[key] != "" {
			shown.Secrets, *secrets[key] = append(shown.Secrets, key), ""
		}
	}
	shown.Waiting, shown.LastFailure, err = s.Library.Store.Deliveries(d.Key())
	return shown, err
}

type shownRule struct {
	ID string `json:"id"`
	config.Rule
	// Missing counts its people who are not enrolled.
	Missing int  `json:"missing"`
	Fixed   bool `json:"fixed"`
}

func (s *server) shownRule(r config.Rule) shownRule {
	now := alerts.Resolve(s.Library.Store, r)
	return shownRule{r.ID(), now, len(r.People) - len(now.People), slices.Contains(s.Setup.Fixed(), r.ID())}
}

func (s *server) showAlerts(w http.ResponseWriter, _ *http.Request) error {
	all, destinations, rules := s.Setup.Settings().Alerts, []shownDestination{}, []shownRule{}
	for _, d := range all.Destinations {
		shown, err := s.shownDestination(d)
		if err != nil {
			return err
		}
		destinations = append(destinations, shown)
	}
	for _, r := range all.Rules {
		rules = append(rules, s.shownRule(r))
	}
	return reply(w, map[string]any{"destinations": destinations, "rules": rules})
}

// withPatch gives a handler the id in the path, if there is one, and the body.
func withPatch(handle func(w http.ResponseWriter, r *http.Request, id string, patch setup.Patch) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var patch setup.Patch
		if err := readJSON(w, r, &patch); err != nil {
			return err
		}
		return handle(w, r, r.PathValue("id"), patch)
	}
}

func replySaved(w http.ResponseWriter, id string, item any) error {
	if id == "" {
		return replyWith(w, http.StatusCreated, item)
	}
	return reply(w, item)
}

func (s *server) saveDestination(w http.ResponseWriter, _ *http.Request, id string, patch setup.Patch) error {
	d, err := s.Setup.SaveDestination(id, patch)
	if err != nil {
		return err
	}
	shown, err := s.shownDestination(d)
	if err != nil {
		return err
	}
	return replySaved(w, id, shown)
}

func (s *server) removeDestination(w http.ResponseWriter, r *http.Request) error {
	return done(w, s.Setup.RemoveDestination(r.PathValue("id")))
}

func (s *server) testDestination(w http.ResponseWriter, r *http.Request, id string, patch setup.Patch) error {
	d, err := s.Setup.EditedDestination(id, patch)
	if err != nil {
		return err
	}
	err = alerts.Test(r.Context(), d, s.Hub.Settings().BaseURL)
	if err == nil && len(patch) == 0 { // it works as it is saved
		return done(w, s.Library.Store.NoteDelivery(d.Key(), nil))
	}
	return tested(w, err)
}

func (s *server) saveRule(w http.ResponseWriter, _ *http.Request, id string, patch setup.Patch) error {
	rule, err := s.Setup.SaveRule(id, patch)
	if err != nil {
		return err
	}
	return replySaved(w, id, s.shownRule(rule))
}

func (s *server) removeRule(w http.ResponseWriter, r *http.Request) error {
	return done(w, s.Setup.RemoveRule(r.PathValue("id")))
}
