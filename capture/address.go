package capture

import (
	"context"
	"crypto/tls"
	"net"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

var defaultPorts = map[string]string{"rtsp": "554", "rtsps": "322", "rtmp": "1935", "rtmps": "443", "http": "80", "https": "443"}

// address is a camera's. It is read more leniently than a URL, since people paste
// passwords and paths without encoding them.
type address struct {
	scheme, host, port string
	authority          string // the host and the port, as they were written
	path               string // with the query
	user, password     string
}

func parseAddress(text string) (address, error) {
	scheme, rest, _ := strings.Cut(text, "://")
	a := address{scheme: strings.ToLower(scheme), authority: rest}
	if defaultPorts[a.scheme] == "" {
		return a, errScheme
	}
	if i := strings.IndexAny(rest, "/?#"); i >= 0 {
		a.authority, a.path = rest[:i], rest[i:]
	}
	if i := strings.LastIndex(a.authority, "@"); i >= 0 {
		user, password, _ := strings.Cut(a.authority[:i], ":")
		a.user, a.password, a.authority = unescape(user), unescape(password), a.authority[i+1:]
	}
	u, err := url.Parse("//" + a.authority)
	if err != nil || u.Hostname() == "" || strings.ContainsFunc(text, unicode.IsControl) {
		return a, errAddress
	}
	a.host, a.port = u.Hostname(), u.Port()
	if a.port == "" {
		a.port = defaultPorts[a.scheme]
	}
	if _, err := strconv.ParseUint(a.port, 10, 16); err != nil {
		return a, errAddress
	}
	return a, nil
}

// unescape leaves a percent sign that starts no escape as it is.
func unescape(text string) string {
	var plain []byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if n, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}

func (a address) protocol() string { return strings.TrimSuffix(a.scheme, "s") }
func (a address) secure() bool     { return a.scheme != a.protocol() }
func (a address) hostPort() string { return net.JoinHostPort(a.host, a.port) }

// url leaves out the user and the password.
func (a address) url() (*url.URL, error) {
	text := a.scheme + "://" + a.authority + strings.ReplaceAll(a.path, " ", "%20")
	u, err := url.Parse(text)
	if err != nil {
		u, err = url.Parse(strings.ReplaceAll(text, "%", "%25"))
	}
	if err != nil {
		return nil, errAddress
	}
	return u, nil
}

// mostRedirects ends a circle of them.
const mostRedirects = 5

// redirected returns where a redirect leads, which must be by the same protocol.
// The password goes along only to the same host, and never from TLS to plain text.
func (a address) redirected(location string) (address, error) {
	if !strings.Contains(location, "://") || strings.HasPrefix(location, "/") {
		u, err := a.url()
		if err == nil {
			u, err = u.Parse(location)
		}
		if err != nil {
			return a, errRedirect
		}
		location = u.String()
	}
	to, err := parseAddress(location)
	if err != nil || to.protocol() != a.protocol() {
		return a, errRedirect
	}
	if to.user == "" && strings.EqualFold(to.host, a.host) && (to.secure() || !a.secure()) {
		to.user, to.password = a.user, a.password
	}
	return to, nil
}

func (a address) dial(ctx context.Context) (net.Conn, error) {
	if a.secure() {
		return (&tls.Dialer{Config: cameraTLS()}).DialContext(ctx, "tcp", a.hostPort())
	}
	return new(net.Dialer).DialContext(ctx, "tcp", a.hostPort())
}

// cameraTLS takes any certificate, since cameras sign their own, and the ciphers of old firmware.
func cameraTLS() *tls.Config {
	config := &tls.Config{InsecureSkipVerify: true, MinVersion: tls.VersionTLS10}
	for _, suite := range append(tls.CipherSuites(), tls.InsecureCipherSuites()...) {
		if !strings.Contains(suite.Name, "RC4") && !strings.Contains(suite.Name, "3DES") {
			config.CipherSuites = append(config.CipherSuites, suite.ID)
		}
	}
	return config
}
