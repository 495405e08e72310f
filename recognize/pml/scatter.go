package pml

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"facelive/recognize/grassmann"
)

// normalise returns for each set a factor Z such that WᵀZZᵀW is the projection
// matrix of the mapped set. Without weights this is eq. 7: WᵀY = QR, Z = YR⁻¹.
func normalise(sets []grassmann.Subspace, metric Metric) ([]*mat.Dense, error) {
	factors := make([]*mat.Dense, len(sets))
	for i, s := range sets {
		y := s.Factor()
		if metric.W == nil {
			factors[i] = y
			continue
		}
		var gram mat.SymDense
		gram.SymOuterK(1, product(y.T(), metric.W))
		if s.Weights != nil {
			factors[i] = scaled(1/math.Sqrt(mat.Norm(&gram, 2)), y)
			continue
		}
		var cholesky mat.Cholesky // RᵀR = YᵀPY
		var r, inverse mat.TriDense
		if !cholesky.Factorize(&gram) {
			return nil, errors.New("pml: the mapping flattens a set; keep more dimensions")
		}
		cholesky.UTo(&r)
		if err := inverse.InverseTri(&r); err != nil {
			return nil, err
		}
		factors[i] = product(y, &inverse)
	}
	return factors, nil
}

// scatter is a sum of (Πᵢ − Πⱼ)² over pairs, where Π = ZZᵀ. Its mean is S_w or
// S_b. These are D×D matrices: eq. 9 and 10 print a trace too many.
type scatter struct {
	sum   *mat.Dense
	pairs int
}

func (s scatter) mean() *mat.Dense { return scaled(1/float64(s.pairs), s.sum) }

func (s *scatter) add(sum *mat.Dense, pairs int) {
	if s.sum == nil {
		s.sum = mat.DenseCopyOf(sum)
	} else {
		s.sum.Add(s.sum, sum)
	}
	s.pairs += pairs
}

// classScatter needs no loop over pairs. The pairs between classes are all
// pairs less those within a class.
func classScatter(z []*mat.Dense, labels []int) (within, between scatter) {
	var classes [][]*mat.Dense
	index := map[int]int{}
	for i, label := range labels {
		if _, seen := index[label]; !seen {
			index[label] = len(classes)
			classes = append(classes, nil)
		}
		classes[index[label]] = append(classes[index[label]], z[i])
	}
	for _, class := range classes {
		within.add(allPairs(class))
	}
	between.add(allPairs(z))
	between.add(scaled(-1, within.sum), -within.pairs)
	return within, between
}

// allPairs returns Σᵢ<ⱼ (Πᵢ − Πⱼ)² = mΣΠᵢ² − (ΣΠᵢ)², and the number of pairs.
func allPairs(z []*mat.Dense) (*mat.Dense, int) {
	m := len(z)
	weighted := make([]*mat.Dense, m)
	for i, zi := range z {
		weighted[i] = product(zi, product(zi.T(), zi))
	}
	all := beside(z)
	sum := scaled(float64(m), product(beside(weighted), all.T()))
	// Multiply in the order that keeps the middle matrix small.
	if rows, columns := all.Dims(); columns < rows {
		sum.Sub(sum, product(product(all, product(all.T(), all)), all.T()))
	} else {
		total := product(all, all.T())
		sum.Sub(sum, product(total, total))
	}
	return sum, m * (m - 1) / 2
}

func pairScatter(z []*mat.Dense, pairs []Pair) (within, between scatter) {
	for _, p := range pairs {
		side := &between
		if p.Same {
			side = &within
		}
		side.add(allPairs([]*mat.Dense{z[p.A], z[p.B]}))
	}
	return within, between
}
