// Package config reads the settings of `facelive run`. Its errors never quote a
// camera's address, which may hold a password.
package config

import (
	"bytes"
	_ "embed" // for the sample
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"facelive/internal/overlay"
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
	Cameras    []Camera
	Stream     Stream
	Access     Access
	Keep       Keep
}

// Stream is described in [Sample].
type Stream struct {
	MaxHeight     uint16 `yaml:"max_height"`
	MaxViewers    uint16 `yaml:"max_viewers"`
	ICEPort       uint16 `yaml:"ice_port"`
	PublicAddress string `yaml:"public_address"`
}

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
	Days         uint16
	StrangerDays uint16 `yaml:"stranger_days"`
}

// Default returns the settings of [Sample].
func Default() Config {
	var c Config
	if err := c.decode(Sample); err != nil {
		panic(err) // the sample is part of the program
	}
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
		return c, fmt.Errorf("%s: %w", file, err)
	}
	resolve := func(p *string) {
		if *p != "" && !filepath.IsAbs(*p) {
			*p = filepath.Join(filepath.Dir(file), *p)
		}
	}
	for i := range c.Cameras {
		if c.Cameras[i].Kind() == File {
			resolve(&c.Cameras[i].Source)
		}
	}
	if c.Access.normaliseTLS(); c.Access.TLS != AutoTLS {
		resolve(&c.Access.TLS)
	}
	resolve(&c.Access.TLSKey)
	return c, nil
}

var (
	unknownKey  = regexp.MustCompile(`field ([\w -]{1,40}) not found in type \S+`)
	otherKey    = regexp.MustCompile(`(field|mapping key) .* (not found in type|already)[^\n]*`)
	wrongValue  = regexp.MustCompile("cannot unmarshal .* into (\\S+)")
	valueAdvice = map[string]string{
		"uint16": "a whole number from 0 to 65535", "float64": "a number", "bool": "true or false", "string": "text",
		"[]string": "a list", "config.Area": "an area, as [left, top, width, height]", "[]config.Area": "a list of areas",
		"[]config.Camera": "a list of cameras, each starting with a dash", "config.Camera": "a camera, with a name and a source",
	}
)

func (c *Config) decode(data []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err := decoder.Decode(c)
	if errors.Is(err, io.EOF) {
		return nil
	}
	mistakes, ok := errors.AsType[*yaml.TypeError](err)
	if !ok {
		return err
	}
	// The library speaks of Go's types, and quotes values.
	text := unknownKey.ReplaceAllString(strings.Join(mistakes.Errors, "\n"), `there is no setting "$1" here`)
	text = otherKey.ReplaceAllString(text, "this setting is unknown, or given twice")
	text = wrongValue.ReplaceAllStringFunc(text, func(match string) string {
		if advice, known := valueAdvice[wrongValue.FindStringSubmatch(match)[1]]; known {
			return "this should be " + advice
		}
		return "this should be a group of settings"
	})
	return errors.New(text + "\n`facelive run --sample-config` lists every setting")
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
	if _, _, err := net.SplitHostPort(c.Listen); err != nil {
		return fmt.Errorf("listen: %q should be an address and a port, such as 127.0.0.1:8420 or :8420", c.Listen)
	}
	switch c.Strictness = recognize.Strictness(strings.ToLower(string(c.Strictness))); c.Strictness {
	case recognize.Low, recognize.Normal, recognize.High:
	default:
		return fmt.Errorf("strictness: there is no level %q; choose low, normal or high", c.Strictness)
	}
	if c.Stream.MaxHeight < 144 || c.Stream.MaxHeight > 2160 {
		return errors.New("max_height: choose from 144 to 2160")
	}
	if c.Stream.PublicAddress != "" && net.ParseIP(c.Stream.PublicAddress) == nil {
		return fmt.Errorf("public_address: %q is not an IP address", c.Stream.PublicAddress)
	}
	return errors.Join(c.Access.check(), checkCameras(c.Cameras))
}

func (a *Access) check() error {
	if a.normaliseTLS(); a.TLSKey != "" && (a.TLS == "" || a.TLS == AutoTLS) {
		return errors.New("tls_key goes with the path of a certificate in tls")
	}
	a.BasePath = strings.TrimSuffix(path.Clean("/"+a.BasePath), "/")
	if (&url.URL{Path: a.BasePath}).EscapedPath() != a.BasePath || strings.Contains(a.BasePath, ";") {
		return fmt.Errorf("base_path: %q should be a plain path, such as /faces", a.BasePath)
	}
	for i, host := range a.Hosts {
		if !strings.Contains(host, "//") {
			host = "//" + host
		}
		u, err := url.Parse(host)
		if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" {
			return fmt.Errorf("hosts: %q should be a host name, such as faces.example", a.Hosts[i])
		}
		a.Hosts[i] = strings.ToLower(u.Hostname())
	}
	for i, origin := range a.EmbedOrigins {
		u, err := url.Parse(origin)
		if err != nil || u.Scheme == "" || u.Host == "" || strings.Trim(u.Path, "/") != "" {
			return fmt.Errorf("embed_origins: %q should be a site, such as https://home.example", origin)
		}
		a.EmbedOrigins[i] = u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	}
	return nil
}
