package cameras

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/config"
	"facelive/internal/testkit"
	"facelive/internal/testkit/rtsptest"
)

func with(cameras ...config.Camera) config.Config {
	settings := config.Default()
	settings.Cameras = cameras
	return settings
}

func TestTheSwitchOverrulesPausedUntilThatChanges(t *testing.T) {
	t.Parallel()
	library := testkit.Library(t)
	start := func(paused bool) *Camera {
		h := newHub(t, library)
		require.NoError(t, h.Configure(with(config.Camera{Name: "door", Source: config.Whip, Paused: paused})))
		return h.Cameras()[0]
	}
	c := start(true)
	assert.True(t, c.isPaused())
	require.NoError(t, c.SetPaused(false))
	assert.False(t, start(true).isPaused())
	assert.False(t, start(false).isPaused())
	assert.True(t, start(true).isPaused())
}

func TestAPausedGuestStaysSoUntilItsSenderHasGone(t *testing.T) {
	t.Parallel()
	library := testkit.Library(t)
	start := func() *Camera {
		c, err := newHub(t, library).AddGuest(config.Camera{Name: "browser", Source: config.Whip})
		require.NoError(t, err)
		return c
	}
	require.NoError(t, start().SetPaused(true))
	c := start()
	assert.True(t, c.isPaused())
	assert.False(t, c.abandoned(time.Now()))
	assert.True(t, c.abandoned(time.Now().Add(2*guestLinger)))
	require.NoError(t, c.hub.RemoveGuest("browser"))
	assert.False(t, start().isPaused())
}

func TestANewSourceIsNotOnlineBeforeItAnswers(t *testing.T) {
	t.Parallel()
	h, video := newHub(t, testkit.Library(t)), testkit.Video(t, portrait())
	require.NoError(t, h.Configure(with(config.Camera{Name: "door", Source: rtsptest.Start(t, video, rtsptest.Options{}).URL()})))
	await(t, h.Cameras()[0], seesAFace)
	slow := rtsptest.Start(t, video, rtsptest.Options{Delay: 2 * time.Second})
	require.NoError(t, h.Configure(with(config.Camera{Name: "door", Source: slow.URL()})))
	await(t, h.Cameras()[0], func(s Status) bool { return s.State == Connecting })
}

func TestNewSettingsKeepTheConnectionAndTheViewers(t *testing.T) {
	t.Parallel()
	h, rtsp := newHub(t, testkit.Library(t)), rtsptest.Start(t, testkit.Video(t, portrait()), rtsptest.Options{})
	door := config.Camera{Name: "door", Source: rtsp.URL()}
	require.NoError(t, h.Configure(with(door)))
	guest, err := h.AddGuest(config.Camera{Name: "browser", Source: config.Whip})
	require.NoError(t, err)
	c := h.Cameras()[0]
	first, viewer := await(t, c, seesAFace).Faces[0].Track, c.Broadcast.WatchJPEG()

	require.NoError(t, h.Configure(with(config.Camera{Name: "yard", Source: config.Whip}, door)))
	assert.Equal(t, first, await(t, c, seesAFace).Faces[0].Track, "another camera's coming changes nothing")
	blurred := with(door)
	blurred.Blur = "all"
	require.NoError(t, h.Configure(blurred))
	await(t, c, func(s Status) bool {
		require.Equal(t, Online, s.State)
		return seesAFace(s) && s.Faces[0].Track > first
	})
	assert.Equal(t, []*Camera{c, guest}, h.Cameras())
	assert.EqualValues(t, "all", guest.Settings().Blur)
	assert.Equal(t, 1, c.Broadcast.Viewers())
	viewer.Close()
}
