package detect

import (
	"bytes"
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/face"
)

func TestUprightFindsTheFaceInAllFourTurns(t *testing.T) {
	eachDetector(t, func(t *testing.T, d Detector) {
		for name, data := range map[string][]byte{"Hopper": assets.GraceHopper, "Collins": assets.EileenCollins} {
			original := photo(t, data)
			for quarters := range 4 {
				turned, err := original.Turned(quarters)
				require.NoError(t, err)
				upright, faces, err := Upright(d, turned)
				require.NoError(t, err)
				if assert.True(t, bytes.Equal(original.Pix, upright.Pix), "%s, turned %d: %v", name, quarters, faces) && assert.Len(t, faces, 1, name) {
					assert.True(t, faces[0].Box.Contains(face.Point{X: 160, Y: 180}), "%s: %v", name, faces)
					for _, p := range faces[0].Landmarks {
						assert.True(t, faces[0].Box.Contains(p))
					}
				}
			}
		}
	})
}

func TestInPhotoListsFacesFromTheLeft(t *testing.T) {
	eachDetector(t, func(t *testing.T, d Detector) {
		faces, err := InPhoto(d, stage(t, face.Point{X: 440}, face.Point{X: 40, Y: 160}, face.Point{X: 240, Y: 80}))
		require.NoError(t, err)
		require.Len(t, faces, 3)
		for i, found := range faces {
			assert.InDelta(t, 120+200*i, found.Box.Centre().X, 20)
		}
	})
}

func TestBlankPhotosOfAnySizeShowNoFace(t *testing.T) {
	eachDetector(t, func(t *testing.T, d Detector) {
		for _, size := range []image.Point{{2, 2}, {30, 18}, {2000, 2}, {2, 1000}} {
			_, faces, err := Upright(d, capture.NewFrame(size.X, size.Y))
			require.NoError(t, err, size)
			assert.Empty(t, faces, size)
		}
	})
}
