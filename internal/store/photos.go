package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"

	"facelive/face"
	"facelive/recognize"
)

// Photo is one enrolled face.
type Photo struct {
	// ID is set only for one that is to keep the id that it had elsewhere.
	ID string `json:",omitempty"`
	// Digest tells the file that it came from.
	Digest string
	// Crop is a JPEG picture, and Detection is the face in it, as FoundBy saw it.
	Crop      []byte
	Detection face.Detection
	FoundBy   string
	// Vectors are from the pack FoundBy. They are not read back with the photo.
	Vectors recognize.Photo
}

// Digest returns what tells a file with these bytes from others.
func Digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// addPhotos takes the pack that made the vectors, or nothing if each photo's finder did.
func addPhotos(tx *sqlx.Tx, person, pack string, photos []Photo) error {
	for _, p := range photos {
		detection, err := json.Marshal(p.Detection)
		if err != nil {
			return err
		}
		id := cmp.Or(p.ID, uuid.NewString())
		if _, err := tx.Exec("INSERT OR IGNORE INTO photos VALUES (?, ?, ?, ?, ?, ?, ?)",
			id, person, p.Digest, time.Now().UnixMilli(), p.FoundBy, string(detection), p.Crop); err != nil {
			return err
		}
		if err := setVectors(tx, id, cmp.Or(pack, p.FoundBy), p.Vectors); err != nil {
			return err
		}
	}
	return nil
}

// Photo returns the photo with an id.
func (s *Store) Photo(id string) (Photo, error) {
	var p Photo
	var detection []byte
	err := s.db.QueryRow("SELECT digest, crop, detection, found_by FROM photos WHERE id = ?", id).Scan(&p.Digest, &p.Crop, &detection, &p.FoundBy)
	if err != nil {
		return p, found(err)
	}
	err = json.Unmarshal(detection, &p.Detection)
	return p, err
}

// PhotoIDs returns the ids of a person's photos, oldest first.
func (s *Store) PhotoIDs(person string) ([]string, error) {
	ids := []string{}
	err := s.db.Select(&ids, "SELECT id FROM photos WHERE person = ? ORDER BY rowid", person)
	return ids, err
}

// PhotoEntry says whose a photo is.
type PhotoEntry struct{ ID, Person, Name, Digest string }

// PhotoEntries lists everyone's photos, oldest first.
func (s *Store) PhotoEntries() (entries []PhotoEntry, err error) {
	err = s.db.Select(&entries, "SELECT photos.id, person, name, digest FROM photos JOIN people ON people.id = person ORDER BY photos.rowid")
	return entries, err
}

// MovePhoto gives a photo to another person.
func (s *Store) MovePhoto(id, person string) error {
	return changedOne(s.db.Exec("UPDATE photos SET person = ?1 WHERE id = ?2 AND EXISTS (SELECT 1 FROM people WHERE id = ?1)", person, id))
}

// ErasePhoto removes a photo, and all that was made from it, from the files.
func (s *Store) ErasePhoto(id string) error {
	return s.erase(func(tx *sqlx.Tx) error { return changedOne(tx.Exec("DELETE FROM photos WHERE id = ?", id)) })
}

// HasPhoto reports whether a person was enrolled from a file with this digest.
func (s *Store) HasPhoto(person, digest string) (bool, error) {
	var has bool
	err := s.db.Get(&has, "SELECT EXISTS (SELECT 1 FROM photos WHERE person = ? AND digest = ?)", person, digest)
	return has, err
}

// PhotosWithoutVectors returns the ids of the photos that a pack has not described.
func (s *Store) PhotosWithoutVectors(pack string) ([]string, error) {
	var ids []string
	err := s.db.Select(&ids, "SELECT id FROM photos WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE photo = id AND pack = ?)", pack)
	return ids, err
}

// SetVectors stores a pack's description of a photo, if the photo still exists.
func (s *Store) SetVectors(photo, pack string, vectors recognize.Photo) error {
	return setVectors(s.db, photo, pack, vectors)
}

func setVectors(db sqlx.Execer, photo, pack string, vectors recognize.Photo) error {
	_, err := db.Exec("INSERT OR IGNORE INTO vectors SELECT id, ?, ?, ? FROM photos WHERE id = ?", pack, len(vectors), packVectors(vectors), photo)
	return err
}

// Vectors returns a person's photos as a pack describes them, oldest first.
func (s *Store) Vectors(person, pack string) ([]recognize.Photo, error) {
	var rows []struct {
		Count   int
		Vectors []byte
	}
	err := s.db.Select(&rows, "SELECT count, vectors FROM photos JOIN vectors ON photo = id WHERE person = ? AND pack = ? ORDER BY photos.rowid", person, pack)
	photos := make([]recognize.Photo, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		photos[i], err = unpackVectors(rows[i].Vectors, rows[i].Count)
	}
	return photos, err
}

func packVectors(vectors []face.Vector) []byte {
	var packed []byte
	for _, v := range vectors {
		packed = append(packed, v.Pack()...)
	}
	return packed
}

// split parts so many packed vectors.
func split(packed []byte, count int) ([][]byte, error) {
	if count < 1 || len(packed) == 0 || len(packed)%count != 0 {
		return nil, errors.New("stored vectors are damaged")
	}
	return slices.Collect(slices.Chunk(packed, len(packed)/count)), nil
}

func unpackVectors(packed []byte, count int) ([]face.Vector, error) {
	chunks, err := split(packed, count)
	vectors := make([]face.Vector, len(chunks))
	for i := 0; i < len(chunks) && err == nil; i++ {
		vectors[i], err = face.Unpack(chunks[i])
	}
	if err != nil {
		return nil, err
	}
	return vectors, nil
}
