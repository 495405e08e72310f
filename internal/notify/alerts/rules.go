package alerts

import (
	"context"
	"slices"
	"time"

	"facelive/internal/config"
	"facelive/internal/notify"
	"facelive/internal/store"
)

// Resolve returns a rule with its people as ids, and its cameras by their present names. It leaves
// out people who are not enrolled. A camera that is not known stays, since none would mean all.
func Resolve(s *store.Store, r config.Rule) config.Rule {
	people, cameras := r.People, r.Cameras
	r.People, r.Cameras = nil, nil
	for _, text := range people {
		if id, err := s.PersonMeant(text); err == nil {
			r.People = append(r.People, id)
		}
	}
	for _, text := range cameras {
		if name, err := s.CameraMeant(text); err == nil {
			text = name
		}
		r.Cameras = append(r.Cameras, text)
	}
	return r
}

// Note takes in whom some rules name now, and points out those who are nobody, as a slip of the pen would be.
func (s *Sender) Note(rules []config.Rule) {
	for i, r := range rules {
		if missing := len(r.People) - len(Resolve(s.Store, r).People); missing > 0 {
			s.Log.Warn("an alert's rule names people who are not enrolled", "rule", i+1, "count", missing) // logs hold no names
		}
	}
}

// matching returns the rules that an arrival sets off, and whether it is known to be a stranger's who was seen before.
func (s *Sender) matching(n notify.Notice, sighting string) (rules []config.Rule, again bool) {
	for _, r := range s.Settings().Alerts.Rules {
		r = Resolve(s.Store, r)
		if r.Covers(n.Time) && (len(r.Cameras) == 0 || slices.Contains(r.Cameras, n.Camera)) && s.cooled(r, n) {
			rules = append(rules, r)
		}
	}
	asks := func(r config.Rule) bool { return slices.Contains(r.Who, config.SeenBefore) }
	if n.Person == "" && sighting != "" && slices.ContainsFunc(rules, asks) {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		var err error
		again, err = s.SeenBefore(ctx, sighting)
		s.logFailure(err)
	}
	return slices.DeleteFunc(rules, func(r config.Rule) bool {
		if n.Person != "" {
			return !slices.Contains(r.Who, config.Known) && !slices.Contains(r.People, n.Person)
		}
		return !slices.Contains(r.Who, config.Stranger) && (!again || !asks(r))
	}), again
}

// cooled counts both ways, since arrivals on two cameras may be told out of order, and a clock may be set back.
func (s *Sender) cooled(r config.Rule, n notify.Notice) bool {
	last, err := s.Store.LastAlert(r.ID(), n.Person)
	s.logFailure(err)
	return n.Time.Sub(last).Abs() >= time.Duration(r.CooldownMinutes)*time.Minute
}
