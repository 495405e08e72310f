package cameras

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/config"
	"facelive/internal/testkit"
)

func TestATurnedCameraIsRighted(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	h, clip := newHub(t, testkit.Library(t)), testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, 3*time.Second))
	for quarters, name := range []string{"upright", "left", "upside down", "right"} {
		c, err := h.start(config.Camera{Name: name, Source: testkit.SidewaysVideo(t, clip, quarters), Loop: true})
		require.NoError(t, err)
		s := await(t, c, seesAFace)
		assert.Equal(t, [3]int{90 * quarters, 480, 270}, [3]int{s.Rotate, s.Width, s.Height}, name)
		assert.InDelta(t, testkit.Left, s.Faces[0].Box[0]+s.Faces[0].Box[2]/2, 25, name)
		assert.Equal(t, 1, s.Faces[0].Track, "%s: no track comes of the face before the turn", name)

		c.SetRotation("90")
		await(t, c, func(s Status) bool { return s.Rotate == 90 && s.Width == map[int]int{0: 270, 1: 480}[quarters%2] })
		require.NoError(t, c.SetPaused(true))
	}
}

func TestACameraTurnedByMistakeTurnsBack(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	clip := testkit.Clip(testkit.Stand(assets.GraceHopper, 240, 0, 18*time.Second))
	lyingAtFirst := func(at time.Duration) float64 {
		if at < 3*time.Second {
			return 90
		}
		return 0
	}
	c := add(t, newHub(t, testkit.Library(t)), "bedroom", testkit.TurnedVideo(t, clip, lyingAtFirst))
	await(t, c, func(s Status) bool { return s.Rotate == 90 })
	await(t, c, func(s Status) bool { return s.Rotate == 0 && seesAFace(s) })
}
