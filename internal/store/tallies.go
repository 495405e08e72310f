package store

import (
	"time"

	"facelive/recognize"
)

// Tally counts a camera's sightings in each slot of time.
type Tally struct {
	Camera string `json:"camera"`
	// Known, Unknown and Undecided count a sighting in every slot that it touches.
	Known     []int `json:"known"`
	Unknown   []int `json:"unknown"`
	Undecided []int `json:"undecided"`
	// Began counts it once, in the first of those.
	Began []int `json:"began"`
}

// Tallies cuts the time from f.From to f.To, which must be in order, into slots. It leaves out cameras that saw nothing.
func (s *Store) Tallies(f SightingFilter, slot time.Duration) ([]Tally, error) {
	var rows []struct {
		Camera             string
		Shown              recognize.Status
		First, Last, Count int
	}
	where, args := f.where()
	from, slots := unixSeconds(f.From), int(f.To.Sub(f.From)/slot)+1
	err := s.db.Select(&rows, `SELECT name AS camera, shown, first, last, count FROM (
		SELECT s.camera, `+shownStatus+` AS shown, CAST((s.began - ?) / ? AS INTEGER) AS first, CAST((s.ended - ?) / ? AS INTEGER) AS last, count(*) AS count
		FROM sightings AS s WHERE `+where+` GROUP BY 3, 4, 1, 2) JOIN cameras ON cameras.id = camera ORDER BY name`,
		append([]any{from, slot.Seconds(), from, slot.Seconds()}, args...)...)
	tallies := []Tally{}
	for _, row := range rows {
		if len(tallies) == 0 || tallies[len(tallies)-1].Camera != row.Camera {
			tallies = append(tallies, Tally{row.Camera, make([]int, slots), make([]int, slots), make([]int, slots), make([]int, slots)})
		}
		t := tallies[len(tallies)-1]
		counts := t.Undecided
		switch row.Shown {
		case recognize.Known:
			counts = t.Known
		case recognize.Unknown:
			counts = t.Unknown
		}
		first := min(max(row.First, 0), slots-1)
		t.Began[first] += row.Count
		for i := first; i <= min(row.Last, slots-1); i++ {
			counts[i] += row.Count
		}
	}
	return tallies, err
}
