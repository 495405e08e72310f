package web

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/internal/engine/gallery"
	"facelive/internal/history"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

func TestVideosAreListedWithTheirFacesAndFiltered(t *testing.T) {
	testkit.NeedNeural(t)
	root := t.TempDir()
	s := newSite(t, func(o *Options) { o.Config.IndexRoots = []string{root} })
	video := s.index()
	photo, then := testkit.File(t, root, "2001/Zoë.jpg", assets.GraceHopper), time.Date(2001, 2, 3, 12, 0, 0, 0, time.Local)
	require.NoError(t, os.Chtimes(photo, then, then))
	folder := filepath.Dir(photo)
	assert.Equal(t, []string{folder}, get[history.Listing](s, "/api/folders/browse?path="+url.QueryEscape(root)).Folders)
	s.refuses(400, "outside", "POST /api/folders", object("path", root+"/.."))
	s.want(201, "POST /api/folders", object("path", folder))
	s.Jobs.Wait()
	assert.Contains(t, s.want(200, "GET /api/folders", "").body, `"files":1,"tracks":1`)
	testkit.Enrol(t, s.Library, "Grace", assets.GraceHopper)

	for query, want := range map[string]int{
		"person=grace": 2, "strangers=true": 1, "kind=photo": 1, "kind=photo&strangers=true": 0, "q=zoe": 1, "from=2001-02-04": 1, "from=2001-02-03&to=2001-02-03": 1, "to=2001-02-02": 0,
	} {
		assert.Equal(t, fmt.Sprint(want), s.want(200, "GET /api/videos?limit=1&"+query, "").Get("Facelive-Total"), query)
	}
	s.refuses(400, "video or photo", "GET /api/videos?kind=film", "")
	card := get[[]store.VideoCard](s, "/api/videos")[0]
	require.Len(t, card.Faces, 2)
	assert.Equal(t, "Grace", *card.Faces[0].Name)
	assert.NotNil(t, card.Faces[1].Stranger)
	assert.Len(t, get[map[string][][5]float64](s, "/api/videos/"+video.ID+"/boxes"), 2)
	assert.Empty(t, get[map[string][][5]float64](s, "/api/videos/"+video.ID+"/boxes?from=5"))
	s.want(200, "GET /api/videos/"+video.ID+"/playback", "")

	assert.Contains(t, s.want(200, "DELETE /api/folders?forget=true&path="+url.QueryEscape(folder), "").body, `"tracks_erased":1`)
	assert.Len(t, get[[]store.VideoCard](s, "/api/videos"), 1)
	assert.FileExists(t, photo)
}

func TestWithNoRootNoFolderCanBeSeen(t *testing.T) {
	s := newSite(t)
	s.refuses(400, "--index-root", "GET /api/folders/browse?path="+url.QueryEscape(t.TempDir()), "")
	s.refuses(400, "--index-root", "POST /api/folders", object("path", t.TempDir()))
}

func TestNoThumbnailOutlastsAFaceInIt(t *testing.T) {
	for name, erase := range map[string]func(site, store.Video){
		"a person": func(s site, v store.Video) {
			person := testkit.Enrol(t, s.Library, "Grace", assets.GraceHopper)
			require.NoError(t, s.Library.Store.Erase(person.ID, []string{v.ID + "-1"}))
		},
		"a stranger": func(s site, _ store.Video) {
			s.want(204, fmt.Sprint("DELETE /api/strangers/", get[[]history.Stranger](s, "/api/strangers")[0].ID), "")
		},
		"a track with a decision": func(s site, v store.Video) {
			s.want(200, fmt.Sprintf("POST /api/strangers/%d/name", get[[]history.Stranger](s, "/api/strangers")[0].ID), object("name", "Grace"))
			require.NoError(t, s.Library.Store.DeleteSighting(get[[]store.VideoCard](s, "/api/videos")[0].Faces[0].Track))
			assert.Len(t, get[map[string]any](s, "/api/videos/"+v.ID+"/boxes"), 1)
		},
		"the file": func(s site, v store.Video) {
			_, err := s.History.Forget(t.Context(), v.Source)
			require.NoError(t, err)
		},
	} {
		dir := t.TempDir()
		s := newSite(t, func(o *Options) { o.Library = gallery.New(testkit.Store(t, dir), o.Library.Pack) })
		video := s.index()
		route := "GET /api/videos/" + video.ID + "/thumbnail.jpg"
		jpeg := []byte(s.want(200, route, "").body)
		erase(s, video)
		s.want(404, route, "")
		stored, err := os.ReadFile(filepath.Join(dir, "facelive.db"))
		require.NoError(t, err)
		assert.False(t, bytes.Contains(stored, jpeg[len(jpeg)/2:][:32]), name)
	}
}

// BenchmarkVideos lists from 10,000 files, each with a thumbnail and ten tracks.
func BenchmarkVideos(b *testing.B) {
	root := b.TempDir()
	o := newOptions(b, func(o *Options) { o.Config.Index = []string{root} })
	for i := range 10_000 {
		v := store.Video{ID: fmt.Sprintf("%016x", i), Pack: o.Library.Pack.Base(), Recorded: store.Moment{Time: time.Unix(int64(i)*9000, 0)}, Traced: true}
		r := store.Reading{Network: o.Library.Pack.Network(), Thumbnail: make([]byte, 15_000)}
		for number := range 10 {
			r.Tracks = append(r.Tracks, store.Track{Number: number, Samples: []face.Sample{{Vector: face.Vector{1, 0}, Quality: 1}}, Best: store.Photo{Crop: []byte("crop")}})
		}
		path := testkit.File(b, root, fmt.Sprintf("%d/Summer holiday/IMG_%05d.mp4", i/100, i), nil)
		info, err := os.Stat(path)
		require.NoError(b, err)
		require.NoError(b, o.Library.Store.AddVideo(v, store.File{Path: path, Video: v.ID, Modified: info.ModTime().UnixNano()}, r))
	}
	site := New(o)
	for _, route := range []string{"videos?limit=60", "videos?limit=60&offset=9900", "videos?limit=60&q=img_099", "videos?limit=60&kind=video&from=1971-01-01", "folders"} {
		b.Run(route, func(b *testing.B) {
			for b.Loop() {
				reply := httptest.NewRecorder()
				site.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "http://127.0.0.1/api/"+route, nil))
				require.Equal(b, http.StatusOK, reply.Code)
			}
		})
	}
	b.Run("strangers", func(b *testing.B) {
		for b.Loop() {
			_, err := o.Library.Store.VideoNames(store.VideoFilter{Strangers: true})
			require.NoError(b, err)
		}
	})
	b.Run("two looks", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, o.Jobs.Start(jobs.Indexing))
			o.Jobs.Wait()
		}
	})
}
