package kiosk

import (
	"cmp"
	_ "embed" // for the words
	"fmt"
	"io"
	"maps"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"
)

// SampleWords is the screen's own wording, as a file to translate.
//
//go:embed words.yml
var SampleWords []byte

// LoadWords reads a translation over the built-in words of its language, or else the English ones. The path may be empty.
func LoadWords(path string) (words map[string]string, err error) {
	english := builtIn()["en"]
	if path == "" {
		return maps.Clone(english), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	const limit = 1 << 20
	var given map[string]yaml.Node
	if err := yaml.NewDecoder(io.LimitReader(file, limit)).Decode(&given); err != nil {
		return nil, fmt.Errorf("%s: %w; each line is like `idle: \"Some words\"`", path, err)
	}
	changed := map[string]string{}
	for key, node := range given {
		key = strings.ToLower(key)
		switch own, known := english[key]; {
		case !known:
			return nil, fmt.Errorf("%s: line %d: the screen has no words called %q", path, node.Line, key)
		case node.Kind != yaml.ScalarNode || node.Value == "":
			return nil, fmt.Errorf("%s: line %d: give the words for %s, in quotes if they start with a brace", path, node.Line, key)
		case strings.Contains(own, "{name}") && !strings.Contains(node.Value, "{name}"):
			return nil, fmt.Errorf("%s: line %d: %s must hold {name}", path, node.Line, key)
		}
		changed[key] = node.Value
	}
	tag, err := language.Parse(cmp.Or(changed["language"], "en"))
	if err != nil {
		return nil, fmt.Errorf("%s: language must be a tag such as de or pt-BR", path)
	}
	words = maps.Clone(english)
	maps.Copy(words, builtIn()[baseOf(tag.String())])
	maps.Copy(words, changed)
	words["language"] = tag.String()
	return words, nil
}
