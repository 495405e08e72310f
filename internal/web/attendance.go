package web

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"time"

	"facelive/internal/kiosk/attendance"
	"facelive/internal/store"
)

func (s *server) attendanceRoutes() []route {
	return []route{
		{"GET /api/attendance", administrator, s.inPeriod(showAttendance)},
		{"GET /api/attendance/grid", administrator, s.inPeriod(showGrid)},
		{"GET /api/attendance/roll-call", administrator, s.inPeriod(showRollCall)},
		{"GET /api/attendance.csv", administrator, s.inPeriod(s.exportCSV)},
		{"GET /api/attendance.xlsx", administrator, s.inPeriod(s.exportExcel)},
		{"PUT /api/attendance/approval", administrator, s.inPeriod(changeApproval)},
		{"DELETE /api/attendance/approval", administrator, s.inPeriod(changeApproval)},
		{"POST /api/shifts", administrator, s.saveShifts},
		{"POST /api/records", administrator, s.addRecord},
		{"PATCH /api/records/{id}", administrator, s.correctRecord},
	}
}

func (s *server) book() (attendance.Book, error) { return attendance.Open(s.Library.Store, "") }

// inPeriod gives a handler the days and the people that the query asks for, so that none can overlook a filter.
func (s *server) inPeriod(handle func(http.ResponseWriter, *http.Request, attendance.Book, attendance.Period) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		book, err := s.book()
		if err != nil {
			return err
		}
		query := r.URL.Query()
		period, errPeriod := book.Period(query.Get("from"), query.Get("to"))
		book, errFilter := book.Only(query.Get("person"), query.Get("group"))
		if err := errors.Join(errPeriod, errFilter); err != nil {
			return err
		}
		return handle(w, r, book, period)
	}
}

func showAttendance(w http.ResponseWriter, _ *http.Request, book attendance.Book, period attendance.Period) error {
	now := time.Now().In(book.Zone)
	shifts, errShifts := book.Shifts(period, now)
	present, errPresent := book.Present(now)
	corrections, errCorrections := book.Corrections(period)
	if err := errors.Join(errShifts, errPresent, errCorrections); err != nil {
		return err
	}
	return reply(w, map[string]any{"now": now, "shifts": shifts, "present": present, "corrections": corrections})
}

func showGrid(w http.ResponseWriter, _ *http.Request, book attendance.Book, period attendance.Period) error {
	grid, err := book.Grid(period, time.Now())
	if err != nil {
		return err
	}
	corrections, err := book.Corrections(period)
	if err != nil {
		return err
	}
	return reply(w, struct {
		attendance.Grid
		Corrections []store.Correction `json:"corrections"`
	}{grid, corrections})
}

func showRollCall(w http.ResponseWriter, _ *http.Request, book attendance.Book, _ attendance.Period) error {
	now := time.Now().In(book.Zone)
	shifts, err := book.RollCall(now)
	if err != nil {
		return err
	}
	return reply(w, map[string]any{"now": now, "shifts": shifts})
}

func (s *server) exportCSV(w http.ResponseWriter, r *http.Request, book attendance.Book, period attendance.Period) error {
	semicolons, err := flag(r, "semicolons")
	if err != nil {
		return err
	}
	shifts, err := book.Shifts(period, time.Now())
	var sheet bytes.Buffer
	if err := errors.Join(err, attendance.WriteCSV(&sheet, shifts, semicolons)); err != nil {
		return err
	}
	return s.sendSheet(w, r, "csv", "text/csv; charset=utf-8", sheet.Bytes())
}

func (s *server) exportExcel(w http.ResponseWriter, r *http.Request, book attendance.Book, period attendance.Period) error {
	var file bytes.Buffer
	if err := book.WriteExcel(&file, period, time.Now()); err != nil {
		return err
	}
	return s.sendSheet(w, r, "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", file.Bytes())
}

func (s *server) sendSheet(w http.ResponseWriter, r *http.Request, extension, contentType string, data []byte) error {
	s.logExport(r, store.DidExportAttendance)
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="attendance.%s"`, extension))
	return send(w, contentType, data)
}

func actorOf(r *http.Request) store.Actor {
	return store.Actor{Account: callerOf(r.Context()).ID, Via: "app or API"}
}

func changeApproval(w http.ResponseWriter, r *http.Request, book attendance.Book, period attendance.Period) error {
	if query := r.URL.Query(); query.Get("person") != "" || query.Get("group") != "" {
		return refuse(http.StatusBadRequest, "a period is approved or reopened for everyone; leave out person and group")
	}
	if r.Method == http.MethodDelete {
		return done(w, book.Reopen(period, actorOf(r)))
	}
	return done(w, book.Approve(period, actorOf(r), time.Now()))
}

// editor reads a request's body, of which reason is a field.
func (s *server) editor(w http.ResponseWriter, r *http.Request, body any, reason *string) (attendance.Editor, error) {
	if err := readJSON(w, r, body); err != nil {
		return attendance.Editor{}, err
	}
	book, err := s.book()
	if err != nil {
		return attendance.Editor{}, err
	}
	return book.Edit(actorOf(r), *reason, time.Now())
}

func (s *server) saveShifts(w http.ResponseWriter, r *http.Request) error {
	var given struct {
		Person, Reason string
		Shifts         []attendance.Wish
		Void           []string
	}
	editor, err := s.editor(w, r, &given, &given.Reason)
	if err != nil {
		return err
	}
	err = editor.Save(given.Person, given.Shifts, given.Void)
	if wrong, ok := errors.AsType[attendance.Misplaced](err); ok {
		return problem{status: http.StatusBadRequest, Message: wrong.Error(), Field: wrong.Field}
	}
	return done(w, err)
}

// recordChange is a record as an administrator wants it.
type recordChange struct {
	Person, Time, Reason string
	Kind                 store.Kind
}

func (s *server) addRecord(w http.ResponseWriter, r *http.Request) error {
	var c recordChange
	editor, err := s.editor(w, r, &c, &c.Reason)
	if err != nil {
		return err
	}
	id, err := editor.Add(c.Person, c.Kind, c.Time)
	if err != nil {
		return err
	}
	return replyWith(w, http.StatusCreated, map[string]string{"record": id})
}

func (s *server) correctRecord(w http.ResponseWriter, r *http.Request) error {
	var c recordChange
	editor, err := s.editor(w, r, &c, &c.Reason)
	if err != nil {
		return err
	}
	return done(w, editor.Correct(r.PathValue("id"), c.Kind, c.Time))
}

func checkKind(kind store.Kind) error {
	if kind != store.In && kind != store.Out && kind != store.Void {
		return refuse(http.StatusBadRequest, "kind must be in, out or void")
	}
	return nil
}
