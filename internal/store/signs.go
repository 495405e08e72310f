package store

import (
	"encoding/json"
	"slices"

	"github.com/jmoiron/sqlx"
)

// AddSigns gives its signs to each block of a network's means that has none, but for the last, which is still filling.
func (s *Store) AddSigns(network string) error {
	blocks, err := s.Blocks()
	var signed []Block
	if err == nil {
		err = s.db.Select(&signed, "SELECT block FROM signs WHERE network = ? ORDER BY block", network)
	}
	if err != nil || len(blocks) == 0 {
		return err
	}
	blocks = slices.DeleteFunc(blocks[:len(blocks)-1], func(b Block) bool {
		_, has := slices.BinarySearch(signed, b)
		return has
	})
	for part := range slices.Chunk(blocks, 16) { // so that no check-in waits long for the database
		err := s.transact(func(tx *sqlx.Tx) (err error) {
			for i := 0; i < len(part) && err == nil; i++ {
				err = addSigns(tx, network, part[i])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func addSigns(tx *sqlx.Tx, network string, b Block) error {
	var rows []struct {
		Number Block
		Mean   []byte
	}
	if err := tx.Select(&rows, "SELECT number, mean FROM means WHERE network = ? AND number >= ? AND number < ?", network, b, b+blockSize); err != nil {
		return err
	}
	signs := []byte{}
	for _, row := range rows {
		width := (len(row.Mean) + 7) / 8
		if len(signs) == 0 {
			signs = make([]byte, blockSize*width)
		}
		for i, value := range row.Mean {
			signs[int(row.Number-b)*width+i/8] |= value >> 7 << (i % 8)
		}
	}
	_, err := tx.Exec("INSERT OR REPLACE INTO signs VALUES (?, ?, ?)", b, network, signs)
	return err
}

// MeansBySigns is like [Store.Means], for only those whose signs are picked: a bit for each value, set if it is
// below zero, from the lowest bit of the first byte. Of a block that has no signs, it returns all.
func (s *Store) MeansBySigns(network string, b Block, picks func(signs []byte) bool) (ids []string, means [][]byte, err error) {
	var signs []byte
	if s.db.Get(&signs, "SELECT signs FROM signs WHERE block = ? AND network = ?", b, network) != nil {
		return s.Means(network, b)
	}
	var numbers []Block
	for i, width := 0, len(signs)/blockSize; i < blockSize && width > 0; i++ {
		if picks(signs[i*width:][:width]) {
			numbers = append(numbers, b+Block(i))
		}
	}
	if numbers == nil {
		return nil, nil, nil
	}
	picked, _ := json.Marshal(numbers) // numbers always encode
	return s.means("+network = ? AND number IN (SELECT value FROM json_each(?))", network, string(picked))
}
