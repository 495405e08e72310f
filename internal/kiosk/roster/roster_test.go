package roster

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"facelive/internal/kiosk"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

const clean = "name,id,pin,group,photo\nZoë Ng,007,0123,Staff,zoe.jpg\nZoë Ng,8,,,\n"

func TestRostersAsSpreadsheetsSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, text := range map[string]string{
		"clean":        clean,
		"Excel":        "\ufeff" + strings.NewReplacer(",", ";", "\n", "\r\n").Replace(clean),
		"Unicode text": utf16,
		"title, gaps":  "sep=,\n\"Staff, 2026\",,,,\n\n" + strings.ReplaceAll(clean, "\n", "\n,,,,\n"),
		"other words":  "Group, Employee ID ,First Name,SURNAME,Notes,PIN code,Photo\nStaff,\"=\"\"007\"\"\",Zoë,Ng,x,'0123,zoe.jpg\n,8,Zoe\u0308,Ng",
	} {
		rows, _, err := Parse(strings.NewReader(text))
		require.NoError(t, err, name)
		for i := range rows {
			rows[i].Number = 0
		}
		assert.Equal(t, []Row{{0, "Zoë Ng", "007", "0123", "zoe.jpg", new("Staff")}, {0, "Zoë Ng", "8", "", "", new("")}}, rows, name)
	}
}

func TestAGroupIsOneHoweverItsAccentsAreStored(t *testing.T) {
	rows, _, err := Parse(strings.NewReader("name,id,group\nAnn,1,Cafe\u0301"))
	require.NoError(t, err)
	assert.Equal(t, "Caf\u00e9", *rows[0].Group)
}

func TestAnAmbiguousRosterNamesTheRow(t *testing.T) {
	for text, reason := range map[string]string{
		clean + "Bob,8":                  `row 4: the id "8" is also in row 3`,
		clean + "\nBob,":                 "row 5: Bob needs an id",
		clean + "Bob,9,123":              "row 4: a PIN has 4 to 12 digits; if it has lost leading zeros",
		clean + "Bob,1.23E+11":           "row 4: the id \"1.23E+11\" has been changed into a number",
		clean + "Ng, Bob,9,1234,a,b.jpg": "row 4: it has more cells",
		clean + "\"Bob,9":                "row 4: a quotation mark",
		clean + "Jos\xe9,9":              "row 4 is not UTF-8",
		"name,id,Staff ID\nBob,1,2":      `row 1: both "id" and "Staff ID"`,
		"Bob,1":                          "no row has the headings",
	} {
		_, _, err := Parse(strings.NewReader(text))
		assert.ErrorContains(t, err, reason)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{clean, "name;id\n\"", "id\tname\n1\t\xff", "name,id\n\"a\nb\",1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, _, _ := Parse(strings.NewReader(text))
		for _, row := range rows {
			assert.True(t, row.Name != "" && row.ID != "" && row.Number > 1)
		}
	})
}

func TestImportingAgainUpdatesByID(t *testing.T) {
	s := testkit.Store(t, t.TempDir())
	load := func(text string) (actions []string, err error) {
		rows, _, err := Parse(strings.NewReader(text))
		require.NoError(t, err)
		changes, err := Plan(t.Context(), s, rows, func(int, int) {})
		for _, c := range changes {
			actions = append(actions, c.Action)
		}
		require.NoError(t, Apply(s, changes))
		return actions, err
	}
	bob, err := s.AddPerson("Bob", false)
	require.NoError(t, err)
	_, err = load("name,id\nBob,1\nBob,2")
	require.ErrorContains(t, err, "row 3: it is not clear")

	actions, _ := load(clean + "bob,9")
	assert.Equal(t, []string{"added", "added", "updated"}, actions)
	actions, _ = load(clean)
	assert.Equal(t, []string{"unchanged", "unchanged"}, actions)
	actions, _ = load("name,id\nZoë Li,007")
	assert.Equal(t, []string{"updated"}, actions)

	zoe, err := s.MemberWith("007")
	require.NoError(t, err)
	assert.Equal(t, []string{"Zoë Li", "Staff"}, []string{zoe.Name, zoe.Group})
	assert.True(t, kiosk.IsPIN(zoe.PIN, "0123"))
	nine, _ := s.MemberWith("9")
	assert.Equal(t, bob.ID, nine.Person)
}

func TestAPlanIsNotAppliedOverALaterChange(t *testing.T) {
	s := testkit.Store(t, t.TempDir())
	bob := store.Member{Name: "Bob", Badge: "1"}
	require.NoError(t, s.SaveMembers(&bob))
	changes, err := Plan(t.Context(), s, []Row{{Name: "Robert", ID: "1"}}, func(int, int) {})
	require.NoError(t, err)
	bob.PIN = "a new one"
	require.NoError(t, s.SaveMembers(&bob))
	assert.ErrorIs(t, Apply(s, changes), ErrStale)
}
