package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Alerts is described in [Sample].
type Alerts struct {
	Destinations []Destination `json:"destinations,omitempty"`
	Rules        []Rule        `json:"rules,omitempty"`
}

// Rule is described in [Sample].
type Rule struct {
	Name            string `json:"name"`
	Who             Words  `json:"who"`
	People          Words  `json:"people"`
	Cameras         Words  `json:"cameras"`
	Days            Words  `json:"days"`
	Hours           Words  `json:"hours"`
	Timezone        string `json:"timezone"`
	CooldownMinutes uint16 `json:"cooldown_minutes" yaml:"cooldown_minutes"`
	To              Words  `json:"to"`
}

// The values of [Rule.Who].
const (
	Known      = "known"
	Stranger   = "stranger"
	SeenBefore = "seen_before"
)

// Words is a list, of which a single item may be written with no brackets.
type Words []string

// UnmarshalYAML implements [yaml.Unmarshaler].
func (w *Words) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*w = wordsOf(n.Value)
		return nil
	}
	return n.Decode((*[]string)(w))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (w *Words) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*w = wordsOf(one)
		return nil
	}
	return json.Unmarshal(data, (*[]string)(w))
}

func wordsOf(one string) Words {
	if one == "" {
		return nil
	}
	return Words{one}
}

func digest(words ...string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", words)))
}

// ID stands for its name.
func (r Rule) ID() string { return digest("rule", strings.ToLower(r.Name)) }

func tidyName(name *string) error {
	if *name = strings.Join(strings.Fields(*name), " "); *name == "" || utf8.RuneCountInString(*name) > 64 {
		return Mistake{"name", "give it a name of up to 64 characters"}
	}
	return nil
}

// Check tidies a rule, which may send to these destinations.
func (r *Rule) Check(destinations []Destination) (err error) {
	if err := tidyName(&r.Name); err != nil {
		return err
	}
	r.Who, r.To, r.Timezone = slices.Clone(r.Who), slices.Clone(r.To), strings.ReplaceAll(strings.TrimSpace(r.Timezone), " ", "_")
	for i, who := range r.Who {
		r.Who[i] = strings.NewReplacer(" ", "_", "-", "_", "strangers", Stranger).Replace(strings.ToLower(strings.TrimSpace(who)))
		if !slices.Contains([]string{Known, Stranger, SeenBefore}, r.Who[i]) {
			return Mistake{"who", "who should be known, stranger or seen_before, or a list of those in brackets; names go under people"}
		}
	}
	if len(r.Who)+len(r.People) == 0 {
		return Mistake{"who", "say who it is about: some people, anybody known, a stranger, or a stranger seen before"}
	}
	if r.Days, err = tidyDays(r.Days); err != nil {
		return Mistake{"days", err.Error()}
	}
	if r.Hours, err = tidyHours(r.Hours); err != nil {
		return Mistake{"hours", err.Error()}
	}
	if _, err := readZone(r.Timezone); err != nil {
		return Mistake{"timezone", err.Error()}
	}
	if len(r.To) == 0 {
		return Mistake{"to", "a rule needs at least one destination"}
	}
	for i, name := range r.To {
		k := slices.IndexFunc(destinations, func(d Destination) bool { return strings.EqualFold(d.Name, strings.TrimSpace(name)) })
		if k < 0 {
			return Mistake{"to", fmt.Sprintf("no destination is called %.64q", name)}
		}
		r.To[i] = destinations[k].Name
	}
	return nil
}

// check is for a file's alerts. The app's are checked as they are saved, and may outlast their destinations.
func (a *Alerts) check() error {
	var all Words
	taken := map[string]bool{}
	placed := func(list string, i int, id string, err error) error {
		if err == nil && taken[id] {
			err = Mistake{"name", "two " + list + " have this name; give each its own"}
		}
		taken[id] = true
		if m, wrong := errors.AsType[Mistake](err); wrong {
			return Mistake{fmt.Sprintf("alerts.%s.%d.%s", list, i, m.Place), m.Advice}
		}
		return err
	}
	for i := range a.Destinations {
		d := &a.Destinations[i]
		err := d.Check()
		if err := placed("destinations", i, d.ID(), err); err != nil {
			return err
		}
		all = append(all, d.Name)
	}
	for i := range a.Rules {
		r := &a.Rules[i]
		if r.Name = cmp.Or(r.Name, fmt.Sprint("Rule ", i+1)); len(r.To) == 0 {
			r.To = all
		}
		err := r.Check(a.Destinations)
		if err := placed("rules", i, r.ID(), err); err != nil {
			return err
		}
	}
	return nil
}
