package cameras

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheGovernorFindsWhatTheMachineCanDo(t *testing.T) {
	var g governor
	now, changes := time.Unix(0, 0), 0
	// run plays a machine that is asked for so many times what it can do.
	run := func(demand float64, cameras int) {
		for range 600 {
			now = now.Add(250 * time.Millisecond)
			work := demand * (1 - g.resting)
			if g.frugal {
				work *= 0.7
			}
			if g.adjust(now, min(work, 1), time.Duration(work/1.5*float64(longestDelay)), cameras) {
				changes++
			}
		}
	}
	run(0.5, 1000)
	assert.Zero(t, changes)
	run(2, 1000)
	assert.True(t, g.frugal)
	assert.Zero(t, g.resting, "being frugal is enough")
	run(4, 1000)
	assert.InDelta(t, 1-1.5/(4*0.7), g.resting, 0.02)
	for range 4 * 5 {
		g.adjust(now, 0.2, 0, 1000)
	}
	assert.Zero(t, g.resting, "no camera rests five seconds after a rush")
	run(0.6, 1000)
	assert.Equal(t, 2, changes, "it says so once each way")
	run(4, 1)
	assert.False(t, g.frugal, "a lone camera never rests")
}

func TestTurnsGiveACameraItsShare(t *testing.T) {
	for _, share := range []float64{0, 0.3, 0.6, 0.9} {
		var camera turns
		var awake, length int
		const frames, perSecond = 25 * 600, 25
		for i := range frames {
			key := i%50 == 0
			if camera.awake(time.Unix(0, 0).Add(time.Duration(i)*time.Second/perSecond), key, share) {
				assert.True(t, length > 0 || key, "a turn starts at a keyframe")
				awake, length = awake+1, length+1
			} else if length > 0 {
				assert.True(t, i < 50 || time.Duration(length)*time.Second/perSecond >= burst)
				length = 0
			}
		}
		assert.InDelta(t, 1-share, float64(awake)/frames, 0.02)
	}
}
