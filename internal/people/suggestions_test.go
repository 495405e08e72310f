package people

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/internal/engine/enroll"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
)

// blend is a track of somebody with a share of another's looks.
func (s *site) blend(who, like int, share, start float64) store.Track {
	t, other := s.track(who, start), s.track(like, start)
	for i := range t.Samples {
		t.Samples[i].Vector, _ = face.Mean([]face.Sample{{Vector: t.Samples[i].Vector, Quality: 1 - share}, {Vector: other.Samples[i].Vector, Quality: share}})
	}
	return t
}

func (s *site) nearMisses(p store.Person) (ids []string) {
	s.names()
	some, count, err := s.history.NearMisses(p.ID, 500)
	require.NoError(s.t, err)
	require.Len(s.t, some, count)
	for _, a := range some {
		ids = append(ids, a.ID)
	}
	return ids
}

// nearlyAda enrols her, and indexes faces from hardly like her to much like her, of which some just miss her name.
func nearlyAda(t *testing.T) (s *site, ada store.Person, asked []string) {
	s = newSite(t, 1)
	ada = s.enrolAs("Ada", 1)
	var tracks []store.Track
	for i := range 40 {
		tracks = append(tracks, s.blend(10+i, 1, 0.15+float64(i)/120, float64(2*i)))
	}
	s.index("a", tracks...)
	asked = s.nearMisses(ada)
	require.Greater(t, len(asked), 2)
	require.Less(t, len(asked), 30)
	return s, ada, asked
}

func TestANearMissIsAskedUntilItIsAnswered(t *testing.T) {
	s, ada, asked := nearlyAda(t)
	yes, no := asked[0], asked[1]
	require.Equal(t, []string{"-", "-"}, s.names(yes, no))
	questions, err := s.history.Questions()
	require.NoError(t, err)
	require.Len(t, questions, 1)
	assert.Equal(t, len(asked), questions[0].Count)

	made, err := s.Answer(t.Context(), ada.ID, Answers{Yes: []string{yes}, No: []string{no}})
	require.NoError(t, err)
	assert.Equal(t, []string{"Ada", "-"}, s.names(yes, no))
	assert.NotContains(t, s.nearMisses(ada), yes)
	assert.NotContains(t, s.nearMisses(ada), no)

	s.undo(made[1])
	s.undo(made[0])
	assert.ElementsMatch(t, asked, s.nearMisses(ada))
	assert.Equal(t, map[string]int{"Ada": 1}, s.photos())

	_, err = s.Erase(t.Context(), ada.ID, Consent, nil)
	require.NoError(t, err)
	assert.Empty(t, s.nearMisses(ada))
}

func TestBadAnswersChangeNothing(t *testing.T) {
	s, ada, asked := nearlyAda(t)
	s.index("b", s.track(2, 0), s.track(3, 0))
	s.say(store.Named, asked[2], "Bob")
	for reason, a := range map[string]Answers{
		"from 1 to 500":       {},
		"only one answer":     {Yes: asked[:1], No: asked[:1]},
		"not found":           {Yes: []string{"gone"}, No: asked[:1]},
		"named Bob meanwhile": {Yes: asked[2:3], No: asked[:1]},
		"side by side":        {Yes: s.ids("b"), No: asked[:1]},
	} {
		_, err := s.Answer(t.Context(), ada.ID, a)
		assert.ErrorContains(t, err, reason)
	}
	decisions, err := s.store.Decisions(store.DecisionFilter{Limit: 9})
	require.NoError(t, err)
	assert.Len(t, decisions, 1)
}

func TestAFaceBesideAPersonIsNotAskedAbout(t *testing.T) {
	s, ada, asked := nearlyAda(t)
	found, err := s.store.AppearancesWith(asked[len(asked)/2:][:1])
	require.NoError(t, err)
	nearly := s.readings["a"][int(found[0].Start/2)]
	s.index("alone", nearly)
	s.index("beside", s.track(1, nearly.Start-0.5), nearly)
	require.Equal(t, []string{"Ada", "-"}, s.names(s.ids("beside")...))
	assert.Contains(t, s.nearMisses(ada), s.ids("alone")[0])
	assert.NotContains(t, s.nearMisses(ada), s.ids("beside")[1])
}

func (s *site) pairs() (names []string) {
	s.names()
	pairs, err := s.history.PeoplePairs("", 50)
	require.NoError(s.t, err)
	for _, p := range pairs {
		names = append(names, min(p.Both[0].Name, p.Both[1].Name)+" "+max(p.Both[0].Name, p.Both[1].Name))
	}
	return names
}

func TestSomebodyEnrolledTwiceIsSuggestedUntilToldApartOrSeenTogether(t *testing.T) {
	s := newSite(t, 1)
	ada, countess := s.enrolAs("Ada", 1), s.enrolAs("Countess", 1)
	bob := s.enrolAs("Bob", 2)
	require.Equal(t, []string{"Ada Countess"}, s.pairs())

	apart, err := s.TellApart(t.Context(), ada.ID, countess.ID)
	require.NoError(t, err)
	assert.Equal(t, []any{"Ada", "Countess", true}, []any{*apart.Name, *apart.Other, apart.Stands})
	again, err := s.TellApart(t.Context(), countess.ID, ada.ID)
	require.NoError(t, err)
	assert.Equal(t, apart.ID, again.ID)
	assert.Empty(t, s.pairs())

	merged, err := s.Merge(t.Context(), countess.ID, bob.ID, false)
	require.NoError(t, err)
	assert.Empty(t, s.pairs(), "it passes to whom she is merged into")
	s.undo(merged)
	assert.Empty(t, s.pairs())
	s.undo(apart)
	require.Equal(t, []string{"Ada Countess"}, s.pairs())

	s.index("twins", s.track(1, 0), s.track(1, 0.5))
	s.say(store.Named, s.ids("twins")[0], "Ada")
	s.say(store.Named, s.ids("twins")[1], "Countess")
	assert.Empty(t, s.pairs())

	_, err = s.TellApart(t.Context(), ada.ID, bob.ID)
	require.NoError(t, err)
	_, err = s.Erase(t.Context(), bob.ID, Everything, nil)
	require.NoError(t, err)
	decisions, err := s.store.Decisions(store.DecisionFilter{Limit: 9})
	require.NoError(t, err)
	assert.Len(t, decisions, 2, "the one about Bob goes with him")
}

func TestTwinsFromOnePhotoAreNotSuggested(t *testing.T) {
	s := newSite(t, 1)
	for i, name := range []string{"Castor", "Pollux"} {
		crop := s.picture(1)
		crop.Detection.Score -= float64(i) / 100
		_, _, err := s.EnrolCrop(t.Context(), store.Person{Name: name}, "both.jpg", crop, enroll.Options{Force: true})
		require.NoError(t, err)
	}
	assert.Empty(t, s.pairs())
}

func TestTwoGroupsOfOneStrangerAreSuggestedUnlessToldApartOrSeenTogether(t *testing.T) {
	s := newSite(t, 1)
	s.index("a", s.track(1, 0), s.track(1, 2), s.track(2, 4), s.track(2, 4.5))
	ids := s.ids("a")
	s.names()
	moved, err := s.MoveFace(t.Context(), ids[1], 0)
	require.NoError(t, err)
	assert.Nil(t, moved.OtherStranger)
	count := func() int {
		pairs, err := s.history.StrangerPairs(50)
		require.NoError(t, err)
		return len(pairs)
	}
	assert.Zero(t, count(), "a face that was moved out is not offered back")
	s.undo(moved)

	// As if grouping had left them apart.
	state, _ := s.store.State()
	require.NoError(t, s.store.SetStrangers([]store.Nameless{{ID: ids[1], Stranger: -1}}, state.Groupings))
	require.Equal(t, 1, count())
	a, b := s.stranger(ids[0]), s.stranger(ids[1])
	apart, err := s.TellStrangersApart(t.Context(), b, a)
	require.NoError(t, err)
	assert.Equal(t, []int64{a, b}, []int64{*apart.Stranger, *apart.OtherStranger})
	assert.Zero(t, count())
	s.undo(apart)
	assert.Equal(t, 1, count())
}

func TestAStrayPhotoIsTheOneDoubtedWhereverItStands(t *testing.T) {
	for _, stray := range []int{0, 3} {
		for _, twin := range []bool{false, true} {
			s := newSite(t, 1)
			ada := s.picture(1)
			if twin { // so the other three are refused, and cannot speak for the person
				_, _, err := s.EnrolCrop(t.Context(), store.Person{Name: "Countess"}, "", ada, enroll.Options{})
				require.NoError(t, err)
			}
			faces := make([]Face, 4)
			for i := range faces {
				faces[i] = Face{fmt.Sprint(i), []pipeline.Crop{ada}}
			}
			faces[stray].Crops[0] = s.picture(2)
			_, offers, err := s.EnrolFaces(t.Context(), store.Person{Name: "Ada"}, faces, enroll.Options{})
			require.NoError(t, err)
			for i, o := range offers {
				switch {
				case i == stray:
					assert.ErrorContains(t, o.Err, "unlike the other photos")
				case twin:
					assert.ErrorContains(t, o.Err, "very like someone else")
				default:
					assert.NoError(t, o.Err)
				}
			}
		}
	}
}
