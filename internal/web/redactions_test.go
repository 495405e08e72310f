package web

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/engine/overlay"
	"facelive/internal/history/redact"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

// redacted runs a step of a review to its end.
func (s site) redacted(route, step string) redact.Review {
	s.want(200, "POST "+route+step, "")
	s.Jobs.Wait()
	return get[redact.Review](s, route)
}

func (s site) scratchIsEmpty() bool {
	left, err := os.ReadDir(s.Scratch)
	return err == nil && len(left) == 0
}

func TestARedactionIsReviewedAndRenderedAgain(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	video := s.index()
	route := "/api/videos/" + video.ID + "/redaction"
	assert.Equal(t, redact.New, get[redact.Review](s, route).State)
	s.refuses(409, "must be found first", "POST "+route+"/file", "")
	s.refuses(409, "must be found first", "GET "+route+"/preview.jpg", "")
	for reason, choice := range map[string]string{
		"not both": `{"keep": ["a"], "hide": ["b"]}`, "nobody has the id": `{"hide": ["a"]}`, "blur, mosaic or fill": `{"style": "swirl"}`,
		"within the picture": `{"boxes": [{"area": [0.5, 0, 1e300, 1]}]}`, "end before": `{"boxes": [{"area": [0, 0, 1, 1], "from": 2, "to": 1}]}`,
	} {
		s.refuses(400, reason, "PUT "+route, choice)
	}

	review := s.redacted(route, "/analysis")
	require.GreaterOrEqual(t, len(review.Tracks), 2)
	s.want(200, "GET "+route+"/tracks/1/face.jpg", "")
	s.want(404, "GET "+route+"/tracks/99/face.jpg", "")
	s.want(200, "GET "+route+"/preview.jpg?ms=999999", "")
	before := s.want(200, "GET "+route+"/preview.jpg?ms=500", "").body
	assert.Equal(t, redact.Rendered, s.redacted(route, "/file").State)
	assert.Contains(t, s.want(206, "GET "+route+"/file", "", "Range: bytes=4-7").Get("Content-Disposition"), "clip-redacted.mp4")
	s.want(206, "GET "+route+"/file", "", "Range: bytes=8-9")
	entries, err := s.Library.Store.Entries(0, 9)
	require.NoError(t, err)
	require.Len(t, entries, 1)
	assert.Equal(t, store.DidExportRedaction, entries[0].Action)

	review = decode[redact.Review](t, s.want(200, "PUT "+route, fmt.Sprintf(`{"flips": {%q: false}}`, review.Tracks[0].Key)).body)
	assert.True(t, review.Tracks[0].Flipped && !review.Tracks[0].Hidden)
	s.refuses(404, "render it again", "GET "+route+"/file", "")
	assert.NotEqual(t, before, s.want(200, "GET "+route+"/preview.jpg?ms=500", "").body)

	// The plan takes somebody who was enrolled since for a stranger.
	grace := testkit.Enrol(t, s.Library, "Grace", assets.GraceHopper)
	assert.Contains(t, s.want(200, "PUT "+route, fmt.Sprintf(`{"hide": [%q]}`, grace.ID)).body, `"outdated"`)
	s.want(409, "POST "+route+"/file", "")
	assert.Equal(t, redact.Ready, s.redacted(route, "/analysis").State)

	s.redacted(route, "/file")
	require.False(t, s.scratchIsEmpty())
	s.want(204, "DELETE /api/people/"+grace.ID, "")
	s.want(404, "GET "+route+"/tracks/1/face.jpg", "")
	assert.True(t, s.scratchIsEmpty())

	s.redacted(route, "/analysis")
	s.redacted(route, "/file")
	_, err = s.History.Forget(t.Context(), video.Source)
	require.NoError(t, err)
	assert.Eventually(t, s.scratchIsEmpty, time.Minute, 50*time.Millisecond, "with no request")
}

func TestBlurHidesRedactions(t *testing.T) {
	t.Parallel()
	s := newSite(t, func(o *Options) { o.Config.Blur = overlay.BlurAll })
	for _, r := range new(server).redactionRoutes() {
		s.refuses(403, "blurred", placeholder.ReplaceAllString(r.pattern, "1"), "")
	}
}
