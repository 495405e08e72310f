package names

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

var everyone = []string{
	"ada", "Ada", "Anne-Marie Roy", "Ayşe Yılmaz", "Émile", "Eva", "İpek Strauß", "Łukasz", "Mary Jane Watson", "Øystein", "Sam O'Brien", "Tess O’Neil", "Zoë", "Σοφία", "李明",
}

func TestNamesAreInADictionarysOrder(t *testing.T) {
	sorted := slices.Clone(everyone)
	slices.Reverse(sorted[1:])
	Sort(sorted, func(name string) string { return name })
	assert.Equal(t, everyone, sorted)
}

func TestANameIsFoundHoweverItIsTyped(t *testing.T) {
	for want, queries := range map[string][]string{
		"Mary Jane Watson": {"Mary Watson", "watson, mary", " mary-jane ", "ＭＡＲＹ"},
		"Anne-Marie Roy":   {"anne marie", "annemarie", "Anne–Marie", "-"},
		"Ayşe Yılmaz":      {"yilmaz", "YILMAZ", "ayse"},
		"Sam O'Brien":      {"O’Brien", "obrien", "o brien", "O´Brien"},
		"Tess O’Neil":      {"o'neil"},
		"İpek Strauß":      {"ipek strauss"},
		"Łukasz":           {"lukasz"},
		"Øystein":          {"oystein"},
		"Émile":            {"emile", "E\u0301mile"},
		"Σοφία":            {"ΣΟΦΙΑ"},
		"李明":               {"明"},
		"":                 {"Mary Roy", "yjane", "\u200b", "\u0301", "\xff"},
	} {
		for _, query := range queries {
			matches := Matcher(query)
			for _, name := range everyone {
				assert.Equal(t, name == want, matches(name), "%q in %q", query, name)
			}
		}
	}
}
