package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// withAda returns a store with one connection, so that a pragma holds for all that it does.
func withAda(t *testing.T) *Store {
	s, err := Open(filepath.Join(t.TempDir(), "a b?#%"))
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	s.db.SetMaxOpenConns(1)
	_, err = s.Enrol(Person{Name: "Ada"}, false, nil)
	require.NoError(t, err)
	return s
}

func assertOnlyAda(t *testing.T, s *Store) {
	t.Helper()
	people, err := s.People()
	require.NoError(t, err)
	require.Len(t, people, 1)
	assert.Equal(t, "Ada", people[0].Name)
	assert.NoError(t, s.Check())
}

func TestAFullOrReadOnlyDatabaseSaysSoAndLosesNothing(t *testing.T) {
	for pragma, advice := range map[string]string{"max_page_count = 1": "The disk is full", "query_only = 1": "cannot be written to"} {
		s := withAda(t)
		s.db.MustExec("PRAGMA " + pragma)
		_, err := s.Enrol(Person{Name: "Bob"}, false, []Photo{{Crop: make([]byte, 1<<20)}})
		assert.ErrorContains(t, Explain(err), advice)
		assertOnlyAda(t, s)
	}
}

func TestABusyDatabaseSaysSo(t *testing.T) {
	s := withAda(t)
	other, err := Open(s.dir)
	require.NoError(t, err)
	defer other.Close()
	tx := other.db.MustBegin()
	s.db.MustExec("PRAGMA busy_timeout = 1")
	_, err = s.Enrol(Person{Name: "Bob"}, false, nil)
	assert.ErrorContains(t, Explain(err), "Another program")
	require.NoError(t, tx.Rollback())
	assertOnlyAda(t, s)
}

func TestErasingSaysSoIfAReaderKeepsTheOldPages(t *testing.T) {
	s := withAda(t)
	other, err := Open(s.dir)
	require.NoError(t, err)
	defer other.Close()
	rows, err := other.db.Query("SELECT * FROM settings")
	require.NoError(t, err)
	defer rows.Close()
	require.True(t, rows.Next())
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = 50 * time.Millisecond
	s.db.MustExec("PRAGMA busy_timeout = 1")
	ada, _ := s.Find("Ada")
	assert.ErrorIs(t, s.Erase(ada.ID), errNotOverwritten)
	assert.NoError(t, rows.Err())
}

func TestErasingTakesTheTriesAtAPIN(t *testing.T) {
	s := withAda(t)
	ada, _ := s.Find("Ada")
	s.db.MustExec("INSERT INTO members (person, badge_key) VALUES (?, 'a7'); INSERT INTO pin_attempts VALUES ('a7', '', 0), ('b8', '', 0)", ada.ID)
	require.NoError(t, s.Erase(ada.ID))
	var left []string
	require.NoError(t, s.db.Select(&left, "SELECT badge_key FROM pin_attempts"))
	assert.Equal(t, []string{"b8"}, left)
}

func TestABackupReplacesNoDataFolder(t *testing.T) {
	s, other := withAda(t), withAda(t)
	require.NoError(t, other.Close())
	assert.ErrorContains(t, s.Backup(t.Context(), filepath.Join(other.dir, fileName)), "a data folder's own database")
	for elsewhere, i := filepath.Join(t.TempDir(), fileName), 0; i < 2; i++ {
		assert.NoError(t, s.Backup(t.Context(), elsewhere))
	}
}

func TestDamagedAndNewerFilesAreRefusedAndLeftAsTheyAre(t *testing.T) {
	s, backup := withAda(t), filepath.Join(t.TempDir(), "backup")
	require.NoError(t, s.Backup(t.Context(), backup))
	require.NoError(t, s.Close())
	path := filepath.Join(s.dir, fileName)
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	const page, versionAt = 4096, 63
	newer, holed := bytes.Clone(whole), bytes.Clone(whole)
	newer[versionAt] = Format + 1
	copy(holed[page:], bytes.Repeat([]byte("x"), 3*page))

	for _, c := range []struct {
		data           []byte
		opens, restore string
	}{
		{newer, "upgrade facelive", "upgrade facelive"}, {holed, "facelive restore", "damaged|malformed"},
		{whole[:len(whole)/2], "facelive restore", "damaged"}, {[]byte("a letter"), "facelive restore", "not a facelive backup"},
	} {
		require.NoError(t, os.WriteFile(path, c.data, 0o600))
		s, err := Open(s.dir)
		if err == nil {
			_, err = s.People()
			assert.Error(t, s.Backup(t.Context(), backup), "a good backup is not replaced")
			s.Close()
		}
		assert.ErrorContains(t, Explain(err), c.opens)
		assert.Regexp(t, c.restore, fmt.Sprint(Restore(t.TempDir(), path, true)))
		after, _ := os.ReadFile(path)
		assert.True(t, bytes.Equal(c.data, after), c.opens)
	}
	assert.ErrorIs(t, Restore(s.dir, backup, false), ErrOccupied)
	require.NoError(t, Restore(s.dir, backup, true))
	s, err = Open(s.dir)
	require.NoError(t, err)
	defer s.Close()
	assertOnlyAda(t, s)
}

func TestHeldCoversEveryTableThatNamesAPerson(t *testing.T) {
	s := withAda(t)
	var tables []string
	require.NoError(t, s.db.Select(&tables, `SELECT DISTINCT t.name FROM sqlite_schema AS t, pragma_foreign_key_list(t.name) AS k
		WHERE k."table" = 'people' AND t.name NOT IN ('centres', 'profiles', 'labelled')`)) // these are derived
	require.NotEmpty(t, tables)
	for _, table := range tables {
		assert.Contains(t, held, table)
	}
}

func TestFormatIsTheLastSchema(t *testing.T) {
	steps, err := schema.ReadDir("schema")
	require.NoError(t, err)
	assert.Len(t, steps, Format)
}
