package web

import (
	"bytes"
	"errors"
	"net/http"
	"strings"
	"time"

	"facelive/internal/kiosk/attendance"
	"facelive/internal/store"
)

func (s *server) attendanceRoutes() []route {
	return []route{
		{"GET /api/attendance", administrator, s.showAttendance},
		{"GET /api/attendance.csv", administrator, s.exportAttendance},
		{"POST /api/records", administrator, s.addRecord},
		{"PATCH /api/records/{id}", administrator, s.correctRecord},
	}
}

func (s *server) book() (attendance.Book, error) { return attendance.Open(s.Library.Store, "") }

func (s *server) period(r *http.Request) (attendance.Book, attendance.Period, error) {
	book, err := s.book()
	if err != nil {
		return book, attendance.Period{}, err
	}
	period, err := book.Period(r.URL.Query().Get("from"), r.URL.Query().Get("to"))
	return book, period, err
}

func (s *server) showAttendance(w http.ResponseWriter, r *http.Request) error {
	book, period, err := s.period(r)
	if err != nil {
		return err
	}
	now := time.Now().In(book.Zone)
	shifts, errShifts := book.Shifts(period, now)
	present, errPresent := book.Present(now)
	corrections, errCorrections := book.Store.Corrections(period.From, period.Until)
	if err := errors.Join(errShifts, errPresent, errCorrections); err != nil {
		return err
	}
	for i := range corrections {
		for _, t := range []*store.Moment{&corrections[i].Made, &corrections[i].OldTime, &corrections[i].NewTime} {
			t.Time = t.In(book.Zone)
		}
	}
	return reply(w, map[string]any{"now": now, "shifts": shifts, "present": present, "corrections": corrections})
}

func (s *server) exportAttendance(w http.ResponseWriter, r *http.Request) error {
	book, period, err := s.period(r)
	semicolons, errFlag := flag(r, "semicolons")
	if err := errors.Join(err, errFlag); err != nil {
		return err
	}
	shifts, err := book.Shifts(period, time.Now())
	var sheet bytes.Buffer
	if err := errors.Join(err, attendance.WriteCSV(&sheet, shifts, semicolons)); err != nil {
		return err
	}
	s.logExport(r, store.DidExportAttendance)
	w.Header().Set("Content-Disposition", `attachment; filename="attendance.csv"`)
	return send(w, "text/csv; charset=utf-8", sheet.Bytes())
}

func checkKind(kind store.Kind) error {
	if kind != store.In && kind != store.Out && kind != store.Void {
		return refuse(http.StatusBadRequest, "kind must be in, out or void")
	}
	return nil
}

// recordChange is a record as an administrator wants it.
type recordChange struct {
	Person, Time, Reason string
	Kind                 store.Kind

	at *store.Moment // nil if no time is given
}

func (s *server) readRecordChange(w http.ResponseWriter, r *http.Request) (c recordChange, err error) {
	const longestReason = 1000
	if err := readJSON(w, r, &c); err != nil {
		return c, err
	}
	c.Reason = strings.TrimSpace(c.Reason)
	if c.Reason == "" || len(c.Reason) > longestReason {
		return c, refuse(http.StatusBadRequest, "give a reason, of at most %d bytes", longestReason)
	}
	if err := checkKind(c.Kind); err != nil || c.Time == "" {
		return c, err
	}
	book, err := s.book()
	if err != nil {
		return c, err
	}
	at, err := book.Moment(c.Time)
	c.at = &at
	if err == nil && (at.After(time.Now()) || at.Year() < 2000) {
		err = refuse(http.StatusBadRequest, "a record cannot lie in the future, or before 2000")
	}
	return c, err
}

func (s *server) addRecord(w http.ResponseWriter, r *http.Request) error {
	c, err := s.readRecordChange(w, r)
	if err != nil {
		return err
	}
	if c.at == nil || c.Kind == store.Void {
		return refuse(http.StatusBadRequest, "give a time, and in or out")
	}
	id, err := s.Library.Store.AddRecord(store.Record{Person: c.Person, Kind: c.Kind, Time: *c.at, Via: "administrator"}, c.Reason)
	if err != nil {
		return err
	}
	return replyWith(w, http.StatusCreated, map[string]string{"record": id})
}

func (s *server) correctRecord(w http.ResponseWriter, r *http.Request) error {
	c, err := s.readRecordChange(w, r)
	if err != nil {
		return err
	}
	return done(w, s.Library.Store.Correct(r.PathValue("id"), c.Kind, c.at, c.Reason))
}
