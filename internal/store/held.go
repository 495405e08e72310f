package store

import (
	"fmt"
	"regexp"
)

// held selects, from each table that has any, what concerns the person ?1. A column in
// braces is a time. The models that are trained from their photos are left out.
var held = map[string]string{
	"people":   "SELECT id, name, {created} FROM people WHERE id = ?1",
	"photos":   "SELECT id, {created}, digest, detection, pack, vectors FROM photos LEFT JOIN vectors ON photo = id WHERE person = ?1",
	"members":  `SELECT badge AS id, team AS "group", active, pin != '' AS has_pin FROM members WHERE person = ?1`,
	"consents": "SELECT {given}, text, source, {withdrawn} FROM consents WHERE person = ?1",
	"records":  "SELECT id, {time}, kind, via FROM records WHERE person = ?1 ORDER BY time",
	"corrections": `SELECT record, {made}, reason, {old_time}, old_kind, {new_time}, new_kind
		FROM corrections JOIN records ON id = record WHERE person = ?1`,
	"pin_attempts": "SELECT screen, {time} FROM pin_attempts JOIN members USING (badge_key) WHERE person = ?1",
	"applications": "SELECT name, badge AS id, {created}, consent, CAST(photos AS TEXT) AS photos FROM applications WHERE person = ?1",
	"sightings": `SELECT id, visit, camera, {began}, {ended}, confidence, review, pack, mean
		FROM sightings WHERE person = ?1 ORDER BY began`,
	"sighting_crops": "SELECT sighting, crop FROM sighting_crops JOIN sightings ON id = sighting WHERE person = ?1",
	"tracks": `SELECT tracks.id, source, began, ended, confidence, pinned AS named_by_hand, pack, vectors, crop
		FROM tracks JOIN videos ON videos.id = video JOIN track_sets ON track = tracks.id WHERE person = ?1 ORDER BY source, began`,
	"refusals": "SELECT sighting AS not_them FROM refusals WHERE person = ?1", // the face is somebody else's
	"outbox":   "SELECT {created}, CAST(body AS TEXT) AS body FROM outbox WHERE person = ?1",
}

var timeColumn = regexp.MustCompile(`\{(\w+)\}`)

// Held visits all that is stored about a person, row by row. A column named crop is a JPEG picture.
func (s *Store) Held(person string, visit func(table string, row map[string]any) error) error {
	for table := range held {
		if err := s.visitHeld(table, person, visit); err != nil {
			return fmt.Errorf("%s: %w", table, err)
		}
	}
	return nil
}

func (s *Store) visitHeld(table, person string, visit func(string, map[string]any) error) error {
	rows, err := s.db.Queryx(timeColumn.ReplaceAllString(held[table], "strftime('%FT%H:%M:%fZ', $1 / 1000.0, 'unixepoch') AS $1"), person)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		row := map[string]any{}
		if err := rows.MapScan(row); err != nil {
			return err
		}
		if err := visit(table, row); err != nil {
			return err
		}
	}
	return rows.Err()
}
