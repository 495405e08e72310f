// Package store keeps a data folder's SQLite database. A change is on disk when
// its method returns, and several processes may share a folder. schema/ describes the tables.
package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"

	"facelive/internal/base/jobs"
)

const (
	fileName = "facelive.db"
	// secure_delete overwrites what is deleted, and FULL makes a commit survive a power cut.
	settings = "_foreign_keys=on&_secure_delete=on&_synchronous=FULL&_busy_timeout=30000&_txlock=immediate&_stmt_cache_size=32"
)

// ErrNotFound means that an id or a name belongs to nothing.
var ErrNotFound = errors.New("not found")

// Store is safe for concurrent use.
type Store struct {
	db    *sqlx.DB
	dir   string      // empty in memory
	file  fs.FileInfo // of the database, as it was opened
	locks []*os.File
	swept []string // the leftovers that were removed as it was opened
}

// Open opens the database in dir, and makes both if need be. progress shows an upgrade from an earlier format.
func Open(dir string, progress jobs.Progress) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("the data folder cannot be made: %w", err)
	}
	using, err := lock(dir, os.O_RDONLY, syscall.LOCK_SH, fmt.Errorf("a backup is being restored into %s; try again when it is done", dir))
	if err != nil {
		return nil, err
	}
	// SQLite would make the file readable by all. Its journal copies this mode.
	path := filepath.Join(dir, fileName)
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}
	s, err := connect(address(path, settings+"&_journal_mode=WAL"), 0)
	if err != nil {
		using.Close()
		return nil, err
	}
	s.dir, s.locks = dir, []*os.File{using}
	s.file, _ = os.Stat(path) // if it is not there, SQLite says why
	err = s.upgrade(progress)
	if err == nil {
		err = s.unpackClips()
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	s.swept, _ = s.sweep() // erasing and `doctor` report what cannot be removed
	return s, nil
}

// Peek is like [Open], but where there is no database it makes none, and returns
// an empty store that lives in memory.
func Peek(dir string, progress jobs.Progress) (*Store, error) {
	if _, err := os.Stat(filepath.Join(dir, fileName)); !errors.Is(err, fs.ErrNotExist) {
		return Open(dir, progress)
	}
	s, err := connect("file::memory:?"+settings, 1)
	if err != nil {
		return nil, err
	}
	return s, s.upgrade(progress)
}

func address(path, query string) string {
	return "file:" + url.PathEscape(filepath.Clean(path)) + "?" + query
}

const driverName = "sqlite3-fullfsync"

// On macOS a plain fsync leaves a commit in the disk's cache, and a power cut may then damage the file.
// The driver's addresses have no option for that. Elsewhere it changes nothing.
func init() {
	sql.Register(driverName, &sqlite3.SQLiteDriver{ConnectHook: func(c *sqlite3.SQLiteConn) error {
		_, err := c.Exec("PRAGMA fullfsync = ON", nil)
		return err
	}})
}

func connect(address string, connections int) (*Store, error) {
	db, err := sqlx.Open(driverName, address)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	return &Store{db: db}, nil
}

// ErrFolderGone means that the database is no longer where it was opened. SQLite would go on
// writing to the file that nobody can find.
var ErrFolderGone = errors.New("the data folder has been removed or replaced, so nothing can be stored; put it back, and start facelive again")

// CheckFolder returns [ErrFolderGone], or nil.
func (s *Store) CheckFolder() error {
	if s.file == nil {
		return nil
	}
	now, err := os.Stat(filepath.Join(s.dir, fileName))
	if err != nil || !os.SameFile(now, s.file) {
		return ErrFolderGone
	}
	return nil
}

// transact makes every change to the database.
func (s *Store) transact(do func(*sqlx.Tx) error) error {
	if err := s.CheckFolder(); err != nil {
		return err
	}
	tx, err := s.db.Beginx()
	if err != nil {
		return err
	}
	if err := do(tx); err != nil {
		_ = tx.Rollback() // the first error is the one that explains
		return err
	}
	return tx.Commit()
}

// exec is a change of one statement.
func (s *Store) exec(statement string, args ...any) (result sql.Result, err error) {
	err = s.transact(func(tx *sqlx.Tx) error {
		result, err = tx.Exec(statement, args...)
		return err
	})
	return result, err
}

// execEach runs statements that share their arguments, which they name as ?1, ?2 and so on.
func execEach(tx *sqlx.Tx, args []any, statements ...string) error {
	for _, statement := range statements {
		if _, err := tx.Exec(statement, args...); err != nil {
			return err
		}
	}
	return nil
}

// list is an argument for "IN (SELECT value FROM json_each(?))".
func list(values []string) string {
	encoded, _ := json.Marshal(append([]string{}, values...)) // strings always encode
	return string(encoded)
}

// erase runs a deletion, and then overwrites what it deleted wherever the files still hold it.
func (s *Store) erase(do func(*sqlx.Tx) error) error {
	if err := s.transact(do); err != nil {
		return err
	}
	return errors.Join(s.removeGone(), s.emptyLog())
}

// emptyLog empties the write-ahead log, which holds pages as they were. That stops all writers
// while it waits for readers, so it tries often and waits only briefly each time.
func (s *Store) emptyLog() error {
	ctx := context.Background()
	connection, err := s.db.Connx(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	if _, err := connection.ExecContext(ctx, "PRAGMA busy_timeout = 20; PRAGMA wal_checkpoint(PASSIVE)"); err != nil {
		return err
	}
	defer connection.ExecContext(ctx, "PRAGMA busy_timeout = 30000") //nolint:errcheck // it reads no file
	for began := time.Now(); time.Since(began) < longestWaitForReaders; time.Sleep(100 * time.Millisecond) {
		// SQLite tells of a reader, or of another checkpoint, in a row and not by an error.
		var busy, pages, moved int
		if err := connection.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved); err != nil || busy == 0 {
			return err
		}
	}
	return errNotOverwritten
}

var (
	longestWaitForReaders = 30 * time.Second
	errNotOverwritten     = errors.New("the change is made, but what it deletes is not yet overwritten on the disk, " +
		"since another program, such as a backup, is reading the database; that happens at the next erasure, or when facelive stops")
)

// changedOne turns a statement that touched no row into [ErrNotFound].
func changedOne(result sql.Result, err error) error {
	if err != nil {
		return err
	}
	if n, err := result.RowsAffected(); err != nil || n > 0 {
		return err
	}
	return ErrNotFound
}

// found turns a query that gave no row into [ErrNotFound].
func found(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// State holds a data folder's counters.
type State struct {
	// Revision rises with any change that a recogniser must see.
	Revision int64
	// Erasures rises when a photo is erased, and Purges when a user erases a person, a stranger or a sighting.
	Erasures, Purges int64
	UsedNeural       bool `db:"used_neural"`
	// Groupings rises when faces move between strangers.
	Groupings int64
}

// State returns the counters as they are now.
func (s *Store) State() (State, error) {
	var state State
	err := s.db.Get(&state, "SELECT revision, erasures, purges, used_neural, groupings FROM state")
	return state, err
}

// MarkNeural records that the folder has used the neural pack.
func (s *Store) MarkNeural() error {
	_, err := s.exec("UPDATE state SET used_neural = 1")
	return err
}

// Check has SQLite look over the whole file.
func (s *Store) Check() error {
	var result string
	if err := s.db.Get(&result, "PRAGMA quick_check(1)"); err != nil || result == "ok" {
		return err
	}
	return fmt.Errorf("%w: %s", errDamaged, result)
}

// Close closes the database.
func (s *Store) Close() error {
	err := s.db.Close()
	for _, file := range s.locks {
		file.Close()
	}
	return err
}
