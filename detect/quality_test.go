package detect

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/face"
)

// sitter is about where the face is in a portrait.
func sitter() face.Detection {
	return face.Detection{Box: face.Box{W: 1, H: 1}, Landmarks: usualLandmarks, Score: 0.9}.
		Moved(func(p face.Point) face.Point { return face.Point{X: 90 + 140*p.X, Y: 100 + 160*p.Y} })
}

func TestAssessNamesTheFlaw(t *testing.T) {
	for want, spoil := range map[Flaw]func(*capture.Frame, *face.Detection){
		"":         func(*capture.Frame, *face.Detection) {},
		TooSmall:   func(_ *capture.Frame, d *face.Detection) { d.Box = d.Box.Grow(0.1) },
		TooDark:    func(f *capture.Frame, _ *face.Detection) { clear(f.Pix) },
		TurnedAway: func(_ *capture.Frame, d *face.Detection) { d.Landmarks[2].X += 60 },
		Unclear:    func(_ *capture.Frame, d *face.Detection) { d.Score = 0.55 },
	} {
		f, d := photo(t, assets.GraceHopper), sitter()
		spoil(f, &d)
		look := Assess(f, d)
		assert.Equal(t, want, look.Flaw)
		assert.Positive(t, look.Quality)
		assert.Equal(t, want == "", look.Quality > 0.6, want)
	}
}

func TestResembles(t *testing.T) {
	a, b := Assess(photo(t, assets.GraceHopper), sitter()), Assess(photo(t, assets.EileenCollins), sitter())
	assert.InDelta(t, 1, a.Resembles(&a), 1e-9)
	assert.Less(t, a.Resembles(&b), 0.6)
}

func TestSharpnessFallsWithBlur(t *testing.T) {
	f := photo(t, assets.GraceHopper)
	small, err := f.Fit(16, 20)
	require.NoError(t, err)
	blurred, err := small.View(face.Box{W: 16, H: 20}, f.Width, f.Height)
	require.NoError(t, err)
	assert.Greater(t, Sharpness(f, sitter()), 0.4)
	assert.Less(t, Sharpness(blurred.Frame, sitter()), 0.25)
}
