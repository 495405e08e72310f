package store

// Paused reports whether a camera's pause switch is on.
func (s *Store) Paused(camera string) (bool, error) {
	var paused bool
	err := s.db.Get(&paused, "SELECT EXISTS (SELECT 1 FROM paused_cameras WHERE name = ?)", camera)
	return paused, err
}

// SetPaused moves a camera's pause switch.
func (s *Store) SetPaused(camera string, paused bool) error {
	statement := "DELETE FROM paused_cameras WHERE name = ?"
	if paused {
		statement = "INSERT OR IGNORE INTO paused_cameras VALUES (?)"
	}
	_, err := s.db.Exec(statement, camera)
	return err
}
