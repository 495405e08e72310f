package store

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
)

func TestBlocksHoldEachMeanOfAPackOnce(t *testing.T) {
	s, want, got := openIn(t, t.TempDir()), map[string][]byte{}, map[string][]byte{}
	for v, by := range []string{pack, "another", "another", "another", pack} {
		id, tracks := fmt.Sprint(v), make([]Track, blockSize*3/4)
		for i := range tracks {
			// Packed, it has zeros, and bytes that are no text.
			vector, _ := face.Unit([]float32{0, float32(i%255 - 127), 127, 0})
			tracks[i] = Track{Number: i, Samples: []face.Sample{{Vector: vector, Quality: 1}}, Best: Photo{Crop: []byte{1}}}
			if by == pack {
				want[fmt.Sprint(id, "-", i)] = []byte{0, byte(i%255 - 127), 127, 0}
			}
		}
		require.NoError(t, s.AddVideo(Video{ID: id, Pack: by}, File{Path: id, Video: id}, tracks))
	}
	blocks, err := s.Blocks()
	require.NoError(t, err)
	for _, b := range blocks {
		ids, means, err := s.Means(pack, b)
		require.NoError(t, err)
		for i, id := range ids {
			require.Nil(t, got[id])
			got[id] = means[i]
		}
	}
	assert.Equal(t, want, got)
}
