package store

import (
	"errors"
	"io/fs"
	"os"
)

// fitClips makes the copy of the database at a path hold the segments' files, or else no trace of clips.
func (s *Store) fitClips(path string, with bool) error {
	backup, err := connect(address(path, "_secure_delete=on"), 1)
	if err != nil {
		return err
	}
	defer backup.Close()
	var ids []int64
	if err := backup.db.Select(&ids, "SELECT id FROM segments WHERE state = 'whole' AND ?", with); err != nil {
		return err
	}
	tx, err := backup.db.Beginx()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit
	for _, id := range ids {
		file, err := os.ReadFile(s.segmentFile(id))
		if err == nil {
			_, err = tx.Exec("INSERT INTO packed_segments VALUES (?, ?)", id, file)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // it may have been removed since
			return err
		}
	}
	if err := execEach(tx, nil, "DELETE FROM segments WHERE id NOT IN (SELECT id FROM packed_segments)"); err != nil {
		return err
	}
	return tx.Commit()
}

// unpackClips moves the files of a backup that was restored out of the database.
func (s *Store) unpackClips() error {
	var ids []int64
	if err := s.db.Select(&ids, "SELECT id FROM packed_segments"); err != nil || len(ids) == 0 {
		return err
	}
	if err := os.MkdirAll(s.ClipsFolder(), 0o700); err != nil {
		return err
	}
	for _, id := range ids {
		var file []byte
		err := found(s.db.Get(&file, "SELECT file FROM packed_segments WHERE id = ?", id))
		if err == nil {
			err = writeSynced(s.segmentFile(id), file)
		}
		if err == nil {
			_, err = s.exec("DELETE FROM packed_segments WHERE id = ?", id)
		}
		if err != nil && !errors.Is(err, ErrNotFound) { // another process may have done it
			return err
		}
	}
	if _, err := s.db.Exec("VACUUM"); err != nil {
		return err
	}
	return s.emptyLog()
}
