package onvif

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha1"
	"crypto/tls"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/icholy/digest"
)

// ErrPassword means that a camera wants another user or password.
var ErrPassword = errors.New("the camera refuses this user and password; some cameras need a user made for ONVIF in their own settings")

// silence is a camera that gives no answer, so that no other question is worth asking.
type silence struct{ error }

const (
	callTime   = 8 * time.Second
	mostAnswer = 1 << 20 // bytes

	portAdvice = "turn ONVIF on in the camera's own settings, and give its port if that is not 80, as in 192.0.2.10:8000; or give its rtsp:// address"
)

var errNotONVIF = errors.New("what answers there is not ONVIF; " + portAdvice)

// session asks one camera. It sends digests of the password, never the password.
type session struct {
	device             *url.URL
	username, password string
	// skew is how far the camera's clock is ahead. It refuses a token that is a few seconds off.
	skew time.Duration
}

// transport has no proxy. Cameras sign their own certificates.
var transport = &http.Transport{DisableKeepAlives: true, MaxResponseHeaderBytes: 1 << 16, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}

// call asks a service for an operation, whose arguments are XML, and decodes the whole envelope of the answer.
// It follows no redirect.
func (s *session) call(ctx context.Context, service *url.URL, namespace, operation, arguments string, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	body := fmt.Sprintf(`%s<s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope">%s<s:Body><%s xmlns=%q>%s</%[3]s></s:Body></s:Envelope>`,
		xml.Header, s.token(), operation, namespace, arguments)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, service.String(), strings.NewReader(body))
	if err != nil {
		return errNotONVIF
	}
	request.Header.Set("Content-Type", fmt.Sprintf(`application/soap+xml; charset=utf-8; action="%s/%s"`, namespace, operation))
	var sender http.RoundTripper = transport
	if s.username != "" {
		sender = &digest.Transport{Username: s.username, Password: s.password, Transport: transport}
	}
	response, err := sender.RoundTrip(request)
	if err != nil {
		return silenceOf(err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden {
		return ErrPassword
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, mostAnswer))
	if err != nil {
		return silenceOf(err)
	}
	return cmp.Or(faultIn(data, operation), decode(data, answer))
}

func silenceOf(err error) error {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return silence{errors.New("no host has that name; check it, or give the camera's IP address")}
	}
	return silence{errors.New("no camera answers there; check the address, " + portAdvice)}
}

// faultIn leaves out the camera's own words, which may quote the request.
func faultIn(data []byte, operation string) error {
	var envelope struct {
		XMLName xml.Name `xml:"Envelope"`
		Fault   *struct {
			Text string `xml:",innerxml"`
		} `xml:"Body>Fault"`
	}
	if err := decode(data, &envelope); err != nil || envelope.Fault == nil {
		return err
	}
	text := strings.ToLower(envelope.Fault.Text)
	if slices.ContainsFunc([]string{"authoriz", "authenticat", "security"}, func(word string) bool { return strings.Contains(text, word) }) {
		return ErrPassword
	}
	return fmt.Errorf("the camera refuses ONVIF's %s; give its rtsp:// address instead", operation)
}

// decode is lenient, since cameras leave ampersands bare and declare character sets that they do not use.
func decode(data []byte, into any) error {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(data, nil)))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if decoder.Decode(into) != nil {
		return errNotONVIF
	}
	return nil
}

// token is a WS-Security UsernameToken, whose digest is Base64(SHA-1(nonce + created + password)).
func (s *session) token() string {
	if s.username == "" {
		return ""
	}
	const oasis = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-"
	nonce, created := make([]byte, 16), time.Now().Add(s.skew).UTC().Format(time.RFC3339)
	_, _ = rand.Read(nonce) // it never fails
	sum := sha1.Sum(slices.Concat(nonce, []byte(created+s.password)))
	return `<s:Header><Security xmlns="` + oasis + `wssecurity-secext-1.0.xsd"><UsernameToken>` + element("Username", s.username) +
		`<Password Type="` + oasis + `username-token-profile-1.0#PasswordDigest">` + base64.StdEncoding.EncodeToString(sum[:]) + `</Password>` +
		`<Nonce EncodingType="` + oasis + `soap-message-security-1.0#Base64Binary">` + base64.StdEncoding.EncodeToString(nonce) + `</Nonce>` +
		`<Created xmlns="` + oasis + `wssecurity-utility-1.0.xsd">` + created + `</Created></UsernameToken></Security></s:Header>`
}

func element(name, text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder never fails
	return "<" + name + ">" + escaped.String() + "</" + name + ">"
}
