package kiosk

import (
	"strings"
	"unicode"
)

// PlainDigits writes the digits of any script as 0 to 9, and leaves all else as it is.
func PlainDigits(text string) string {
	return strings.Map(func(r rune) rune {
		// Unicode keeps each script's digits together, from zero to nine. Some such runs adjoin.
		before := rune(0)
		for unicode.IsDigit(r - before) {
			before++
		}
		if before == 0 {
			return r
		}
		return '0' + (before-1)%10
	}, text)
}
