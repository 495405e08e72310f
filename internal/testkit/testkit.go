// Package testkit is the set-up that tests share. Tests run on the neural pack if
// FACELIVE_MODELS_DIR names its files, and otherwise on the classic one.
package testkit

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"facelive/internal/base/jobs"
	"facelive/internal/engine/enroll"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/openblas"
	"facelive/internal/store"
	"facelive/models"
)

func init() {
	openblas.Install()
	os.Setenv("FACELIVE_OFFLINE", "1")
}

// PackName returns the best pack at hand.
func PackName() string {
	if os.Getenv("FACELIVE_MODELS_DIR") == "" {
		return models.Classic
	}
	return models.Neural
}

// NeedNeural skips a test that the classic pack cannot pass.
func NeedNeural(t testing.TB) {
	t.Helper()
	if PackName() != models.Neural {
		t.Skip("this needs the neural pack: set FACELIVE_MODELS_DIR")
	}
}

var packs sync.Map

// SharedPack opens a built-in pack once for all tests, since loading its networks takes a second. Nobody may close it.
func SharedPack(name string) (*models.Pack, error) {
	dir := os.Getenv("FACELIVE_MODELS_DIR")
	open, _ := packs.LoadOrStore([2]string{name, dir}, sync.OnceValues(func() (*models.Pack, error) { return models.Open(name, dir) }))
	return open.(func() (*models.Pack, error))()
}

// Pack is like [SharedPack].
func Pack(t testing.TB, name string) *models.Pack {
	t.Helper()
	pack, err := SharedPack(name)
	require.NoError(t, err)
	return pack
}

// Store opens a data folder until the test ends.
func Store(t testing.TB, dir string) *store.Store {
	t.Helper()
	s, err := store.Open(dir, jobs.Silent)
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// Library returns an empty library on the best pack at hand.
func Library(t testing.TB) *gallery.Library {
	t.Helper()
	return gallery.New(Store(t, t.TempDir()), Pack(t, PackName()))
}

// Enrol adds a photo to a person, and brings the library's snapshot up to date.
func Enrol(t testing.TB, l *gallery.Library, name string, photo []byte) store.Person {
	t.Helper()
	e, err := enroll.New(t.Context(), l, enroll.Options{Force: true}, jobs.Silent)
	require.NoError(t, err)
	person, err := e.Person(name)
	require.NoError(t, err)
	offer := e.Read(t.Context(), person, File(t, t.TempDir(), "photo.jpg", photo))
	require.NoError(t, offer.Err)
	person, err = l.Store.Enrol(store.Enrolment{Person: person, Asked: true, Photos: offer.Photos, Network: l.Pack.Network()})
	require.NoError(t, err)
	require.NoError(t, l.Update(t.Context(), jobs.Silent))
	return person
}

// File writes a file below dir, with any folders in its name, and returns its path.
func File(t testing.TB, dir, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

// Shared returns a path below ../shared/data, and skips the test if it is not there.
func Shared(t testing.TB, name string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(here), "../../../shared/data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("this needs ../shared/data/%s, which is not part of the repository", name)
	}
	return path
}

// Row is a line of an expected.tsv.
type Row struct{ Path, Expected string }

// Expected reads the expected.tsv of a folder below ../shared/data.
func Expected(t testing.TB, folder string) []Row {
	t.Helper()
	dir := Shared(t, folder)
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	require.NoError(t, err)
	var rows []Row
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		name, expected, _ := strings.Cut(line, "\t")
		rows = append(rows, Row{filepath.Join(dir, name), expected})
	}
	require.NotEmpty(t, rows)
	return rows
}
