package selects

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// ErrSeveralRates refuses an EDL that no editor could read rightly, since the format states no rate.
var ErrSeveralRates = errors.New("an EDL has one frame rate")

// EDL writes CMX 3600. Each event has a locator for each appearance, and a line that Resolve imports as a marker.
func (t *Timeline) EDL(w io.Writer) error {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\r\n", args...) }
	line("TITLE: %s", oneLine(t.Title))
	for i, c := range t.Clips {
		if c.rate != t.rate {
			return fmt.Errorf("%w, but %s has %.5g frames a second and %s has %.5g; choose files of one rate, or the format fcpxml or xmeml",
				ErrSeveralRates, t.Sources[0].Name(), t.perSecond(), c.Name(), c.perSecond())
		}
		if i == 0 || c.Drop != t.Clips[i-1].Drop {
			line("FCM: %s", map[bool]string{false: "NON-DROP FRAME", true: "DROP FRAME"}[c.Drop])
		}
		source := func(frame int64) string { return c.Label(c.Start + frame) }
		line("")
		line("%03d  AX       %-5s C        %s %s %s %s", i+1, []string{"V", "B", "AA/V"}[min(c.Channels, 2)],
			source(c.In), source(c.Out), t.Label(t.Start+c.Offset), t.Label(t.Start+c.Offset+c.Span))
		line(" |C:ResolveColorBlue |M:%s |D:%d", strings.ReplaceAll(oneLine(c.names()), "|", "/"), c.Span)
		line("* FROM CLIP NAME: %s", oneLine(c.Name()))
		line("* FROM CLIP: %s", oneLine(c.Path))
		for _, m := range c.Markers {
			line("* LOC: %s BLUE    %s", source(m.At), oneLine(m.Name))
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// oneLine keeps a name from starting an event of its own.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}
