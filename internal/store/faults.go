package store

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/mattn/go-sqlite3"
)

var errDamaged = errors.New("the database is damaged")

// Explain adds to a failure of the database what it means, and what to do. Others pass as they are.
func Explain(err error) error {
	fault, _ := errors.AsType[sqlite3.Error](err)
	var advice string
	switch {
	case fault.Code == sqlite3.ErrFull, fault.SystemErrno == syscall.ENOSPC, fault.SystemErrno == syscall.EDQUOT, fault.ExtendedCode == ioErrorSharedMemorySize:
		advice = "The disk is full. What was stored before is safe: make room, and try again."
	case fault.Code == sqlite3.ErrReadonly, fault.Code == sqlite3.ErrCantOpen, fault.Code == sqlite3.ErrPerm:
		advice = "The data folder cannot be written to, which even reading needs. Check its owner, its permissions and whether its disk is read-only, or copy it and use --data-dir."
	case fault.Code == sqlite3.ErrCorrupt, fault.Code == sqlite3.ErrNotADB, errors.Is(err, errDamaged):
		advice = "The database is damaged. Keep a copy of the data folder, and then put a backup in its place with `facelive restore --force FILE`."
	case fault.Code == sqlite3.ErrBusy, fault.Code == sqlite3.ErrLocked:
		advice = "Another program has held the database for 30 seconds. Nothing was changed: try again when it has finished."
	case fault.Code == sqlite3.ErrIoErr:
		advice = "The disk has failed to read or write. Check it, and the room on it."
	default:
		return err
	}
	return fmt.Errorf("%w\n%s", err, advice)
}

// ioErrorSharedMemorySize is how a full disk shows while the database is opened. The driver has no name for it.
var ioErrorSharedMemorySize = sqlite3.ErrIoErr.Extend(19)
