package config

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDaysAndHoursAsPeopleTypeThem(t *testing.T) {
	check := func(tidy func(Words) (Words, error), cases map[string]string) { // an empty want is a refusal
		for typed, want := range cases {
			got, err := tidy(Words{typed})
			assert.Equal(t, want, strings.Join(got, " "), typed)
			assert.Equal(t, want == "", err != nil, typed)
		}
	}
	check(tidyDays, map[string]string{
		"Monday to Wednesday": "Mon Tue Wed", "FRI – mon": "Mon Fri Sat Sun", "weekends": "Sat Sun", "Tues. & thurs": "Tue Thu", "sat\u00a0sun": "Sat Sun",
		"Mondays and Fridays": "Mon Fri", "S": "", "1-5": "", "Mo-Do": "", "mon-": "", "not sunday": "", "-": "",
	})
	check(tidyHours, map[string]string{
		"22:00 – 6:00": "22:00-06:00", "22-6": "22:00-06:00", "10 p.m. to 6AM": "22:00-06:00", "9.30-17.00; 22h-23h30": "09:30-17:00 22:00-23:30",
		"2200-0600": "22:00-06:00", "noon-midnight": "12:00-24:00", "0-24": "00:00-24:00", "２２：００～０６：００": "22:00-06:00", "930-1700": "09:30-17:00",
		"9-5": "", "9:00-5:00": "", "9-5pm": "", "9am-11": "", "8-8": "", "25-3": "", "22:60-23": "", "22:00": "", "13pm-2am": "",
	})
}

func TestARuleGoesByTheClockOnTheWall(t *testing.T) {
	r := Rule{Days: Words{"Sat"}, Hours: Words{"22:00-06:00"}, Timezone: "Europe/Berlin"}
	for utc, want := range map[string]bool{ // the clocks change on 29 March and 25 October
		"03-28 20:59": false, "03-28 21:00": true, "03-29 03:59": true, "03-29 04:00": false, "03-28 01:00": false, "03-29 21:00": false,
		"10-25 00:30": true, "10-25 01:30": true, "10-25 04:59": true, "10-25 05:00": false,
	} {
		at, err := time.Parse("2006-01-02 15:04", "2026-"+utc)
		require.NoError(t, err)
		assert.Equal(t, want, r.Covers(at), utc)
	}
}

func TestAlertsAreChecked(t *testing.T) {
	const mail = "alerts:\n  destinations:\n  - {service: E-Mail, server: 'Mail.example:465', username: me@example.com, password: hunter2, to: 'Zoë <z@example.com>; mailto:b@example.com,'}\n"
	c, err := load(t, t.TempDir(), mail+"  rules: [{people: 'Lovelace, Ada'}]")
	require.NoError(t, err)
	assert.Equal(t, []any{"tls", Words{"z@example.com", "b@example.com"}}, []any{c.Alerts.Destinations[0].Security, c.Alerts.Destinations[0].To})
	assert.Equal(t, Rule{Name: "Rule 1", People: Words{"Lovelace, Ada"}, To: Words{Email}}, c.Alerts.Rules[0])
	for text, reason := range map[string]string{
		"  rules: [{cameras: door}]": "line 4: say who", "  rules: [{who: Ada}]": "names go under people", "  rules: [{who: known, to: x}]": "no destination",
		"  rules: [{who: known, timezone: EST}]": "Europe/Berlin", "  rules: [{who: known, cooldown_minutes: 0.5}]": "plain digits",
		"  - {service: telegram, token: hunter2}": "line 4: the token", "  - {service: ntfy, topic: a, server: 'http://a:hunter2@x'}": "no password",
		"  - {service: ntfy, topic: a, name: Email}": "two destinations", "  - {service: email, server: x, security: none, username: a}": "unencrypted",
	} {
		_, err := load(t, t.TempDir(), mail+text)
		require.ErrorContains(t, err, reason)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
