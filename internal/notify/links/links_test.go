package links

import (
	"log/slog"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/internal/cameras"
	"facelive/internal/config"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/recognize"
)

func TestALinkOpensOnePictureForADay(t *testing.T) {
	library, settings := testkit.Library(t), config.Default()
	hub := cameras.NewHub(library, cameras.Options{Settings: settings, Log: slog.Default()})
	defer hub.Close()
	see := func(visit string) string {
		id, err := library.Store.SaveSighting(store.Sighting{Camera: "door", Visit: visit, Track: 1, Status: recognize.Unknown, Start: time.Now(), End: time.Now()},
			store.Faces{Network: "n", Samples: []face.Sample{{Vector: face.Vector{1, 0}, Quality: 1}}, Crops: []store.Photo{{Crop: []byte(visit)}}})
		require.NoError(t, err)
		return id
	}
	id, other := see("one"), see("other")
	l, err := New(library.Store, hub)
	require.NoError(t, err)
	assert.Empty(t, l.Picture(id), "there is no base address")
	settings.BaseURL = "https://faces.example"
	require.NoError(t, hub.Configure(settings))
	name := path.Base(l.Picture(id))

	picture, err := l.Open(name, time.Now().Add(Life-time.Minute))
	require.NoError(t, err)
	assert.Equal(t, "one", string(picture))
	_, err = l.Open(name, time.Now().Add(Life+time.Minute))
	assert.Error(t, err)
	for _, forged := range []string{strings.Replace(name, id, other, 1), strings.Replace(name, ".", ".9", 1), name[:len(name)-5] + ".jpg", id, ""} {
		_, err = l.Open(forged, time.Now())
		assert.Error(t, err, forged)
	}

	settings.Blur = "strangers"
	require.NoError(t, hub.Configure(settings))
	_, err = l.Open(name, time.Now())
	assert.ErrorIs(t, err, cameras.ErrBlurred)
	assert.Empty(t, l.Picture(id))
}
