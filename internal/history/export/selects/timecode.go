package selects

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
)

// rate is a frame rate that editors know: a whole number, or for NTSC 1000/1001 of one.
type rate struct {
	Base int64
	NTSC bool
}

// nearestRate also settles a phone's wavering rate, such as 30.02.
func nearestRate(perSecond float64) rate {
	whole := rate{Base: max(int64(math.Round(perSecond)), 1)}
	ntsc := rate{whole.Base, true}
	if (whole.Base%24 == 0 || whole.Base%30 == 0) && math.Abs(perSecond-ntsc.perSecond()) < math.Abs(perSecond-whole.perSecond()) {
		return ntsc
	}
	return whole
}

func (r rate) perSecond() float64 {
	if r.NTSC {
		return float64(r.Base) * 1000 / 1001
	}
	return float64(r.Base)
}

func (r rate) frames(seconds float64) int64 { return int64(math.Round(seconds * r.perSecond())) }

// Seconds writes a number of frames as an exact fraction, as FCPXML wants it.
func (r rate) Seconds(frames int64) string {
	if r.NTSC {
		return fmt.Sprintf("%d/%ds", 1001*frames, 1000*r.Base)
	}
	return fmt.Sprintf("%d/%ds", 100*frames, 100*r.Base)
}

// clock labels frames with SMPTE timecode.
type clock struct {
	rate
	// Drop skips the first labels of nine minutes in ten, which keeps an NTSC timecode with the time of day.
	Drop bool
}

// skipped is how many labels such a minute lacks.
func (c clock) skipped() int64 {
	if !c.Drop {
		return 0
	}
	return c.Base / 15
}

// Label returns the timecode of a frame, counted from midnight.
func (c clock) Label(frame int64) string {
	minute, skipped := 60*c.Base, c.skipped()
	tenMinutes := 10*minute - 9*skipped
	label := frame + 9*skipped*(frame/tenMinutes) + skipped*(max(frame%tenMinutes-skipped, 0)/(minute-skipped))
	separator := ":"
	if c.Drop {
		separator = ";"
	}
	return fmt.Sprintf("%02d:%02d:%02d%s%02d", label/minute/60%24, label/minute%60, label/c.Base%60, separator, label%c.Base)
}

var timecodePattern = regexp.MustCompile(`^(\d\d?)[:;.](\d\d)[:;.](\d\d)([:;.,])(\d{2,3})$`)

// parseTimecode returns the clock that a timecode implies, and its frame.
func parseTimecode(text string, r rate) (c clock, frame int64, ok bool) {
	parts := timecodePattern.FindStringSubmatch(text)
	if parts == nil {
		return clock{rate: r}, 0, false
	}
	number := func(i int) int64 {
		n, _ := strconv.ParseInt(parts[i], 10, 64) // the pattern allows only digits
		return n
	}
	c = clock{r, parts[4] != ":" && r.NTSC && r.Base%30 == 0}
	return c, c.frameAt(60*number(1)+number(2), number(3), number(5)), true
}

func (c clock) frameAt(minutes, seconds, frames int64) int64 {
	return (60*minutes+seconds)*c.Base + frames - c.skipped()*(minutes-minutes/10)
}
