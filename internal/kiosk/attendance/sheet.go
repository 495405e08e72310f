package attendance

import (
	"io"
	"strconv"
	"strings"
	"time"

	"facelive/internal/history/export"
	"facelive/internal/store"
)

// WriteCSV writes a row for each shift. With semicolons it has decimal commas, since
// the locales in which Excel splits at semicolons expect those.
func WriteCSV(w io.Writer, shifts []Shift, semicolons bool) error {
	rows := [][]string{{"Day", "Name", "Id", "Group", "In", "Out", "Hours", "Flag", "Corrected"}}
	for _, s := range shifts {
		var hours, corrected string
		if s.Hours != nil {
			hours = strconv.FormatFloat(*s.Hours, 'f', 2, 64)
		}
		if semicolons {
			hours = strings.Replace(hours, ".", ",", 1)
		}
		if s.corrected() {
			corrected = "yes"
		}
		rows = append(rows, []string{s.Day, s.Name, s.Badge, s.Group, formatTime(s.In), formatTime(s.Out), hours, string(s.Flag), corrected})
	}
	return export.Sheet(w, rows, semicolons)
}

func formatTime(r *store.Record) string {
	if r == nil {
		return ""
	}
	return r.Time.Format(time.DateTime)
}
