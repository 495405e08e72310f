package web

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/engine/overlay"
	"facelive/internal/history"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

// index stores a clip of two people, and returns it.
func (s site) index() store.Video {
	path := testkit.Video(s.t, testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, 2*time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 0, time.Second)))
	require.NoError(s.t, s.History.Index(s.t.Context(), []string{path}, history.ReadWith(s.Library.Pack), 1, func(history.Outcome) {}))
	return get[[]store.Video](s, "/api/videos?q=CLIP")[0]
}

func TestFromAStrangerToTheirAppearances(t *testing.T) {
	s := newSite(t)
	video, strangers := s.index(), get[[]history.Stranger](s, "/api/strangers")
	require.Len(t, strangers, 2)
	grace, eileen := fmt.Sprint("/api/strangers/", strangers[0].ID), fmt.Sprint("/api/strangers/", strangers[1].ID)
	track := "/api/tracks/" + get[history.Stranger](s, grace).Tracks[0].ID
	s.want(200, "GET "+track+"/crop.jpg", "")
	s.refuses(409, "at the same time", "POST "+eileen+"/merge", fmt.Sprintf(`{"into": %d}`, strangers[0].ID))
	s.refuses(409, "at the same time", "POST "+track+"/move", fmt.Sprintf(`{"into": %d}`, strangers[1].ID))
	assert.Contains(t, s.want(200, "POST /api/appearances", string(assets.GraceHopper)).body, `"count":1`)
	s.refuses(422, "not a picture", "POST /api/appearances", "text")

	s.want(200, "POST "+grace+"/name", object("name", "=a/b"))
	s.want(404, "GET "+grace, "")
	assert.Contains(t, s.want(200, "GET /api/videos/"+video.ID, "").body, `"name":"=a/b"`)
	assert.Contains(t, s.want(200, "GET /api/appearances?person=%3Da/b", "").body, `"count":1`)
	assert.Contains(t, s.want(200, "GET /api/appearances.csv?person=%3Da/b", "").body, ",'=a/b,")
	assert.Contains(t, s.want(200, "GET /api/appearances.vtt?person=%3Da/b", "").body, "\n=a/b\n")
	s.refuses(400, "no date", "GET /api/appearances?person=%3Da/b&from=soon", "")

	s.want(204, "DELETE "+track+"/name", "")
	assert.Contains(t, s.want(200, "GET /api/appearances?person=%3Da/b", "").body, `"count":0`)
	s.want(204, "DELETE "+eileen, "")
	assert.Len(t, get[[]history.Stranger](s, "/api/strangers"), 1)
}

func TestOnlyIndexedFilesAreServed(t *testing.T) {
	s := newSite(t)
	video := s.index()
	route := "GET /api/videos/" + video.ID
	assert.Equal(t, "ftyp", s.want(206, route+"/file", "", "Range: bytes=4-7").body)
	assert.Contains(t, s.want(200, route+"/clip.mp4?start=1", "").body, "ftyp")
	s.refuses(400, "no video", route+"/clip.mp4?start=60", "")
	s.want(404, "GET /api/videos/"+strings.ReplaceAll(video.Source, "/", "%2F")+"/file", "")

	require.NoError(t, os.Remove(video.Source))
	require.NoError(t, os.Symlink(testkit.File(t, t.TempDir(), "private.jpg", assets.GraceHopper), video.Source))
	for _, part := range []string{"/file", "/clip.mp4", "/picture.jpg"} {
		s.refuses(404, "index it again", route+part, "")
	}
}

func TestBlurHidesTheArchive(t *testing.T) {
	s := newSite(t, func(o *Options) { o.Config.Blur = overlay.BlurStrangers })
	video := s.index()
	for _, part := range []string{"/file", "/clip.mp4", "/thumbnail.jpg"} {
		s.refuses(403, "blurred", "GET /api/videos/"+video.ID+part, "")
	}
	assert.NotEqual(t, 200, s.open("GET /api/tracks/"+video.ID+"-1/crop.jpg", nil).StatusCode)
}
