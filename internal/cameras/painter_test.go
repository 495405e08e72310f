package cameras

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"facelive/capture"
	"facelive/face"
	"facelive/internal/cameras/stream"
	"facelive/internal/engine/pipeline"
)

func TestABoxGoesWhenItsLookIsTooOld(t *testing.T) {
	at := func(track int, x float64) pipeline.Face {
		return pipeline.Face{Track: track, Box: face.Box{X: x, W: 50, H: 50}}
	}
	const still, walking, darting = 1, 2, 3
	v := view{
		width: 640, height: 360,
		faces:     []pipeline.Face{at(still, 0), at(walking, 100), at(darting, 200)},
		predicted: []pipeline.Face{at(still, 2), at(walking, 140), at(darting, 350)},
	}
	shown := func(width int, age time.Duration) (tracks []int) {
		for _, f := range v.facesIn(stream.Picture{Frame: &capture.Frame{Width: width, Height: 360, Time: age}}) {
			tracks = append(tracks, f.Track)
		}
		return tracks
	}
	assert.Equal(t, []int{still, walking, darting}, shown(640, 100*time.Millisecond))
	assert.Equal(t, []int{still, walking}, shown(640, 300*time.Millisecond))
	assert.Equal(t, []int{still}, shown(640, 600*time.Millisecond))
	assert.Empty(t, shown(640, 2*time.Second))
	assert.Empty(t, shown(480, 0), "the picture has another size than the look had")
}
