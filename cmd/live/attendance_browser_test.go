package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/store"
	"facelive/internal/testkit"
)

// seedOffice gives so many people four records on each weekday of October 2025, in Berlin.
func seedOffice(t testing.TB, data string, people int) *store.Store {
	s := testkit.Store(t, data)
	var members []*store.Member
	for i := range people {
		members = append(members, &store.Member{Name: fmt.Sprint("Person ", i), Badge: fmt.Sprint(i), Group: []string{"Kitchen", "Yard"}[i%2]})
	}
	require.NoError(t, s.SaveMembers(members...))
	require.NoError(t, s.SetSetting(store.Zone, "Europe/Berlin"))
	db, err := sql.Open("sqlite3", filepath.Join(data, "facelive.db")+"?_busy_timeout=60000")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec(`WITH RECURSIVE days (day) AS (SELECT unixepoch('2025-10-01') UNION ALL SELECT day + 86400 FROM days LIMIT 31),
			times (minute, kind) AS (VALUES (420, 'in'), (660, 'out'), (690, 'in'), (932, 'out'))
		INSERT INTO records (id, person, time, kind, via) SELECT hex(randomblob(18)), id, 1000 * (day + 60 * minute + people.rowid), kind, 'face'
		FROM days, times, people WHERE strftime('%w', day, 'unixepoch') NOT IN ('0', '6') ORDER BY 3;
		DELETE FROM record_news`)
	require.NoError(t, err)
	return s
}

// checkOffice checks that every control has a name and the page fits a phone, and saves it if FACELIVE_SCREENSHOTS names a folder.
func (v visitor) checkOffice(name string) {
	tree, err := proto.AccessibilityGetFullAXTree{}.Call(v)
	require.NoError(v.t, err)
	for _, node := range tree.Nodes {
		for _, p := range node.Properties {
			if !node.Ignored && p.Name == "focusable" && node.Role.Value.Str() != "main" {
				assert.NotEmpty(v.t, node.Name.Value.Str(), "%s: a %s has no name", name, node.Role.Value.Str())
			}
		}
	}
	assert.Zero(v.t, v.MustEval(`() => [...document.querySelectorAll(":is(main, dialog) *")]
		.filter((e) => e.onclick && e.tabIndex < 0 && !e.querySelector('button, [tabindex="0"]')).length`).Int(), "all is reached by keyboard")
	if dir := os.Getenv("FACELIVE_SCREENSHOTS"); dir != "" {
		for i, size := range [][2]int{{800, 360}, {360, 800}, {800, 1280}, {1280, 800}} {
			scheme := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: []string{"dark", "light"}[i%2]}}
			require.NoError(v.t, proto.EmulationSetEmulatedMedia{Features: scheme}.Call(v))
			v.MustSetViewport(size[0], size[1], 1, false).MustScreenshot(filepath.Join(dir, fmt.Sprintf("office-%s-%dx%d.png", name, size[0], size[1])))
		}
	}
	assert.True(v.t, v.MustSetViewport(360, 800, 1, false).MustEval(`() => document.documentElement.scrollWidth <= innerWidth`).Bool(), name)
}

func TestTheOfficeInABrowser(t *testing.T) {
	t.Parallel()
	u, v := newUser(t), newVisitor(t)
	s, night := seedOffice(t, u.data, 4), store.Member{Name: markup, Badge: "n"}
	require.NoError(t, s.SaveMembers(&night))
	for _, at := range []time.Time{time.Date(2025, 10, 25, 20, 0, 0, 0, time.UTC), time.Now()} {
		_, err := s.AddRecord(store.Record{Person: night.Person, Kind: store.In, Time: store.Moment{Time: at}, Via: "pin"}, "")
		require.NoError(t, err)
	}
	r := u.start("kiosk", "--pack", "classic", "--timezone", "Europe/Berlin")
	set := func(selector, value string) {
		v.MustElement(selector).MustEval(`(value) => { this.value = value; this.dispatchEvent(new Event("change")) }`, value)
	}
	require.NoError(t, proto.EmulationSetTimezoneOverride{TimezoneID: "Pacific/Auckland"}.Call(v))
	v.MustNavigate(r.address + "#/attendance?day=2025-10-25")
	v.see(".timesheet .total", "40:10") // five days of 8:02, which round to 8.03 each
	v.see("summary", "Needs attention: 1")
	v.checkOffice("week")
	assert.Greater(t, v.MustElement(".timesheet").MustProperty("clientHeight").Int(), 300, "its rows show")

	v.MustElement(`.timesheet [tabindex="0"]`).MustFocus()
	require.NoError(t, v.Keyboard.Type(input.PageDown, input.End, input.ArrowLeft, input.Enter))
	assert.Equal(t, "2025-10-25", v.MustElement(`[aria-label="Out, date"]`).MustProperty("value").Str())
	set(`[aria-label="Out, time"]`, "02:30")
	set(`[name=reason]`, "forgot")
	v.press("dialog button", "Save")
	v.see("dialog .failure", "is not after its In")
	set(`[aria-label="Out, date"]`, "2025-10-26")
	v.press("dialog button", "Save")
	v.see("dialog .failure", "came twice")
	set(`[aria-label="Out, which of the two"]`, "second")
	v.press("dialog button", "Add a break")
	set(`[aria-label="Break, time"]`, "23:00")
	set(`[aria-label="Back, time"]`, "23:30")
	v.checkOffice("day")
	v.press("dialog button", "Save")
	v.see(".timesheet small", "break 0:30")
	v.see(".timesheet .total", "5:00")

	set(".filters label:last-child select", night.Person)
	v.MustWait(`() => document.querySelectorAll(".timesheet .member-row").length === 1`)
	assert.NotContains(t, v.see("a", "CSV").MustEval(`async () => (await fetch(this.href)).text()`).Str(), "Person")
	v.press("summary", "Corrections: 3")
	v.see("details p", "By app or API")
	v.press("main button", "Approve")
	v.press("dialog button", "Approve")
	v.see(".badge", "Approved by")
	set(".filters label:last-child select", "")
	set(".filters select", "month")
	v.see(".badge", "7 days approved")
	v.MustElement(".timesheet").MustScrollIntoView()
	v.checkOffice("month")
	v.press("main button", "Reopen")
	v.press("dialog button", "Reopen")
	v.MustWait(`() => document.querySelector("main .badge.good").hidden`)
	entries, err := s.Entries(0, 1)
	require.NoError(t, err)
	assert.Equal(t, []any{store.DidReopenAttendance, store.IDs{"2025-10-20", "2025-10-26"}}, []any{entries[0].Action, entries[0].Subjects})

	v.press("a", "Who is in")
	v.see("h2", "In now: 1 person")
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	at, err := time.ParseInLocation("Roll call of 2006-01-02 15:04, on the kiosk’s clock", v.see("p", "Roll call of").MustText(), berlin)
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now(), at, 5*time.Minute)
	v.press(".roll-names label", markup)
	v.MustReload()
	v.see("strong", "All are ticked off")
	v.checkOffice("roll-call")
	v.assertClean()

	assert.NotContains(t, u.run(0, "attendance", "--group", "yard").out, "Kitchen")
	file := filepath.Join(t.TempDir(), "hours.xlsx")
	u.run(0, "attendance", "--excel", file)
	assert.FileExists(t, file)
}

// BenchmarkAttendance times a month of 500 people, from loading the app to the first painted frame of the grid.
func BenchmarkAttendance(b *testing.B) {
	s := &stage{b: b, data: b.TempDir()}
	seedOffice(b, s.data, 500)
	s.start("--no-webcam", "--kiosk")
	v := newVisitor(b)
	v.MustEvalOnNewDocument(`window.loaded = new Promise((done) => {
		const look = () => document.querySelector(".timesheet") ? requestAnimationFrame(() => setTimeout(() => done(performance.now()))) : setTimeout(look, 5);
		look();
	})`)
	var loads, replies []float64
	v.MustNavigate(s.address + "#/attendance?view=month&day=2025-10-01").MustElement(".timesheet")
	for b.Loop() {
		v.MustReload()
		loads = append(loads, v.MustEval(`() => loaded`).Num())
		replies = append(replies, v.MustEval(`() => performance.getEntries().find((e) => e.name.includes("/grid?")).duration`).Num())
	}
	b.ReportMetric(median(loads), "load-ms")
	b.ReportMetric(median(replies), "server-ms")
	b.ReportMetric(0, "ns/op")
}
