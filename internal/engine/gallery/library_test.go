package gallery_test

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/internal/engine/gallery"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/models"
	"facelive/recognize"
)

// rule does not move with the packs' calibration, which is for real faces.
var rule = recognize.Rule{Method: recognize.PML, Weights: map[string]float64{"score": 40, "bias": -20}, Bar: 3}

const stranger = 9999

// sightings returns made-up vectors of a person. Each occasion gives others.
func sightings(person, occasion int) recognize.Photo {
	noise := rand.New(rand.NewPCG(uint64(person), uint64(1+occasion)))
	vectors := make(recognize.Photo, 4)
	for i := range vectors {
		own, values := rand.New(rand.NewPCG(uint64(person), 0)), make([]float32, 944)
		for k := range values {
			values[k] = float32(own.NormFloat64() + 0.3*noise.NormFloat64())
		}
		vectors[i], _ = face.Unit(values)
	}
	return vectors
}

func name(person int) string { return fmt.Sprint("Person ", person) }

func add(t *testing.T, s *store.Store, person int) store.Person {
	t.Helper()
	p, err := s.Enrol(store.Enrolment{
		Person: store.Person{Name: name(person)}, Network: testkit.Pack(t, models.Classic).Network(),
		Photos: []store.Photo{{Crop: []byte{0}, FoundBy: models.Classic, Vectors: sightings(person, 0)}},
	})
	require.NoError(t, err)
	return p
}

func newLibrary(t *testing.T, dir string) *gallery.Library {
	return gallery.New(testkit.Store(t, dir), testkit.Pack(t, models.Classic))
}

func judge(t *testing.T, g *recognize.Gallery, vectors recognize.Photo) recognize.Verdict {
	var samples []face.Sample
	for i, v := range vectors {
		samples = append(samples, face.Sample{ID: i, Vector: v, Quality: 1, Size: 80})
	}
	verdict, err := recognize.NewJudge(rule).Update(g, samples)
	assert.NoError(t, err)
	return verdict
}

// update returns the shared models as they then are.
func update(t *testing.T, l *gallery.Library) store.Shared {
	t.Helper()
	require.NoError(t, l.Update(t.Context(), jobs.Silent))
	shared, _ := l.Store.Shared(l.Pack.Network()) // there are none in an empty gallery
	return shared
}

func TestGalleriesOfAnySize(t *testing.T) {
	for _, size := range []int{0, 1, 3, 40} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			l := newLibrary(t, t.TempDir())
			for i := range size {
				add(t, l.Store, i)
			}
			update(t, l)
			require.Equal(t, size, l.Gallery().Len())
			for i := range size {
				assert.Equal(t, name(i), judge(t, l.Gallery(), sightings(i, 1)).Name)
			}
			assert.Equal(t, recognize.Unknown, judge(t, l.Gallery(), sightings(stranger, 1)).Status)
		})
	}
}

func TestRelearningAfterDoublingAndErasure(t *testing.T) {
	l := newLibrary(t, t.TempDir())
	first := add(t, l.Store, 0)
	add(t, l.Store, 1)
	two, old := update(t, l), l.Gallery()

	add(t, l.Store, 2)
	assert.Equal(t, two.Version, update(t, l).Version, "one more person disturbs nobody")
	assert.Equal(t, name(2), judge(t, l.Gallery(), sightings(2, 1)).Name)
	assert.Equal(t, 2, old.Len(), "a snapshot never changes")

	add(t, l.Store, 3)
	four := update(t, l)
	assert.Equal(t, 4, four.People)

	require.NoError(t, l.Store.Erase(first.ID, nil))
	three := update(t, l)
	assert.Equal(t, 3, three.People)
	assert.Greater(t, three.Version, four.Version)
	assert.Equal(t, recognize.Unknown, judge(t, l.Gallery(), sightings(0, 1)).Status)
	assert.Equal(t, name(1), judge(t, l.Gallery(), sightings(1, 1)).Name)
}

func TestAnInterruptedUpdateGoesOn(t *testing.T) {
	l := newLibrary(t, t.TempDir())
	for i := range 3 {
		add(t, l.Store, i)
	}
	ctx, cancel := context.WithCancel(t.Context())
	require.ErrorIs(t, l.Update(ctx, func(string, int, int) { cancel() }), context.Canceled)
	missing, err := l.Store.WithoutProfile(models.Classic, update(t, l).Version)
	require.NoError(t, err)
	assert.Empty(t, missing)
	assert.Equal(t, 3, l.Gallery().Len())
}

func TestWatchSeesAnotherProcess(t *testing.T) {
	dir := t.TempDir()
	l, other := newLibrary(t, dir), testkit.Store(t, dir)
	var watching sync.WaitGroup
	watching.Go(func() {
		l.Watch(t.Context(), slog.New(slog.NewTextHandler(t.Output(), nil)), func() { _ = l.Update(t.Context(), jobs.Silent) })
	})
	t.Cleanup(watching.Wait)
	becomes := func(want string) {
		t.Helper()
		require.Eventually(t, func() bool { return judge(t, l.Gallery(), sightings(0, 1)).Name == want }, time.Minute, 20*time.Millisecond)
	}

	p := add(t, other, 0)
	becomes(name(0))
	require.NoError(t, other.Rename(p.ID, "Ada"))
	becomes("Ada")
	require.NoError(t, other.Erase(p.ID, nil))
	becomes("")
}

func TestClassicPhotosServeTheNeuralPack(t *testing.T) {
	testkit.NeedNeural(t)
	classic := newLibrary(t, t.TempDir())
	portraits := map[string][]byte{"Grace": assets.GraceHopper, "Eileen": assets.EileenCollins}
	for name, portrait := range portraits {
		testkit.Enrol(t, classic, name, portrait)
	}

	neural := gallery.New(classic.Store, testkit.Pack(t, models.Neural))
	update(t, neural)
	for name, portrait := range portraits {
		picture, err := capture.DecodePhoto(portrait)
		require.NoError(t, err)
		found, err := detect.InPhoto(neural.Pack, picture)
		require.NoError(t, err)
		require.NotEmpty(t, found)
		v, err := neural.Pack.Describe(picture, found[0].Landmarks, false)
		require.NoError(t, err)
		assert.Equal(t, name, judge(t, neural.Gallery(), recognize.Photo{v}).Name)
	}
}
