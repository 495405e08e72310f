package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"facelive/internal/engine/overlay"

	"go.yaml.in/yaml/v3"
)

// Mistake is a wrong value, and its place, such as cameras.0.watch.
type Mistake struct{ Place, Advice string }

func (m Mistake) Error() string { return m.Advice }

const wholeNumber = "a whole number from 0 to 65535"

var (
	unknownKey  = regexp.MustCompile(`field ([\w -]{1,40}) not found in type \S+`)
	otherKey    = regexp.MustCompile(`(?s)(field|mapping key) .* (not found in type|already).*`)
	wrongValue  = regexp.MustCompile(`(?s)cannot unmarshal .* into (\S+)`)
	valueAdvice = map[string]string{
		"uint16": wholeNumber, "float64": "a number", "bool": "true or false", "string": "text", "[]string": "a list",
		"overlay.Blur": "none, strangers or all", "recognize.Strictness": "low, normal or high",
		"pipeline.Rotation": "0, 90, 180 or 270, in degrees clockwise",
		"[]config.Webhook":  "a list of webhooks, each starting with a dash", "config.Webhook": "a webhook, with a url and a secret",
		"[]config.Rule": "a list of rules, each starting with a dash", "config.Rule": "a rule, with who or people",
		"[]config.Destination": "a list of destinations, each starting with a dash", "config.Destination": "a destination, with a service",
		"[]config.Camera": "a list of cameras, each starting with a dash", "config.Camera": "a camera, with a name and a source",
	}
	blurPlace  = regexp.MustCompile(`^(cameras\.\d+\.)?blur$`)
	countPlace = regexp.MustCompile(`^keep\.days$|\.(min_face|max_height|max_viewers|ice_port|stranger_days|\w+_seconds|\w+_minutes)$`)
	plainCount = regexp.MustCompile(`^(0|[1-9]\d*)$`)
)

// slips come from editors and from pasting. They are hard to see, and the library does not name them.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`^ *\t[ \t]*[^\s#]`), "has a tab; indent with spaces"},
	{regexp.MustCompile(`^[^#]*\x{a0}`), "has a no-break space; type a plain one"},
	{regexp.MustCompile("^```"), "has a Markdown fence; remove it"},
}

// withSlip adds to an error the first slip in the file, which is its likely cause.
func withSlip(err error, data []byte) error {
	for i, line := range bytes.Split(data, []byte("\n")) {
		for _, slip := range slips {
			if slip.pattern.Match(line) {
				return fmt.Errorf("%w\nline %d %s", err, i+1, slip.advice)
			}
		}
	}
	return err
}

// decode lays a file's settings over c, and checks their values.
func (c *Config) decode(data []byte) error {
	root, err := parse(data)
	if err != nil || root == nil {
		return err
	}
	lines := map[string]int{}
	err = walk(root, "", func(place string, n *yaml.Node) error {
		lines[place] = n.Line
		if n.ShortTag() != "!!null" {
			c.fix(place)
		}
		return checkNode(place, n)
	})
	if err == nil {
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		decoder.KnownFields(true)
		err = reword(decoder.Decode(c))
	}
	if err == nil {
		err = cmp.Or(c.checkValues(), c.Alerts.check())
	}
	m, ok := errors.AsType[Mistake](err)
	if !ok {
		return err
	}
	// A setting that is missing has the line of its group.
	for lines[m.Place] == 0 && m.Place != "" {
		m.Place = m.Place[:max(strings.LastIndex(m.Place, "."), 0)]
	}
	return fmt.Errorf("line %d: %w", lines[m.Place], m)
}

// parse returns the one document that is not empty, if there is one.
func parse(data []byte) (root *yaml.Node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for first := true; ; first = false {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, err
		case document.Content[0].ShortTag() == "!!null":
		case first:
			root = document.Content[0]
		default:
			return nil, fmt.Errorf("line %d: --- would hide the settings after it; remove it", document.Line)
		}
	}
}

func walk(n *yaml.Node, place string, visit func(place string, n *yaml.Node) error) error {
	err := visit(place, n)
	for i := 0; i < len(n.Content) && err == nil; i++ {
		key := strconv.Itoa(i)
		if n.Kind == yaml.MappingNode {
			key = n.Content[i].Value
			i++
		}
		err = walk(n.Content[i], strings.TrimPrefix(place+"."+key, "."), visit)
	}
	return err
}

// checkNode finds what the library would misread, or refuse without naming the line.
func checkNode(place string, n *yaml.Node) error {
	switch {
	case blurPlace.MatchString(place) && n.Decode(new(overlay.Blur)) != nil:
		return Mistake{place, "blur should be " + valueAdvice["overlay.Blur"]}
	case n.Kind != yaml.ScalarNode || n.ShortTag() == "!!null":
	case n.Decode(new(any)) != nil:
		return Mistake{place, "this value does not fit its tag"}
	case countPlace.MatchString(place) && (!plainCount.MatchString(n.Value) || n.ShortTag() == "!!str"): // 0.5 would be 0, and 030 would be 24
		return Mistake{place, "this should be " + wholeNumber + ", in plain digits with no quotes"}
	}
	return nil
}

// reword replaces the library's messages, which speak of Go's types and quote values.
func reword(err error) error {
	mistakes, ok := errors.AsType[*yaml.TypeError](err)
	if !ok {
		return err
	}
	var lines []string
	for _, text := range mistakes.Errors {
		if match := wrongValue.FindStringSubmatch(text); match != nil {
			text = wrongValue.ReplaceAllLiteralString(text, "this should be "+cmp.Or(valueAdvice[match[1]], "a group of settings"))
		}
		advice := `there is no setting "$1" here`
		if match := unknownKey.FindStringSubmatch(text); match != nil && match[1] != strings.ToLower(match[1]) {
			advice += "; settings are written in lower case"
		}
		text = unknownKey.ReplaceAllString(text, advice)
		lines = append(lines, otherKey.ReplaceAllString(text, "this setting is unknown, or given twice"))
	}
	return errors.New(strings.Join(lines, "\n") + "\n`facelive run --sample-config` lists every setting")
}
