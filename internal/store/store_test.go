package store

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/recognize"
)

const network = "test"

func openIn(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir, jobs.Silent)
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// photo has a crop of several pages, by which it can be found in a file.
func photo(mark string) []Photo {
	return []Photo{{
		Digest: mark, Crop: bytes.Repeat([]byte("crop:"+mark), 2000), FoundBy: network,
		Detection: face.Detection{Box: face.Box{X: 1, Y: 2, W: 3, H: 4}}, Vectors: recognize.Photo{{1, 0}, {0, 1}},
	}}
}

func add(t *testing.T, s *Store, name string, photos []Photo) Person {
	t.Helper()
	p, err := s.Enrol(Enrolment{Person: Person{Name: name, Namesake: true}, Photos: photos, Network: network})
	require.NoError(t, err)
	return p
}

func mergeErr(s *Store, from, into string) error {
	_, err := s.Merge(from, into, "test", nil)
	return err
}

func everyone(t *testing.T, s *Store) []Person {
	t.Helper()
	people, err := s.People()
	require.NoError(t, err)
	return people
}

func TestCleanName(t *testing.T) {
	for given, want := range map[string]string{
		"Zoe\u0308": "Zoë", " Ada \t\u00a0Lovelace\n": "Ada Lovelace", "<b>x</b>": "<b>x</b>", "李明": "李明", "O'Neil; --": "O'Neil; --",
	} {
		got, err := CleanName(given)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, bad := range []string{"", " \t", "Zo\xeb", "a\x1b[0m", strings.Repeat("é", maxNameLength+1)} {
		_, err := CleanName(bad)
		assert.ErrorAs(t, err, new(NameError), "%q", bad)
	}
}

func TestFind(t *testing.T) {
	s := openIn(t, t.TempDir())
	zoe, lower, upper := add(t, s, "Zoe\u0308", nil), add(t, s, "sam", nil), add(t, s, "Sam", nil)
	assert.Equal(t, "Zoë", zoe.Name)
	lower.Tag = lower.ID[:4] // now that there is another
	for given, want := range map[string]Person{
		"Zoë": zoe, "ZOE\u0308": zoe, zoe.ID: zoe, strings.ToUpper(zoe.ID): zoe, "sam": lower, "Sam": upper,
	} {
		got, err := s.Find(given)
		require.NoError(t, err)
		assert.Equal(t, want, got, given)
	}
	_, err := s.Find("Zoe")
	assert.ErrorIs(t, err, ErrNotFound)
	_, err = s.Find("SAM")
	assert.ErrorContains(t, err, lower.ID+", "+upper.ID)
}

func TestEnrolJoinsAPersonUnlessANamesakeIsMeant(t *testing.T) {
	s := openIn(t, t.TempDir())
	ada := add(t, s, "Ada", photo("a"))
	same, err := s.Enrol(Enrolment{Person: Person{Name: "ada"}, Photos: photo("b"), Network: network})
	require.NoError(t, err)
	assert.Equal(t, Person{ID: ada.ID, Name: "Ada", Photos: 2}, same)

	namesake := add(t, s, "Ada", photo("c"))
	_, err = s.Enrol(Enrolment{Person: Person{Name: "Ada"}, Photos: photo("d"), Network: network})
	assert.ErrorContains(t, err, ada.ID+", "+namesake.ID)
	same.Tag = same.ID[:4]
	assert.Equal(t, []Person{same, namesake}, everyone(t, s))
}

func TestPhotosOutlastTheProcess(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "100% new? #1")
	first := openIn(t, dir)
	ada := add(t, first, "Ada", photo("a"))
	require.NoError(t, first.Close())

	s, want := openIn(t, dir), photo("a")[0]
	ids, err := s.PhotosWithoutVectors("another")
	require.NoError(t, err)
	require.Len(t, ids, 1)
	got, err := s.Photo(ids[0])
	require.NoError(t, err)
	vectors, err := s.Vectors(ada.ID, network)
	require.NoError(t, err)
	got.Vectors = vectors[0]
	assert.Equal(t, want, got)

	for path, mode := range map[string]os.FileMode{dir: 0o700, filepath.Join(dir, fileName): 0o600} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode().Perm())
	}
}

func TestPeekMakesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	s, err := Peek(dir, jobs.Silent)
	require.NoError(t, err)
	defer s.Close()
	assert.Empty(t, everyone(t, s))
	assert.NoDirExists(t, dir)
}

func TestRenameAndMerge(t *testing.T) {
	s := openIn(t, t.TempDir())
	ada, other := add(t, s, "Ada", photo("a")), add(t, s, "A. Lovelace", photo("b"))
	assert.ErrorIs(t, mergeErr(s, ada.ID, ada.ID), ErrSamePerson)
	assert.ErrorIs(t, mergeErr(s, ada.ID, "nobody"), ErrNotFound)
	assert.ErrorIs(t, mergeErr(s, "nobody", ada.ID), ErrNotFound)
	assert.ErrorIs(t, s.Rename("nobody", "Ada"), ErrNotFound)

	require.NoError(t, mergeErr(s, other.ID, ada.ID))
	require.NoError(t, s.Rename(ada.ID, " Ada  King"))
	assert.Equal(t, []Person{{ID: ada.ID, Name: "Ada King", Photos: 2}}, everyone(t, s))
}

func TestEraseLeavesNothingInTheFiles(t *testing.T) {
	dir := t.TempDir()
	s := openIn(t, dir)
	openIn(t, dir) // as a running camera would, which keeps the log from being deleted
	gone := add(t, s, "Wilhelmina", photo("gone"))
	add(t, s, "Bartholomew", photo("kept"))
	require.NoError(t, s.SetShared(network, Shared{People: 2, Model: []byte("shared-model")}, 0))
	require.NoError(t, s.SetProfile(Edition{gone.ID, 1}, 1, []byte("her-profile")))
	holds := func(text string) bool {
		paths, _ := filepath.Glob(filepath.Join(dir, "*"))
		var all []byte
		for _, path := range paths {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			all = append(all, data...)
		}
		return bytes.Contains(all, []byte(text))
	}
	traces := []string{"Wilhelmina", "wilhelmina", gone.ID, "crop:gone", "shared-model", "her-profile"}
	for _, trace := range traces {
		require.True(t, holds(trace), trace)
	}

	require.NoError(t, s.Erase(gone.ID, nil))
	for _, trace := range traces {
		assert.False(t, holds(trace), trace)
	}
	assert.True(t, holds("crop:kept"))
	assert.ErrorIs(t, s.Erase(gone.ID, nil), ErrNotFound)
}

func TestANewerSchemaIsRefused(t *testing.T) {
	dir := t.TempDir()
	_, err := openIn(t, dir).db.Exec("PRAGMA user_version = 999")
	require.NoError(t, err)
	_, err = Open(dir, jobs.Silent)
	assert.ErrorContains(t, err, "upgrade facelive")
}

func TestStaleDerivedDataIsNotStored(t *testing.T) {
	s := openIn(t, t.TempDir())
	ada, bob := add(t, s, "Ada", photo("a")), add(t, s, "Bob", photo("b"))
	before, err := s.WithoutCentre(network)
	require.NoError(t, err)
	require.Len(t, before, 2)
	require.NoError(t, s.SetShared(network, Shared{People: 2, Model: []byte("m")}, 0))
	shared, err := s.Shared(network)
	require.NoError(t, err)

	// Ada gets another photo while everyone's models are being made.
	_, err = s.Enrol(Enrolment{Person: ada, Photos: photo("c"), Network: network})
	require.NoError(t, err)
	for _, p := range before {
		require.NoError(t, s.SetCentres(network, map[Edition]face.Vector{p: {1, 0}}))
		require.NoError(t, s.SetProfile(p, shared.Version, []byte("p")))
	}
	centres, err := s.Centres(network)
	require.NoError(t, err)
	assert.Equal(t, []recognize.Person{{ID: bob.ID, Name: "Bob", Mean: face.Vector{1, 0}}}, centres)
	_, err = s.Profile(ada.ID, shared.Version)
	assert.ErrorIs(t, err, ErrNotFound)
	_, err = s.Profile(bob.ID, shared.Version)
	assert.NoError(t, err)

	// She is erased while the shared models are being learned from her.
	require.NoError(t, s.Erase(ada.ID, nil))
	require.NoError(t, s.SetShared(network, shared, 0))
	_, err = s.Shared(network)
	assert.ErrorIs(t, err, ErrNotFound)
}
