package store

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"

	"facelive/face"
	"facelive/recognize"
)

// Sighting is somebody's stay in front of a camera.
type Sighting struct {
	ID         string             `json:"id"`
	Visit      string             `json:"visit"`
	Camera     string             `json:"camera"`
	Track      int                `json:"track"`
	Start      time.Time          `json:"start"`
	End        time.Time          `json:"end"`
	Status     recognize.Status   `json:"status"`
	Person     *string            `json:"person"`
	Name       *string            `json:"name"`
	Confidence float64            `json:"confidence"`
	Flaw       string             `json:"flaw,omitempty"`
	Evidence   recognize.Evidence `json:"evidence" db:"-"`
	Review     Review             `json:"review,omitempty"`
	HasCrop    bool               `json:"has_crop" db:"has_crop"`
}

// Faces are what a sighting keeps of the face itself.
type Faces struct {
	Pack string
	Mean face.Vector
	// Crops are best first, and have only their Crop and Detection set.
	Crops []Photo
}

// SaveSighting stores a sighting and returns its id. Given no id, it carries on the
// visit's last sighting unless that had a verdict at odds with this one. It changes
// neither the verdict nor the crops of one that a user has reviewed, and brings back
// neither a sighting nor a person that has been erased.
func (s *Store) SaveSighting(v Sighting, faces Faces) (string, error) {
	for _, m := range []**recognize.Match{&v.Evidence.Best, &v.Evidence.RunnerUp} {
		if *m != nil {
			nameless := **m
			nameless.Name, *m = "", &nameless
		}
	}
	evidence, err := json.Marshal(v.Evidence)
	if err != nil {
		return "", err
	}
	err = s.transact(func(tx *sqlx.Tx) error {
		glimpse := v.ID == "" && v.Status == recognize.Undecided // says nothing against an earlier verdict
		isNew := false
		if v.ID == "" {
			err := found(tx.Get(&v.ID, "SELECT id FROM sightings WHERE visit = ? AND (? OR person IS ? OR person IS NULL AND review = '') ORDER BY began DESC",
				v.Visit, glimpse, v.Person))
			if isNew = errors.Is(err, ErrNotFound); isNew {
				v.ID = uuid.NewString()
			} else if err != nil {
				return err
			}
		}
		if !isNew {
			// It has grown, and may have met another face of its cluster.
			err := changedOne(tx.Exec(`UPDATE sightings SET ended = max(ended, ?),
				stranger = (SELECT id FROM strangers WHERE id = stranger AND by_hand) WHERE id = ?`, v.End.UnixMilli(), v.ID))
			if errors.Is(err, ErrNotFound) {
				return nil
			}
			if err != nil || glimpse {
				return err
			}
		}
		err := changedOne(tx.Exec(`INSERT INTO sightings SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, '', ?11, ?12, ?13, NULL
			WHERE ?7 IS NULL OR EXISTS (SELECT 1 FROM people WHERE id = ?7)
			ON CONFLICT (id) DO UPDATE SET status = ?6, person = ?7, confidence = ?8, flaw = ?9, evidence = ?10, pack = ?11, mean = ?12 WHERE review = ''`,
			v.ID, v.Visit, v.Camera, v.Start.UnixMilli(), v.End.UnixMilli(), v.Status, v.Person, v.Confidence, v.Flaw, string(evidence), faces.Pack, faces.Mean.Pack(), v.Track))
		if errors.Is(err, ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
		return replaceCrops(tx, v.ID, faces.Crops)
	})
	return v.ID, err
}

func replaceCrops(tx *sqlx.Tx, sighting string, crops []Photo) error {
	if _, err := tx.Exec("DELETE FROM sighting_crops WHERE sighting = ?", sighting); err != nil {
		return err
	}
	for rank, c := range crops {
		detection, err := json.Marshal(c.Detection)
		if err != nil {
			return err
		}
		if _, err := tx.Exec("INSERT INTO sighting_crops VALUES (?, ?, ?, ?)", sighting, rank, string(detection), c.Crop); err != nil {
			return err
		}
	}
	return nil
}

// SightingFilter picks sightings. Its zero fields pick all, but Limit must be set.
type SightingFilter struct {
	ID, Person, Camera string
	Status             recognize.Status
	// A sighting is picked if any of it falls between From and To.
	From, To      time.Time
	Limit, Offset int
}

// Sightings returns the newest first.
func (s *Store) Sightings(f SightingFilter) ([]Sighting, error) {
	query := `SELECT sightings.id, visit, camera, track, began, ended, status, person, name, confidence, flaw, evidence, review,
		(SELECT name FROM people WHERE id = evidence ->> '$.best.person') AS best,
		(SELECT name FROM people WHERE id = evidence ->> '$.runner_up.person') AS second,
		EXISTS (SELECT 1 FROM sighting_crops WHERE sighting = sightings.id) AS has_crop
		FROM sightings LEFT JOIN people ON people.id = person WHERE true`
	var args []any
	and := func(wanted bool, condition string, arg any) {
		if wanted {
			query, args = query+" AND "+condition, append(args, arg)
		}
	}
	and(f.ID != "", "sightings.id = ?", f.ID)
	and(f.Person != "", "person = ?", f.Person)
	and(f.Camera != "", "camera = ?", f.Camera)
	and(f.Status != "", "status = ?", f.Status)
	and(!f.From.IsZero(), "ended >= ?", f.From.UnixMilli())
	and(!f.To.IsZero(), "began <= ?", f.To.UnixMilli())
	var rows []struct {
		Sighting
		Began, Ended int64
		Encoded      []byte `db:"evidence"`
		Best, Second *string
	}
	if err := s.db.Select(&rows, query+" ORDER BY began DESC, sightings.rowid DESC LIMIT ? OFFSET ?", append(args, f.Limit, f.Offset)...); err != nil {
		return nil, err
	}
	sightings := make([]Sighting, len(rows))
	for i, row := range rows {
		v := row.Sighting
		v.Start, v.End = time.UnixMilli(row.Began).UTC(), time.UnixMilli(row.Ended).UTC()
		if err := json.Unmarshal(row.Encoded, &v.Evidence); err != nil {
			return nil, err
		}
		v.Evidence.Best, v.Evidence.RunnerUp = named(v.Evidence.Best, row.Best), named(v.Evidence.RunnerUp, row.Second)
		sightings[i] = v
	}
	return sightings, nil
}

// named drops a match with somebody who is no longer enrolled.
func named(m *recognize.Match, name *string) *recognize.Match {
	if m == nil || name == nil {
		return nil
	}
	m.Name = *name
	return m
}

// Sighting returns the sighting with an id.
func (s *Store) Sighting(id string) (Sighting, error) {
	sightings, err := s.Sightings(SightingFilter{ID: id, Limit: 1})
	if err != nil {
		return Sighting{}, err
	}
	if id == "" || len(sightings) == 0 {
		return Sighting{}, ErrNotFound
	}
	return sightings[0], nil
}

// SightingCrops returns a sighting's crops, best first.
func (s *Store) SightingCrops(id string) ([]Photo, error) {
	var rows []struct {
		Detection, Crop []byte
		Pack            string
	}
	err := s.db.Select(&rows, "SELECT detection, crop, pack FROM sighting_crops JOIN sightings ON id = sighting WHERE id = ? ORDER BY rank", id)
	crops := make([]Photo, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		crops[i] = Photo{Crop: rows[i].Crop, FoundBy: rows[i].Pack}
		err = json.Unmarshal(rows[i].Detection, &crops[i].Detection)
	}
	return crops, err
}

// LastSeen is when a camera last saw a person.
type LastSeen struct {
	Person, Camera string
	Time           Moment
}

// LastSeen returns that for each person and camera, oldest first.
func (s *Store) LastSeen() (seen []LastSeen, err error) {
	err = s.db.Select(&seen, "SELECT person, camera, max(ended) AS time FROM sightings WHERE person IS NOT NULL GROUP BY person, camera ORDER BY time")
	return seen, err
}

// EraseSighting removes a sighting from the files.
func (s *Store) EraseSighting(id string) error {
	return s.erase(func(tx *sqlx.Tx) error { return changedOne(tx.Exec("DELETE FROM sightings WHERE id = ?", id)) })
}

// ExpireSightings removes those that ended before a time: one for people with a
// name, and one for all others.
func (s *Store) ExpireSightings(named, strangers time.Time) error {
	return s.erase(func(tx *sqlx.Tx) error {
		_, err := tx.Exec("DELETE FROM sightings WHERE ended < iif(person IS NULL, ?, ?)", strangers.UnixMilli(), named.UnixMilli())
		return err
	})
}
