// Package accounts holds the rules for roles and passwords, which the routes and the command line share.
package accounts

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"unicode/utf8"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/text/unicode/norm"

	"facelive/internal/store"
)

// Mistake is a role or a password that cannot be used.
type Mistake string

func (m Mistake) Error() string { return string(m) }

// Rights returns an account with a role and cameras, which are names or ids. Nil means all cameras.
func Rights(s *store.Store, a store.Account, role string, cameras []string) (_ store.Account, err error) {
	switch role {
	case "admin", string(store.Administrator):
		if len(cameras) > 0 {
			return a, Mistake("an administrator sees all cameras; give cameras only to a viewer")
		}
		a.Role, a.Cameras = store.Administrator, nil
	case string(store.Viewer):
		a.Role = store.Viewer
		a.Cameras, err = s.CameraIDs(cameras)
	default:
		err = Mistake("the role must be administrator or viewer")
	}
	return a, err
}

// Hash returns what is stored of a new password.
func Hash(password string) (string, error) {
	const shortest, longest = 8, 200
	if n := utf8.RuneCountInString(password); n < shortest || n > longest {
		return "", Mistake(fmt.Sprintf("a password must have from %d to %d characters", shortest, longest))
	}
	hash, err := bcrypt.GenerateFromPassword(digest(password), bcrypt.DefaultCost)
	return string(hash), err
}

// matches takes as long with no hash, so that the time does not tell whether a user exists.
func matches(hash, password string) bool {
	if hash == "" {
		_, _ = bcrypt.GenerateFromPassword(digest(password), bcrypt.DefaultCost)
		return false
	}
	return bcrypt.CompareHashAndPassword([]byte(hash), digest(password)) == nil
}

// digest gets round bcrypt's limit of 72 bytes, and keyboards that compose accents differently.
func digest(password string) []byte {
	sum := sha256.Sum256([]byte(norm.NFC.String(password)))
	return base64.StdEncoding.AppendEncode(nil, sum[:])
}
