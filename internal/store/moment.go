package store

import (
	"database/sql/driver"
	"fmt"
	"time"
)

// Moment is a time that is stored as Unix milliseconds.
type Moment struct{ time.Time }

// Scan implements [database/sql.Scanner].
func (m *Moment) Scan(value any) error {
	milliseconds, ok := value.(int64)
	if !ok {
		return fmt.Errorf("the stored time %v is no number", value)
	}
	m.Time = time.UnixMilli(milliseconds).UTC()
	return nil
}

// Value implements [driver.Valuer].
func (m Moment) Value() (driver.Value, error) { return m.UnixMilli(), nil }

func now() Moment { return Moment{time.Now()} }
