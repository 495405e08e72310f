package config

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
	"facelive/face"
)

const address = "rtsp://user:hunter2@192.0.2.10/hunter2?key=hunter2"

func load(t *testing.T, dir, text string) (Config, error) {
	t.Helper()
	file := filepath.Join(dir, "facelive.yml")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	c, err := Load(file)
	if err == nil {
		err = c.Check()
	}
	return c, err
}

func uncommented() string {
	return regexp.MustCompile(`(?m)^#  `).ReplaceAllString(string(Sample), "  ")
}

func TestTheSampleLoadsWithItsCameraHoweverItIsSaved(t *testing.T) {
	want := Default()
	want.Fixed = []string{"strictness", "kiosk.enabled", "kiosk.sound", "kiosk.strictness", "kiosk.liveness", "kiosk.self_enrol", "kiosk.cooldown_seconds",
		"keep.days", "keep.stranger_days", "keep.clip_gigabytes", "visits.stranger_seconds"}
	television := areaOf([]any{0.7, 0.1, 0.25, 0.3})
	want.Cameras = []Camera{{Name: "door", Source: "rtsp://user:password@192.0.2.10/stream", Origin: FromFile,
		Watch: Areas{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}}, Ignore: Areas{television, {{0, 0}, {0.3, 0}, {0, 0.5}}}}}
	none := []string{}
	want.Webhooks = []Webhook{{URL: "https://home.example/api/webhook/faces", Secret: "whsec_RG8gbm90IHVzZSB0aGlzOyBtYWtlIHlvdXIgb3duLg==", Events: none, People: none, Cameras: none}}
	want.Alerts = Alerts{
		[]Destination{{Name: "phone", Service: Ntfy, Server: "https://ntfy.example", Topic: "choose-a-long-random-one"}},
		[]Rule{{Name: "Strangers at night", Who: Words{Stranger}, People: none, Cameras: none, Days: strings.Fields("Mon Tue Wed Thu Fri"),
			Hours: Words{"22:00-06:00"}, CooldownMinutes: 10, To: Words{"phone"}}},
	}
	text := uncommented()
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"clean": text, "BOM": "\ufeff" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": string(wide), "markers": "---\n" + text + "---\n",
	} {
		got, err := load(t, t.TempDir(), text)
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
	limits, f := want.Cameras[0].Limits(), capture.NewFrame(100, 100)
	for p, allowed := range map[face.Point]bool{{X: 50, Y: 50}: true, {X: 80, Y: 20}: false, {X: 80, Y: 45}: true, {X: 5, Y: 5}: false, {X: 25, Y: 40}: true} {
		assert.Equal(t, allowed, limits.Allow(f, p), p)
	}
}

func TestTheSampleListsEverySetting(t *testing.T) {
	for _, group := range []any{Config{}, Camera{}, Stream{}, Access{}, Keep{}, Visits{}, MQTT{}, Webhook{}, Alerts{}, Destination{}, Rule{}} {
		for field := range reflect.TypeOf(group).Fields() {
			if key := cmp.Or(field.Tag.Get("yaml"), strings.ToLower(field.Name)); key != "-" {
				assert.Regexp(t, `(?m)^[ -]*`+key+":", uncommented())
			}
		}
	}
}

func TestIntegrationsAreChecked(t *testing.T) {
	c, err := load(t, t.TempDir(), "mqtt: {broker: 'ada:hunter2@192.0.2.5'}")
	require.NoError(t, err)
	assert.Equal(t, []string{"mqtt://192.0.2.5:1883", "ada", "hunter2"}, []string{c.MQTT.Broker, c.MQTT.Username, c.MQTT.Password})
	const hook = "webhooks:\n- url: http://192.0.2.5/hunter2\n  secret: whsec_hunter2hunter2hunter2hunter2hunt\n"
	for text, reason := range map[string]string{
		"mqtt: {broker: 'http://ada:hunter2@x'}": "mqtt://host", "mqtt: {topic: 'a/#'}": "topic should be", "visits: {gap_seconds: 30s}": "plain digits",
		"webhooks: [{url: hunter2}]": "http://", "webhooks: [{url: 'http://x', secret: hunter2}]": "openssl rand",
		hook + "  events: [arrived]": "line 4: each of events", hook + hook[10:]: "line 4: two webhooks",
	} {
		_, err := load(t, t.TempDir(), text)
		require.ErrorContains(t, err, reason)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestWhatIsLeftOutKeepsItsDefault(t *testing.T) {
	assert.Equal(t, Keep{Days: 30, StrangerDays: 7, ClipGigabytes: 10}, Default().Keep)
	for _, text := range []string{"", "# nothing\n", "blur:\nstream:\nkeep:\n  days:\n"} {
		got, err := load(t, t.TempDir(), text)
		require.NoError(t, err, text)
		assert.Equal(t, Default(), got, text)
	}
}

func TestValuesAreTidiedAndPathsCountFromTheFile(t *testing.T) {
	dir := t.TempDir()
	c, err := load(t, dir, `
strictness: HIGH
blur: Strangers
cameras: [{source: clips/a.mp4}, {source: " 1"}]
access:
  hosts: [Faces.Example, "https://other.example:8443/", "2001:db8::1", "[2001:db8::2]:80"]
  base_path: faces/
  embed_origins: ["HTTPS://Home.Example:443/", "http://home.example:8123"]
  tls: cert.pem
`)
	require.NoError(t, err)
	assert.EqualValues(t, "high", c.Strictness)
	assert.EqualValues(t, "strangers", c.Blur)
	assert.Equal(t, []Camera{{Name: "camera", Source: filepath.Join(dir, "clips/a.mp4"), Origin: FromFile}, {Name: "webcam", Source: "1", Origin: FromFile}}, c.Cameras)
	assert.Equal(t, Access{
		Hosts: []string{"faces.example", "other.example", "2001:db8::1", "2001:db8::2"}, BasePath: "/faces",
		EmbedOrigins: []string{"https://home.example", "http://home.example:8123"}, TLS: filepath.Join(dir, "cert.pem"),
	}, c.Access)

	c, err = load(t, dir, "access: {tls: true}")
	require.NoError(t, err)
	assert.Equal(t, AutoTLS, c.Access.TLS)
}

const camera = "cameras:\n  - source: " + address + "\n"

var mistakes = map[string]string{
	"\nlisen: :80":                                              `line 2: there is no setting "lisen" here`,
	"Listen: :80":                                               `line 1: there is no setting "Listen" here; settings are written in lower case`,
	"blur: all\nblur: none":                                     "line 2: this setting is unknown, or given twice",
	"\nblur: yes":                                               "line 2: blur should be none, strangers or all",
	"\nblur: " + address:                                        "line 2: blur should be",
	"\nstrictness: " + address:                                  "line 2: strictness should be low, normal or high",
	"\nlisten: " + address:                                      "line 2: listen should be",
	"\nlisten: :84200":                                          "line 2: listen should be",
	"keep: 30":                                                  "line 1: this should be a group of settings",
	"keep:\n  days: 0.5":                                        "line 2: this should be a whole number",
	"keep:\n  days: 030":                                        "line 2: this should be a whole number",
	"keep:\n  days: 70000":                                      "line 2: this should be a whole number",
	"keep:\n\tdays: 3":                                          "line 2 has a tab; indent with spaces",
	"keep:\n\u00a0\u00a0days: 3":                                "line 2 has a no-break space",
	"blur:\u00a0all\nstrictness: low":                           "line 1 has a no-break space",
	"```yaml\nblur: all\n```":                                   "line 1 has a Markdown fence",
	"keep:\n  days: '3'":                                        "line 2: this should be a whole number from 0 to 65535, in plain digits with no quotes",
	"blur: none\n---\nblur: all":                                "line 2: --- would hide the settings after it",
	"stream:\n  max_height: 10":                                 "line 2: max_height should be",
	"stream:\n  public_address: a.b":                            "line 2: public_address should be",
	"access:\n  base_path: http://a/b":                          "line 2: base_path should be",
	"access:\n  hosts:\n  - a\n  - '*'":                         "line 4: each of hosts should be",
	"access:\n  hosts: [" + `"` + address + `"]`:                "line 2: each of hosts should be",
	"access:\n  embed_origins: [home.example]":                  "line 2: each of embed_origins should be",
	"access:\n  tls_key: key.pem":                               "tls_key goes with",
	"cameras: " + address:                                       "line 1: this should be a list of cameras",
	"cameras:\n  - " + address:                                  "line 2: this should be a camera",
	"cameras:\n  - " + address + ": x":                          "line 2: this setting is unknown",
	"cameras:\n  - source: !!int " + address:                    "line 2: this value does not fit its tag",
	"cameras:\n  - source: x" + address:                         "line 2: camera 1: an address must start with",
	camera + "  - name: door":                                   "line 3: camera 2: it has no source",
	camera + "    name: " + address:                             "line 3: camera 1: a camera's name is",
	camera + "    url: " + address:                              `line 3: there is no setting "url" here`,
	camera + "    loop: " + address:                             "line 3: this should be true or false",
	camera + "    watch: [0, 0, 640, 480]":                      "line 3: camera 1: an area is",
	camera + "    ignore: [[0, 0], [1, 1]]":                     "line 3: camera 1: an area is",
	camera + "    watch: [[0, 0], [0.5, 0.5], [1, 1]]":          "line 3: camera 1: an area's corners",
	camera + "    watch: everything":                            "line 3: camera 1: an area is",
	"discovery: " + address:                                     "line 1: discovery should be",
	camera + "    ignore:\n    - [0, 0, 1, 1]\n    - [0, 0, 1]": "line 5: camera 1: an area is",
	camera + "    name: a\n  - source: 0\n    name: a":          `line 5: camera 2: two cameras are called "a"`,
}

func TestAMistakeNamesItsLineAndNeverAnAddress(t *testing.T) {
	for text, want := range mistakes {
		_, err := load(t, t.TempDir(), text)
		if assert.ErrorContains(t, err, want, text) {
			assert.NotRegexp(t, `hunter2|user|192\.0`, err.Error(), text)
		}
	}
}

func TestParseCamera(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a=b.mp4", nil, 0o600))
	for _, c := range []struct {
		argument, name, source string
		kind                   Kind
	}{
		{"0", "", "0", Webcam},
		{"desk=/dev/video2", "desk", "/dev/video2", Webcam},
		{"/dev/v4l/by-id/usb-046d_C270-video-index0", "", "/dev/v4l/by-id/usb-046d_C270-video-index0", Webcam},
		{"/dev/v4l/by-id/../../../etc/passwd", "", "/dev/v4l/by-id/../../../etc/passwd", File},
		{address, "", address, Network},
		{"front door=" + address, "front door", address, Network},
		{"玄関=WHIP", "玄関", "WHIP", Sender},
		{"a=b.mp4", "", "a=b.mp4", File},
		{"a=c.mp4", "a", "c.mp4", File},
	} {
		got := ParseCamera(c.argument)
		assert.Equal(t, Camera{Name: c.name, Source: c.source, Origin: FromCommandLine}, got)
		assert.Equal(t, c.kind, got.Kind(), c.argument)
	}
}

func TestNamelessCamerasGetNamesThatShowNoAddress(t *testing.T) {
	t.Chdir(t.TempDir())
	long := strings.Repeat("x", 64)
	for _, file := range []string{"cam-1.mp4", long} {
		require.NoError(t, os.WriteFile(file, nil, 0o600))
	}
	c := Default()
	for _, argument := range []string{address, "rtsp:/host/hunter2", "camera-2=whip", "0", "cam-1.mp4", long, long} {
		c.Cameras = append(c.Cameras, ParseCamera(argument))
	}
	require.NoError(t, c.Check())
	for i, want := range []string{"camera", "camera-3", "camera-2", "webcam", "cam-1", long, long[:60] + "-2"} {
		assert.Equal(t, want, c.Cameras[i].Name)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add(uncommented())
	f.Add("cameras: [&a {source: 0, watch: [0, 0, .nan, 1]}, {<<: *a}]")
	for text := range mistakes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := Default()
		if c.decode([]byte(text)) != nil || c.Check() != nil {
			return
		}
		for _, camera := range c.Cameras {
			camera.Limits()
			_, err := CameraName(camera.Name)
			require.NoError(t, err)
		}
	})
}
