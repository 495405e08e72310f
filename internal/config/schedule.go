package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // a small machine may have no time zone database

	"golang.org/x/text/unicode/norm"
)

var (
	dash      = regexp.MustCompile(`\s*(?:[\p{Pd}−~]|\.\.|\b(?:to|until|till|through|thru)\b)\s*`)
	separator = regexp.MustCompile(`[,;&+/\n]|\band\b`)
	clockTime = regexp.MustCompile(`^(\d{1,2})(?:[:.h]?(\d\d)(?::00)?)? ?(?:h|([ap])\.? ?m?\.?)?$`)
	dayGroups = strings.NewReplacer("weekdays", "mon-fri", "weekday", "mon-fri", "workdays", "mon-fri", "weekends", "sat-sun", "weekend", "sat-sun",
		"every day", "mon-sun", "everyday", "mon-sun", "daily", "mon-sun", "all", "mon-sun")
	clockWords = strings.NewReplacer("noon", "12pm", "midday", "12pm", "midnight", "12am", "from ", "", "all day", "00:00-24:00", "always", "00:00-24:00")
)

const wholeDay = 24 * 60

// parts splits what was typed into its items, in lower case, with a plain dash in each range.
func parts(typed Words, words *strings.Replacer) (all []string) {
	for _, part := range separator.Split(words.Replace(strings.ToLower(norm.NFKC.String(strings.Join(typed, ",")))), -1) {
		if part = strings.TrimSpace(dash.ReplaceAllString(part, "-")); part != "" {
			all = append(all, part)
		}
	}
	return all
}

func dayName(d time.Weekday) string { return d.String()[:3] }

func readDay(word string) (time.Weekday, bool) {
	word = strings.TrimSuffix(word, ".")
	for d := range time.Weekday(7) {
		if name := strings.ToLower(d.String()); len(word) >= 2 && (strings.HasPrefix(name, word) || word == name+"s") {
			return d, true
		}
	}
	return 0, false
}

// tidyDays returns each day by itself, as Mon, from Monday on.
func tidyDays(typed Words) (days Words, err error) {
	var chosen [7]bool
	for _, part := range strings.Fields(strings.Join(parts(typed, dayGroups), " ")) {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, okFirst := readDay(from)
		last, okLast := readDay(to)
		if !okFirst || !okLast {
			return nil, fmt.Errorf("%.40q is no day; write days in English, such as Mon-Fri, or Sat, Sun", part)
		}
		for chosen[last] = true; first != last; first = (first + 1) % 7 {
			chosen[first] = true
		}
	}
	for i := range time.Weekday(7) {
		if d := (i + 1) % 7; chosen[d] {
			days = append(days, dayName(d))
		}
	}
	return days, nil
}

// clock is a time of day as it was typed.
type clock struct {
	minute int
	// half means that it has am or pm, and sure that it cannot be meant as twelve hours later.
	half, sure bool
}

func readClock(text string) (c clock, ok bool) {
	match := clockTime.FindStringSubmatch(text)
	if match == nil {
		return c, false
	}
	hour, _ := strconv.Atoi(match[1])
	minute, _ := strconv.Atoi(match[2]) // none is zero
	c.half = match[3] != ""
	c.sure = c.half || hour > 12 || text[0] == '0'
	if c.half {
		if hour < 1 || hour > 12 {
			return c, false
		}
		hour = hour%12 + map[string]int{"p": 12}[match[3]]
	}
	c.minute = 60*hour + minute
	return c, minute < 60 && c.minute <= wholeDay
}

// readRange returns minutes from midnight. A range that passes midnight ends before it starts.
func readRange(text string) (from, to int, err error) {
	first, last, _ := strings.Cut(text, "-")
	a, okA := readClock(first)
	b, okB := readClock(last)
	switch {
	case !okA || !okB:
		return 0, 0, fmt.Errorf("%.40q is no range of hours; write one such as 22:00-06:00 or 9am-5pm", text)
	case a.minute == b.minute && a.minute != 0:
		return 0, 0, fmt.Errorf("%.40q ends when it starts; leave the hours empty for the whole day", text)
	case a.half && !b.sure, b.half && !a.sure, !b.sure && b.minute < a.minute && a.minute < 13*60:
		return 0, 0, fmt.Errorf("%.40q can be read in two ways; give both times am or pm, or write them as 09:00-17:00", text)
	}
	return a.minute % wholeDay, cmp.Or(b.minute, wholeDay), nil
}

// tidyHours returns each range as 22:00-06:00.
func tidyHours(typed Words) (hours Words, err error) {
	for _, part := range parts(typed, clockWords) {
		from, to, err := readRange(part)
		if err != nil {
			return nil, err
		}
		hours = append(hours, fmt.Sprintf("%02d:%02d-%02d:%02d", from/60, from%60, to/60, to%60))
	}
	return hours, nil
}

func readZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(cmp.Or(name, "Local"))
	// EST and its like are known, but never change their clocks.
	if err != nil || name != "" && name != "UTC" && !strings.Contains(name, "/") {
		return time.Local, errors.New("the time zone should be a name such as Europe/Berlin, America/New_York or UTC, or empty for this machine's")
	}
	return zone, nil
}

// Local returns a time as the clocks in a checked rule's zone show it.
func (r Rule) Local(t time.Time) time.Time {
	zone, _ := readZone(r.Timezone)
	return t.In(zone)
}

// Covers reports whether a time is in a checked rule's days and hours, by the clock on the wall.
// Hours that pass midnight belong to the day on which they start.
func (r Rule) Covers(t time.Time) bool {
	t = r.Local(t)
	on := func(d time.Weekday) bool { return len(r.Days) == 0 || slices.Contains(r.Days, dayName(d)) }
	today, yesterday, now := on(t.Weekday()), on((t.Weekday()+6)%7), t.Format("15:04")
	return len(r.Hours) == 0 && today || slices.ContainsFunc(r.Hours, func(hours string) bool {
		from, to, _ := strings.Cut(hours, "-") // tidied times sort as text
		if from < to {
			return today && from <= now && now < to
		}
		return today && from <= now || yesterday && now < to
	})
}
