package store

import (
	"fmt"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"

	"facelive/face"
)

// Video is the content of an indexed file, which may be a photo.
type Video struct {
	ID       string  `json:"id"`
	Source   string  `json:"source"`
	Pack     string  `json:"pack"`
	Photo    bool    `json:"photo"`
	Length   float64 `json:"length"` // in seconds
	Recorded Moment  `json:"recorded"`
	Tracks   int     `json:"tracks"`
	// Rotate is the degrees clockwise that set it upright, after any turn that the file asks for itself.
	Rotate int `json:"rotate"`
	// Traced means that it was read for its tracks' boxes and its thumbnail, which format 1 and its workers did not keep.
	Traced bool `json:"traced"`
}

// File is a place where a video lay. While its size and time hold, it is not read again.
type File struct {
	Path, Video    string
	Size, Modified int64
	// Rotate tells its reader how far to turn it, in degrees, if the user has said. It is not stored.
	Rotate string
}

const selectVideos = "SELECT id, source, pack, photo, length, recorded, rotate, traced, (SELECT count(*) FROM sightings WHERE video = videos.id AND NOT expired) AS tracks FROM videos "

// Videos returns all, the latest recorded first.
func (s *Store) Videos() ([]Video, error) {
	videos := []Video{}
	err := s.db.Select(&videos, selectVideos+"ORDER BY recorded DESC, source")
	return videos, err
}

// Video returns the video with an id.
func (s *Store) Video(id string) (v Video, err error) {
	err = s.db.Get(&v, selectVideos+"WHERE id = ?", id)
	return v, found(err)
}

// Files returns a video's files, or for an empty id all.
func (s *Store) Files(video string) (files []File, err error) {
	query, args := "SELECT path, video, size, modified FROM files", []any{}
	if video != "" {
		query, args = query+" WHERE video = ?", append(args, video)
	}
	err = s.db.Select(&files, query+" ORDER BY path", args...)
	return files, err
}

// Track is one face's passage through a video, before anybody is named. Workers send it in gob form.
type Track struct {
	Number     int
	Start, End float64
	Samples    []face.Sample
	Picture    bool
	Boxes      []Box
	// Best and Others have only their Crop and Detection set.
	Best   Photo
	Others []Photo
}

// DecidedTrack is a sighting from an earlier reading of a video, that a user has decided on.
type DecidedTrack struct {
	ID           string
	Began, Ended float64
}

// DecidedTracks returns a video's, also after it has been forgotten.
func (s *Store) DecidedTracks(video string) (tracks []DecidedTrack, err error) {
	err = s.db.Select(&tracks, "SELECT id, began, ended FROM sightings WHERE place = ? AND EXISTS (SELECT 1 FROM facts WHERE sighting = id)", video)
	return tracks, err
}

// Reading is a video's tracks, as one network describes them.
type Reading struct {
	Network string
	Tracks  []Track
	// Thumbnail is a JPEG, if the video is traced.
	Thumbnail []byte
	// Heirs gives, for each of the video's [Store.DecidedTracks], the numbers of the tracks that show that face, the likest first.
	Heirs map[string][]int
}

// AddVideo stores a video with its tracks, all or nothing. It replaces a reading by
// another pack, and leaves one by the same pack as it is.
func (s *Store) AddVideo(v Video, file File, r Reading) error {
	return s.transact(func(tx *sqlx.Tx) error {
		var known bool
		if err := tx.Get(&known, "SELECT EXISTS (SELECT 1 FROM videos WHERE id = ? AND pack = ?)", v.ID, v.Pack); err != nil || known {
			return err
		}
		renamed, err := clearVideo(tx, v.ID)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(`INSERT INTO videos VALUES (?, ?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET pack = excluded.pack, rotate = excluded.rotate, traced = excluded.traced`,
			v.ID, file.Path, v.Pack, v.Photo, v.Length, v.Recorded, v.Rotate, v.Traced); err != nil {
			return err
		}
		if err := execEach(tx, []any{v.ID, r.Thumbnail}, "DELETE FROM thumbnails WHERE video = ?1", "INSERT INTO thumbnails SELECT ?1, ?2 WHERE length(?2) > 0"); err != nil {
			return err
		}
		for _, t := range r.Tracks {
			if err := addTrack(tx, v, r.Network, t); err != nil {
				return err
			}
		}
		if err := inheritDecisions(tx, v.ID, renamed, r.Heirs); err != nil {
			return err
		}
		return placeFile(tx, file)
	})
}

func trackID(video string, number int) string { return fmt.Sprintf("%s-%d", video, number) }

func addTrack(tx *sqlx.Tx, v Video, network string, t Track) error {
	id := trackID(v.ID, t.Number)
	faces := Faces{Network: network, Pack: v.Pack, Samples: t.Samples, Crops: append([]Photo{t.Best}, t.Others...)}
	if _, err := tx.Exec("INSERT INTO sightings (id, video, track, began, ended, quality, network, picture) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		id, v.ID, t.Number, t.Start, t.End, faces.quality(), network, t.Picture); err != nil {
		return err
	}
	if err := addBoxes(tx, id, t.Boxes); err != nil {
		return err
	}
	return addFaces(tx, id, faces)
}

// clearVideo expires an earlier reading's sightings. Those that stay for a decision give up their ids, and it returns their new ones.
func clearVideo(tx *sqlx.Tx, video string) (renamed map[string]string, err error) {
	var earlier, kept []string
	if err := tx.Select(&earlier, "SELECT id FROM sightings WHERE place = ?", video); err != nil || len(earlier) == 0 {
		return nil, err
	}
	if err := markExpired(tx, earlier); err != nil {
		return nil, err
	}
	err = tx.Select(&kept, "SELECT id FROM sightings WHERE place = ?", video)
	renamed = map[string]string{}
	for i := 0; i < len(kept) && err == nil; i++ {
		renamed[kept[i]] = uuid.NewString()
		_, err = tx.Exec("UPDATE sightings SET id = ? WHERE id = ?", renamed[kept[i]], kept[i])
	}
	return renamed, err
}

// inheritDecisions gives the facts about a video's earlier tracks to the new ones that show the same faces.
func inheritDecisions(tx *sqlx.Tx, video string, renamed map[string]string, heirs map[string][]int) error {
	if len(renamed) == 0 {
		return nil
	}
	var inherited []string
	for old, id := range renamed {
		for i, number := range heirs[old] {
			heir := trackID(video, number)
			statements := []string{"UPDATE facts SET sighting = ?2 WHERE sighting = ?1", "UPDATE photos SET sighting = ?2 WHERE sighting = ?1"}
			if i > 0 {
				statements = []string{"INSERT INTO facts SELECT decision, kind, ?2, photo, person, stranger, was_in FROM facts WHERE sighting = ?1 ORDER BY rowid"}
			}
			if err := execEach(tx, []any{id, heir}, statements...); err != nil {
				return err
			}
			id, inherited = heir, append(inherited, heir)
		}
	}
	if _, _, err := applyFacts(tx, inherited, nil); err != nil {
		return err
	}
	return prune(tx)
}

// PlaceFile records that a video lies in a file, and no longer at some other paths.
func (s *Store) PlaceFile(file File, gone []string) error {
	return s.transact(func(tx *sqlx.Tx) error {
		if err := dropFiles(tx, gone); err != nil {
			return err
		}
		return placeFile(tx, file)
	})
}

func placeFile(tx *sqlx.Tx, f File) error {
	return execEach(tx, []any{f.Path, f.Video, f.Size, f.Modified},
		"INSERT OR REPLACE INTO files VALUES (?1, ?2, ?3, ?4)",
		"UPDATE videos SET source = (SELECT min(path) FROM files WHERE video = id) WHERE id = ?2",
		"DELETE FROM bad_files WHERE path = ?1",
		"DELETE FROM forgotten_files WHERE size = ?3 AND modified = ?4")
}

func dropFiles(tx *sqlx.Tx, paths []string) error {
	for _, path := range paths {
		if _, err := tx.Exec("DELETE FROM files WHERE path = ?", path); err != nil {
			return err
		}
	}
	return nil
}

// ForgetFiles removes some paths. It then erases and returns every video that is
// left with no file, also one whose file now holds something else.
func (s *Store) ForgetFiles(paths []string) (erased []Video, err error) {
	const homeless = "WHERE NOT EXISTS (SELECT 1 FROM files WHERE video = videos.id)"
	err = s.erase(func(tx *sqlx.Tx) error {
		if err := dropFiles(tx, paths); err != nil {
			return err
		}
		if err := tx.Select(&erased, selectVideos+homeless); err != nil {
			return err
		}
		var ids []string
		if err := tx.Select(&ids, "SELECT id FROM sightings WHERE NOT expired AND video IN (SELECT id FROM videos "+homeless+")"); err != nil {
			return err
		}
		if err := expire(tx, ids); err != nil {
			return err
		}
		_, err := tx.Exec("DELETE FROM videos " + homeless + `;
			UPDATE videos SET source = first FROM (SELECT video, min(path) AS first FROM files GROUP BY video) WHERE video = id AND source != first`)
		return err
	})
	return erased, err
}
