package kiosk

import (
	"embed"
	"errors"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// Language is one that the screen has built in.
type Language struct {
	Tag string `json:"tag"`
	// Name is in the language itself.
	Name              string `json:"name"`
	MachineTranslated bool   `json:"machine_translated"`
}

// Languages lists the built-in ones.
func Languages() []Language {
	return []Language{{"en", "English", false}, {"es", "Español", true}, {"fr", "Français", true}, {"de", "Deutsch", true}, {"ar", "العربية", true}}
}

//go:embed words/*.yml
var translations embed.FS

// builtIn holds the words of each language, by its tag.
var builtIn = sync.OnceValue(func() map[string]map[string]string {
	all := map[string]map[string]string{}
	for _, l := range Languages() {
		words := map[string]string{}
		translation, _ := translations.ReadFile("words/" + l.Tag + ".yml") // English has none
		if err := errors.Join(yaml.Unmarshal(SampleWords, &words), yaml.Unmarshal(translation, &words)); err != nil {
			panic(err) // they are part of the program
		}
		all[l.Tag] = words
	}
	return all
})

// baseOf returns a tag without its region or script.
func baseOf(tag string) string {
	base, _, _ := strings.Cut(tag, "-")
	return base
}

// Wording is a language that a screen offers.
type Wording struct {
	Tag   string            `json:"tag"`
	Name  string            `json:"name"`
	Words map[string]string `json:"words"`
}

// wordings returns one at least. It leaves out a tag that there are no words for.
func (o Options) wordings() (all []Wording) {
	add := func(words map[string]string) {
		tag := words["language"]
		if words != nil && !slices.ContainsFunc(all, func(w Wording) bool { return w.Tag == tag }) {
			all = append(all, Wording{tag, nameOf(tag), words})
		}
	}
	for _, tag := range o.Languages {
		if baseOf(tag) == baseOf(o.Words["language"]) {
			add(o.Words)
		} else {
			add(builtIn()[baseOf(tag)])
		}
	}
	if len(all) == 0 {
		add(o.Words)
	}
	if len(all) == 0 {
		add(builtIn()["en"])
	}
	return all
}

// nameOf is empty for a language that is not built in. A browser knows what to call it.
func nameOf(tag string) string {
	for _, l := range Languages() {
		if l.Tag == baseOf(tag) {
			return l.Name
		}
	}
	return ""
}
