package store

import (
	"fmt"
	"regexp"
)

// held selects, from each table that has any, what concerns the person ?1. A column in
// braces is a time. The models that are trained from their photos are left out.
var held = map[string]string{
	"people":   "SELECT id, name, {created} FROM people WHERE id = ?1",
	"photos":   "SELECT id, {created}, digest, detection, found_by AS pack, network, vectors, aside AS set_aside FROM photos LEFT JOIN vectors ON photo = id WHERE person = ?1",
	"merges":   "SELECT id, name, {created} FROM merges WHERE heir = ?1",
	"members":  `SELECT badge AS id, team AS "group", active, pin != '' AS has_pin FROM members WHERE person = ?1`,
	"consents": "SELECT {given}, text, source, {withdrawn} FROM consents WHERE person = ?1",
	"records":  "SELECT id, {time}, kind, via FROM records WHERE person = ?1 ORDER BY time",
	"corrections": `SELECT record, {made}, reason, {old_time}, old_kind, {new_time}, new_kind, author_account, author_via
		FROM corrections JOIN records ON id = record WHERE person = ?1`,
	"pin_attempts": "SELECT screen, {time} FROM pin_attempts JOIN members USING (badge_key) WHERE person = ?1",
	"applications": "SELECT name, badge AS id, {created}, consent, CAST(photos AS TEXT) AS photos FROM applications WHERE person = ?1",
	"sightings": `SELECT s.id, visit, cameras.name AS camera, {1000 * began}, {1000 * ended}, confidence, review, mean, vectors, s.network,
		(SELECT found_by FROM crops WHERE sighting = s.id) AS pack
		FROM sightings AS s LEFT JOIN cameras ON cameras.id = camera JOIN means AS m ON m.sighting = s.id AND m.network = s.network
		JOIN sets USING (sighting, network) WHERE s.video IS NULL AND s.id IN ` + heldSightings + " ORDER BY s.began",
	"sighting_crops": "SELECT sighting, crop FROM crops JOIN sightings ON id = sighting WHERE (video IS NULL OR rank > 0) AND id IN " + heldSightings,
	"tracks": `SELECT s.id, source, began, ended, confidence, decided IS NOT NULL AS named_by_hand, pack, s.network, vectors, crop
		FROM sightings AS s LEFT JOIN videos ON videos.id = video JOIN sets ON sets.sighting = s.id AND sets.network = s.network
		LEFT JOIN crops ON crops.sighting = s.id AND rank = 0 WHERE video IS NOT NULL AND s.id IN ` + heldSightings + " ORDER BY source, began",
	"decisions": "SELECT id, kind, {made}, author FROM decisions WHERE person IN " + aliasesOf1,
	"refusals":  "SELECT sighting AS not_them FROM refusals WHERE person = ?1", // the face is somebody else's
	"outbox":    "SELECT {created}, CAST(body AS TEXT) AS body FROM outbox WHERE person = ?1",
}

const heldSightings = "(SELECT value FROM json_each(?2))"

var timeColumn = regexp.MustCompile(`\{([^}]*?(\w+))\}`)

// Held visits all that is stored about a person and the sightings that show them, row by row.
// A column named crop is a JPEG picture.
func (s *Store) Held(person string, sightings []string, visit func(table string, row map[string]any) error) error {
	for table := range held {
		if err := s.visitHeld(table, person, list(sightings), visit); err != nil {
			return fmt.Errorf("%s: %w", table, err)
		}
	}
	return nil
}

func (s *Store) visitHeld(table, person, sightings string, visit func(string, map[string]any) error) error {
	rows, err := s.db.Queryx(timeColumn.ReplaceAllString(held[table], "strftime('%FT%H:%M:%fZ', $1 / 1000.0, 'unixepoch') AS $2"), person, sightings)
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
