package store

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"facelive/face"
)

// Faces are what a sighting keeps of the face itself.
type Faces struct {
	// Network described the samples, and Pack's detector found the crops.
	Network, Pack string
	Samples       []face.Sample
	// Crops are best first, and have only their Crop and Detection set. A blurred face has none.
	Crops []Photo
}

func (f Faces) quality() (best float64) {
	for _, s := range f.Samples {
		best = max(best, s.Quality)
	}
	if len(f.Crops) == 0 { // so that it is never a stranger's portrait
		return 0
	}
	return best
}

func addFaces(tx *sqlx.Tx, sighting string, f Faces) error {
	for rank, c := range f.Crops {
		detection, err := json.Marshal(c.Detection)
		if err != nil {
			return err
		}
		if _, err := tx.Exec("INSERT INTO crops VALUES (?, ?, ?, ?, ?)", sighting, rank, f.Pack, string(detection), c.Crop); err != nil {
			return err
		}
	}
	return addSet(tx, sighting, f.Network, f.Samples)
}

// storedSample is a sample less its vector.
type storedSample struct {
	Milliseconds int64   `json:"t"`
	Quality      float32 `json:"quality"`
	Size         float32 `json:"size"`
	Grey         bool    `json:"grey,omitempty"`
	Turn         float32 `json:"turn,omitempty"`
	Faint        bool    `json:"faint,omitempty"`
}

func addSet(tx *sqlx.Tx, sighting, network string, samples []face.Sample) error {
	var stored []storedSample
	var vectors []face.Vector
	for _, s := range samples {
		stored = append(stored, storedSample{s.Time.Milliseconds(), float32(s.Quality), float32(s.Size), s.Grey, float32(s.Turn), s.Faint})
		vectors = append(vectors, s.Vector)
	}
	encoded, err := json.Marshal(stored)
	if err != nil {
		return err
	}
	mean, _ := face.Mean(samples)
	return execEach(tx, []any{sighting, network, string(encoded), packVectors(vectors), mean.Pack()},
		"INSERT OR IGNORE INTO sets SELECT id, ?2, ?3, ?4 FROM sightings WHERE id = ?1",
		"INSERT OR IGNORE INTO means SELECT NULL, id, ?2, ?5 FROM sightings WHERE id = ?1")
}

// AddSets stores a network's sets, by sighting, for the sightings that are still there.
func (s *Store) AddSets(network string, sets map[string][]face.Sample) error {
	return s.transact(func(tx *sqlx.Tx) error {
		for sighting, samples := range sets {
			if err := addSet(tx, sighting, network, samples); err != nil {
				return err
			}
		}
		return nil
	})
}

// Samples returns a sighting's image set as a network describes it, oldest first.
func (s *Store) Samples(sighting, network string) ([]face.Sample, error) {
	var encoded, packed []byte
	var stored []storedSample
	if err := s.db.QueryRow("SELECT samples, vectors FROM sets WHERE sighting = ? AND network = ?", sighting, network).Scan(&encoded, &packed); err != nil {
		return nil, found(err)
	}
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return nil, err
	}
	vectors, err := unpackVectors(packed, len(stored))
	samples := make([]face.Sample, len(vectors))
	for i, v := range vectors {
		at := time.Duration(stored[i].Milliseconds) * time.Millisecond
		samples[i] = face.Sample{
			ID: i + 1, Time: at, Vector: v,
			Quality: float64(stored[i].Quality), Size: float64(stored[i].Size), Grey: stored[i].Grey,
			Turn: float64(stored[i].Turn), Faint: stored[i].Faint,
		}
	}
	return samples, err
}

// Crops returns a sighting's, best first.
func (s *Store) Crops(sighting string) ([]Photo, error) {
	var rows []struct {
		Detection, Crop []byte
		FoundBy         string `db:"found_by"`
	}
	err := s.db.Select(&rows, "SELECT detection, crop, found_by FROM crops WHERE sighting = ? ORDER BY rank", sighting)
	crops := make([]Photo, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		crops[i] = Photo{Crop: rows[i].Crop, FoundBy: rows[i].FoundBy, Sighting: sighting}
		err = json.Unmarshal(rows[i].Detection, &crops[i].Detection)
	}
	return crops, err
}

// undescribed is true of a sighting s for which the network ?1 has no set. Two ranges use the index, and != would not.
const undescribed = "(s.network < ?1 OR s.network > ?1) AND NOT EXISTS (SELECT 1 FROM means WHERE sighting = s.id AND network = ?1)"

// Undescribed returns the sightings that have a crop, and no set of a network. With
// refused, they are only those that a user has said are not somebody.
func (s *Store) Undescribed(network string, refused bool) (ids []string, err error) {
	query := "SELECT id FROM sightings AS s WHERE " + undescribed + " AND EXISTS (SELECT 1 FROM crops WHERE sighting = s.id)"
	if refused {
		query += " AND id IN (SELECT sighting FROM refusals)"
	}
	err = s.db.Select(&ids, query, network)
	return ids, err
}

// Incomparable returns how many nameless sightings a network has no set for.
func (s *Store) Incomparable(network string) (n int, err error) {
	err = s.db.Get(&n, "SELECT count(*) FROM sightings AS s WHERE person IS NULL AND "+undescribed, network)
	return n, err
}

// Block is some means that lie together in the file.
type Block int64

const blockSize = 1024 // as in the triggers of schema/2.sql

// Blocks returns blocks that hold all the means between them.
func (s *Store) Blocks() (blocks []Block, err error) {
	var first, last int64
	err = s.db.QueryRow("SELECT ifnull((SELECT min(number) FROM means), 0), ifnull((SELECT max(number) FROM means), -1)").Scan(&first, &last)
	for first -= first % blockSize; first <= last; first += blockSize {
		blocks = append(blocks, Block(first))
	}
	return blocks, err
}

// Means returns a network's packed means in a block, with their sightings. They come
// as one row, since crossing from C for each would cost most of a search.
func (s *Store) Means(network string, b Block) (ids []string, means [][]byte, err error) {
	return s.means("+network = ? AND number >= ? AND number < ?", network, b, b+blockSize)
}

func (s *Store) means(where string, args ...any) (ids []string, means [][]byte, err error) {
	var joined string
	var packed []byte
	err = s.db.QueryRow(`SELECT ifnull(group_concat(sighting, ' '), ''), CAST(group_concat(mean, '') AS BLOB)
		FROM means WHERE `+where, args...).Scan(&joined, &packed)
	ids = strings.Fields(joined)
	if err != nil || len(ids) == 0 {
		return nil, nil, err
	}
	means, err = split(packed, len(ids))
	return ids, means, err
}
