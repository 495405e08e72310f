package store

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const maxNameLength = 200

// NameError says why some text cannot be a name, or names several people.
type NameError string

func (e NameError) Error() string { return string(e) }

// CleanName returns a name as it is stored: composed (NFC), with single spaces
// between its words and none around them.
func CleanName(name string) (string, error) {
	if !utf8.ValidString(name) {
		return "", NameError(fmt.Sprintf("the name %q is not UTF-8 text", name))
	}
	name = norm.NFC.String(strings.Join(strings.Fields(name), " "))
	switch {
	case name == "":
		return "", NameError("a name cannot be empty")
	case utf8.RuneCountInString(name) > maxNameLength:
		return "", NameError(fmt.Sprintf("a name can have at most %d characters", maxNameLength))
	case strings.ContainsFunc(name, unicode.IsControl):
		return "", NameError(fmt.Sprintf("the name %q has a control character in it", name))
	}
	return name, nil
}

func nameKey(name string) string { return norm.NFC.String(cases.Fold().String(name)) }
