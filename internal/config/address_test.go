package config

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var masks = map[string]string{
	"http://192.0.2.1/a?pwd=a#hunter2":                                      "http://192.0.2.1/a?pwd=***",
	"http://192.0.2.1/a?pwd=a&hunter2&channel=1":                            "http://192.0.2.1/a?pwd=***&***&channel=1",
	"rtsp://192.0.2.1/a?hunter2&video":                                      "rtsp://192.0.2.1/a?***&video",
	"rtsp://192.0.2.1/cam/realmonitor?channel=1&subtype=0":                  "rtsp://192.0.2.1/cam/realmonitor?channel=1&subtype=0",
	"http://192.0.2.1/flv?port=1935&app=bcs&user=admin&password=hunter2":    "http://192.0.2.1/flv?port=1935&app=bcs&user=***&password=***",
	"http://192.0.2.1/video.cgi?loginuse=admin&LoginPas=hun/ter2;x?y=z":     "http://192.0.2.1/video.cgi?loginuse=***&LoginPas=***",
	"rtsp://192.0.2.1/user=admin_password=hunter2_channel=1_stream=0.sdp":   "rtsp://192.0.2.1/user=***",
	"rtsp://192.0.2.1/user=admin&password=hunter2&channel=1":                "rtsp://192.0.2.1/user=***&password=***&channel=1",
	"http://192.0.2.1/api/stream.mp4?src=rtsp://admin:hunter2@192.0.2.2/a":  "http://192.0.2.1/api/stream.mp4?src=***",
	"https://admin:hunter2@192.0.2.1/hook?key=hunter2&channel=1&key=hunter": "https://***@192.0.2.1/hook?key=***&channel=1&key=***",
}

func TestPasswordsAreHiddenAndComeBackOnlyForTheirHost(t *testing.T) {
	for address, masked := range masks {
		assert.Equal(t, masked, Masked(address))
		whole, err := Unmasked(masked, address)
		require.NoError(t, err, address)
		assert.Equal(t, address, whole)
	}
	const stored = "http://192.0.2.1/flv?channel=1&password=hunter2"
	edited, err := Unmasked("http://192.0.2.1/other?password=***&channel=2", stored)
	require.NoError(t, err)
	assert.Equal(t, "http://192.0.2.1/other?password=hunter2&channel=2", edited)
	for _, elsewhere := range []string{"http://192.0.2.2/flv?password=***", "http://192.0.2.1:81/flv?password=***", "http://192.0.2.1@192.0.2.2/?password=***"} {
		_, err = Unmasked(elsewhere, stored)
		assert.ErrorIs(t, err, ErrTypeAgain)
	}
	_, err = Unmasked("http://192.0.2.1/flv?channel=1&src=***", stored)
	assert.ErrorContains(t, err, "type that part again")
}

func TestPastedCredentialsMoveToTheirFields(t *testing.T) {
	c := Camera{Source: "rtsp://admin:p@ss%2F@192.0.2.1/a?b=c"}
	require.NoError(t, c.TakeCredentials())
	assert.Equal(t, Camera{Source: "rtsp://192.0.2.1/a?b=c", Username: "admin", Password: "p@ss/"}, c)
	for _, password := range []string{"12/hunter2", "12#hunter2", "12?hunter2", "hun ter2", "hunter2%"} {
		c := Camera{Source: "rtsp://admin:" + password + "@192.0.2.1/a"}
		assert.ErrorContains(t, c.TakeCredentials(), "their own fields", password)
	}
}

func FuzzAddress(f *testing.F) {
	for address := range masks {
		f.Add(address, "p@ss/w:rd#?% ü")
	}
	f.Fuzz(func(t *testing.T, address, password string) {
		c := Camera{Source: address}
		if c.Kind() != Network || c.TakeCredentials() != nil {
			return
		}
		if whole, err := Unmasked(Masked(c.Source), c.Source); err == nil {
			require.True(t, SameHost(whole, c.Source))
		}
		c.Username, c.Password = "admin", password
		if u, err := url.Parse(c.Address()); err == nil && u.User != nil {
			got, _ := u.User.Password()
			require.Equal(t, password, got)
		}
	})
}
