package compreface

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/history"
	"facelive/internal/people"
	"facelive/internal/testkit"
	"facelive/internal/testkit/mattest"
	"facelive/recognize"
)

func TestMain(m *testing.M) { os.Exit(mattest.Run(m)) }

const key = "0b8d2a36-6f0c-4b3e-9d57-1c2f3a4b5c6d"

type client struct {
	t        testing.TB
	url, key string
}

func newClient(t testing.TB) client {
	library := testkit.Library(t)
	normal := func() recognize.Strictness { return recognize.Normal }
	web := httptest.NewServer(New(library, people.New(library, history.New(library), "CompreFace"), normal, uuid.MustParse(key), slog.Default()))
	t.Cleanup(web.Close)
	return client{t, web.URL, key}
}

type answer struct {
	status  int
	body    []byte
	Code    int
	ID      string `json:"image_id"`
	Subject string
	Deleted int
	Result  []result
}

// call sends a file as the part of a form, or with no file name as JSON.
func (c client) call(call, fileName string, body []byte) (a answer) {
	mediaType := "application/json"
	if fileName != "" {
		var form bytes.Buffer
		parts := multipart.NewWriter(&form)
		part, _ := parts.CreateFormFile("file", fileName)
		_, _ = part.Write(body)
		parts.Close()
		mediaType, body = parts.FormDataContentType(), form.Bytes()
	}
	method, path, _ := strings.Cut(call, " ")
	request, err := http.NewRequest(method, c.url+Prefix+path, bytes.NewReader(body))
	require.NoError(c.t, err)
	request.Header = http.Header{"Content-Type": {mediaType}, "X-Api-Key": {c.key}, "Origin": {"https://other.example"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(c.t, err)
	defer response.Body.Close()
	assert.Equal(c.t, "*", response.Header.Get("Access-Control-Allow-Origin"))
	a.status = response.StatusCode
	a.body, err = io.ReadAll(response.Body)
	if response.Header.Get("Content-Type") == "application/json" && a.body[0] == '{' {
		err = json.Unmarshal(a.body, &a)
	}
	require.NoError(c.t, err)
	return a
}

func both(t *testing.T) []byte {
	return testkit.Photo(t, testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 0, time.Second)))
}

func TestTheJavaScriptSDK(t *testing.T) {
	testkit.NeedNeural(t)
	script, err := filepath.Abs("testdata/sdk/client.js")
	require.NoError(t, err)
	if _, err := os.Stat("testdata/sdk/node_modules"); err != nil {
		t.Skip("this needs CompreFace's SDK, which `make test` installs")
	}
	address, _ := url.Parse(newClient(t).url)
	node := exec.CommandContext(t.Context(), "node", script, address.Port(), key)
	node.Dir, node.Env = t.TempDir(), append(os.Environ(), "no_proxy=127.0.0.1")
	for name, photo := range map[string][]byte{"grace.jpg": assets.GraceHopper, "eileen.jpg": assets.EileenCollins, "both.jpg": both(t)} {
		testkit.File(t, node.Dir, name, photo)
	}
	output, err := node.CombinedOutput()
	assert.NoError(t, err, "%s", output)
}

func TestDoubleTake(t *testing.T) {
	const recognise = "POST recognition/recognize?det_prob_threshold=0.8&face_plugins=undefined"
	c := newClient(t)
	assert.Contains(t, string(c.call(recognise, "latest.jpg", assets.GraceHopper).body), `"subjects":[]`)
	assert.Equal(t, 28, c.call(recognise, "latest.jpg", testkit.Photo(t, testkit.Clip())).Code)
	for _, name := range []string{"?", "a/b", "#", "+", "<b>x</b>", "=1+1", "李明", "a;b"} {
		faces := "recognition/faces?subject=" + strings.ReplaceAll(url.QueryEscape(name), "%3B", ";")
		assert.Equal(t, 200, c.call("DELETE "+faces, "", nil).status)
		added := c.call("POST "+faces, "train.JPG", assets.GraceHopper)
		require.Equal(t, []any{201, name}, []any{added.status, added.Subject})
		assert.Equal(t, added.ID, c.call("POST "+faces, "again.jpg", assets.GraceHopper).ID)

		match := c.call(recognise, "latest.jpg", assets.GraceHopper).Result[0]
		assert.Equal(t, name, match.Subjects[0].Subject)
		assert.GreaterOrEqual(t, match.Subjects[0].Similarity, 0.6)
		assert.Greater(t, (match.Box.Right-match.Box.Left)*(match.Box.Bottom-match.Box.Top), 10_000)
		assert.Less(t, c.call(recognise, "latest.jpg", assets.EileenCollins).Result[0].Subjects[0].Similarity, 0.4)
		assert.Equal(t, 1, c.call("DELETE "+faces, "", nil).Deleted)
	}
}

func TestExamplesAndCrops(t *testing.T) {
	c := newClient(t)
	id := c.call("POST recognition/faces?subject=Grace", "a.jpg", assets.GraceHopper).ID
	crop := c.call("GET recognition/faces/"+id+"/img", "", nil).body
	assert.Equal(t, crop, client{t, c.url, ""}.call("GET static/"+key+"/images/"+id, "", nil).body)
	assert.Greater(t, c.call("POST recognition/recognize?detect_faces=false&prediction_count=-1", "a.jpg", crop).Result[0].Subjects[0].Similarity, 0.5)
	assert.Equal(t, answer{status: 200, body: []byte{}}, c.call("GET recognition/faces/none/img", "", nil))
	assert.JSONEq(t, `{"faces": [], "page_number": 1, "page_size": 20, "total_pages": 1, "total_elements": 1}`, string(c.call("GET recognition/faces?page=1", "", nil).body))
	assert.Zero(t, c.call("DELETE recognition/faces?subject=a;b", "", nil).Deleted)
	assert.Equal(t, 204, client{t, c.url, ""}.call("OPTIONS recognition/faces", "", nil).status)
}

func TestErrorCodes(t *testing.T) {
	c, photo := newClient(t), string(assets.GraceHopper)
	for _, e := range []struct {
		status, code          int
		key, call, name, body string
	}{
		{400, 20, "", "GET recognition/subjects", "", ""},
		{400, 26, "sesame", "GET recognition/subjects", "", ""},
		{404, 10, uuid.NewString(), "GET recognition/subjects/", "", ""},
		{404, 10, key, "GET static/" + uuid.NewString() + "/images/1", "", ""},
		{404, 0, key, "PATCH recognition/subjects", "", ""},
		{404, 42, key, "DELETE recognition/subjects/nobody", "", ""},
		{404, 44, key, "POST recognition/faces/none/verify", "a.jpg", photo},
		{404, 400, key, "POST recognition/recognize?prediction_count=0", "a.jpg", photo},
		{400, 26, key, "POST detection/detect?det_prob_threshold=NaN", "a.jpg", photo},
		{400, 28, key, "POST detection/detect?det_prob_threshold=1", "a.jpg", photo},
		{400, 21, key, "POST detection/detect", "a.txt", photo},
		{400, 21, key, "POST detection/detect", "a.jpg", "text"},
		{400, 0, key, "POST detection/detect", "a.jpg", photo + strings.Repeat(" ", mostBytes)},
		{400, 5, key, "POST detection/detect", "", "{}"},
		{400, 34, key, "POST verification/verify", "a.jpg", photo},
		{400, 33, key, "POST recognition/faces", "a.jpg", photo},
		{400, 5, key, "POST recognition/subjects", "", `{"subject": " "}`},
		{400, 26, key, "POST recognition/subjects", "", `{"subject": "` + strings.Repeat("明", 51) + `"}`},
		{400, 26, key, "DELETE recognition/faces?subject=%zz", "", ""},
	} {
		got := client{t, c.url, e.key}.call(e.call, e.name, []byte(e.body))
		assert.Equal(t, []int{e.status, e.code}, []int{got.status, got.Code}, "%s: %s", e.call, got.body)
	}
}

func FuzzBodies(f *testing.F) {
	c := newClient(f)
	for _, seed := range []string{`{"subject": "a\u0000"}`, `{"file": "AAAA"}`, `{"file": 1}`, `["a", null]`, "null", "{"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		c.t = t
		for _, path := range []string{"recognition/subjects", "recognition/recognize", "recognition/faces/delete"} {
			assert.Less(t, c.call("POST "+path, "", body).status, 500, path)
		}
	})
}
