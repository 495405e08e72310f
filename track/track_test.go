package track

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestPredictLearnsTheSpeedAndCoasts(t *testing.T) {
	const speed = 100 // pixels a second
	random := rand.New(rand.NewPCG(1, 1))
	track := newTrack(0, boxAt(0))
	for at := tick; at <= 2*time.Second; at += tick {
		track.update(at, boxAt(speed*at.Seconds()+random.NormFloat64()/2))
	}
	assert.InDelta(t, 2.5*speed, track.Predict(2500*time.Millisecond).X, 8)
	assert.Equal(t, track.Predict(track.Seen+coast), track.Predict(time.Hour))
}
