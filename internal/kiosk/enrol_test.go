package kiosk

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/models"
)

func (h *hall) apply(at Place, id string) error {
	consent, err := h.library.Store.Setting(store.ConsentText)
	require.NoError(h.t, err)
	return h.Begin(at, Applicant{Name: "Eve", ID: id, PIN: "٥٥٥٥", Consent: consent})
}

// sweep turns a head, or at depth zero a picture, from one angle to another in two seconds.
func (h *hall) sweep(track int, depth, from, to float64) Screen {
	random := rand.New(rand.NewPCG(1, 1))
	for step := range 20 {
		d := head(from+(to-from)*float64(step)/19, 0, depth, random)
		d.Box = face.Box{X: -75, Y: -60, W: 150, H: 190}
		d = d.Moved(func(p face.Point) face.Point { return face.Point{X: p.X + 300, Y: p.Y + 200} })
		h.look(tablet, pipeline.Face{Track: track, Box: d.Box, Detection: d, Detected: h.frame.Time + 100*time.Millisecond})
		h.Screen(tablet)
	}
	return h.Screen(tablet)
}

func TestSelfEnrolment(t *testing.T) {
	h := newHall(t)
	h.start(gallery.New(h.library.Store, testkit.Pack(t, models.Classic)), h.options)
	h.page = &tablet
	applications := func() []store.Application {
		all, err := h.library.Store.Applications()
		require.NoError(t, err)
		return all
	}
	for i := range h.frame.Width * h.frame.Height {
		h.frame.Pix[i] = 120
	}

	require.NoError(t, h.apply(tablet, "9"))
	assert.Equal(t, "no_face", h.show(time.Second).Progress.Hint)
	assert.Equal(t, Refusal("id_applied"), h.apply(wall, "٩"), "at another screen, meanwhile")
	for _, angles := range [][2]float64{{0, 0}, {0, 0.6}, {0.6, -0.6}} {
		assert.Equal(t, 1, h.sweep(1, 0, angles[0], angles[1]).Progress.Taken, "a photo does not turn")
	}
	assert.Equal(t, "enrol_left", h.show(4*time.Second).Say)

	require.NoError(t, h.apply(tablet, "9"))
	h.sweep(2, 0.5, 0, 0)
	assert.Equal(t, 2, h.sweep(2, 0.5, 0, 0.6).Progress.Taken)
	assert.Equal(t, "enrol_left", h.sweep(3, 0.5, 0.6, -0.6).Say, "somebody else has stepped in")
	assert.Empty(t, applications())

	require.NoError(t, h.apply(tablet, "٩"))
	h.sweep(3, 0.5, 0, 0)
	h.sweep(3, 0.5, 0, 0)
	assert.Equal(t, 2, h.sweep(3, 0.5, 0, 0.7).Progress.Taken, "further the same way is not the other way")
	assert.Equal(t, "applied", h.sweep(3, 0.5, 0.7, -0.6).Say)
	require.Len(t, applications(), 1)
	assert.Equal(t, "9", applications()[0].Badge)
	assert.Equal(t, Refusal("id_applied"), h.apply(tablet, "9"), "at the form")
	assert.Equal(t, Refusal("id_taken"), h.apply(tablet, "72"))

	unnamed := Place{Camera: tablet.Camera}
	require.NoError(t, h.apply(unnamed, "10"))
	h.sweep(3, 0.5, 0, 0)
	taken, err := h.Capture(unnamed)
	assert.Equal(t, []any{1, nil}, []any{taken, err})
	h.sweep(4, 0.5, 0, 0)
	_, err = h.Capture(unnamed)
	assert.Equal(t, Refusal("start_again"), err, "a screen with no name keeps to one face too")
}
