package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/face"
	"facelive/internal/engine/demo"
	"facelive/internal/testkit"
)

type uploaded struct {
	ID    string
	Faces []string
}

func (s site) upload(file string) uploaded {
	s.t.Helper()
	return decode[uploaded](s.t, s.want(201, "POST /api/uploads", file).body)
}

func (s site) scratchFiles() int {
	files, err := os.ReadDir(s.Scratch)
	require.NoError(s.t, err)
	return len(files)
}

func TestAGroupPhotosLargestFaceIsTakenOnlyIfNobodyCanBeAsked(t *testing.T) {
	testkit.NeedNeural(t)
	s := newSite(t)
	stand := func(portrait []byte, x, width float64) demo.Actor {
		return demo.Actor{Portrait: portrait, To: time.Second, Place: demo.Walk(face.Point{X: x, Y: 180}, width, face.Point{X: x, Y: 180}, width)}
	}
	group := string(testkit.Photo(t, testkit.Clip(stand(assets.GraceHopper, 160, 300), stand(assets.EileenCollins, 400, 90))))
	assert.Len(t, decode[problem](t, s.want(422, "POST /api/photos?name=Grace&ask=true", group).body).Faces, 2)
	u := s.upload(group)
	require.Len(t, u.Faces, 2)
	choose := func(face int) string {
		return fmt.Sprintf(`{"name": "Eileen", "force": true, "faces": [{"upload": %q, "face": %d}]}`, u.ID, face)
	}
	for _, face := range []int{-1, 0, 3} {
		s.refuses(400, "from 1 to 2", "POST /api/enrolments", choose(face))
	}
	assert.Equal(t, "accepted", decode[enrolment](t, s.want(200, "POST /api/enrolments", choose(2)).body).Results[0].Result)
	assert.Equal(t, "repeat", decode[enrolment](t, s.want(200, "POST /api/enrolments", choose(2)).body).Results[0].Result)
	s.enrol("name=Grace", group)

	s.want(204, "DELETE /api/uploads/"+u.ID, "")
	s.refuses(404, "send the file again", "POST /api/enrolments", choose(2))
	s.want(404, "DELETE /api/uploads/..%2Fx", "")
	assert.NotContains(t, s.want(422, "POST /api/uploads", "a letter").body, s.Scratch)
	assert.Zero(t, s.scratchFiles())
}

func TestAVideoOfOver64MBIsEnrolled(t *testing.T) {
	s := newSite(t)
	video, err := os.ReadFile(testkit.Video(t, testkit.Clip(testkit.Stand(assets.GraceHopper, 240, 0, time.Second))))
	require.NoError(t, err)
	padding := "\x05\x00\x00\x08free" + strings.Repeat("\x00", 80*megabyte) // a box that readers pass over
	assert.Len(t, s.upload(string(video)+padding).Faces, 1)
	assert.Equal(t, 1, s.scratchFiles(), "only its faces are kept")
}

// begin starts an upload that claims a length, and returns the way to send it, and its status once it has one.
func (s site) begin(ctx context.Context, length int64) (io.Writer, <-chan int) {
	body, rest := io.Pipe()
	context.AfterFunc(ctx, func() { rest.CloseWithError(ctx.Err()) })
	request, err := http.NewRequestWithContext(ctx, "POST", s.url+"/api/uploads", body)
	require.NoError(s.t, err)
	request.ContentLength = length
	status := make(chan int, 1)
	go func() {
		defer close(status)
		if response, err := http.DefaultClient.Do(request); err == nil {
			status <- response.StatusCode
			response.Body.Close()
		}
	}()
	return rest, status
}

func TestAnUploadThatCannotFitIsRefusedBeforeItIsSent(t *testing.T) {
	s := newSite(t)
	s.refuses(413, "the limit here is 8 GB", fmt.Sprint("GET /api/uploads/room?bytes=", maxUpload+1), "")
	_, status := s.begin(t.Context(), maxUpload+1)
	assert.Equal(t, 413, <-status)

	before := freeRoom
	defer func() { freeRoom = before }()
	freeRoom = func(string) (int64, bool) { return 10 * megabyte, true }
	s.want(204, "GET /api/uploads/room?bytes=4000000", "")
	s.refuses(507, "TMPDIR", "GET /api/uploads/room?bytes=9000000", "")
	_, status = s.begin(t.Context(), 9*megabyte)
	assert.Equal(t, 507, <-status)
	rest, status := s.begin(t.Context(), -1)
	_, _ = rest.Write(make([]byte, 16*megabyte))
	assert.Equal(t, 507, <-status, "with no length given")
	assert.Zero(t, s.scratchFiles())
}

func TestACancelledUploadLeavesNothing(t *testing.T) {
	s := newSite(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	rest, status := s.begin(ctx, 9*megabyte)
	_, err := rest.Write(make([]byte, megabyte))
	require.NoError(t, err)
	require.Eventually(t, func() bool { return s.scratchFiles() == 1 }, patience, 10*time.Millisecond)
	cancel()
	<-status
	require.Eventually(t, func() bool { return s.scratchFiles() == 0 }, patience, 10*time.Millisecond)
}
