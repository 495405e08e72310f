package store

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Cursor is a place in the list of sightings. It stays good when its own sighting has gone.
type Cursor struct {
	began float64
	row   int64
}

// MarshalText implements [encoding.TextMarshaler].
func (c Cursor) MarshalText() ([]byte, error) {
	return []byte(strconv.FormatFloat(c.began, 'f', -1, 64) + "_" + strconv.FormatInt(c.row, 10)), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Cursor) UnmarshalText(text []byte) error {
	first, second, _ := strings.Cut(string(text), "_")
	began, errBegan := strconv.ParseFloat(first, 64)
	row, errRow := strconv.ParseInt(second, 10, 64)
	if errBegan != nil || errRow != nil || math.IsNaN(began) || row < 1 {
		return errors.New("not a cursor")
	}
	*c = Cursor{began, row}
	return nil
}
