package track

import "math"

// assign pairs rows with columns so that the sum of their gains is greatest.
// A pair whose gain is not positive is never made. It returns each row's
// column, or -1.
//
// This is the Hungarian method with potentials, O(rows² · (rows + columns)).
// Every row gets a spare column of gain zero, which stands for "no partner".
func assign(rows, columns int, gain func(row, column int) float64) []int {
	width := columns + rows
	cost := make([]float64, rows*width)
	for r := range rows {
		for c := range columns {
			cost[r*width+c] = -max(gain(r, c), 0)
		}
	}

	// Rows and columns count from 1 here; column 0 holds the row being placed.
	rowPotential, columnPotential := make([]float64, rows+1), make([]float64, width+1)
	owner, previous := make([]int, width+1), make([]int, width+1)
	slack, visited := make([]float64, width+1), make([]bool, width+1)
	for row := 1; row <= rows; row++ {
		for c := range slack {
			slack[c], visited[c] = math.Inf(1), false
		}
		owner[0] = row
		at := 0
		for owner[at] != 0 {
			visited[at] = true
			r, step, next := owner[at], math.Inf(1), 0
			for c := 1; c <= width; c++ {
				if visited[c] {
					continue
				}
				if reduced := cost[(r-1)*width+c-1] - rowPotential[r] - columnPotential[c]; reduced < slack[c] {
					slack[c], previous[c] = reduced, at
				}
				if slack[c] < step {
					step, next = slack[c], c
				}
			}
			for c := range slack {
				if visited[c] {
					rowPotential[owner[c]] += step
					columnPotential[c] -= step
				} else {
					slack[c] -= step
				}
			}
			at = next
		}
		for ; at != 0; at = previous[at] {
			owner[at] = owner[previous[at]]
		}
	}

	partner := make([]int, rows)
	for c, r := range owner {
		if c == 0 || r == 0 {
			continue
		}
		partner[r-1] = -1
		if cost[(r-1)*width+c-1] < 0 {
			partner[r-1] = c - 1
		}
	}
	return partner
}
