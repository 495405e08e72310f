package store

// The keys of settings that live with the data.
const (
	ConsentText = "consent"
	Zone        = "zone" // the kiosk's time zone, or empty for this machine's
	LinkKey     = "link key"
	// Strictness is that of the archive's names.
	Strictness = "strictness"
)

// Setting returns a setting.
func (s *Store) Setting(key string) (value string, err error) {
	err = s.db.Get(&value, "SELECT value FROM settings WHERE key = ?", key)
	return value, err
}

// SetSetting changes a setting.
func (s *Store) SetSetting(key, value string) error {
	return changedOne(s.exec("UPDATE settings SET value = ? WHERE key = ?", value, key))
}

// SetupOf returns the key of what was set up in the web app of a command, run or kiosk.
func SetupOf(command string) string { return "setup of " + command }
