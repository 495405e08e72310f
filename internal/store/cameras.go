package store

import (
	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"
)

// Camera is what is stored of one. Its name finds it again after a restart.
type Camera struct {
	ID, Name               string
	Role, Strictness, Blur string
	Paused                 bool
	// SetPaused is its setting, which moves the switch only when it changes.
	SetPaused bool `db:"set_paused"`
	// LastTrack is a number that none of its tracks has been above.
	LastTrack int `db:"last_track"`
}

// StartCamera stores the settings with which a camera starts, and returns
// it with the rest. So many track numbers after its LastTrack are then the caller's to give out.
func (s *Store) StartCamera(c Camera, tracks int) (Camera, error) {
	err := s.transact(func(tx *sqlx.Tx) error {
		return tx.Get(&c, `INSERT INTO cameras VALUES (?1, ?2, ?3, ?4, ?5, ?7, ?7, ?6)
			ON CONFLICT (name) DO UPDATE SET role = ?3, strictness = ?4, blur = ?5, last_track = last_track + ?6,
				paused = iif(set_paused = ?7, paused, ?7), set_paused = ?7
			RETURNING id, paused, last_track - ?6 AS last_track`, uuid.NewString(), c.Name, c.Role, c.Strictness, c.Blur, tracks, c.SetPaused)
	})
	return c, err
}

// RenameCamera keeps its sightings with it. A removed camera that had the new name keeps its own, under a longer one.
func (s *Store) RenameCamera(from, to string) error {
	return s.transact(func(tx *sqlx.Tx) error {
		return execEach(tx, []any{from, to},
			"UPDATE cameras SET name = substr(name, 1, 55) || '-' || substr(id, 1, 8) WHERE name = ?2 AND name != ?1",
			"UPDATE cameras SET name = ?2 WHERE name = ?1")
	})
}

// ReserveTracks makes a camera's track numbers up to one the caller's.
func (s *Store) ReserveTracks(camera string, upTo int) error {
	_, err := s.exec("UPDATE cameras SET last_track = max(last_track, ?) WHERE name = ?", upTo, camera)
	return err
}

// Camera returns the camera of a name.
func (s *Store) Camera(name string) (c Camera, err error) {
	err = s.db.Get(&c, "SELECT * FROM cameras WHERE name = ?", name)
	return c, found(err)
}

// SetPaused moves a camera's pause switch.
func (s *Store) SetPaused(camera string, paused bool) error {
	_, err := s.exec("INSERT INTO cameras (id, name, paused) VALUES (?1, ?2, ?3) ON CONFLICT (name) DO UPDATE SET paused = ?3", uuid.NewString(), camera, paused)
	return err
}

// cameraID adds the camera if the disk was full when it started.
func cameraID(tx *sqlx.Tx, name string) (id string, err error) {
	if _, err := tx.Exec("INSERT OR IGNORE INTO cameras (id, name) VALUES (?, ?)", uuid.NewString(), name); err != nil {
		return "", err
	}
	err = tx.Get(&id, "SELECT id FROM cameras WHERE name = ?", name)
	return id, err
}
