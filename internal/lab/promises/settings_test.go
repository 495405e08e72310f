package promises

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"facelive/internal/config"
)

func TestSettings(t *testing.T) {
	needBoth(t)
	receiver := receive(t, newNotebook())
	before, now := released.on(t, t.TempDir()), current.on(t, t.TempDir())
	settings := sampleSettings(before, receiver)
	values := valuesOf("settings", settings)
	// The sample now has 0, which still encodes at 720, and lets the app alone have a camera's own picture.
	values.drop(func(fact string) bool { return fact == "settings.stream.max_height = 720" })
	assert.Equal(t, 720, config.Default().Stream.EncodedHeight())
	assertKept(t, values, valuesOf("settings", sampleSettings(now, receiver)))

	text, err := yaml.Marshal(settings)
	require.NoError(t, err)
	now.serve("run", "--no-webcam", "--config", write(t, t.TempDir(), "facelive.yml", text)).stop()
}

func TestKioskWords(t *testing.T) {
	needBoth(t)
	now := current.on(t, t.TempDir())
	words := released.on(t, t.TempDir()).run("kiosk", "--sample-words")
	assertKept(t, valuesOf("words", parseYAML(t, words)), valuesOf("words", parseYAML(t, now.run("kiosk", "--sample-words"))))
	now.serve("kiosk", "--words", write(t, t.TempDir(), "words.yml", []byte(words))).stop()
}

// commented matches the sign before each line of the sample's camera and webhook.
var commented = regexp.MustCompile(`(?m)^#(  +)`)

// sampleSettings returns the sample, which holds the defaults, with its camera and its
// webhook switched on. Their addresses are replaced, so that nothing leaves loopback.
func sampleSettings(p program, receiver string) object {
	settings := parseYAML(p.t, commented.ReplaceAllString(p.run("run", "--sample-config"), "$1"))
	for list, address := range map[string][2]string{"cameras": {"source", "whip"}, "webhooks": {"url", receiver}} {
		require.NotEmpty(p.t, settings[list], list)
		for _, item := range items(settings, list) {
			require.Contains(p.t, item, address[0])
			item[address[0]] = address[1]
		}
	}
	return settings
}

func parseYAML(t *testing.T, text string) (value object) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

func valuesOf(path string, value any) facts {
	f := facts{}
	f.addValues(path, value)
	return f
}
