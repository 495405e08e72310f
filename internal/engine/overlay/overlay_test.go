package overlay

import (
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
	"facelive/face"
	"facelive/internal/engine/pipeline"
	"facelive/recognize"
)

const width, height = 320, 240

var middle = face.Box{X: 100, Y: 60, W: 80, H: 80}

func noise() *capture.Frame {
	f := capture.NewFrame(width, height)
	_, _ = rand.NewChaCha8([32]byte{}).Read(f.Pix)
	return f
}

func named(name string, box face.Box) pipeline.Face {
	return pipeline.Face{Track: 1, Box: box, Verdict: recognize.Verdict{Status: recognize.Known, Name: name}}
}

func draw(t *testing.T, blur Blur, faces ...pipeline.Face) *capture.Frame {
	t.Helper()
	f := noise()
	drawn, err := Draw(f, faces, blur, width, height)
	require.NoError(t, err)
	require.True(t, slices.Equal(noise().Pix, f.Pix), "the frame is shared, so it must not change")
	return drawn
}

// shades counts the levels of brightness in an area.
func shades(f *capture.Frame, r image.Rectangle) int {
	var all []byte
	rows(f, 0, r, func(row []byte) { all = append(all, row...) })
	slices.Sort(all)
	return len(slices.Compact(all))
}

func TestAccentsAreDrawn(t *testing.T) {
	// A letter that the font lacked would be the same box each time.
	drawnAs := map[string]string{}
	for _, name := range []string{"Zoe", "Zoë", "Zoé", "Zoę", "Zoệ", "Ζωή", "Зоя", "زوي", "זואי"} {
		picture := string(draw(t, BlurNone, named(name, middle)).Pix)
		assert.Empty(t, drawnAs[picture], "%s looks like another name", name)
		drawnAs[picture] = name
	}
	assert.Equal(t, "Zoë", drawnAs[string(draw(t, BlurNone, named("Zoe\u0308", middle)).Pix)])
}

func TestLabelsStayInTheFrame(t *testing.T) {
	for _, box := range []face.Box{
		{X: -39, Y: -39, W: 80, H: 80}, {X: 279, Y: 199, W: 80, H: 80}, {X: -100, Y: -100, W: 600, H: 600}, {X: 9, Y: 9},
	} {
		for _, rest := range []string{"", " 李明", strings.Repeat("W", 199)} {
			a, b := draw(t, BlurAll, named("A"+rest, box)), draw(t, BlurAll, named("B"+rest, box))
			assert.False(t, slices.Equal(a.Pix, b.Pix), "the name at %v cannot be seen", box)
		}
	}
}

func TestAFaceOutsideThePictureIsHiddenButNotMarked(t *testing.T) {
	leaving := named("Ada", face.Box{X: 290, Y: 60, W: 80, H: 80})
	assert.True(t, slices.Equal(noise().Pix, draw(t, BlurNone, leaving).Pix))
	assert.LessOrEqual(t, shades(draw(t, BlurAll, leaving), leaving.Box.Rect()), 25)
	assert.Equal(t, []Mark{{Track: 1, Box: [4]float64{0.3, 0.2333, 0.275, 0.3667}, Status: recognize.Known, Name: "Ada"}},
		Marks([]pipeline.Face{leaving, named("Ada", middle)}, width, height))
}

func TestLabelsDoNotCoverEachOther(t *testing.T) {
	picture := image.Rect(0, 0, width, height)
	var taken []image.Rectangle
	for x := 200; x < 300; x += 20 {
		place, found := placeLabel(image.Pt(150, 20), image.Rect(x, 100, x+20, 120), picture, taken)
		require.True(t, found)
		assert.True(t, place.In(picture))
		assert.False(t, slices.ContainsFunc(taken, place.Overlaps))
		taken = append(taken, place)
	}
}

func TestBoxesShrinkWithTheFrame(t *testing.T) {
	drawn, err := Draw(capture.NewFrame(width, height), []pipeline.Face{named("Ada", middle)}, BlurNone, width/2, height/2)
	require.NoError(t, err)
	require.Equal(t, image.Rect(0, 0, width/2, height/2), drawn.Bounds())
	green := colours[recognize.Known][0]
	assert.Equal(t, green, drawn.Plane(0).GrayAt(48, 50).Y, "the left edge")
	assert.NotEqual(t, green, drawn.Plane(0).GrayAt(70, 50).Y, "the face")
}

func TestBlur(t *testing.T) {
	stranger := pipeline.Face{Track: 1, Box: middle, Verdict: recognize.Verdict{Status: recognize.Unknown}}
	unannounced := pipeline.Face{Box: middle, Verdict: recognize.Verdict{Status: recognize.Undecided}}
	lost := stranger
	lost.Hidden = true
	for i, c := range []struct {
		blur   Blur
		face   pipeline.Face
		hidden bool
	}{
		{BlurNone, stranger, false},
		{BlurStrangers, named("Ada", middle), false},
		{BlurStrangers, stranger, true},
		{BlurStrangers, unannounced, true},
		{BlurStrangers, lost, true},
		{BlurAll, named("Ada", middle), true},
		{BlurAll, named("Ada", face.Box{X: -31, Y: -31, W: 80, H: 80}), true},
	} {
		drawn := draw(t, c.blur, c.face)
		assert.Equal(t, c.hidden, shades(drawn, c.face.Box.Rect()) <= 25, "case %d", i)
		assert.Greater(t, shades(drawn, image.Rect(240, 180, width, height)), 200, "the rest is left alone")
	}
}
