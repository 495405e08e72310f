package store

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/recognize"
)

// see stores a track of a visit that ends at a second, and returns its sighting.
func see(t *testing.T, s *Store, visit string, end int64, status recognize.Status, p Person) Sighting {
	t.Helper()
	v := Sighting{Visit: visit, Start: time.Unix(end-1, 0), End: time.Unix(end, 0), Status: status}
	if status == recognize.Known {
		v.Person, v.Evidence.Best = &p.ID, &recognize.Match{Person: p.ID}
	}
	id, err := s.SaveSighting(v, Faces{Pack: pack, Mean: face.Vector{1, 0}})
	require.NoError(t, err)
	v, err = s.Sighting(id)
	require.NoError(t, err)
	return v
}

func TestAVisitIsOneSightingUnlessItsVerdictsDisagree(t *testing.T) {
	s := openIn(t, t.TempDir())
	ada := add(t, s, "Ada", nil)
	first := see(t, s, "visit", 1, recognize.Unknown, Person{})
	assert.Equal(t, first.ID, see(t, s, "visit", 2, recognize.Known, ada).ID)
	glimpse := see(t, s, "visit", 3, recognize.Undecided, Person{})
	assert.Equal(t, &ada.ID, glimpse.Person)
	assert.Equal(t, 3*time.Second, glimpse.End.Sub(glimpse.Start))

	nameless := see(t, s, "visit", 4, recognize.Unknown, Person{})
	assert.NotEqual(t, first.ID, nameless.ID)
	require.NoError(t, s.Erase(ada.ID))
	_, err := s.Sighting(nameless.ID)
	assert.ErrorIs(t, err, ErrNotFound, "it showed her face too")
}

func TestAMergeKeepsTheEvidence(t *testing.T) {
	s := openIn(t, t.TempDir())
	ada, countess := add(t, s, "Ada", nil), add(t, s, "Countess", nil)
	id := see(t, s, "visit", 1, recognize.Known, countess).ID
	require.NoError(t, s.Merge(countess.ID, ada.ID))
	v, err := s.Sighting(id)
	require.NoError(t, err)
	assert.Equal(t, &recognize.Match{Person: ada.ID, Name: "Ada"}, v.Evidence.Best)
}

func TestErasingAPersonTakesTheirFaceOutOfOthersRefusals(t *testing.T) {
	s := openIn(t, t.TempDir())
	ada, mary := add(t, s, "Ada", nil), add(t, s, "Mary", nil)
	require.NoError(t, s.SetReview(see(t, s, "visit", 1, recognize.Known, ada).ID, SomeoneElse, &mary.ID))
	refusals, err := s.Refusals(pack)
	require.NoError(t, err)
	require.Len(t, refusals[ada.ID], 1)

	require.NoError(t, s.Erase(mary.ID))
	refusals, err = s.Refusals(pack)
	require.NoError(t, err)
	assert.Empty(t, refusals)
}
