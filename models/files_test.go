package models

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var weights = bytes.Repeat([]byte("weights "), 10000)

func serve(t *testing.T, handler http.HandlerFunc) []file {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return []file{{"net.bin", server.URL + "/", fmt.Sprintf("%x", sha256.Sum256(weights)), int64(len(weights))}}
}

func unwatched(string, int64) io.Writer { return io.Discard }

func TestFetch(t *testing.T) {
	var requests atomic.Int32
	files := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		assert.Equal(t, "/net.bin", r.URL.Path)
		_, _ = w.Write(weights)
	})
	dir := filepath.Join(t.TempDir(), "new", "folder")
	var shown bytes.Buffer
	require.NoError(t, fetch(t.Context(), files, dir, time.Minute, func(name string, size int64) io.Writer {
		assert.Equal(t, "net.bin", name)
		assert.EqualValues(t, len(weights), size)
		return &shown
	}))
	assert.Equal(t, len(weights), shown.Len())
	assert.NoError(t, files[0].verify(dir))

	require.NoError(t, fetch(t.Context(), files, dir, time.Minute, unwatched))
	assert.EqualValues(t, 1, requests.Load(), "a good file is not fetched again")

	require.NoError(t, os.WriteFile(filepath.Join(dir, "net.bin"), weights[1:], 0o600))
	assert.ErrorContains(t, files[0].verify(dir), "is damaged: its SHA-256 is wrong")
	require.NoError(t, fetch(t.Context(), files, dir, time.Minute, unwatched))
	assert.NoError(t, files[0].verify(dir))
}

func TestFailedFetchLeavesNothing(t *testing.T) {
	const wrong, silent = "what came is not that file: its SHA-256 is wrong", "the server does not answer"
	half := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
		_, _ = w.Write(weights[:len(weights)/2])
	}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    string
	}{
		"not found":  {http.NotFound, "the server says 404 Not Found"},
		"wrong hash": {func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(bytes.ToUpper(weights)) }, wrong},
		"too long":   {func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(bytes.Repeat(weights, 2)) }, wrong},
		"cut":        {half, "unexpected EOF"},
		"no answer":  {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, silent},
		"stall":      {func(w http.ResponseWriter, r *http.Request) { half(w, r); <-r.Context().Done() }, silent},
	} {
		t.Run(name, func(t *testing.T) {
			dir, patience := t.TempDir(), time.Minute
			if c.want == silent {
				patience = 100 * time.Millisecond
			}
			assert.EqualError(t, fetch(t.Context(), serve(t, c.handler), dir, patience, unwatched), "download net.bin: "+c.want)
			left, err := os.ReadDir(dir)
			require.NoError(t, err)
			assert.Empty(t, left)
		})
	}
}

func TestFetchStopsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	files := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	assert.ErrorIs(t, fetch(ctx, files, t.TempDir(), time.Minute, unwatched), context.Canceled)
}
