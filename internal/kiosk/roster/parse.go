// Package roster imports people from a spreadsheet's CSV file.
package roster

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	textual "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"facelive/internal/kiosk"
	"facelive/internal/store"
)

// MaxBytes is the largest roster that is read. It is enough for some hundred thousand people.
const MaxBytes = 16 << 20

// Row is one person.
type Row struct {
	// Number is the row's number as a spreadsheet shows it, from 1.
	Number               int
	Name, ID, PIN, Photo string
	// Group is nil if the file has no such column.
	Group *string
}

// headings gives each column's spellings, in lower case and with letters only.
var headings = map[string][]string{
	"name":  {"name", "fullname", "displayname", "employeename", "studentname", "membername"},
	"first": {"firstname", "givenname", "forename"},
	"last":  {"lastname", "surname", "familyname"},
	"id":    {"id", "employeeid", "staffid", "studentid", "memberid", "userid", "badge", "badgeid", "idnumber"},
	"pin":   {"pin", "pincode", "pinnumber"},
	"group": {"group", "team", "class", "department"},
	"photo": {"photo", "picture", "image", "photofile", "photopath"},
}

// Parse reads a roster. It also returns the headings that it does not use.
func Parse(r io.Reader) (rows []Row, unused []string, err error) {
	limited := &io.LimitedReader{R: r, N: MaxBytes + 1}
	data, err := io.ReadAll(transform.NewReader(limited, textual.BOMOverride(textual.UTF8.NewDecoder())))
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	switch at := strings.IndexAny(text, "\ufffd\x00"); {
	case err != nil:
		return nil, nil, err
	case limited.N == 0:
		return nil, nil, fmt.Errorf("too large: the limit is %d MiB", MaxBytes>>20)
	case at >= 0 && strings.HasPrefix(text, "PK\x03\x04"):
		return nil, nil, errors.New(`this is a workbook; in the spreadsheet, save as "CSV UTF-8"`)
	case at >= 0:
		return nil, nil, fmt.Errorf("row %d is not UTF-8 text; in the spreadsheet, save as \"CSV UTF-8\"", 1+strings.Count(text[:at], "\n"))
	}
	t, body, err := findHeader(text)
	if err != nil {
		return nil, nil, err
	}
	rows, err = t.read(body)
	return rows, t.unused, err
}

// table is how a file is laid out.
type table struct {
	comma   rune
	number  int // of the header's row
	header  []string
	columns map[string]int
	unused  []string
}

func (t table) reader(text string) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = t.comma, -1, t.comma != '\t'
	return r
}

// findHeader passes over any title, and returns the text below the header.
func findHeader(text string) (table, string, error) {
	const lastHeaderRow = 50
	for number := 1; number <= lastHeaderRow && text != ""; number++ {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		for _, comma := range ",;\t|" {
			t := table{comma: comma, number: number, columns: map[string]int{}}
			t.header, _ = t.reader(line).Read() // a line that is not CSV is only a title
			ambiguity := t.nameColumns()
			if t.has("id") && (t.has("name") || t.has("first") && t.has("last")) {
				return t, text, ambiguity
			}
		}
	}
	return table{}, "", errors.New("no row has the headings name and id; pin, group and photo may follow")
}

func (t table) has(column string) bool {
	_, has := t.columns[column]
	return has
}

// nameColumns finds which column is which. It fails if the headings are ambiguous.
func (t *table) nameColumns() (ambiguity error) {
	for i, cell := range t.header {
		letters := strings.Join(strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) }), "")
		var column string
		for name, spellings := range headings {
			if slices.Contains(spellings, letters) {
				column = name
			}
		}
		switch {
		case t.has(column):
			ambiguity = fmt.Errorf("row %d: both %q and %q could be the %s; rename one", t.number, t.header[t.columns[column]], cell, column)
		case column != "":
			t.columns[column] = i
		case letters != "":
			t.unused = append(t.unused, strings.TrimSpace(cell))
		}
	}
	if t.has("name") && t.has("first") != t.has("last") {
		return fmt.Errorf("row %d: it has a name and half of one; keep name alone, or first name and last name", t.number)
	}
	return ambiguity
}

func (t table) read(body string) (rows []Row, err error) {
	var faults []error
	seen := map[string]int{}
	for reader := t.reader(body); len(faults) < 10; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if bad, is := errors.AsType[*csv.ParseError](err); is {
			return nil, fmt.Errorf("row %d: a quotation mark is out of place; put the cell in quotes, and double those within it", t.number+bad.StartLine)
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(strings.Trim(cells[i], "\u200b\ufeff"))
		}
		repeatsHeader := slices.EqualFunc(cells, t.header, func(a, b string) bool { return a == strings.TrimSpace(b) })
		if strings.Join(cells, "") == "" || repeatsHeader {
			continue
		}
		line, _ := reader.FieldPos(0)
		row, err := t.row(cells)
		row.Number = t.number + line
		if first := seen[store.BadgeKey(row.ID)]; err == nil && first > 0 {
			err = fmt.Errorf("the id %q is also in row %d", row.ID, first)
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("row %d: %w", row.Number, err))
			continue
		}
		seen[store.BadgeKey(row.ID)] = row.Number
		rows = append(rows, row)
	}
	if len(rows)+len(faults) == 0 {
		return nil, errors.New("there is nobody below the headings")
	}
	return rows, errors.Join(faults...)
}

var (
	// numberLikeID matches an id that a spreadsheet took for a number, and rounded or wrote with decimals or thousands.
	numberLikeID = regexp.MustCompile(`^\d+([.,]\d+)?[eE]\+\d+$|^\d+[.,]0+$|^\d{1,3}(,\d{3})+$`)
	// forcedText matches the ways to force a cell to be text: ="007" and '007.
	forcedText = regexp.MustCompile(`^="(.*)"$|^'([-=+@\d].*)$`)
)

func (t table) row(cells []string) (r Row, err error) {
	if len(cells) > len(t.header) && strings.Join(cells[len(t.header):], "") != "" {
		return r, fmt.Errorf("it has more cells than there are headings; a cell with %q in it must be in quotes", t.comma)
	}
	cell := func(column string) string {
		if i, has := t.columns[column]; has && i < len(cells) {
			return forcedText.ReplaceAllString(cells[i], "$1$2")
		}
		return ""
	}
	r = Row{PIN: cell("pin"), Photo: cell("photo")}
	r.Name, err = store.CleanName(cmp.Or(cell("name"), cell("first")+" "+cell("last")))
	if err != nil {
		return r, err
	}
	r.ID, err = store.CleanName(cell("id"))
	if err != nil {
		return r, fmt.Errorf("%s needs an id, of plain text", r.Name)
	}
	if numberLikeID.MatchString(r.ID) {
		return r, fmt.Errorf("the id %q has been changed into a number; format that column as text", r.ID)
	}
	if t.has("group") {
		r.Group = new(norm.NFC.String(strings.Join(strings.Fields(cell("group")), " ")))
	}
	if err := kiosk.CheckPIN(r.PIN); err != nil && r.PIN != "" {
		return r, fmt.Errorf("%w; if it has lost leading zeros, format that column as text", err)
	}
	return r, nil
}
