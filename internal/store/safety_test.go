package store

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/recognize"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// withAda returns a store with one connection, so that a pragma holds for all that it does.
func withAda(t *testing.T) *Store {
	s, err := Open(filepath.Join(t.TempDir(), "a b?#%"), jobs.Silent)
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	s.db.SetMaxOpenConns(1)
	_, err = s.AddPerson("Ada", false)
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
		_, err := s.Enrol(Enrolment{Person: Person{Name: "Bob"}, Photos: []Photo{{Crop: make([]byte, 1<<20)}}})
		assert.ErrorContains(t, Explain(err), advice)
		assertOnlyAda(t, s)
	}
}

func TestABusyDatabaseSaysSo(t *testing.T) {
	s := withAda(t)
	other, err := Open(s.dir, jobs.Silent)
	require.NoError(t, err)
	defer other.Close()
	tx := other.db.MustBegin()
	s.db.MustExec("PRAGMA busy_timeout = 1")
	_, err = s.AddPerson("Bob", false)
	assert.ErrorContains(t, Explain(err), "Another program")
	require.NoError(t, tx.Rollback())
	assertOnlyAda(t, s)
}

func TestErasingSaysSoIfAReaderKeepsTheOldPages(t *testing.T) {
	s := withAda(t)
	other, err := Open(s.dir, jobs.Silent)
	require.NoError(t, err)
	defer other.Close()
	rows, err := other.db.Query("SELECT * FROM settings")
	require.NoError(t, err)
	defer rows.Close()
	require.True(t, rows.Next())
	defer func(usual time.Duration) { longestWaitForReaders = usual }(longestWaitForReaders)
	longestWaitForReaders = 50 * time.Millisecond
	s.db.MustExec("PRAGMA busy_timeout = 1")
	ada, _ := s.Find("Ada")
	assert.ErrorIs(t, s.Erase(ada.ID, nil), errNotOverwritten)
	assert.NoError(t, rows.Err())
}

func TestErasingTakesTheTriesAtAPIN(t *testing.T) {
	s := withAda(t)
	ada, _ := s.Find("Ada")
	s.db.MustExec("INSERT INTO members (person, badge_key) VALUES (?, 'a7'); INSERT INTO pin_attempts VALUES ('a7', '', 0), ('b8', '', 0)", ada.ID)
	require.NoError(t, s.Erase(ada.ID, nil))
	var left []string
	require.NoError(t, s.db.Select(&left, "SELECT badge_key FROM pin_attempts"))
	assert.Equal(t, []string{"b8"}, left)
}

func TestABackupReplacesNoDataFolder(t *testing.T) {
	s, other := withAda(t), withAda(t)
	require.NoError(t, other.Close())
	assert.ErrorContains(t, s.Backup(t.Context(), filepath.Join(other.dir, fileName), false), "a data folder's own database")
	for elsewhere, i := filepath.Join(t.TempDir(), fileName), 0; i < 2; i++ {
		assert.NoError(t, s.Backup(t.Context(), elsewhere, false))
	}
}

func TestDamagedAndNewerFilesAreRefusedAndLeftAsTheyAre(t *testing.T) {
	s, backup := withAda(t), filepath.Join(t.TempDir(), "backup")
	require.NoError(t, s.Backup(t.Context(), backup, false))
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
		s, err := Open(s.dir, jobs.Silent)
		if err == nil {
			_, err = s.People()
			assert.Error(t, s.Backup(t.Context(), backup, false), "a good backup is not replaced")
			s.Close()
		}
		assert.ErrorContains(t, Explain(err), c.opens)
		assert.Regexp(t, c.restore, fmt.Sprint(Restore(t.TempDir(), path, true)))
		after, _ := os.ReadFile(path)
		assert.True(t, bytes.Equal(c.data, after), c.opens)
	}
	assert.ErrorIs(t, Restore(s.dir, backup, false), ErrOccupied)
	require.NoError(t, Restore(s.dir, backup, true))
	s, err = Open(s.dir, jobs.Silent)
	require.NoError(t, err)
	defer s.Close()
	assertOnlyAda(t, s)
}

func TestHeldCoversEveryTableThatNamesAPerson(t *testing.T) {
	s := withAda(t)
	var tables []string
	require.NoError(t, s.db.Select(&tables, `SELECT DISTINCT t.name FROM sqlite_schema AS t, pragma_foreign_key_list(t.name) AS k
		WHERE k."table" = 'people' AND t.name NOT IN ('centres', 'profiles', 'judged_people')`)) // these are derived
	require.NotEmpty(t, tables)
	for _, table := range tables {
		assert.Contains(t, held, table)
	}
}

func TestFormatIsTheLastSchema(t *testing.T) {
	steps, err := scripts.ReadDir("schema")
	require.NoError(t, err)
	assert.Len(t, steps, Format)
}

func TestNothingIsReportedStoredOnceTheFolderHasGone(t *testing.T) {
	for _, replaced := range []bool{false, true} {
		s := withAda(t)
		ada, _ := s.Find("Ada")
		require.NoError(t, os.RemoveAll(s.dir))
		if replaced {
			openIn(t, s.dir)
		}
		_, errRecord := s.AddRecord(Record{Person: ada.ID}, "")
		for _, err := range []error{errRecord, s.Rename(ada.ID, "Bob"), s.SetPaused("door", true), s.Backup(t.Context(), filepath.Join(t.TempDir(), "b"), false)} {
			assert.ErrorIs(t, err, ErrFolderGone)
		}
	}
}

func TestWhatAKilledBackupOrRestoreLeftIsRemoved(t *testing.T) {
	s, elsewhere := withAda(t), t.TempDir()
	leave := func(path string) string {
		require.NoError(t, os.WriteFile(path, []byte("crops"), 0o600))
		return path
	}
	note := func(path string) {
		require.NoError(t, os.WriteFile(filepath.Join(s.dir, "temporary-"+filepath.Base(path)+".note"), []byte(path), 0o600))
	}
	restored, backedUp := leave(filepath.Join(s.dir, ".facelive.db1234567890")), leave(filepath.Join(elsewhere, ".monday1234567890"))
	underWay, letter := leave(filepath.Join(elsewhere, ".tuesday1234567890")), leave(filepath.Join(elsewhere, "letter.txt"))
	note(backedUp)
	note(letter)
	defer s.NoteTemporary(underWay)()
	ada, _ := s.Find("Ada")
	require.NoError(t, s.Erase(ada.ID, nil))
	assert.NoFileExists(t, restored)
	assert.NoFileExists(t, backedUp)
	assert.FileExists(t, underWay)
	assert.FileExists(t, letter)

	unnoted := leave(filepath.Join(elsewhere, ".friday1234567890"))
	require.NoError(t, s.Backup(t.Context(), filepath.Join(elsewhere, "friday"), false))
	assert.NoFileExists(t, unnoted)

	note(filepath.Join(elsewhere, "unplugged", ".sunday1234567890"))
	_, err := s.Sweep()
	assert.ErrorContains(t, err, "attach its disk")
}

func TestACheckInIsStoredWhileExpiryWaitsForAReader(t *testing.T) {
	dir := t.TempDir()
	s := openIn(t, dir)
	ada := add(t, s, "Ada", nil)
	see(t, s, "visit", 1, recognize.Unknown, Person{})
	reader, err := openIn(t, dir).db.Query("SELECT * FROM settings")
	require.NoError(t, err)
	require.True(t, reader.Next())
	expired := make(chan error, 1)
	go func() { expired <- s.ExpireSightings(time.Now(), time.Now()) }()
	for range 10 {
		time.Sleep(20 * time.Millisecond)
		_, err := s.AddRecord(Record{Person: ada.ID}, "")
		require.NoError(t, err)
	}
	require.Empty(t, expired, "it still waits")
	require.NoError(t, errors.Join(reader.Err(), reader.Close()))
	assert.NoError(t, <-expired)
}

// Rows that grow and shrink are moved between pages, and no copy may stay where they lay.
func TestErasingLeavesNothingInABusyDatabase(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	s := openIn(t, dir)
	var all []Person
	for i := range 8 {
		all = append(all, add(t, s, fmt.Sprint("Person ", i), nil))
	}
	var ids []string
	means := map[string][]byte{}
	for v := range 30 {
		tracks := make([]Track, 100)
		for i := range tracks {
			vector := make(face.Vector, 256)
			for k := range vector {
				vector[k] = float32(random.NormFloat64())
			}
			tracks[i] = Track{Number: i, Start: float64(2 * i), End: float64(2*i + 1), Samples: []face.Sample{{Vector: vector, Quality: 1}}, Best: Photo{Crop: vector.Pack()}}
			ids = append(ids, trackID(fmt.Sprint(v), i))
			means[ids[len(ids)-1]] = vector.Pack()[100:132]
		}
		require.NoError(t, s.AddVideo(Video{ID: fmt.Sprint(v)}, File{Path: fmt.Sprint(v), Video: fmt.Sprint(v)}, Reading{Network: network, Tracks: tracks}))
	}
	for range 3 {
		var opinions []Opinion
		for _, i := range random.Perm(len(ids)) {
			opinions = append(opinions, Opinion{Sighting: ids[i], Verdict: recognize.Verdict{Status: recognize.Known, Person: all[random.IntN(len(all))].ID}})
		}
		require.NoError(t, s.SetOpinions(opinions))
	}
	for _, p := range all[:4] {
		theirs, err := s.OwnSightings(p.ID)
		require.NoError(t, err)
		require.NoError(t, s.Erase(p.ID, nil))
		files, vectors := allBytes(t, dir), 0
		for _, id := range theirs {
			vectors += bytes.Count(files, means[id])
		}
		assert.Equal(t, []int{0, 0}, []int{bytes.Count(files, []byte(p.ID)), vectors})
	}
}

func TestCommitsAreFlushedPastTheDisksCache(t *testing.T) {
	s, err := Open(t.TempDir(), jobs.Silent)
	require.NoError(t, err)
	defer s.Close()
	var on bool
	require.NoError(t, s.db.Get(&on, "PRAGMA fullfsync"))
	assert.True(t, on)
}
