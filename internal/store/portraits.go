package store

import "fmt"

// Portrait returns the id of the photo that stands for a person: the one that was chosen, while it is theirs, or else their first.
func (s *Store) Portrait(person string) (photo string, err error) {
	err = s.db.Get(&photo, "SELECT id FROM enrolled WHERE person = ?1 ORDER BY id IS NOT (SELECT photo FROM portraits WHERE person = ?1), position LIMIT 1", person)
	return photo, found(err)
}

// SetPortrait chooses one of a person's photos.
func (s *Store) SetPortrait(person, photo string) error {
	if err := changedOne(s.exec("INSERT OR REPLACE INTO portraits SELECT person, id FROM enrolled WHERE person = ? AND id = ?", person, photo)); err != nil {
		return fmt.Errorf("that photo of theirs: %w", err)
	}
	return nil
}

// PhotoOrigins returns, by a photo's id, the appearances that a person's photos were taken from, as far as those are still stored.
func (s *Store) PhotoOrigins(person string) (map[string]Appearance, error) {
	var photos []struct{ ID, Sighting string }
	if err := s.db.Select(&photos, "SELECT id, sighting FROM enrolled WHERE person = ? AND sighting IS NOT NULL", person); err != nil {
		return nil, err
	}
	seen, err := s.appearances("s.id IN (SELECT sighting FROM enrolled WHERE enrolled.person = ?)", person)
	byID, origins := map[string]Appearance{}, map[string]Appearance{}
	for _, a := range seen {
		byID[a.ID] = a
	}
	for _, p := range photos {
		if a, stored := byID[p.Sighting]; stored {
			origins[p.ID] = a
		}
	}
	return origins, err
}
