package store

import (
	"encoding/base64"
	"errors"

	"github.com/jmoiron/sqlx"
)

// The logo's version has a row of its own, since screens ask for it all the time.
const logoKey, logoVersionKey = "logo", "logo version"

// LogoVersion changes with the site's logo, and is empty if there is none.
func (s *Store) LogoVersion() (string, error) {
	version, err := s.Setting(logoVersionKey)
	if errors.Is(found(err), ErrNotFound) {
		return "", nil
	}
	return version, err
}

// Logo returns the site's logo, a PNG file.
func (s *Store) Logo() ([]byte, error) {
	text, err := s.Setting(logoKey)
	if err != nil {
		return nil, found(err)
	}
	return base64.StdEncoding.DecodeString(text)
}

// SetLogo replaces the logo.
func (s *Store) SetLogo(png []byte) error {
	return s.transact(func(tx *sqlx.Tx) error {
		text := base64.StdEncoding.EncodeToString(png)
		_, err := tx.Exec("INSERT OR REPLACE INTO settings VALUES (?, ?), (?, ?)", logoKey, text, logoVersionKey, hashed(text)[:16])
		return err
	})
}

// RemoveLogo does nothing if there is none.
func (s *Store) RemoveLogo() error {
	_, err := s.exec("DELETE FROM settings WHERE key IN (?, ?)", logoKey, logoVersionKey)
	return err
}
