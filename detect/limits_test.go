package detect

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
	"facelive/face"
)

func TestAPolygonAgreesWithTheBoxThatItOutlines(t *testing.T) {
	f, random := capture.NewFrame(640, 360), rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		b := face.Box{X: random.Float64() / 2, Y: random.Float64() / 2, W: random.Float64() / 2, H: random.Float64() / 2}
		outline := []Polygon{{{X: b.X, Y: b.Y}, {X: b.X + b.W, Y: b.Y}, {X: b.X + b.W, Y: b.Y + b.H}, {X: b.X, Y: b.Y + b.H}}}
		p := face.Point{X: 640 * random.Float64(), Y: 360 * random.Float64()}
		require.Equal(t, Limits{Watch: b}.Allow(f, p), Limits{Inside: outline}.Allow(f, p))
		require.Equal(t, Limits{Ignore: []face.Box{b}}.Allow(f, p), Limits{Outside: outline}.Allow(f, p))
		if centre := (face.Point{X: p.X + 16*(random.Float64()-0.5), Y: p.Y + 16*(random.Float64()-0.5)}); (Limits{Inside: outline}).Allow(f, p) {
			require.True(t, Limits{Inside: outline}.allowCell(f, centre, 16), "a cell that holds a wanted point is searched")
		}
	}
}

func TestAPolygonMayBeConcave(t *testing.T) {
	f, l := capture.NewFrame(100, 100), Limits{Inside: []Polygon{{{X: 0, Y: 0}, {X: 0.5, Y: 0.5}, {X: 1, Y: 0}, {X: 1, Y: 1}, {X: 0, Y: 1}}}}
	assert.False(t, l.Allow(f, face.Point{X: 50, Y: 20}))
	assert.True(t, l.Allow(f, face.Point{X: 10, Y: 20}))
	assert.True(t, l.Allow(f, face.Point{X: 50, Y: 70}))
}
