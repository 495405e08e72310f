package sentry

import (
	"image"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
	"facelive/face"
)

// room is a grainy picture, with some patches that are brighter.
func room(random *rand.Rand, second float64, light float64, patches ...image.Rectangle) *capture.Frame {
	f := capture.NewFrame(640, 360)
	f.Time = time.Duration(second * float64(time.Second))
	for y := range f.Height {
		for x := range f.Width {
			value := light + float64(x/40%2*30) + 5*random.NormFloat64()
			for _, p := range patches {
				if image.Pt(x, y).In(p) {
					value += 45
				}
			}
			f.Pix[y*f.Width+x] = byte(value)
		}
	}
	return f
}

func TestNoiseAndDuskAreNoMovementAndASmallFaceIs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var m Motion
	require.True(t, m.Changed(room(random, 0, 100), false))
	var alarms int
	for i := range 60 {
		if m.Changed(room(random, float64(i)/5, 100-float64(i)/2), false) {
			alarms++
		}
	}
	assert.LessOrEqual(t, alarms, 1)
	for i := range 20 {
		at := image.Pt(random.IntN(630), random.IntN(350))
		require.True(t, m.Changed(room(random, 12+float64(i), 70, image.Rectangle{at, at.Add(image.Pt(9, 11))}), true), at)
		m.Changed(room(random, 12.5+float64(i), 70), true)
	}
	assert.True(t, m.Changed(room(random, 40, 120), false), "the light is switched on")
}

func TestAClockAndAnIgnoredAreaStopCounting(t *testing.T) {
	random, digit := rand.New(rand.NewPCG(1, 1)), image.Rect(10, 10, 24, 30)
	m := Motion{Watches: func(p face.Point) bool { return p.X < 0.5 }}
	var changed bool
	for second := range 20 {
		changed = m.Changed(room(random, float64(second), 100, []image.Rectangle{digit}[:second%2]...), false)
	}
	assert.False(t, changed)
	assert.False(t, m.Changed(room(random, 20, 100, image.Rect(400, 100, 440, 150)), false))
	assert.True(t, m.Changed(room(random, 21, 100, image.Rect(200, 100, 240, 150)), false))
}

func TestPacketsThatGrowAreMovement(t *testing.T) {
	for name, c := range map[string]struct {
		group, key, still int
		suffice           bool
	}{"a clean picture": {250, 100_000, 400, true}, "grain, and close keyframes": {50, 100_000, 9000, true}, "grain, and distant ones": {250, 100_000, 9000, false}} {
		random := rand.New(rand.NewPCG(1, 1))
		var s Sizes
		grew := func(frame int, more float64) bool {
			size := float64(c.still) * (more + 0.05*random.NormFloat64() + 0.5/float64(1+frame%c.group)) // the frames after a keyframe cost more
			if frame%c.group == 0 {
				size = float64(c.key)
			}
			return s.Grew(capture.Unit{Key: frame%c.group == 0, DTS: time.Duration(frame) * 40 * time.Millisecond, Data: make([]byte, int(size))})
		}
		for frame := range 5*c.group + 20 {
			require.False(t, grew(frame, 1), name)
		}
		assert.Equal(t, c.suffice, s.Suffice(), name)
		grew(5*c.group+20, 2)
		assert.True(t, grew(5*c.group+21, 2), name)
		s.FalseAlarm()
		s.FalseAlarm()
		assert.Equal(t, c.group > 50, grew(5*c.group+22, 2), "%s: only close keyframes let the bar rise", name)
	}
}

func TestAFaceIsNoticedStraightAfterTheFirstPictureOrAFlash(t *testing.T) {
	random, small := rand.New(rand.NewPCG(2, 2)), image.Rect(200, 100, 212, 114)
	var m Motion
	for i, light := range []float64{100, 40} {
		second := float64(3 * i)
		assert.True(t, m.Changed(room(random, second, light), false))
		assert.False(t, m.Changed(room(random, second+1, light), false))
		assert.True(t, m.Changed(room(random, second+2, light, small), true))
	}
}
