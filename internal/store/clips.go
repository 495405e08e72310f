package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/jmoiron/sqlx"
)

// The triggers in schema/2.sql and the queries below have these as seconds.
const (
	// ClipMargin is how long before and after a sighting its clip runs.
	ClipMargin = 3 * time.Second
	// LongestClip is how much of a long stay is recorded.
	LongestClip = 10 * time.Minute
	// LongestSegment bounds a search for the segments around a time.
	LongestSegment = 2 * time.Minute
)

const (
	// shows joins a sighting s to the segments g in which its face may be.
	shows = ` g.camera = s.camera AND g.ended BETWEEN s.began - 3 AND s.ended + 123 AND g.began < s.ended + 3 `
	// makesClip joins a segment g to the sightings c whose clips it is part of.
	makesClip = ` +c.camera = g.camera AND c.camera IS NOT NULL AND c.began BETWEEN g.began - 603 AND g.ended + 3 AND +c.ended > g.began - 3 AND c.best IS NOT NULL `
	// hasClip is true of a sighting s whose best frame has been stored or, if recording began too late for that, a later one of its stay.
	hasClip = `EXISTS (SELECT 1 FROM segments AS g WHERE g.camera = s.camera AND g.ended BETWEEN s.best AND max(s.best, min(s.ended, s.began + 600)) + 120
		AND g.began <= max(s.best, min(s.ended, s.began + 600)) AND state = 'whole')`
)

// Segment is a few seconds of a camera's video, in a file of its own.
type Segment struct {
	ID           int64
	Began, Ended time.Time
	// Bytes is the file's size, and Head that of the part that describes its tracks.
	Bytes, Head int
	Frames      int
	Format      VideoFormat
	// Blur is what the camera had then.
	Blur string
	// Marks say where the faces are.
	Marks []byte
}

// VideoFormat is what segments must share to be played as one.
type VideoFormat struct {
	Codec         string
	Width, Height int
	// Quarters is how far a player must turn it clockwise.
	Quarters int
	Sound    bool
}

// ClipsFolder is where the clips' files lie.
func (s *Store) ClipsFolder() string { return filepath.Join(s.dir, "clips") }

func (s *Store) segmentFile(id int64) string {
	return filepath.Join(s.ClipsFolder(), fmt.Sprint(id, ".mp4"))
}

// ErrNoRoom keeps clips from taking the last of the disk, which everything else needs.
var ErrNoRoom = errors.New("the disk is nearly full; free some space, or lower the limit for clips")

func (s *Store) checkRoom(size int) error {
	const mostReserved = 1 << 30
	var disk syscall.Statfs_t
	if err := syscall.Statfs(s.dir, &disk); err != nil {
		return err
	}
	if block := uint64(disk.Bsize); disk.Bavail*block < uint64(size)+min(disk.Blocks*block/10, mostReserved) {
		return ErrNoRoom
	}
	return nil
}

// AddSegment stores one. Its row comes first, so that no kill leaves a file that nothing tells of.
// It is dropped if there have been more purges than the caller knows of, since it may show who was erased.
func (s *Store) AddSegment(camera string, g Segment, file []byte, purges int64) error {
	if err := errors.Join(s.checkRoom(len(file)), os.MkdirAll(s.ClipsFolder(), 0o700)); err != nil {
		return err
	}
	format, _ := json.Marshal(g.Format) // it always encodes
	err := s.transact(func(tx *sqlx.Tx) error {
		id, err := cameraID(tx, camera)
		if err != nil {
			return err
		}
		return tx.Get(&g.ID, "INSERT INTO segments (camera, began, ended, bytes, head, frames, format, blur, marks) SELECT ?, ?, ?, ?, ?, ?, ?, ?, ? FROM state WHERE purges <= ? RETURNING id",
			id, unixSeconds(g.Began), unixSeconds(g.Ended), len(file), g.Head, g.Frames, string(format), g.Blur, g.Marks, purges)
	})
	if errors.Is(err, sql.ErrNoRows) || errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	err = writeSynced(s.segmentFile(g.ID), file)
	if err == nil {
		err = changedOne(s.exec("UPDATE segments SET state = 'whole' WHERE id = ? AND state = 'partial'", g.ID))
	}
	if err != nil {
		os.Remove(s.segmentFile(g.ID))
		_, _ = s.exec("DELETE FROM segments WHERE id = ? AND state = 'partial'", g.ID) // or else the next tidying does
	}
	if errors.Is(err, ErrNotFound) { // somebody in it was erased meanwhile
		return nil
	}
	return err
}

func writeSynced(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

// ReadSegment returns its file.
func (s *Store) ReadSegment(g Segment) ([]byte, error) {
	file, err := os.ReadFile(s.segmentFile(g.ID))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoClip
	}
	return file, err
}

// Clip is a sighting's video.
type Clip struct {
	// Best is when its face is clearest.
	Best time.Time
	// Segments are in order, and of one format. There may be gaps between them.
	Segments []Segment
}

// ErrNoClip means that none was recorded, or that it has been removed.
var ErrNoClip = errors.New("this sighting has no clip; clips were off, or it has been removed, or its first seconds are still being recorded")

// Clip returns a sighting's, as far as it has been recorded.
func (s *Store) Clip(sighting string) (c Clip, err error) {
	var rows []struct {
		Segment
		From, To, Best, Last float64
		Encoded              []byte
	}
	err = s.db.Select(&rows, `SELECT g.id, g.began AS "from", g.ended AS "to", best, max(best, min(s.ended, s.began + 600)) AS last, bytes, head, frames, format AS encoded, blur, marks
		FROM sightings AS s JOIN segments AS g ON `+shows+` AND g.began < s.began + 603 WHERE s.id = ? AND best IS NOT NULL AND state = 'whole' ORDER BY g.ended`, sighting)
	if err != nil {
		return c, err
	}
	holdsBest := false
	for _, row := range rows {
		g := row.Segment
		g.Began, g.Ended = timeAt(row.From), timeAt(row.To)
		if err := json.Unmarshal(row.Encoded, &g.Format); err != nil {
			return c, err
		}
		if len(c.Segments) > 0 && !g.follows(c.Segments[len(c.Segments)-1]) {
			if holdsBest {
				break
			}
			c.Segments = nil
		}
		c.Segments = append(c.Segments, g)
		if !holdsBest && row.Best <= row.To && row.From <= row.Last {
			c.Best, holdsBest = timeAt(max(row.Best, row.From)), true
		}
	}
	if !holdsBest {
		return c, ErrNoClip
	}
	return c, nil
}

// follows allows sound to come and go, which a player takes in its stride.
func (g Segment) follows(before Segment) bool {
	before.Format.Sound = g.Format.Sound
	return g.Format == before.Format && g.Blur == before.Blur && g.Began.After(before.Began)
}

// DropVideo removes a camera's video around a face that is not kept.
func (s *Store) DropVideo(camera string, from, to time.Time) error {
	_, err := s.exec(`UPDATE segments AS g SET state = 'gone' FROM (SELECT id AS camera, ? AS began, ? AS ended FROM cameras WHERE name = ?) AS s WHERE`+shows,
		unixSeconds(from), unixSeconds(to), camera)
	return errors.Join(err, s.removeGone())
}

// TidyClips removes the video that is part of no clip, and then the oldest beyond so many bytes.
// Segments that ended after a time are left alone, since their sightings may be yet to come.
func (s *Store) TidyClips(settled time.Time, mostBytes int64) error {
	var due bool
	err := s.db.Get(&due, "SELECT EXISTS (SELECT 1 FROM segments WHERE NOT claimed) OR (SELECT total(bytes) FROM segments) > ?", mostBytes)
	if err != nil || !due {
		return errors.Join(err, s.removeGone())
	}
	err = s.transact(func(tx *sqlx.Tx) error {
		return execEach(tx, []any{unixSeconds(settled), mostBytes},
			"UPDATE segments AS g SET claimed = 1 WHERE NOT claimed AND state = 'whole' AND EXISTS (SELECT 1 FROM sightings AS c WHERE"+makesClip+")",
			"UPDATE segments SET state = 'gone' WHERE NOT claimed AND ended < ?1",
			`UPDATE segments SET state = 'gone' WHERE (SELECT total(bytes) FROM segments) > ?2
				AND id IN (SELECT id FROM (SELECT id, sum(bytes) OVER (ORDER BY id DESC) AS newer FROM segments WHERE state != 'gone') WHERE newer > ?2)`)
	})
	return errors.Join(err, s.removeGone())
}

// removeGone deletes the files of segments that are marked as gone, and takes with each the clips that it was part of.
// What other segments those leave unclaimed goes at the next tidying.
func (s *Store) removeGone() error {
	var gone []int64
	if err := s.db.Select(&gone, "SELECT id FROM segments WHERE state = 'gone'"); err != nil {
		return err
	}
	for part := range slices.Chunk(gone, 200) {
		for _, id := range part { // first, since a full disk may refuse the rest
			if err := os.Remove(s.segmentFile(id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("a clip cannot be removed: %w", err)
			}
		}
		ids, _ := json.Marshal(part) // numbers always encode
		const these, losers = " IN (SELECT value FROM json_each(?1))", "SELECT c.id FROM segments AS g CROSS JOIN sightings AS c WHERE" + makesClip + "AND g.bytes > 0 AND g.id"
		err := s.transact(func(tx *sqlx.Tx) error {
			return execEach(tx, []any{string(ids)},
				"UPDATE segments SET claimed = 0 WHERE id IN (SELECT g.id FROM sightings AS s CROSS JOIN segments AS g WHERE"+shows+"AND s.id IN ("+losers+these+"))",
				"UPDATE sightings SET best = NULL WHERE id IN ("+losers+these+")",
				"DELETE FROM segments WHERE id"+these)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// sweepClips removes what a kill has left: a segment that was being written, whose clip keeps the rest, or files that were being removed.
func (s *Store) sweepClips() error {
	var partial bool
	if err := s.db.Get(&partial, "SELECT EXISTS (SELECT 1 FROM segments WHERE state = 'partial')"); err != nil {
		return err
	}
	if partial && !s.isClaimed("run") {
		if _, err := s.exec("UPDATE segments SET state = 'gone', bytes = 0 WHERE state = 'partial'"); err != nil {
			return err
		}
	}
	return s.removeGone()
}

// ClipBytes returns how much of the disk clips take.
func (s *Store) ClipBytes() (n int64, err error) {
	err = s.db.Get(&n, "SELECT ifnull(sum(bytes), 0) FROM segments")
	return n, err
}
