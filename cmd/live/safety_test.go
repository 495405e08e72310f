package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/engine/gallery"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/models"
)

// fromFixture returns a user whose data folder is as the first release wrote it.
func fromFixture(t *testing.T) user {
	u := newUser(t)
	data, err := os.ReadFile("testdata/format-1.db")
	require.NoError(t, err)
	testkit.File(t, u.data, "facelive.db", data)
	return u
}

// contents returns the files below a folder, by their paths from it.
func contents(t *testing.T, dir string) map[string][]byte {
	files := map[string][]byte{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = os.ReadFile(filepath.Join(dir, path))
		}
		return err
	}))
	return files
}

func TestFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	u := fromFixture(t)
	people := u.people()
	require.Len(t, people, 2)
	assert.Equal(t, []any{"Grace Hopper", 1, "Zoë 李明", 0}, []any{people[0].Name, people[0].Photos, people[1].Name, people[1].Photos})
	if tracks := u.tracks(u.grace, u.eileen); testkit.PackName() == models.Neural { // the classic pack is too unsure of one picture
		assert.Equal(t, []string{"Grace Hopper"}, shown(tracks))
	}
	assert.Contains(t, u.run(0, "attendance").out, "2026-03-02,Grace Hopper,1,Navy,2026-03-02 08:00:00,2026-03-02 16:30:00,8.50,,yes")
	assert.Equal(t, "/videos/meeting.mp4", lines[store.Appearance](t, u.run(0, "search", "Grace Hopper", "--json").out)[0].Source)
	require.Len(t, u.strangers(), 1)
	assert.Equal(t, 2, u.strangers()[0].Count, "a track and a sighting")

	s := testkit.Store(t, u.data)
	sightings, err := s.Sightings(store.SightingFilter{Limit: 9})
	require.NoError(t, err)
	assert.Len(t, sightings, 2)
	samples, err := s.Samples(u.strangers()[0].Tracks[0].ID, "241229ca3d206321")
	require.NoError(t, err)
	assert.NotEmpty(t, samples)
	member, err := s.MemberWith("1")
	require.NoError(t, err)
	assert.NotEmpty(t, member.PIN)
	tablet, _ := s.TabletWith("the desk")
	applications, _ := s.Applications()
	consents, _ := s.Consents(member.Person)
	waiting, _ := s.WaitingWebhooks()
	yard, _ := s.Camera("yard")
	assert.Equal(t, []any{"Desk", 1, 1, 4, true}, []any{tablet.Name, len(applications), len(consents), waiting, yard.Paused})
}

func TestAllThatIsHeldIsExportedAndThenErased(t *testing.T) {
	t.Parallel()
	u, dir := fromFixture(t), filepath.Join(t.TempDir(), "export")
	testkit.Store(t, u.data) // while it is open, the journal stays
	u.run(0, "people", "export", dir, "grace hopper")
	exported := contents(t, dir)
	records := decode[map[string][]map[string]any](t, string(exported["_records/Grace Hopper/records.json"]))
	for _, table := range []string{"people", "photos", "members", "consents", "records", "corrections", "sightings", "sighting_crops", "tracks", "outbox"} {
		assert.NotEmpty(t, records[table], table)
	}
	assert.Equal(t, "2026-03-02T07:00:00.000Z", records["records"][0]["time"])
	assert.NotContains(t, string(exported["_records/Grace Hopper/records.json"]), "$2a$", "the PIN's hash")

	traces := [][]byte{[]byte("Hopper"), []byte("hopper")}
	for path, data := range exported {
		if strings.HasSuffix(path, ".jpg") {
			traces = append(traces, data[len(data)/2:][:24], data[len(data)-24:])
		}
	}
	require.Greater(t, len(traces), 6)
	found := func() (n int) {
		for _, data := range contents(t, u.data) {
			n += len(slices.DeleteFunc(slices.Clone(traces), func(trace []byte) bool { return !bytes.Contains(data, trace) }))
		}
		return n
	}
	require.GreaterOrEqual(t, found(), len(traces)-1, "one may straddle two pages")
	u.run(0, "people", "remove", "Grace Hopper")
	assert.Zero(t, found())
}

func TestTracksThatAwaitTheirNameAreExportedAndErased(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"export", t.TempDir(), "Grace"}, {"remove", "Grace"}} {
		u := newUser(t)
		u.run(0, "index", footage(t, 1))
		testkit.Enrol(t, gallery.New(testkit.Store(t, u.data), testkit.Pack(t, testkit.PackName())), "Grace", assets.GraceHopper) // which names no track
		if u.run(0, append([]string{"people"}, args...)...); args[0] == "export" {
			assert.Contains(t, contents(t, args[1]), "_records/Grace/tracks/1.jpg")
		}
		assert.Len(t, u.strangers(), 1)
	}
}

func TestAnExportIsEnrolledWithItsIDs(t *testing.T) {
	t.Parallel()
	u, other, dir := newUser(t), newUser(t), t.TempDir()
	u.run(0, "enroll", awkward, u.grace)
	u.run(0, "enroll", awkward, u.eileen, "--new")
	u.run(0, "people", "import", testkit.File(t, t.TempDir(), "roster.csv", []byte("name,id\n..,7")))
	u.run(0, "people", "export", dir)
	assert.Contains(t, u.run(1, "people", "export", dir).err, "not empty")
	for i := range 2 {
		got := other.run(0, "enroll", "--dir", dir)
		assert.Empty(t, got.err)
		assert.Equal(t, i == 0, strings.Contains(got.out, "somebody else has that name too"))
		assert.ElementsMatch(t, u.people(), other.people())
	}
	assert.Equal(t, u.people()[1].ID, *other.tracks(u.grace)[0].Person)

	testkit.File(t, dir, "_.._/new.jpg", assets.EileenCollins)
	testkit.File(t, dir, "__/new.jpg", assets.GraceHopper) // the folder of ".."
	other.run(0, "enroll", "--dir", dir)
	dots := u.people()[slices.IndexFunc(u.people(), func(p store.Person) bool { return p.Name == ".." })]
	assert.Contains(t, other.people(), store.Person{ID: dots.ID, Name: "..", Photos: 1})
	assert.Len(t, other.people(), 4)
}

func TestAnOlderExportDoesNotUndoAMerge(t *testing.T) {
	t.Parallel()
	u, dir := newUser(t), t.TempDir()
	u.run(0, "enroll", "Grace", u.grace)
	u.run(0, "enroll", "Eileen", u.eileen)
	u.run(0, "people", "export", dir)
	u.run(0, "people", "merge", "Eileen", "Grace")
	merged := u.people()
	assert.Equal(t, 2, strings.Count(u.run(0, "enroll", "--dir", dir, "--json").out, `"repeat"`))
	assert.Equal(t, merged, u.people())
}

func TestBackupWhileRunningAndRestore(t *testing.T) {
	t.Parallel()
	u, other, backup := newUser(t), newUser(t), filepath.Join(t.TempDir(), "facelive.backup")
	assert.Contains(t, u.run(1, "backup", backup).err, "nothing to back up")
	r := u.serve("--no-webcam")
	u.run(0, "enroll", "Grace", u.grace)
	assert.Contains(t, u.run(1, "run", "--listen", "127.0.0.1:0").err, "another `facelive run` is using")
	assert.Contains(t, u.run(1, "backup", u.grace).err, "not a facelive backup")
	assert.Contains(t, u.run(1, "backup", filepath.Join(u.data, "facelive.db")).err, "outside the data folder")
	u.run(0, "backup", backup)
	u.run(0, "backup", backup)
	assert.Len(t, contents(t, filepath.Dir(backup)), 1)
	assert.Contains(t, u.run(1, "restore", "--force", backup).err, "stop it first")
	r.stop()

	assert.Contains(t, other.run(0, "restore", backup).out, "Restored 1 person")
	assert.Equal(t, u.people(), other.people())
	assert.Equal(t, []string{"Grace"}, shown(other.tracks(u.grace)))
	assert.Contains(t, other.run(1, "restore", backup).err, "--force")
}

func TestVersionAndCompletions(t *testing.T) {
	u := fromFixture(t)
	assert.Regexp(t, `^facelive \S+\ndata format 2, OpenCV 4`, u.run(0, "version").out)
	assert.Contains(t, u.run(0, "completion", "bash").out, "__start_facelive")
	for want, args := range map[string][]string{"low\nnormal\nhigh\n": {"run", "--strictness", ""}, "Grace Hopper\n": {"search", "--data-dir", u.data, ""}} {
		var out strings.Builder
		(&program{out: &out, err: &out}).execute(t.Context(), append([]string{"__complete"}, args...))
		assert.Contains(t, out.String(), want)
	}
}
