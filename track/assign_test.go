package track

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// bestSum tries every pairing of the rows with the columns not yet taken.
func bestSum(gains [][]float64, taken uint) float64 {
	if len(gains) == 0 {
		return 0
	}
	best := bestSum(gains[1:], taken)
	for c, gain := range gains[0] {
		if taken&(1<<c) == 0 && gain > 0 {
			best = max(best, gain+bestSum(gains[1:], taken|1<<c))
		}
	}
	return best
}

func TestAssignEqualsBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	awkward := []float64{0, 1, 1, 2, math.NaN(), math.Inf(-1)} // ties, and what an empty box gives
	for range 2000 {
		gains, columns := make([][]float64, random.IntN(6)), random.IntN(6)
		for r := range gains {
			for range columns {
				gain := random.NormFloat64()
				if random.IntN(3) == 0 {
					gain = awkward[random.IntN(len(awkward))]
				}
				gains[r] = append(gains[r], gain)
			}
		}
		sum, taken := 0.0, map[int]bool{}
		for r, c := range assign(len(gains), columns, func(r, c int) float64 { return gains[r][c] }) {
			if c >= 0 {
				require.False(t, taken[c], "%v", gains)
				require.Positive(t, gains[r][c])
				sum, taken[c] = sum+gains[r][c], true
			}
		}
		require.InDelta(t, bestSum(gains, 0), sum, 1e-9, "%v", gains)
	}
}
