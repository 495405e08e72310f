package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
	"github.com/mattn/go-sqlite3"
)

// applicationID is "face" in ASCII. schema/1.sql puts it in the file's header.
const applicationID = 0x66616365

var errNoBackup = errors.New("it is not a facelive backup")

// Backup writes the database, as it stands at one moment, to a file. Other processes go
// on meanwhile. An earlier backup of that name is replaced only by a whole one.
func (s *Store) Backup(ctx context.Context, path string, withClips bool) error {
	if s.dir == "" {
		return errors.New("there is nothing to back up: the data folder has no database")
	}
	if err := s.CheckFolder(); err != nil {
		return err
	}
	folder, _ := os.Stat(filepath.Dir(path))
	if own, err := os.Stat(s.dir); err == nil && os.SameFile(own, folder) {
		return errors.New("a backup belongs outside the data folder, and best on another disk")
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 && errors.Is(inspect(path, false), errNoBackup) {
		return fmt.Errorf("%s would be overwritten, and %w", path, errNoBackup)
	}
	if hasBeenUsed(path) {
		return fmt.Errorf("%s would be overwritten, and it is a data folder's own database", path)
	}
	return replace(path, func(file *os.File) error {
		defer s.NoteTemporary(file.Name())()
		if _, err := s.db.ExecContext(ctx, "VACUUM INTO ?", file.Name()); err != nil {
			return err
		}
		if err := s.fitClips(file.Name(), withClips); err != nil {
			return err
		}
		return inspect(file.Name(), true)
	})
}

// hasBeenUsed tells a data folder's database from a backup: only it is marked for a write-ahead log.
func hasBeenUsed(path string) bool {
	const markAt, logged = 18, 2
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var mark [1]byte
	_, _ = file.ReadAt(mark[:], markAt) // a shorter file has no mark
	return mark[0] == logged
}

// replace puts a private file at a path, whole or not at all.
func replace(path string, fill func(*os.File) error) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if _, err := removeUnfinished(absolute); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(absolute, renameio.WithTempDir(filepath.Dir(absolute)), renameio.WithPermissions(0o600))
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", path, errors.Unwrap(err))
	}
	defer file.Cleanup()                               //nolint:errcheck // only after a failure is there anything to remove
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX) // tells it from one that a killed process has left
	if err := fill(file.File); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// inspect checks, without changing it, that a file is a database that this version can open.
func inspect(path string, thoroughly bool) error {
	s, err := connect(address(path, "immutable=1"), 1)
	if err != nil {
		return err
	}
	defer s.Close()
	var id, version int
	err = s.db.QueryRow("SELECT * FROM pragma_application_id, pragma_user_version").Scan(&id, &version)
	fault, _ := errors.AsType[sqlite3.Error](err)
	switch {
	case fault.Code == sqlite3.ErrCorrupt:
		return errDamaged
	case id != applicationID:
		return errNoBackup
	case version > Format:
		return newer(version)
	case thoroughly:
		return s.Check()
	}
	return nil
}

// ErrOccupied refuses to restore over a database unasked.
var ErrOccupied = errors.New("the data folder has a database, which would be lost")

// Restore puts a backup in a data folder, which no process may be using. It changes
// nothing unless the backup is whole.
func Restore(dir, backup string, force bool) error {
	from, err := os.Open(backup)
	if err != nil {
		return err
	}
	defer from.Close()
	if info, err := os.Stat(backup + "-wal"); err == nil && info.Size() > 0 {
		return fmt.Errorf("%s is a database in use, or a copy of one; make a backup of it with `facelive backup`", backup)
	}
	if err := inspect(backup, true); err != nil {
		return fmt.Errorf("%s cannot be restored: %v", backup, err) //nolint:errorlint // advice on a damaged data folder would mislead
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	alone, err := lock(dir, os.O_RDONLY, syscall.LOCK_EX, fmt.Errorf("facelive is using %s; stop it first", dir))
	if err != nil {
		return err
	}
	defer alone.Close()
	path := filepath.Join(dir, fileName)
	if _, err := os.Stat(path); err == nil && !force {
		return ErrOccupied
	}
	return replace(path, func(file *os.File) error {
		if _, err := io.Copy(file, from); err != nil {
			return err
		}
		// The old database's journal would be played into the new one.
		for _, suffix := range []string{"-wal", "-shm"} {
			if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return os.RemoveAll(filepath.Join(dir, "clips")) // nothing would tell of them any more
	})
}
