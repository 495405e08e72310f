package store

import (
	"github.com/jmoiron/sqlx"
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
}

// File is a place where a video lay. While its size and time hold, it is not read again.
type File struct {
	Path, Video    string
	Size, Modified int64
}

const selectVideos = "SELECT id, source, pack, photo, length, recorded, (SELECT count(*) FROM tracks WHERE video = videos.id) AS tracks FROM videos "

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

// AddVideo stores a video with its tracks, all or nothing. It replaces a reading by
// another pack, and leaves one by the same pack as it is.
func (s *Store) AddVideo(v Video, file File, tracks []Track) error {
	return s.transact(func(tx *sqlx.Tx) error {
		var known bool
		if err := tx.Get(&known, "SELECT EXISTS (SELECT 1 FROM videos WHERE id = ? AND pack = ?)", v.ID, v.Pack); err != nil || known {
			return err
		}
		if _, err := tx.Exec(`DELETE FROM tracks WHERE video = ?;
			INSERT INTO videos VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET pack = excluded.pack`,
			v.ID, v.ID, file.Path, v.Pack, v.Photo, v.Length, v.Recorded); err != nil {
			return err
		}
		for _, t := range tracks {
			if err := addTrack(tx, v.ID, t); err != nil {
				return err
			}
		}
		return placeFile(tx, file)
	})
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
	_, err := tx.Exec(`INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?);
		UPDATE videos SET source = (SELECT min(path) FROM files WHERE video = id) WHERE id = ?`, f.Path, f.Video, f.Size, f.Modified, f.Video)
	return err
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
		_, err := tx.Exec("DELETE FROM videos " + homeless + `;
			UPDATE videos SET source = first FROM (SELECT video, min(path) AS first FROM files GROUP BY video) WHERE video = id AND source != first`)
		return err
	})
	return erased, err
}
