package setup

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"facelive/internal/config"
	"facelive/internal/store"
	"facelive/recognize"
)

// Change is new values for the server's own settings. What is left out stays.
type Change struct {
	Strictness recognize.Strictness
	Keep       struct {
		Days          *uint16
		StrangerDays  *uint16  `json:"stranger_days"`
		ClipGigabytes *float64 `json:"clip_gigabytes"`
	}
	BaseURL *string `json:"base_url"`
	MQTT    Patch
}

// ChangeSettings makes all of a change, or none.
func (s *Setup) ChangeSettings(c Change) error {
	return s.change(func(m *made, now config.Config) error {
		for place, given := range map[string]bool{
			"strictness": c.Strictness != "", "keep.days": c.Keep.Days != nil, "keep.stranger_days": c.Keep.StrangerDays != nil,
			"keep.clip_gigabytes": c.Keep.ClipGigabytes != nil, "base_url": c.BaseURL != nil, "mqtt": c.MQTT != nil,
		} {
			if given && s.given.IsFixed(place) {
				return Conflict{fmt.Errorf("%s is given by the settings file or a flag; change it there", place)}
			}
		}
		now.Strictness = cmp.Or(c.Strictness, now.Strictness)
		now.Keep.ClipGigabytes, now.BaseURL = *cmp.Or(c.Keep.ClipGigabytes, &now.Keep.ClipGigabytes), *cmp.Or(c.BaseURL, &now.BaseURL)
		if err := now.Check(); err != nil {
			return err
		}
		if c.BaseURL != nil {
			m.BaseURL = now.BaseURL
		}
		m.ClipGigabytes = cmp.Or(c.Keep.ClipGigabytes, m.ClipGigabytes)
		if c.Strictness != "" {
			m.Strictness = now.Strictness
		}
		m.Days, m.StrangerDays = cmp.Or(c.Keep.Days, m.Days), cmp.Or(c.Keep.StrangerDays, m.StrangerDays)
		if c.MQTT == nil {
			return nil
		}
		broker, err := EditedBroker(now.MQTT, c.MQTT)
		m.MQTT = &broker
		return err
	})
}

// Fixed lists the settings that the app cannot change, and the ids of such webhooks, destinations and rules.
func (s *Setup) Fixed() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	fixed := append([]string{}, s.given.Fixed...)
	for _, place := range []string{"mqtt", "base_url"} {
		if s.given.IsFixed(place) {
			fixed = append(fixed, place)
		}
	}
	for _, d := range s.given.Alerts.Destinations {
		fixed = append(fixed, d.ID())
	}
	for _, r := range s.given.Alerts.Rules {
		fixed = append(fixed, r.ID())
	}
	for _, h := range s.given.Webhooks {
		fixed = append(fixed, h.ID())
	}
	return fixed
}

// EditedBroker returns the MQTT settings with a patch laid over them. A stored password goes to no other host.
func EditedBroker(before config.MQTT, patch Patch) (config.MQTT, error) {
	m, err := patched(before, patch)
	if err != nil {
		return m, err
	}
	defaults, typed := config.Default().MQTT, patch.has("password") || strings.Contains(m.Broker, "@")
	m.CA, m.Topic, m.DiscoveryPrefix = before.CA, cmp.Or(m.Topic, defaults.Topic), cmp.Or(m.DiscoveryPrefix, defaults.DiscoveryPrefix)
	if m.Broker = strings.TrimSpace(m.Broker); m.Broker == "" {
		m.Username, m.Password = "", ""
	}
	if !patch.has("password") && typed {
		m.Password = ""
	}
	if err := m.Check(); err != nil {
		return m, err
	}
	if m.Password != "" && !typed && !config.SameHost(m.Broker, before.Broker) {
		return m, config.Mistake{Place: "mqtt.password", Advice: config.ErrTypeAgain.Error()}
	}
	return m, nil
}

// mostWebhooks bounds those made in the app, each of which has a goroutine and an outbox.
const mostWebhooks = 32

// SaveWebhook changes a webhook, or with no id adds one. One with no secret is given one.
func (s *Setup) SaveWebhook(id string, patch Patch) (h config.Webhook, err error) {
	err = s.change(func(m *made, now config.Config) error {
		if id == "" && len(m.Webhooks) >= mostWebhooks {
			return Conflict{fmt.Errorf("at most %d webhooks can be added here", mostWebhooks)}
		}
		if id == "" {
			m.Webhooks = append(m.Webhooks, config.Webhook{})
		}
		i, err := s.ownWebhook(m, cmp.Or(id, config.Webhook{}.ID()))
		if err == nil {
			h, err = patched(m.Webhooks[i], patch)
		}
		if err == nil {
			h.URL, err = config.Unmasked(strings.TrimSpace(h.URL), m.Webhooks[i].URL)
			if err != nil {
				err = config.Mistake{Place: "url", Advice: err.Error()}
			}
		}
		if err != nil {
			return err
		}
		h.Secret = cmp.Or(strings.TrimSpace(h.Secret), newSecret())
		m.Webhooks[i], now.Webhooks = h, append(slices.DeleteFunc(now.Webhooks, func(other config.Webhook) bool { return other.ID() == id }), h)
		return now.Check()
	})
	return h, err
}

func newSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// RemoveWebhook stops a webhook of the app's.
func (s *Setup) RemoveWebhook(id string) error {
	return s.change(func(m *made, _ config.Config) error {
		i, err := s.ownWebhook(m, id)
		if err == nil {
			m.Webhooks = slices.Delete(m.Webhooks, i, i+1)
		}
		return err
	})
}

// Webhook returns one by its id.
func (s *Setup) Webhook(id string) (config.Webhook, error) {
	all := s.Settings().Webhooks
	if i := indexOf(all, id); i >= 0 {
		return all[i], nil
	}
	return config.Webhook{}, store.ErrNotFound
}

func (s *Setup) ownWebhook(m *made, id string) (int, error) {
	return ownIndex(s.given.Webhooks, m.Webhooks, id, "webhook")
}
