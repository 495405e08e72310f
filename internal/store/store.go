// Package store keeps a data folder's SQLite database. A change is on disk when
// its method returns, and several processes may share a folder.
package store

import (
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/jmoiron/sqlx"
	_ "github.com/mattn/go-sqlite3" // the driver
)

// schema/N.sql takes a database from version N−1 to version N.
//
//go:embed schema/*.sql
var schema embed.FS

// Format is the newest version of the database. Each has its file in schema/.
const Format = 1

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
	dir   string // empty in memory
	locks []*os.File
}

// Open opens the database in dir, and makes both if need be.
func Open(dir string) (*Store, error) {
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
	s, err := open(address(path, settings+"&_journal_mode=WAL"), 0)
	if err != nil {
		using.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	s.dir, s.locks = dir, []*os.File{using}
	return s, nil
}

// Peek is like [Open], but where there is no database it makes none, and returns
// an empty store that lives in memory.
func Peek(dir string) (*Store, error) {
	if _, err := os.Stat(filepath.Join(dir, fileName)); errors.Is(err, fs.ErrNotExist) {
		return open("file::memory:?"+settings, 1)
	}
	return Open(dir)
}

func address(path, query string) string {
	return "file:" + url.PathEscape(filepath.Clean(path)) + "?" + query
}

func connect(address string, connections int) (*Store, error) {
	db, err := sqlx.Open("sqlite3", address)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	return &Store{db: db}, nil
}

func open(address string, connections int) (*Store, error) {
	s, err := connect(address, connections)
	if err != nil {
		return nil, err
	}
	if err := s.migrate(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func newer(version int) error {
	return fmt.Errorf("a newer facelive wrote it (format %d, and this one reads up to %d); upgrade facelive", version, Format)
}

func (s *Store) migrate() error {
	var version int
	if err := s.db.Get(&version, "PRAGMA user_version"); err != nil || version == Format {
		return err
	}
	return s.transact(func(tx *sqlx.Tx) error {
		// Another process may have got here first.
		if err := tx.Get(&version, "PRAGMA user_version"); err != nil {
			return err
		}
		if version > Format {
			return newer(version)
		}
		for version++; version <= Format; version++ {
			step, err := schema.ReadFile(fmt.Sprintf("schema/%d.sql", version))
			if err != nil {
				return err
			}
			if _, err := tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", step, version)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Store) transact(do func(*sqlx.Tx) error) error {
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

// erase runs a deletion, and then empties the write-ahead log, which still holds
// the pages as they were.
func (s *Store) erase(do func(*sqlx.Tx) error) error {
	if err := s.transact(do); err != nil {
		return err
	}
	// SQLite tells of a reader, or of another checkpoint, in a row and not by an error.
	for began := time.Now(); time.Since(began) < patience; time.Sleep(20 * time.Millisecond) {
		var busy, pages, moved int
		if err := s.db.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved); err != nil || busy == 0 {
			return err
		}
	}
	return errNotOverwritten
}

var (
	patience          = 30 * time.Second
	errNotOverwritten = errors.New("the change is made, but what it deletes is not yet overwritten on the disk, " +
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
	Revision   int64
	Erasures   int64
	UsedNeural bool `db:"used_neural"`
	// Groupings rises when faces move between strangers.
	Groupings int64
}

// State returns the counters as they are now.
func (s *Store) State() (State, error) {
	var state State
	err := s.db.Get(&state, "SELECT revision, erasures, used_neural, groupings FROM state")
	return state, err
}

// MarkNeural records that the folder has used the neural pack.
func (s *Store) MarkNeural() error {
	_, err := s.db.Exec("UPDATE state SET used_neural = 1")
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
