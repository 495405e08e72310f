package kiosk

import (
	_ "embed" // for the words
	"fmt"
	"io"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"
)

// SampleWords is the screen's own wording, as a file to translate.
//
//go:embed words.yml
var SampleWords []byte

// LoadWords reads a translation over the screen's own wording. The path may be empty.
func LoadWords(path string) (words map[string]string, err error) {
	if err := yaml.Unmarshal(SampleWords, &words); err != nil || path == "" {
		return words, err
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
	for key, node := range given {
		key = strings.ToLower(key)
		switch own, known := words[key]; {
		case !known:
			return nil, fmt.Errorf("%s: line %d: the screen has no words called %q", path, node.Line, key)
		case node.Kind != yaml.ScalarNode || node.Value == "":
			return nil, fmt.Errorf("%s: line %d: give the words for %s, in quotes if they start with a brace", path, node.Line, key)
		case strings.Contains(own, "{name}") && !strings.Contains(node.Value, "{name}"):
			return nil, fmt.Errorf("%s: line %d: %s must hold {name}", path, node.Line, key)
		}
		words[key] = node.Value
	}
	tag, err := language.Parse(words["language"])
	if err != nil {
		return nil, fmt.Errorf("%s: language must be a tag such as de or pt-BR", path)
	}
	words["language"] = tag.String()
	return words, nil
}
