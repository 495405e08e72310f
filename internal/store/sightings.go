package store

import (
	"encoding/json"
	"math"
	"time"

	"facelive/internal/base/spans"
	"facelive/recognize"
)

// Review is what a user last said of a sighting.
type Review string

// The reviews.
const (
	Correct       Review = "correct"
	SomeoneElse   Review = "someone_else"
	NotThisPerson Review = "not_this_person"
	NotAPerson    Review = "not_a_person"
)

// Sighting is a face that was seen, on a camera or in a file. Its JSON is that of /api/sightings.
type Sighting struct {
	ID    string `json:"id"`
	Visit string `json:"visit"`
	// Camera is a name. A sighting in a file has a Video instead, and its times count from when that was recorded.
	Camera     string             `json:"camera"`
	Video      string             `json:"video,omitempty"`
	Track      int                `json:"track"`
	Start      time.Time          `json:"start"`
	End        time.Time          `json:"end"`
	Status     recognize.Status   `json:"status"`
	Person     *string            `json:"person"`
	Name       *string            `json:"name"`
	Confidence float64            `json:"confidence"`
	Flaw       string             `json:"flaw,omitempty"`
	Picture    bool               `json:"picture,omitempty"`
	Evidence   recognize.Evidence `json:"evidence" db:"-"`
	Review     Review             `json:"review,omitempty"`
	HasCrop    bool               `json:"has_crop" db:"has_crop"`
	HasClip    bool               `json:"has_clip" db:"has_clip"`
	// Cursor is its place in the list.
	Cursor Cursor `json:"cursor,omitzero" db:"-"`
	// Ongoing means that its face is still in view. Only the server knows.
	Ongoing bool `json:"ongoing,omitempty" db:"-"`

	// LastTrack is the latest of its tracks.
	LastTrack int `json:"-" db:"last_track"`
	// SeenAs is the id of the person whom its camera named, even if that name has since been taken away.
	SeenAs string `json:"-" db:"seen_as"`
	// Best is given when it is saved: the time at which its face is clearest, if it is to have a clip.
	Best time.Time `json:"-" db:"-"`
	// Blur is its camera's setting.
	Blur string `json:"-"`
	// Expired means that it is kept only for a decision.
	Expired bool `json:"-"`
}

// fromSightings joins a sighting s to its place and its person. One that has expired has only the person decided on.
const fromSightings = ` FROM sightings AS s LEFT JOIN videos ON videos.id = s.video LEFT JOIN cameras ON cameras.id = s.camera
	LEFT JOIN people ON people.id = ifnull(s.person, decided) `

// shownStatus is the verdict's, unless a decision or a surer face in view has overruled that.
const shownStatus = `CASE WHEN ifnull(s.person, decided) IS NOT NULL THEN 'known' WHEN review != '' THEN 'unknown'
	WHEN status = 'known' THEN 'undecided' ELSE status END`

// SightingFilter picks sightings on cameras. Its zero fields pick all, but Limit must be set.
type SightingFilter struct {
	Person, Camera, Visit string
	// Among, unless it is nil, holds the ids of the only cameras to pick from.
	Among IDs
	// Track is the sighting's first or last.
	Track  int
	Status recognize.Status
	// A sighting is picked if any of it falls between From and To.
	From, To time.Time
	// IDs, unless it is empty, holds the only sightings to pick from.
	IDs []string
	// Before picks those that are older, and After those that are newer. The nearest to Before come first, or else to After.
	Before, After Cursor
	Limit, Offset int
}

// where needs the sightings as s, and no other table.
func (f SightingFilter) where() (where string, args []any) {
	where = "s.camera IS NOT NULL"
	and := func(wanted bool, condition string, values ...any) {
		if wanted {
			where, args = where+" AND "+condition, append(args, values...)
		}
	}
	and(f.Person != "", "s.person = ?", f.Person)
	and(f.Camera != "", "s.camera = (SELECT id FROM cameras WHERE name = ?)", f.Camera)
	and(f.Among != nil, "s.camera IN (SELECT value FROM json_each(?))", f.Among)
	and(len(f.IDs) > 0, "s.id IN (SELECT value FROM json_each(?))", list(f.IDs))
	and(f.Visit != "", "visit = ?", f.Visit)
	and(f.Track != 0, "? IN (s.track, s.last_track)", f.Track)
	and(f.Status != "", shownStatus+" = ?", f.Status)
	and(!f.From.IsZero(), "s.ended >= ?", unixSeconds(f.From))
	and(!f.To.IsZero(), "s.began <= ?", unixSeconds(f.To))
	and(f.Before != Cursor{}, "(s.began, s.rowid) < (?, ?)", f.Before.began, f.Before.row)
	and(f.After != Cursor{}, "(s.began, s.rowid) > (?, ?)", f.After.began, f.After.row)
	return where, args
}

// Sightings returns the newest first.
func (s *Store) Sightings(f SightingFilter) ([]Sighting, error) {
	where, args := f.where()
	order := " ORDER BY s.began DESC, s.rowid DESC"
	nearest := order
	if f.After != (Cursor{}) && f.Before == (Cursor{}) {
		nearest = " ORDER BY s.began, s.rowid"
	}
	// The page is picked first, so that only its rows are joined and described.
	return s.sightings("s.rowid IN (SELECT s.rowid FROM sightings AS s WHERE "+where+nearest+" LIMIT ? OFFSET ?)"+order, append(args, f.Limit, f.Offset)...)
}

// Sighting returns the sighting with an id, also one that has expired.
func (s *Store) Sighting(id string) (Sighting, error) {
	sightings, err := s.sightings("s.id = ?", id)
	if err != nil {
		return Sighting{}, err
	}
	if len(sightings) == 0 {
		return Sighting{}, ErrNotFound
	}
	return sightings[0], nil
}

// SightingOf returns the id of the sighting that holds a visit's track, or nothing.
func (s *Store) SightingOf(visit string, track int) (id string) {
	_ = s.db.Get(&id, "SELECT id FROM sightings WHERE visit = ? AND ? BETWEEN track AND last_track AND NOT expired ORDER BY track DESC", visit, track) // a notice goes out without it
	return id
}

func (s *Store) sightings(where string, args ...any) ([]Sighting, error) {
	var rows []struct {
		Sighting
		Began, Ended  float64
		Position      int64
		Encoded       []byte
		First, Second *string
	}
	err := s.db.Select(&rows, `SELECT s.id, ifnull(visit, '') AS visit, ifnull(cameras.name, '') AS camera, ifnull(s.video, '') AS video, s.track,
		ifnull(s.last_track, s.track) AS last_track, s.rowid AS position,
		began + ifnull(recorded, 0) / 1000.0 AS began, ended + ifnull(recorded, 0) / 1000.0 AS ended, `+shownStatus+` AS status,
		ifnull((SELECT id FROM people WHERE id = ifnull((SELECT heir FROM merges WHERE merges.id = seen_as), seen_as)), '') AS seen_as,
		people.id AS person, people.name, round(confidence, 4) AS confidence, flaw, picture, ifnull(evidence, '{}') AS encoded, review, ifnull(blur, '') AS blur, expired,
		(SELECT name FROM people WHERE id = evidence ->> '$.best.person') AS first,
		(SELECT name FROM people WHERE id = evidence ->> '$.runner_up.person') AS second,
		EXISTS (SELECT 1 FROM crops WHERE sighting = s.id) AS has_crop, `+hasClip+` AS has_clip`+fromSightings+"WHERE "+where, args...)
	if err != nil {
		return nil, err
	}
	sightings := make([]Sighting, len(rows))
	for i, row := range rows {
		v := row.Sighting
		v.Start, v.End = timeAt(row.Began), timeAt(row.Ended)
		if v.Camera != "" {
			v.Cursor = Cursor{row.Began, row.Position}
		}
		if err := json.Unmarshal(row.Encoded, &v.Evidence); err != nil {
			return nil, err
		}
		v.Evidence.Best, v.Evidence.RunnerUp = named(v.Evidence.Best, row.First), named(v.Evidence.RunnerUp, row.Second)
		sightings[i] = v
	}
	return sightings, nil
}

func unixSeconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

func timeAt(seconds float64) time.Time {
	return time.UnixMilli(int64(math.Round(1000 * seconds))).UTC()
}

// named drops a match with somebody who is no longer enrolled.
func named(m *recognize.Match, name *string) *recognize.Match {
	if m == nil || name == nil {
		return nil
	}
	m.Name = *name
	return m
}

// encodeEvidence leaves out the names, so that renaming or erasing somebody need not find them here.
func encodeEvidence(e recognize.Evidence) (string, error) {
	for _, m := range []**recognize.Match{&e.Best, &e.RunnerUp} {
		if *m != nil {
			nameless := **m
			nameless.Name, *m = "", &nameless
		}
	}
	encoded, err := json.Marshal(e)
	return string(encoded), err
}

// Appearance is a sighting as a search shows it. Times are seconds within its video. For one
// on a camera, Video is empty, Source is the Camera, and the times are Unix seconds.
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
	Camera     string  `json:"camera,omitempty"`
	// Decided means that a user gave it its name.
	Decided bool `json:"decided,omitempty"`
	// Picture means that the face never changed, like a photo on the wall.
	Picture bool `json:"picture,omitempty"`
}

// Span returns when and where it was in view.
func (a Appearance) Span() spans.Span {
	if a.Video == "" {
		return spans.Span{Place: "camera " + a.Source, Start: a.Start, End: a.End}
	}
	return spans.Span{Place: a.Video, Start: a.Start, End: a.End}
}

// appearances are in order of file and time, and then of camera and time.
func (s *Store) appearances(where string, arg any) ([]Appearance, error) {
	appearances := []Appearance{}
	err := s.db.Select(&appearances, `SELECT s.id, ifnull(s.video, '') AS video, coalesce(source, cameras.name) AS source, s.track,
		began AS start, ended AS "end", people.name, s.person, stranger, ifnull(cameras.name, '') AS camera, decided IS NOT NULL AS decided, picture,
		 ifnull(recorded, CAST(1000 * began AS INTEGER)) AS recorded,
		CASE WHEN s.person IS NULL THEN 0 WHEN decided IS NOT NULL THEN 1 ELSE round(confidence, 4) END AS confidence`+
		fromSightings+"WHERE NOT expired AND "+where+" ORDER BY s.video IS NULL, 3, s.video, began, s.track", arg)
	return appearances, err
}

// AppearancesOf returns a person's.
func (s *Store) AppearancesOf(person string) ([]Appearance, error) {
	return s.appearances("s.person = ?", person)
}

// AppearancesIn returns all of a video's.
func (s *Store) AppearancesIn(video string) ([]Appearance, error) {
	return s.appearances("s.video = ?", video)
}

// AppearancesWith returns those with some ids.
func (s *Store) AppearancesWith(ids []string) ([]Appearance, error) {
	return s.appearances("s.id IN (SELECT value FROM json_each(?))", list(ids))
}

// LastSeen is when a camera last saw a person.
type LastSeen struct {
	Person, Camera string
	Time           Moment
}

// LastSeen returns that for each person and camera, oldest first.
func (s *Store) LastSeen() (seen []LastSeen, err error) {
	err = s.db.Select(&seen, `SELECT person, name AS camera, CAST(round(1000 * max(ended)) AS INTEGER) AS time
		FROM sightings JOIN cameras ON cameras.id = camera WHERE person IS NOT NULL GROUP BY person, name ORDER BY time`)
	return seen, err
}
