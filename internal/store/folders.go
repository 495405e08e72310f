package store

import "github.com/jmoiron/sqlx"

// Folders returns the paths of those that were added in the web app.
func (s *Store) Folders() (paths []string, err error) {
	err = s.db.Select(&paths, "SELECT path FROM folders ORDER BY path")
	return paths, err
}

// AddFolder adds one in place of some others.
func (s *Store) AddFolder(path string, replaced []string) error {
	return s.transact(func(tx *sqlx.Tx) error {
		return execEach(tx, []any{path, list(replaced)}, "DELETE FROM folders WHERE path IN (SELECT value FROM json_each(?2))", "INSERT OR IGNORE INTO folders VALUES (?1)")
	})
}

// RemoveFolder leaves what was indexed in it.
func (s *Store) RemoveFolder(path string) error {
	return changedOne(s.exec("DELETE FROM folders WHERE path = ?", path))
}

// CountBelow counts the indexed files at or below a path, and their tracks.
func (s *Store) CountBelow(path string) (files, tracks int, err error) {
	// The character after / is 0.
	err = s.db.QueryRow(`WITH below AS (SELECT video FROM files WHERE path = ?1 OR path > rtrim(?1, '/') || '/' AND path < rtrim(?1, '/') || '0')
		SELECT (SELECT count(*) FROM below), (SELECT count(*) FROM sightings WHERE video IN below AND NOT expired)`, path).Scan(&files, &tracks)
	return files, tracks, err
}

// IndexedFile is a file, with its video's pack and first path.
type IndexedFile struct {
	File
	Pack, Source string
}

// IndexedFiles returns all.
func (s *Store) IndexedFiles() (files []IndexedFile, err error) {
	err = s.db.Select(&files, "SELECT path, video, size, modified, pack, source FROM files JOIN videos ON id = video")
	return files, err
}

// BadFile is a watched file that could not be read, with no video set.
type BadFile struct {
	File
	Reason string
	Tries  int
	Tried  Moment
}

// BadFiles returns all, in order of path.
func (s *Store) BadFiles() (files []BadFile, err error) {
	err = s.db.Select(&files, "SELECT * FROM bad_files ORDER BY path")
	return files, err
}

// AddBadFile counts a try at a file. One that has changed starts again.
func (s *Store) AddBadFile(f File, reason string) error {
	_, err := s.exec(`INSERT INTO bad_files VALUES (?1, ?2, ?3, ?4, 1, ?5) ON CONFLICT (path) DO UPDATE
		SET tries = iif(size = ?2 AND modified = ?3, tries + 1, 1), size = ?2, modified = ?3, reason = ?4, tried = ?5`, f.Path, f.Size, f.Modified, reason, now())
	return err
}

// DropBadFiles forgets that some files were bad.
func (s *Store) DropBadFiles(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return s.transact(func(tx *sqlx.Tx) error {
		for _, path := range paths { // a path need be no text that JSON can carry
			if _, err := tx.Exec("DELETE FROM bad_files WHERE path = ?", path); err != nil {
				return err
			}
		}
		return nil
	})
}

// MarkForgotten records the sizes and times of some files, until they are indexed again.
func (s *Store) MarkForgotten(files []File) error {
	return s.transact(func(tx *sqlx.Tx) error {
		for _, f := range files {
			if _, err := tx.Exec("INSERT OR IGNORE INTO forgotten_files VALUES (?, ?)", f.Size, f.Modified); err != nil {
				return err
			}
		}
		return nil
	})
}

// ForgottenFiles returns what [Store.MarkForgotten] has recorded.
func (s *Store) ForgottenFiles() (files []File, err error) {
	err = s.db.Select(&files, "SELECT size, modified FROM forgotten_files")
	return files, err
}
