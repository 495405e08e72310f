// Package config reads the settings of `facelive run`. Its errors never quote a
// camera's, a broker's or a webhook's address, which may hold a password.
package config

import (
	"cmp"
	_ "embed" // for the sample
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"facelive/internal/engine/overlay"
	"facelive/recognize"
)

// Sample is the commented reference. The defaults are read from it.
//
//go:embed facelive.yml
var Sample []byte

// Config is described in [Sample].
type Config struct {
	Listen     string
	Strictness recognize.Strictness
	Blur       overlay.Blur
	Clips      bool
	ClipSound  bool `yaml:"clip_sound"`
	Cameras    []Camera
	Discovery  string
	Kiosk      Kiosk
	Index      []string
	IndexRoots []string `yaml:"index_roots"`
	Stream     Stream
	Access     Access
	Keep       Keep
	Visits     Visits
	BaseURL    string `yaml:"base_url"`
	Alerts     Alerts
	MQTT       MQTT
	Webhooks   []Webhook
	Pprof      bool

	// Fixed lists those of the app's settings that a file or a flag gives, so that the app cannot change them.
	Fixed []string `yaml:"-"`
}

// fixable are the app's settings that count as given even when they are given their default.
var fixable = []string{
	"strictness", "keep.days", "keep.stranger_days", "keep.clip_gigabytes", "visits.stranger_seconds",
	"kiosk.enabled", "kiosk.sound", "kiosk.strictness", "kiosk.liveness", "kiosk.self_enrol", "kiosk.cooldown_seconds",
}

// flagPlaces are the settings of flags that have other names.
var flagPlaces = map[string]string{"kiosk": "kiosk.enabled", "liveness": "kiosk.liveness", "self-enrol": "kiosk.self_enrol"}

// Fix marks a setting, or a flag's, as given, if it is one that the app could change.
func (c *Config) Fix(name string) { c.fix(cmp.Or(flagPlaces[name], name)) }

func (c *Config) fix(place string) {
	if slices.Contains(fixable, place) && !c.IsFixed(place) {
		c.Fixed = append(c.Fixed, place)
	}
}

// IsFixed reports whether a file or a flag gives a setting.
func (c Config) IsFixed(place string) bool {
	return slices.Contains(c.Fixed, place) || map[string]bool{
		"mqtt": c.MQTT.Broker != "", "base_url": c.BaseURL != "", "kiosk.site_name": c.Kiosk.SiteName != "",
		"kiosk.logo": c.Kiosk.Logo != "", "kiosk.languages": len(c.Kiosk.Languages) > 0, "kiosk.timezone": c.Kiosk.Timezone != "",
	}[place]
}

// Stream is described in [Sample].
type Stream struct {
	MaxHeight     uint16 `yaml:"max_height"`
	MaxViewers    uint16 `yaml:"max_viewers"`
	ICEPort       uint16 `yaml:"ice_port"`
	PublicAddress string `yaml:"public_address"`
}

// EncodedHeight bounds video that has to be encoded.
func (s Stream) EncodedHeight() int { return int(cmp.Or(s.MaxHeight, 720)) }

// Access is described in [Sample].
type Access struct {
	Hosts        []string
	BasePath     string   `yaml:"base_path"`
	EmbedOrigins []string `yaml:"embed_origins"`
	TLS          string
	TLSKey       string `yaml:"tls_key"`
}

// AutoTLS is the value of [Access.TLS] that has a certificate made.
const AutoTLS = "auto"

// Proxied reports whether requests may come from other machines even on loopback.
func (a Access) Proxied() bool { return len(a.Hosts) > 0 || a.BasePath != "" }

// Keep is described in [Sample].
type Keep struct {
	Days          uint16  `json:"days"`
	StrangerDays  uint16  `yaml:"stranger_days" json:"stranger_days"`
	ClipGigabytes float64 `yaml:"clip_gigabytes" json:"clip_gigabytes"`
}

// Default returns the settings of [Sample].
func Default() Config {
	var c Config
	if err := c.decode(Sample); err != nil {
		panic(err) // the sample is part of the program
	}
	c.Fixed = nil
	return c
}

// Load reads a file over the defaults. Paths in it count from its folder.
func Load(file string) (Config, error) {
	const limit = 1 << 20
	c := Default()
	if info, err := os.Stat(file); err == nil && info.Size() > limit {
		return c, fmt.Errorf("%s is too large for settings: the limit is 1 MB", file)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return c, err
	}
	if err := c.decode(data); err != nil {
		return c, fmt.Errorf("%s: %w", file, withSlip(err, data))
	}
	resolve := func(p *string) {
		if *p != "" && !filepath.IsAbs(*p) {
			*p = filepath.Join(filepath.Dir(file), *p)
		}
	}
	for i := range c.Cameras {
		c.Cameras[i].Origin = FromFile
		if c.Cameras[i].Kind() == File {
			resolve(&c.Cameras[i].Source)
		}
	}
	if c.Access.TLS != AutoTLS {
		resolve(&c.Access.TLS)
	}
	resolve(&c.Access.TLSKey)
	resolve(&c.MQTT.CA)
	resolve(&c.Kiosk.Words)
	resolve(&c.Kiosk.Logo)
	for i := range c.Index {
		resolve(&c.Index[i])
	}
	for i := range c.IndexRoots {
		resolve(&c.IndexRoots[i])
	}
	return c, nil
}

func (a *Access) normaliseTLS() {
	switch strings.ToLower(a.TLS) {
	case AutoTLS, "true", "yes", "on":
		a.TLS = AutoTLS
	case "false", "no", "off":
		a.TLS = ""
	}
}

// Check refuses settings that cannot work, tidies the rest, and names nameless cameras.
func (c *Config) Check() error {
	if err := c.checkValues(); err != nil {
		return err
	}
	if c.Access.TLSKey != "" && (c.Access.TLS == "" || c.Access.TLS == AutoTLS) {
		return errors.New("tls_key goes with the path of a certificate in tls")
	}
	nameCameras(c.Cameras)
	return nil
}

// checkValues is the part of Check that needs no flags, so that a file can take it alone.
func (c *Config) checkValues() error {
	_, port, err := net.SplitHostPort(c.Listen)
	if _, errPort := strconv.ParseUint(port, 10, 16); err != nil || errPort != nil {
		return Mistake{"listen", "listen should be an address and a port, such as 127.0.0.1:8420 or :8420"}
	}
	if _, err := netip.ParseAddrPort(c.Discovery); err != nil {
		return Mistake{"discovery", "discovery should be an IP address and a port, such as 239.255.255.250:3702"}
	}
	if i := slices.Index(c.IndexRoots, ""); i >= 0 {
		return Mistake{fmt.Sprint("index_roots.", i), "each of index_roots should be the path of a folder"}
	}
	if !tidyStrictness(&c.Strictness) {
		return Mistake{"strictness", errStrictness.Error()}
	}
	if !(c.Keep.ClipGigabytes > 0 && c.Keep.ClipGigabytes <= 1e6) {
		return Mistake{"keep.clip_gigabytes", "clip_gigabytes should be a number above 0, such as 10 or 0.5"}
	}
	c.BaseURL = strings.TrimRight(strings.TrimSpace(c.BaseURL), "/")
	if u, err := url.Parse(c.BaseURL); c.BaseURL != "" && (err != nil || u.Host == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https" || strings.ContainsAny(c.BaseURL, "?# ")) {
		return Mistake{"base_url", "base_url should be the address at which others reach the app, such as https://faces.example"}
	}
	if height := c.Stream.EncodedHeight(); height < 144 || height > 2160 {
		return Mistake{"stream.max_height", "max_height should be from 144 to 2160, or 0"}
	}
	if c.Stream.PublicAddress != "" && net.ParseIP(c.Stream.PublicAddress) == nil {
		return Mistake{"stream.public_address", "public_address should be an IP address"}
	}
	return errors.Join(c.Access.check(), checkCameras(c.Cameras), c.Kiosk.Check(), c.MQTT.Check(), checkWebhooks(c.Webhooks))
}

func (a *Access) check() error {
	a.normaliseTLS()
	a.BasePath = strings.TrimSuffix(path.Clean("/"+a.BasePath), "/")
	if (&url.URL{Path: a.BasePath}).EscapedPath() != a.BasePath || strings.ContainsAny(a.BasePath, ";:") {
		return Mistake{"access.base_path", "base_path should be a plain path, such as /faces"}
	}
	for i, host := range a.Hosts {
		if net.ParseIP(host) != nil { // the colons of IPv6 are not a port
			continue
		}
		if !strings.Contains(host, "//") {
			host = "//" + host
		}
		u, ok := site(host)
		if !ok {
			return Mistake{fmt.Sprint("access.hosts.", i), "each of hosts should be one host name, such as faces.example"}
		}
		a.Hosts[i] = u.Hostname()
	}
	for i, origin := range a.EmbedOrigins {
		u, ok := site(origin)
		if !ok || u.Scheme == "" {
			return Mistake{fmt.Sprint("access.embed_origins.", i), "each of embed_origins should be one site, such as https://home.example"}
		}
		a.EmbedOrigins[i] = u.Scheme + "://" + strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	}
	return nil
}

// site reads an address with no path. A wildcard or a list would never match a request.
func site(address string) (*url.URL, bool) {
	u, err := url.Parse(strings.ToLower(address))
	return u, err == nil && u.Hostname() != "" && !strings.ContainsAny(u.Host, "*,") && strings.Trim(u.Path, "/") == ""
}
