package store

import (
	"strings"
	"time"
)

// VideoFilter narrows a list of videos. The zero value keeps them all.
type VideoFilter struct {
	// People are the ids of those who must all be in a video.
	People []string
	// Strangers keeps those with a face that has no name.
	Strangers bool
	// From and To bound the time of recording.
	From, To           time.Time
	NoPhotos, NoVideos bool
}

// VideoName is a video's id and path.
type VideoName struct{ ID, Source string }

// VideoNames returns those that pass a filter, the latest recorded first.
func (s *Store) VideoNames(f VideoFilter) (names []VideoName, err error) {
	where, args := []string{"TRUE"}, []any{}
	add := func(wanted bool, condition string, values ...any) {
		if wanted {
			where, args = append(where, condition), append(args, values...)
		}
	}
	for _, person := range f.People {
		add(true, "id IN (SELECT video FROM sightings WHERE person = ?)", person)
	}
	add(f.Strangers, "EXISTS (SELECT 1 FROM sightings WHERE video = videos.id AND "+isNameless+")")
	add(!f.From.IsZero(), "recorded >= ?", Moment{f.From})
	add(!f.To.IsZero(), "recorded <= ?", Moment{f.To})
	add(f.NoPhotos, "NOT photo")
	add(f.NoVideos, "photo")
	err = s.db.Select(&names, "SELECT id, source FROM videos WHERE "+strings.Join(where, " AND ")+" ORDER BY recorded DESC, source", args...)
	return names, err
}

// VideoCard is a video as a list shows it.
type VideoCard struct {
	Video
	// Thumbnail is false if it went with an erased face.
	Thumbnail bool `json:"thumbnail"`
	// People counts the people and strangers in it. Faces shows the first few: those with a name, and then by their time on screen.
	People int         `json:"people"`
	Faces  []VideoFace `json:"faces"`
}

// VideoFace is a person or a stranger in a video, with their clearest track.
type VideoFace struct {
	Track    string  `json:"track"`
	Person   *string `json:"person"`
	Name     *string `json:"name"`
	Stranger *int64  `json:"stranger"`
}

// VideoCards returns those with some ids, the latest recorded first.
func (s *Store) VideoCards(ids []string) ([]VideoCard, error) {
	const mostFaces = 6
	cards := []VideoCard{}
	err := s.db.Select(&cards, `SELECT *, NOT EXISTS (SELECT 1 FROM thumbnails WHERE video = v.id AND typeof(jpeg) = 'null') AS thumbnail
		FROM (`+selectVideos+"WHERE id IN (SELECT value FROM json_each(?))) AS v ORDER BY recorded DESC, source", list(ids))
	if err != nil {
		return nil, err
	}
	var faces []struct {
		VideoFace
		Video   string
		Quality float64
	}
	// Beside max, SQLite takes the other columns from the row that has it.
	err = s.db.Select(&faces, `SELECT video, id AS track, max(quality) AS quality, person, (SELECT name FROM people WHERE people.id = person) AS name, stranger
		FROM sightings INDEXED BY sightings_by_video WHERE video IN (SELECT value FROM json_each(?)) AND NOT expired AND (person IS NOT NULL OR `+isNameless+`)
		GROUP BY video, coalesce(person, stranger, id) ORDER BY person IS NULL, total(ended - began) DESC, 2`, list(ids))
	byVideo := map[string][]VideoFace{}
	for _, f := range faces {
		byVideo[f.Video] = append(byVideo[f.Video], f.VideoFace)
	}
	for i, card := range cards {
		all := byVideo[card.ID]
		cards[i].People, cards[i].Faces = len(all), append([]VideoFace{}, all[:min(len(all), mostFaces)]...)
	}
	return cards, err
}
