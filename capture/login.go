package capture

import (
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/icholy/digest"
)

// login answers a camera's demand for a password, which RTSP and HTTP make alike.
type login struct {
	basic     bool
	challenge *digest.Challenge
	uses      int // of the challenge
}

// learn takes the WWW-Authenticate headers, and reports whether it can answer one.
// It prefers a digest to Basic, and of several digests MD5, which cameras get right most often.
func (l *login) learn(demands []string) bool {
	*l = login{}
	for _, demand := range demands {
		kind, rest, _ := strings.Cut(strings.TrimSpace(demand), " ")
		l.basic = l.basic || strings.EqualFold(kind, "Basic")
		if !strings.EqualFold(kind, "Digest") {
			continue
		}
		c, err := digest.ParseChallenge("Digest " + rest)
		if err != nil {
			continue
		}
		for i := range c.QOP {
			c.QOP[i] = strings.TrimSpace(c.QOP[i])
		}
		plain := c.Algorithm == "" || strings.EqualFold(c.Algorithm, "MD5")
		if (digest.CanDigest(c) || isSession(c)) && (l.challenge == nil || plain) {
			l.challenge = c
		}
	}
	return l.basic || l.challenge != nil
}

// answer returns the Authorization header, which is empty until the camera has asked.
func (l *login) answer(a address, method, target string) string {
	if l.challenge != nil {
		l.uses++
		options := digest.Options{
			Method: method, URI: target, Count: l.uses, Username: a.user, Password: a.password,
			GetBody: func() (io.ReadCloser, error) { return http.NoBody, nil },
		}
		challenge := *l.challenge
		if isSession(&challenge) { // RFC 2617, 3.2.2.2, which the library leaves to its caller
			challenge.Algorithm, options.Cnonce = "MD5", rand.Text()
			secret := md5.Sum([]byte(a.user + ":" + challenge.Realm + ":" + a.password))
			options.A1 = fmt.Sprintf("%x", md5.Sum(fmt.Appendf(nil, "%x:%s:%s", secret, challenge.Nonce, options.Cnonce)))
		}
		if credentials, err := digest.Digest(&challenge, options); err == nil {
			credentials.Algorithm = l.challenge.Algorithm
			return credentials.String()
		}
	}
	if l.basic {
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(a.user+":"+a.password))
	}
	return ""
}

func isSession(c *digest.Challenge) bool { return strings.EqualFold(c.Algorithm, "MD5-sess") }
