package store

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/recognize"
)

func TestATallyCountsAStayInEachSlotThatItTouches(t *testing.T) {
	t.Parallel()
	s, err := Open(t.TempDir(), jobs.Silent)
	require.NoError(t, err)
	defer s.Close()
	minute := func(n int) time.Time { return time.Unix(1_800_000_000+60*int64(n), 0) }
	for i, stay := range []struct {
		camera   string
		from, to int
	}{{"door", -500, 1}, {"door", 5, 25}, {"door", 29, 900}, {"door", -9, -1}, {"door", 30, 31}, {"yard", 10, 11}} {
		_, err := s.SaveSighting(Sighting{Camera: stay.camera, Visit: fmt.Sprint(i), Track: i + 1, Start: minute(stay.from), End: minute(stay.to), Status: recognize.Unknown},
			Faces{Network: "n", Samples: []face.Sample{{Vector: face.Vector{1}, Quality: 1}}})
		require.NoError(t, err)
	}
	f, none := SightingFilter{From: minute(0), To: minute(30).Add(-time.Millisecond)}, []int{0, 0, 0}
	want := []Tally{{"door", none, []int{2, 1, 2}, none, []int{2, 0, 1}}, {"yard", none, []int{0, 1, 0}, none, []int{0, 1, 0}}}
	tallies, err := s.Tallies(f, 10*time.Minute)
	require.NoError(t, err)
	assert.Equal(t, want, tallies)

	yard, err := s.Camera("yard")
	require.NoError(t, err)
	f.Among = IDs{yard.ID}
	tallies, err = s.Tallies(f, 10*time.Minute)
	require.NoError(t, err)
	assert.Equal(t, want[1:], tallies, "a viewer counts only their cameras")
}
