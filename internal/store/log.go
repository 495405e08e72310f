package store

import (
	"time"

	"github.com/jmoiron/sqlx"
)

// Action is something that the log records.
type Action string

// The actions, each with the ids that are its subjects.
const (
	DidEnrol             Action = "enrol"              // a person
	DidMovePhoto         Action = "move_photo"         // its new owner, and the photo
	DidMerge             Action = "merge"              // a person, and whom they were merged into
	DidMergeStrangers    Action = "merge_strangers"    // likewise
	DidUndo              Action = "undo"               // a decision
	DidExport            Action = "export"             // people
	DidExportAppearances Action = "export_appearances" // the person, if a route exported them
	DidExportAttendance  Action = "export_attendance"  // none
	DidExportRedaction   Action = "export_redaction"   // the video, if a route exported it
	DidBackUp            Action = "backup"             // none
	DidErase             Action = "erase"              // a person
	DidWithdraw          Action = "withdraw"           // a person
	DidDeactivate        Action = "deactivate"         // a person
	DidErasePhotos       Action = "erase_photos"       // their owner, and the photos
	DidEraseStranger     Action = "erase_stranger"     // a stranger
	DidEraseSighting     Action = "erase_sighting"     // a sighting
	DidEraseVideos       Action = "erase_videos"       // none
	DidReject            Action = "reject"             // an application
	DidApproveAttendance Action = "approve_attendance" // the first day and the last
	DidReopenAttendance  Action = "reopen_attendance"  // likewise
)

// Actor is who did something.
type Actor struct {
	// Account is an id, or "token" for the data folder's own, or empty where no login is needed.
	Account string `json:"account"`
	// Via is the way in, such as the command line.
	Via string `json:"via"`
}

// selectAuthor names the [Actor] in a row's author_account and author_via.
const selectAuthor = `coalesce((SELECT iif(a.kind = 'token', 'token ', '') || a.name FROM accounts AS a WHERE a.id = author_account),
	iif(author_account = 'token', 'the server''s token', author_via)) AS author`

// Entry is a line of the log.
type Entry struct {
	ID   int64  `json:"id"`
	Time Moment `json:"time"`
	Actor
	// AccountName is looked up as the log is read.
	AccountName string `json:"account_name,omitempty" db:"account_name"`
	Action      Action `json:"action"`
	Subjects    IDs    `json:"subjects"`
}

const logTime = 365 * 24 * time.Hour

// Log adds an entry, and drops those that are over a year old.
func (s *Store) Log(by Actor, action Action, subjects ...string) error {
	return s.transact(func(tx *sqlx.Tx) error { return addEntry(tx, by, action, subjects...) })
}

func addEntry(tx *sqlx.Tx, by Actor, action Action, subjects ...string) error {
	if _, err := tx.Exec("DELETE FROM log WHERE time < ?", Moment{time.Now().Add(-logTime)}); err != nil {
		return err
	}
	_, err := tx.Exec("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?)", now(), by.Account, by.Via, action, list(subjects))
	return err
}

// Entries returns the latest of the log first. If before is not zero, their ids are below it.
func (s *Store) Entries(before, limit int) ([]Entry, error) {
	entries := []Entry{}
	err := s.db.Select(&entries, `SELECT log.*, ifnull(name, '') AS account_name FROM log LEFT JOIN accounts ON accounts.id = account
		WHERE ?1 = 0 OR log.id < ?1 ORDER BY log.id DESC LIMIT ?2`, before, limit)
	return entries, err
}
