package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// lock takes a lock that lasts until the file is closed or the process ends. If
// another process is in the way, it returns inUse.
func lock(path string, flags, how int, inUse error) (*os.File, error) {
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil, err
	}
	// A file system that has no locks gives another error. SQLite's own still keep the data whole there.
	if err := syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		file.Close()
		return nil, inUse
	}
	return file, nil
}

// Claim makes this the folder's only process of a kind, such as a server, until the store is closed.
func (s *Store) Claim(kind string) error {
	file, err := lock(filepath.Join(s.dir, kind+".lock"), os.O_CREATE|os.O_RDWR, syscall.LOCK_EX, fmt.Errorf(
		"another `facelive %s` is using %s; stop it, or give this one another --data-dir. Other commands work beside it", kind, s.dir))
	if err == nil {
		s.locks = append(s.locks, file)
	}
	return err
}

// isClaimed reports whether any process, this one too, has claimed the folder for a kind.
func (s *Store) isClaimed(kind string) bool {
	file, err := lock(filepath.Join(s.dir, kind+".lock"), os.O_RDONLY, syscall.LOCK_SH, errInUse)
	if err == nil {
		file.Close()
	}
	return errors.Is(err, errInUse)
}
