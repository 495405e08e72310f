package store

const screenKey = "kiosk screen"

// HadScreen reports whether a page was open on the kiosk's camera when that was last noted.
func (s *Store) HadScreen() bool {
	value, _ := s.Setting(screenKey) // it is missing until one has been
	return value != ""
}

// NoteScreen keeps, across a restart, whether a page is open on the kiosk's camera.
func (s *Store) NoteScreen(open bool) (err error) {
	if open {
		_, err = s.exec("INSERT OR REPLACE INTO settings VALUES (?, 'open')", screenKey)
	} else {
		_, err = s.exec("DELETE FROM settings WHERE key = ?", screenKey)
	}
	return err
}
