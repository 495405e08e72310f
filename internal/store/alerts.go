package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"time"
)

// mention stands for what a rule says, so that no name is stored with it.
func mention(kind, text string) string {
	text, _ = CleanName(text) // what is no name matches nobody
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(kind+" "+nameKey(text))))
}

func (s *Store) remember(mention, column, id string) error {
	var known bool
	err := s.db.Get(&known, "SELECT EXISTS (SELECT 1 FROM mentions WHERE mention = ? AND "+column+" = ?)", mention, id)
	if err == nil && !known {
		_, err = s.exec("INSERT OR REPLACE INTO mentions (mention, "+column+") VALUES (?, ?)", mention, id)
	}
	return err
}

// Alias returns a word by which [Store.PersonMeant] finds a person. Settings can hold it, since it means nothing once they are erased.
func (s *Store) Alias(nameOrID string) (string, error) {
	p, err := s.Find(nameOrID)
	if err != nil {
		return "", err
	}
	alias := mention("alias", p.ID)
	return alias, s.remember(mention("person", alias), "person", p.ID)
}

// PersonMeant returns the id of whoever has a name, an id or an alias. If nobody has it any
// more, that is whoever had it when this was last asked, through any renaming or merging.
func (s *Store) PersonMeant(text string) (id string, err error) {
	key := mention("person", text)
	if p, err := s.Find(text); err == nil {
		_ = s.remember(key, "person", p.ID) // a full disk must not change who is meant
		return p.ID, nil
	}
	err = s.db.Get(&id, "SELECT ifnull(heir, person) FROM mentions LEFT JOIN merges ON merges.id = person WHERE mention = ?", key)
	return id, found(err)
}

// CameraMeant is like [Store.PersonMeant], and returns a camera's present name.
func (s *Store) CameraMeant(text string) (name string, err error) {
	var all []Camera
	if err := s.db.Select(&all, "SELECT id, name FROM cameras ORDER BY name != ?", text); err != nil {
		return "", err
	}
	key := mention("camera", text)
	for _, c := range all {
		if mention("camera", c.Name) == key {
			_ = s.remember(key, "camera", c.ID) // as for a person
			return c.Name, nil
		}
	}
	err = s.db.Get(&name, "SELECT name FROM mentions JOIN cameras ON id = camera WHERE mention = ?", key)
	return name, found(err)
}

// LastAlert returns when a rule last told of a person, or with none of a stranger.
func (s *Store) LastAlert(rule, person string) (time.Time, error) {
	var last Moment
	err := s.db.Get(&last, "SELECT ifnull(max(time), 0) FROM cooldowns WHERE person IN "+aliasesOf1+" AND rule = ?2", person, rule)
	return last.Time, err
}

// SetLastAlert starts a cool-down.
func (s *Store) SetLastAlert(rule, person string, at time.Time) error {
	_, err := s.exec("INSERT OR REPLACE INTO cooldowns SELECT ?1, ?2, ?3 WHERE ?2 = '' OR ?2 IN (SELECT id FROM people)", rule, person, Moment{at})
	return err
}

// Failure is the last that a destination had.
type Failure struct {
	Time   Moment `json:"time"`
	Reason string `json:"reason"`
	// Mended means that something has been delivered since.
	Mended bool `json:"mended"`
}

// NoteDelivery records how a try went.
func (s *Store) NoteDelivery(endpoint string, failure error) (err error) {
	if failure == nil {
		_, err = s.exec("UPDATE failures SET mended = 1 WHERE endpoint = ? AND NOT mended", endpoint)
	} else {
		_, err = s.exec("INSERT OR REPLACE INTO failures VALUES (?, ?, ?, 0)", endpoint, now(), failure.Error())
	}
	return err
}

// Deliveries returns how many letters wait for an endpoint, and its last failure if it has had one.
func (s *Store) Deliveries(endpoint string) (waiting int, last *Failure, err error) {
	last = &Failure{}
	if err = found(s.db.Get(last, "SELECT time, reason, mended FROM failures WHERE endpoint = ?", endpoint)); errors.Is(err, ErrNotFound) {
		last, err = nil, nil
	}
	err = errors.Join(err, s.db.Get(&waiting, "SELECT count(*) FROM outbox WHERE endpoint = ?", endpoint))
	return waiting, last, err
}

// Likeness is what decides whether a sighting shows a stranger who has come again.
type Likeness struct {
	ID, Visit    string
	Began, Ended float64
	Mean         []byte
	Named        bool
	// Clear means that it is a living stranger's face, seen well by a camera.
	Clear    bool
	Stranger int64
}

func (s *Store) likenesses(network, where string, arg any) (all []Likeness, err error) {
	err = s.db.Select(&all, `SELECT id, ifnull(visit, '') AS visit, began, ended, mean, ifnull(person, decided) IS NOT NULL AS named, ifnull(stranger, 0) AS stranger,
		camera IS NOT NULL AND status = 'unknown' AND NOT picture AND `+isNameless+` AS clear
		FROM sightings AS s CROSS JOIN means ON sighting = id AND means.network = ? WHERE `+where, network, arg)
	return all, err
}

// Likenesses returns those of some sightings.
func (s *Store) Likenesses(network string, ids []string) ([]Likeness, error) {
	return s.likenesses(network, "id IN (SELECT value FROM json_each(?))", list(ids))
}

// LikenessesOf returns some of a stranger's.
func (s *Store) LikenessesOf(network string, stranger int64) ([]Likeness, error) {
	return s.likenesses(network, "stranger = ? LIMIT 200", stranger)
}
