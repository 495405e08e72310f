package store

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/jmoiron/sqlx"

	"facelive/face"
)

// Track is one face's passage through a video, before anybody is named.
type Track struct {
	Number     int
	Start, End float64
	Samples    []face.Sample
	// Best has only its Crop and Detection set.
	Best Photo
}

// storedSample is a sample less its vector.
type storedSample struct {
	Milliseconds int64   `json:"t"`
	Quality      float32 `json:"quality"`
	Size         float32 `json:"size"`
	Grey         bool    `json:"grey,omitempty"`
}

func addTrack(tx *sqlx.Tx, video string, t Track) error {
	var stored []storedSample
	var vectors []face.Vector
	var quality float64
	for _, s := range t.Samples {
		stored = append(stored, storedSample{s.Time.Milliseconds(), float32(s.Quality), float32(s.Size), s.Grey})
		vectors, quality = append(vectors, s.Vector), max(quality, s.Quality)
	}
	samples, err := json.Marshal(stored)
	if err != nil {
		return err
	}
	detection, err := json.Marshal(t.Best.Detection)
	if err != nil {
		return err
	}
	id := fmt.Sprintf("%s-%d", video, t.Number)
	mean, _ := face.Mean(t.Samples)
	_, err = tx.Exec(`INSERT INTO tracks (id, video, number, began, ended, quality, mean) VALUES (?, ?, ?, ?, ?, ?, ?);
		INSERT INTO track_sets VALUES (?, ?, ?, ?, ?)`, id, video, t.Number, t.Start, t.End, quality, mean.Pack(),
		id, string(samples), packVectors(vectors), string(detection), t.Best.Crop)
	return err
}

// TrackSamples returns a track's image set, oldest first.
func (s *Store) TrackSamples(id string) ([]face.Sample, error) {
	var encoded, packed []byte
	var stored []storedSample
	if err := s.db.QueryRow("SELECT samples, vectors FROM track_sets WHERE track = ?", id).Scan(&encoded, &packed); err != nil {
		return nil, found(err)
	}
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return nil, err
	}
	vectors, err := unpackVectors(packed, len(stored))
	samples := make([]face.Sample, len(vectors))
	for i, v := range vectors {
		at := time.Duration(stored[i].Milliseconds) * time.Millisecond
		samples[i] = face.Sample{ID: i + 1, Time: at, Vector: v, Quality: float64(stored[i].Quality), Size: float64(stored[i].Size), Grey: stored[i].Grey}
	}
	return samples, err
}

// BestCrop returns the best picture of a track or a sighting, and whether that has a name.
func (s *Store) BestCrop(id string) (p Photo, named bool, err error) {
	var detection []byte
	err = s.db.QueryRow(`SELECT crop, detection, person IS NOT NULL FROM track_sets JOIN tracks ON id = track WHERE id = ?1 UNION ALL
		SELECT crop, detection, person IS NOT NULL FROM sighting_crops JOIN sightings ON id = sighting WHERE id = ?1 AND rank = 0`, id).Scan(&p.Crop, &detection, &named)
	if err != nil {
		return p, false, found(err)
	}
	return p, named, json.Unmarshal(detection, &p.Detection)
}

// Appearance is an indexed track as a search shows it. Times are in seconds.
type Appearance struct {
	ID         string  `json:"id"`
	Video      string  `json:"video"`
	Source     string  `json:"source"`
	Track      int     `json:"track"`
	Start      float64 `json:"start"`
	End        float64 `json:"end"`
	Name       *string `json:"name"`
	Person     *string `json:"person"`
	Confidence float64 `json:"confidence"`
	Stranger   *int64  `json:"stranger,omitempty"`
	Recorded   Moment  `json:"recorded"`
}

func (s *Store) appearances(where string, arg any) ([]Appearance, error) {
	appearances := []Appearance{}
	err := s.db.Select(&appearances, `SELECT tracks.id, video, source, number AS track, began AS start, ended AS "end", name, person,
		iif(person IS NULL, 0, round(confidence, 4)) AS confidence, stranger, recorded
		FROM tracks JOIN videos ON videos.id = video LEFT JOIN people ON people.id = person
		WHERE `+where+" ORDER BY source, video, began, number", arg)
	return appearances, err
}

// AppearancesOf returns a person's, in order of file and time.
func (s *Store) AppearancesOf(person string) ([]Appearance, error) {
	return s.appearances("person = ?", person)
}

// AppearancesIn returns all of a video's, in order of time.
func (s *Store) AppearancesIn(video string) ([]Appearance, error) {
	return s.appearances("video = ?", video)
}

// AppearancesWith returns the tracks with these ids, in order of file and time.
func (s *Store) AppearancesWith(ids []string) ([]Appearance, error) {
	list, _ := json.Marshal(ids) // strings always encode
	return s.appearances("tracks.id IN (SELECT value FROM json_each(?))", string(list))
}

// RefuseTrack records that a track is not the person whom it is named as. They refuse
// faces like it from now on, and lose any photo that was taken from it.
func (s *Store) RefuseTrack(id string) error {
	return s.erase(func(tx *sqlx.Tx) error {
		err := changedOne(tx.Exec(`INSERT INTO refusals SELECT tracks.id, person, pack, mean FROM tracks JOIN videos ON videos.id = video
			WHERE tracks.id = ? AND person IS NOT NULL`, id))
		if err != nil {
			return err
		}
		_, err = tx.Exec(`DELETE FROM photos WHERE digest = ?;
			UPDATE tracks SET person = NULL, opinion = NULL, pinned = 0, judged = 0 WHERE id = ?;
			UPDATE state SET revision = revision + 1`, SightingDigest(id), id)
		return err
	})
}
