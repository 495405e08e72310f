package attendance

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"facelive/internal/store"
)

// WriteCSV writes a row for each shift, as Excel wants it: with a byte-order mark
// and CRLF. With semicolons it has decimal commas, as Excel does in the same places.
func WriteCSV(w io.Writer, shifts []Shift, semicolons bool) error {
	rows := [][]string{{"\ufeffDay", "Name", "Id", "Group", "In", "Out", "Hours", "Flag", "Corrected"}}
	for _, s := range shifts {
		var hours, corrected string
		if s.Hours != nil {
			hours = strconv.FormatFloat(*s.Hours, 'f', 2, 64)
		}
		if semicolons {
			hours = strings.Replace(hours, ".", ",", 1)
		}
		if s.In != nil && s.In.Corrected || s.Out != nil && s.Out.Corrected {
			corrected = "yes"
		}
		rows = append(rows, []string{s.Day, text(s.Name), text(s.Badge), text(s.Group), clock(s.In), clock(s.Out), hours, string(s.Flag), corrected})
	}
	sheet := csv.NewWriter(w)
	if sheet.UseCRLF = true; semicolons {
		sheet.Comma = ';'
	}
	return sheet.WriteAll(rows)
}

func clock(r *store.Record) string {
	if r == nil {
		return ""
	}
	return r.Time.Format(time.DateTime)
}

// text keeps a spreadsheet from taking a cell for a formula. One that splits the
// row at another separator would start a cell there, so those places are guarded too.
func text(cell string) string {
	var guarded strings.Builder
	starts := true
	for _, r := range cell {
		if starts && strings.ContainsRune("=+-@＝＋－＠", r) {
			guarded.WriteByte('\'')
		}
		guarded.WriteRune(r)
		starts = strings.ContainsRune(",;\t\r\n", r) || starts && (r == ' ' || r == '"')
	}
	return guarded.String()
}
