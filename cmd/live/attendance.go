package main

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"facelive/internal/kiosk/attendance"
	"facelive/internal/store"
)

func (a *program) attendanceCommand() *cobra.Command {
	var from, to, zone, person, group, excel string
	var asJSON, semicolons bool
	command := &cobra.Command{
		Use:     "attendance",
		Short:   "Print the kiosk's records, as CSV with hours worked, or write them for Excel",
		Example: "  facelive attendance --from 2026-03-02 --to 2026-03-06 > week.csv\n  facelive attendance --from 2026-03-01 --to 2026-03-31 --group Kitchen --excel march.xlsx",
		Args:    cobra.NoArgs,
		RunE: a.withStore(func(_ *cobra.Command, s *store.Store, _ []string) error {
			var period attendance.Period
			book, err := attendance.Open(s, zone)
			if err == nil {
				book, err = book.Only(person, group)
			}
			if err == nil {
				period, err = book.Period(from, to)
			}
			if _, mistake := errors.AsType[attendance.Mistake](err); mistake {
				return wrongCall{err}
			}
			switch {
			case err != nil:
				return err
			case excel != "" && (asJSON || semicolons):
				return wrongCall{errors.New("--excel goes with neither --json nor --semicolons")}
			case excel != "":
				return writeExcel(excel, book, period)
			case asJSON:
				return a.printRecords(book, period)
			}
			shifts, err := book.Shifts(period, time.Now())
			if err != nil {
				return err
			}
			return attendance.WriteCSV(a.out, shifts, semicolons)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&from, "from", "", "the first `day`, such as 2026-03-02 or today")
	flags.StringVar(&to, "to", "", "the last `day`")
	flags.StringVar(&zone, "timezone", "", "the `zone` of days and times (default the kiosk's)")
	flags.StringVar(&person, "person", "", "only this `person`, by name or id")
	flags.StringVar(&group, "group", "", "only this `group`")
	flags.StringVar(&excel, "excel", "", "write shifts, totals and corrections to this .xlsx `file`")
	flags.BoolVar(&semicolons, "semicolons", false, "write semicolons and decimal commas, for an Excel that wants them")
	flags.BoolVar(&asJSON, "json", false, "print a line of JSON for each record")
	return command
}

func writeExcel(path string, book attendance.Book, period attendance.Period) error {
	if !strings.EqualFold(filepath.Ext(path), ".xlsx") {
		return wrongCall{fmt.Errorf("--excel takes a file whose name ends in .xlsx, and %q does not", path)}
	}
	var file bytes.Buffer
	if err := book.WriteExcel(&file, period, time.Now()); err != nil {
		return err
	}
	return renameio.WriteFile(path, file.Bytes(), 0o600)
}

func (a *program) printRecords(book attendance.Book, period attendance.Period) error {
	records, err := book.Records(period)
	if err != nil {
		return err
	}
	return printEach(a, records)
}
