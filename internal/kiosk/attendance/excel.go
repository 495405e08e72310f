package attendance

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/xuri/excelize/v2"

	"facelive/internal/base/names"
	"facelive/internal/store"
)

type column struct {
	title  string
	width  float64
	format string
}

const asText, asDate, asTime, asHours = "@", "yyyy-mm-dd", "yyyy-mm-dd hh:mm", "0.00"

var whoColumns = []column{{"Name", 28, asText}, {"Id", 12, asText}, {"Group", 16, asText}}

// WriteExcel writes a period's shifts, totals and corrections. Hours are shown rounded and stored whole, so that sums are right.
func (b Book) WriteExcel(w io.Writer, p Period, now time.Time) error {
	shifts, errShifts := b.Shifts(p, now)
	corrections, errCorrections := b.Corrections(p)
	if err := errors.Join(errShifts, errCorrections); err != nil {
		return err
	}
	file := excelize.NewFile()
	defer file.Close()
	if err := file.SetSheetName("Sheet1", "Shifts"); err != nil {
		return err
	}
	if err := errors.Join(addShifts(file, shifts), addTotals(file, shifts), addCorrections(file, corrections)); err != nil {
		return err
	}
	return file.Write(w)
}

func addShifts(file *excelize.File, shifts []Shift) error {
	var rows [][]any
	for _, s := range shifts {
		var in, out, hours, pause, corrected any // nil leaves a cell empty
		if s.In != nil {
			in = s.In.Time.Time
		}
		if s.Out != nil {
			out = s.Out.Time.Time
		}
		if s.Hours != nil {
			hours = s.Worked.hours()
		}
		if s.Break > 0 {
			pause = s.Break.hours()
		}
		if s.corrected() {
			corrected = "yes"
		}
		year, month, date := s.first().Time.Date()
		rows = append(rows, []any{time.Date(year, month, date, 0, 0, 0, 0, time.UTC), s.Name, s.Badge, s.Group, in, out, hours, string(s.Flag), corrected, pause})
	}
	return addSheet(file, "Shifts", slices.Concat([]column{{"Day", 12, asDate}}, whoColumns, []column{
		{"In", 18, asTime}, {"Out", 18, asTime}, {"Hours", 9, asHours}, {"Flag", 14, asText}, {"Corrected", 11, asText}, {"Break before", 14, asHours},
	}), rows)
}

func addTotals(file *excelize.File, shifts []Shift) error {
	type total struct {
		Shift
		uncounted int
	}
	var totals []*total
	byPerson := map[string]*total{}
	for _, s := range shifts {
		t := byPerson[s.Person]
		if t == nil {
			t = &total{Shift: Shift{Name: s.Name, Badge: s.Badge, Group: s.Group}}
			byPerson[s.Person], totals = t, append(totals, t)
		}
		t.Worked, t.Break = t.Worked+s.Worked, t.Break+s.Break
		if s.Hours == nil {
			t.uncounted++
		}
	}
	names.Sort(totals, func(t *total) string { return t.Name })
	var rows [][]any
	for _, t := range totals {
		rows = append(rows, []any{t.Name, t.Badge, t.Group, t.Worked.hours(), t.Break.hours(), t.uncounted})
	}
	return addSheet(file, "Totals", slices.Concat(whoColumns, []column{{"Hours", 9, asHours}, {"Breaks", 9, asHours}, {"Shifts not counted", 19, "0"}}), rows)
}

func addCorrections(file *excelize.File, corrections []store.Correction) error {
	var rows [][]any
	for _, c := range corrections {
		rows = append(rows, []any{c.Made.Time, c.Author, c.Name, string(c.OldKind), c.OldTime.Time, string(c.NewKind), c.NewTime.Time, c.Reason})
	}
	return addSheet(file, "Corrections", []column{
		{"Made", 18, asTime}, {"By", 20, asText}, {"Name", 28, asText}, {"Was", 7, asText}, {"Was at", 18, asTime},
		{"Became", 9, asText}, {"Became at", 18, asTime}, {"Why", 50, asText},
	}, rows)
}

func addSheet(file *excelize.File, name string, columns []column, rows [][]any) error {
	_, errSheet := file.NewSheet(name)
	sheet, errWriter := file.NewStreamWriter(name)
	bold, errBold := file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err := errors.Join(errSheet, errWriter, errBold); err != nil {
		return err
	}
	styles, titles := make([]int, len(columns)), make([]any, len(columns))
	for i, c := range columns {
		style, err := file.NewStyle(&excelize.Style{CustomNumFmt: &c.format})
		if err := errors.Join(err, sheet.SetColWidth(i+1, i+1, c.width)); err != nil {
			return err
		}
		styles[i], titles[i] = style, excelize.Cell{StyleID: bold, Value: c.title}
	}
	frozen := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	if err := errors.Join(sheet.SetPanes(frozen), sheet.SetRow("A1", titles)); err != nil {
		return err
	}
	for n, row := range rows {
		for i, value := range row {
			if value != nil {
				row[i] = excelize.Cell{StyleID: styles[i], Value: value}
			}
		}
		start, err := excelize.CoordinatesToCellName(1, n+2)
		if err != nil {
			return Mistake("that is more rows than Excel takes; choose a shorter period")
		}
		if err := sheet.SetRow(start, row); err != nil {
			return err
		}
	}
	return sheet.Flush()
}
