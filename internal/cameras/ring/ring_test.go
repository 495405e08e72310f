package ring

import (
	"context"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
)

// put adds one frame a second.
func put(r *Ring, from, to, keyEvery, size int) {
	for i := from; i < to; i++ {
		at := time.Duration(i) * time.Second
		r.Put(capture.Unit{Stream: new(capture.Stream), Data: make([]byte, size), Key: i%keyEvery == 0, PTS: at, DTS: at})
	}
}

func next(t *testing.T, r *Reader) int {
	t.Helper()
	u, err := r.Next(t.Context())
	require.NoError(t, err)
	return int(u.PTS / time.Second)
}

func TestReadersStartAtAKeyframe(t *testing.T) {
	r := New()
	slow := r.Latest()
	put(r, 1, 6, 4, 10)
	assert.Equal(t, 4, next(t, slow))
	put(r, 6, 22, 4, 10)
	assert.Equal(t, 12, next(t, r.From(0)), "the last that is 6 s old")
	assert.Equal(t, 16, next(t, r.From(19*time.Second)))
	assert.Equal(t, 20, next(t, r.Latest()))
	assert.Equal(t, 12, next(t, slow))
	assert.Equal(t, 1, slow.Skips)

	long := New()
	put(long, 0, 59, 60, 10)
	assert.Equal(t, 0, next(t, long.Latest()), "the whole of the current group")
}

func TestAVastGroupIsBoundedAndItsReadersGoOn(t *testing.T) {
	r := New()
	reader := r.Latest()
	for i := range 30 {
		put(r, i, i+1, 30, 1<<20)
		require.Equal(t, i, next(t, reader))
		require.LessOrEqual(t, r.bytes, mostBytes)
	}
	late := r.Latest()
	put(r, 30, 31, 30, 1<<20)
	assert.Equal(t, 30, next(t, late))
	assert.Equal(t, 30, next(t, reader))
}

func TestReadersWaitUntilTheEnd(t *testing.T) {
	r := New()
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	_, err := r.Latest().Next(ctx)
	assert.ErrorIs(t, err, context.Canceled)
	reader := r.Latest()
	go func() {
		put(r, 0, 2, 4, 10)
		r.Close(io.EOF)
	}()
	assert.Equal(t, []int{0, 1}, []int{next(t, reader), next(t, reader)})
	_, err = reader.Next(t.Context())
	assert.ErrorIs(t, err, io.EOF)
}
