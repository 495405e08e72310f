// Package links makes and checks the addresses at which a visit's picture can be had with no login.
package links

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"facelive/internal/cameras"
	"facelive/internal/store"
)

// Life is how long a link works.
const Life = 24 * time.Hour

// Links is safe for concurrent use.
type Links struct {
	hub *cameras.Hub
	key []byte
}

// New reads the key, which is kept with the data so that links outlast a restart.
func New(s *store.Store, hub *cameras.Hub) (*Links, error) {
	key, err := s.Setting(store.LinkKey)
	return &Links{hub, []byte(key)}, err
}

// Picture returns a link to a sighting's picture, or nothing if it has none to show or there is no base address.
func (l *Links) Picture(sighting string) string {
	base := l.hub.Settings().BaseURL
	if _, err := l.hub.Picture(sighting); err != nil || base == "" {
		return ""
	}
	return base + "/pictures/" + l.name(sighting, time.Now().Add(Life).Unix())
}

func (l *Links) name(sighting string, expires int64) string {
	claim, mac := fmt.Sprint(sighting, ".", expires), hmac.New(sha256.New, l.key)
	mac.Write([]byte(claim))
	return claim + "." + hex.EncodeToString(mac.Sum(nil)[:16]) + ".jpg"
}

// Open returns the picture that the last part of a link stands for. It does not tell a forged link from an old one.
func (l *Links) Open(name string, now time.Time) ([]byte, error) {
	sighting, rest, _ := strings.Cut(name, ".")
	digits, _, _ := strings.Cut(rest, ".")
	expires, _ := strconv.ParseInt(digits, 10, 64)
	if !hmac.Equal([]byte(name), []byte(l.name(sighting, expires))) || now.Unix() > expires {
		return nil, store.ErrNotFound
	}
	return l.hub.Picture(sighting)
}
