package store

import (
	"encoding/binary"
	"encoding/json"

	"github.com/jmoiron/sqlx"
)

// WholeSide is a picture's width or height, in the units of a [Box].
const WholeSide = 10_000

// Box is where a face is in the upright picture at a time.
type Box struct {
	Milliseconds uint32
	X, Y, W, H   int16
}

// MarshalJSON gives the seconds, and then the box in shares of the picture.
func (b Box) MarshalJSON() ([]byte, error) {
	share := func(units int16) float64 { return float64(units) / WholeSide }
	return json.Marshal([]float64{float64(b.Milliseconds) / 1000, share(b.X), share(b.Y), share(b.W), share(b.H)})
}

// addBoxes does nothing for a track that has gone.
func addBoxes(tx *sqlx.Tx, sighting string, boxes []Box) error {
	if len(boxes) == 0 {
		return nil
	}
	packed, err := binary.Append(nil, binary.LittleEndian, boxes)
	if err == nil {
		_, err = tx.Exec("INSERT OR REPLACE INTO boxes SELECT id, ? FROM sightings WHERE id = ? AND NOT expired", packed, sighting)
	}
	return err
}

// BoxesIn returns, by track, a video's boxes between two times in seconds.
func (s *Store) BoxesIn(video string, from, to float64) (map[string][]Box, error) {
	var rows []struct {
		Sighting string
		Boxes    []byte
	}
	err := s.db.Select(&rows, "SELECT sighting, boxes FROM sightings JOIN boxes ON sighting = id WHERE place = ? AND ended >= ? AND began <= ?", video, from, to)
	if err != nil {
		return nil, err
	}
	tracks := map[string][]Box{}
	for _, row := range rows {
		boxes := make([]Box, len(row.Boxes)/binary.Size(Box{}))
		if _, err := binary.Decode(row.Boxes, binary.LittleEndian, boxes); err != nil {
			return nil, err
		}
		for _, b := range boxes {
			if at := float64(b.Milliseconds) / 1000; at >= from && at <= to {
				tracks[row.Sighting] = append(tracks[row.Sighting], b)
			}
		}
	}
	return tracks, nil
}

// Trace gives a video that was indexed without them its rotation, its thumbnail, which may be nil, and its tracks' boxes.
func (s *Store) Trace(video string, rotate int, thumbnail []byte, boxes map[string][]Box) error {
	return s.transact(func(tx *sqlx.Tx) error {
		if err := changedOne(tx.Exec("UPDATE videos SET traced = 1, rotate = ? WHERE id = ?", rotate, video)); err != nil {
			return err
		}
		for sighting, own := range boxes {
			if err := addBoxes(tx, sighting, own); err != nil {
				return err
			}
		}
		_, err := tx.Exec("INSERT OR IGNORE INTO thumbnails VALUES (?, ?)", video, thumbnail)
		return err
	})
}

// Thumbnail returns a video's as a JPEG. It is empty if it went with an erased face, and not found if none was ever made.
func (s *Store) Thumbnail(video string) (jpeg []byte, err error) {
	err = s.db.Get(&jpeg, "SELECT jpeg FROM thumbnails WHERE video = ?", video)
	return jpeg, found(err)
}
