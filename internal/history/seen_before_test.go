package history

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/recognize"
)

// call stores a visit by the face that a seed stands for.
func call(t testing.TB, h *History, seed uint64, ago time.Duration, person *string) string {
	random, values := rand.New(rand.NewPCG(seed, 1)), make([]float32, 256)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	vector, err := face.Unit(values)
	require.NoError(t, err)
	v := store.Sighting{Visit: uuid.NewString(), Camera: "door", Start: time.Now().Add(-ago), End: time.Now().Add(-ago), Status: recognize.Unknown, Person: person}
	if person != nil {
		v.Status = recognize.Known
	}
	id, err := h.store.SaveSighting(v, store.Faces{Network: h.network(), Samples: []face.Sample{{Vector: vector, Quality: 1}}})
	require.NoError(t, err)
	return id
}

func TestSeenBeforeNeedsAnEarlierCallByAStranger(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	h := New(testkit.Library(t))
	ada, err := h.store.AddPerson("Ada", false)
	require.NoError(t, err)
	call(t, h, 1, time.Hour, nil)
	call(t, h, 2, time.Minute, nil)
	call(t, h, 3, time.Hour, nil)
	call(t, h, 3, 2*time.Hour, &ada.ID)
	for seed, want := range map[uint64]bool{1: true, 2: false, 3: false, 4: false} {
		got, err := h.SeenBefore(t.Context(), call(t, h, seed, 0, nil))
		require.NoError(t, err)
		assert.Equal(t, want, got, seed)
	}
}
