package config

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Visits is described in [Sample].
type Visits struct {
	GapSeconds      uint16 `yaml:"gap_seconds"`
	StrangerSeconds uint16 `yaml:"stranger_seconds"`
}

// MQTT is described in [Sample].
type MQTT struct {
	Broker          string `json:"broker"`
	Username        string `json:"username"`
	Password        string `json:"password,omitempty"`
	CA              string `json:"-"`
	Topic           string `json:"topic"`
	DiscoveryPrefix string `json:"discovery_prefix" yaml:"discovery_prefix"`
	Pictures        bool   `json:"pictures"`
}

// Webhook is described in [Sample].
type Webhook struct {
	URL             string   `json:"url"`
	Secret          string   `json:"secret,omitempty"`
	Events          []string `json:"events"`
	People          []string `json:"people"`
	Cameras         []string `json:"cameras"`
	CooldownSeconds uint16   `json:"cooldown_seconds" yaml:"cooldown_seconds"`
	Pictures        bool     `json:"pictures"`
}

// ID stands for its address, which may hold a secret.
func (h Webhook) ID() string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(h.URL))) }

var (
	brokerPorts = map[string]string{"mqtt": "1883", "tcp": "1883", "mqtts": "8883", "ssl": "8883", "ws": "80", "wss": "443"}
	plainTopic  = regexp.MustCompile(`^[\w-]+(/[\w-]+)*$`)
	// eventNames are the types of notice, and their first words.
	eventNames = strings.Fields("person person.arrived person.departed stranger stranger.arrived stranger.departed kiosk kiosk.recorded kiosk.corrected")
)

// Check tidies the settings, and moves a user and a password out of the broker's address.
func (m *MQTT) Check() error {
	for place, topic := range map[string]string{"topic": m.Topic, "discovery_prefix": m.DiscoveryPrefix} {
		if !plainTopic.MatchString(topic) {
			return Mistake{"mqtt." + place, place + " should be letters, digits, _ and -, with / between its parts"}
		}
	}
	if m.Broker == "" {
		return nil
	}
	if !strings.Contains(m.Broker, "://") {
		m.Broker = "mqtt://" + m.Broker
	}
	u, err := url.Parse(m.Broker)
	if err != nil || u.Hostname() == "" || brokerPorts[u.Scheme] == "" {
		return Mistake{"mqtt.broker", "the broker should be like mqtt://host:1883, mqtts://host or ws://host/path; give a password with special characters as password"}
	}
	if u.Port() == "" {
		u.Host = strings.TrimSuffix(u.Host, ":") + ":" + brokerPorts[u.Scheme]
	}
	if u.User != nil { // so that the address can be logged
		password, given := u.User.Password()
		m.Username, u.User = u.User.Username(), nil
		if given {
			m.Password = password
		}
	}
	m.Broker = u.String()
	return nil
}

func checkWebhooks(hooks []Webhook) error {
	for i, h := range hooks {
		place := fmt.Sprint("webhooks.", i, ".")
		if u, err := url.Parse(h.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return Mistake{place + "url", "a webhook's url should start with http:// or https://"}
		}
		if slices.ContainsFunc(hooks[:i], func(other Webhook) bool { return other.URL == h.URL }) {
			return Mistake{place + "url", "two webhooks have this url; make them one"}
		}
		if key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(h.Secret, "whsec_")); err != nil || len(key) < 24 || len(key) > 64 {
			return Mistake{place + "secret", "a webhook's secret should be whsec_ and 24 to 64 random bytes in base64, as from: echo whsec_$(openssl rand -base64 32)"}
		}
		for j, event := range h.Events {
			h.Events[j] = strings.ToLower(event)
			if !slices.Contains(eventNames, h.Events[j]) {
				return Mistake{fmt.Sprint(place, "events.", j), "each of events should be one of " + strings.Join(eventNames, ", ")}
			}
		}
	}
	return nil
}
