// Package names orders and searches names as people expect. It does not say which names are the same.
package names

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

var collators = sync.Pool{New: func() any { return collate.New(language.Und, collate.IgnoreCase) }}

// Order returns a key that compares as the name does in a dictionary, where Émile comes before Zoë.
func Order(name string) string {
	collator, _ := collators.Get().(*collate.Collator)
	defer collators.Put(collator)
	return string(collator.KeyFromString(new(collate.Buffer), name))
}

// Sort puts items in the [Order] of their names. Those with one name stay as they were.
func Sort[T any](items []T, nameOf func(T) string) {
	keys := make(map[string]string, len(items))
	for _, item := range items {
		keys[nameOf(item)] = Order(nameOf(item))
	}
	slices.SortStableFunc(items, func(a, b T) int { return strings.Compare(keys[nameOf(a)], keys[nameOf(b)]) })
}

// Matcher returns a test for the texts that hold every word of a query, in any order.
// Letter case, accents, hyphens and apostrophes do not count.
func Matcher(query string) func(text string) bool {
	words := strings.FieldsFunc(plain(query), func(r rune) bool { return unicode.IsSpace(r) || isHyphen(r) || r == ',' })
	if len(words) == 0 { // it has nothing but what does not count, and so must mean that
		return func(text string) bool { return strings.Contains(text, strings.TrimSpace(query)) }
	}
	return func(text string) bool {
		text = strings.Join(strings.FieldsFunc(plain(text), isHyphen), "")
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
}

func isHyphen(r rune) bool { return unicode.Is(unicode.Dash, r) }

// respell has the letters that Unicode does not take apart, as they are typed on a keyboard that lacks them.
var respell = strings.NewReplacer("ı", "i", "ł", "l", "ø", "o", "đ", "d", "ð", "d", "ħ", "h", "ŧ", "t", "ə", "e", "æ", "ae", "œ", "oe", "þ", "th")

func plain(text string) string {
	const apostrophes = "'’‘ʼʻ`´′＇"
	text = strings.Map(func(r rune) rune {
		if strings.ContainsRune(apostrophes, r) {
			return -1
		}
		return r
	}, text)
	return respell.Replace(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Mn, unicode.Cf) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(text))))
}
