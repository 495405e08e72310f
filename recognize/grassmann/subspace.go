// Package grassmann represents an image set as a linear subspace, a point on a
// Grassmann manifold, and compares such points.
//
// Equation numbers refer to Huang, Wang, Shan and Chen, "Projection Metric
// Learning on Grassmann Manifold with Application to Video based Face
// Recognition", CVPR 2015.
package grassmann

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// negligible is the share of the largest eigenvalue below which a direction is
// rounding error. Near-identical frames give such directions.
const negligible = 1e-7

var errNoSpan = errors.New("grassmann: the set is empty, zero or not finite")

// Subspace is the span of a set's leading directions. Treat it as immutable.
type Subspace struct {
	// Basis is D×q, with orthonormal columns.
	Basis *mat.Dense
	// Weights are the directions' eigenvalues, scaled to unit length. Nil means
	// that all directions count alike, as in the paper.
	Weights []float64
}

// Span returns the weighted subspace of at most q leading directions of the
// columns of x. It has fewer when x has a lower rank.
func Span(x mat.Matrix, q int) (Subspace, error) {
	if rows, columns := x.Dims(); rows == 0 || columns == 0 {
		return Subspace{}, errNoSpan
	}
	var gram mat.Dense
	gram.Mul(x.T(), x)
	return spanOfGram(x, mat.NewSymDense(gram.RawMatrix().Rows, gram.RawMatrix().Data), q)
}

// spanOfGram uses XᵀX = VΛVᵀ, from which the left singular vectors are XVΛ^(-1/2).
// A set has far fewer samples than dimensions, so this beats an SVD of X.
func spanOfGram(x mat.Matrix, gram *mat.SymDense, q int) (Subspace, error) {
	var eigen mat.EigenSym
	if trace := gram.Trace(); q < 1 || !(trace > 0) || math.IsInf(trace, 0) || !eigen.Factorize(gram, true) {
		return Subspace{}, errNoSpan
	}
	values := eigen.Values(nil) // ascending
	n := len(values)
	var weights []float64
	for i := n - 1; i >= 0 && len(weights) < q && values[i] > negligible*values[n-1]; i-- {
		weights = append(weights, values[i])
	}
	var vectors, basis mat.Dense
	eigen.VectorsTo(&vectors)
	mix := mat.NewDense(n, len(weights), nil)
	mix.Apply(func(i, j int, _ float64) float64 { return vectors.At(i, n-1-j) / math.Sqrt(weights[j]) }, mix)
	basis.Mul(x, mix)
	floats.Scale(1/floats.Norm(weights, 2), weights)
	return Subspace{&basis, weights}, nil
}

// Rank returns q, the number of directions.
func (s Subspace) Rank() int { return s.Basis.RawMatrix().Cols }

// Unweighted returns the same subspace with all directions counting alike.
func (s Subspace) Unweighted() Subspace { return Subspace{Basis: s.Basis} }

// Factor returns Z, the basis with each column scaled by the root of its weight.
// ZZᵀ is the subspace's projection matrix, weighted if the subspace is.
func (s Subspace) Factor() *mat.Dense {
	if s.Weights == nil {
		return s.Basis
	}
	var z mat.Dense
	z.Apply(func(_, j int, v float64) float64 { return v * math.Sqrt(s.Weights[j]) }, s.Basis)
	return &z
}

func (s Subspace) weight(i int) float64 {
	if s.Weights == nil {
		return 1 / math.Sqrt(float64(s.Rank()))
	}
	return s.Weights[i]
}

// Kernel returns the likeness of two subspaces, from 0 to 1:
//
//	k = Σᵢⱼ aᵢbⱼ(xᵢᵀyⱼ)² / (‖a‖‖b‖)
//
// for directions x, y with weights a, b. Without weights it is the paper's
// projection kernel ‖XᵀY‖²_F, divided by q. The ranks may differ.
func Kernel(a, b Subspace) float64 {
	var cosines mat.Dense
	cosines.Mul(a.Basis.T(), b.Basis)
	var k float64
	for i := range a.Rank() {
		for j, c := range cosines.RawRowView(i) {
			k += a.weight(i) * b.weight(j) * c * c
		}
	}
	return min(k, 1)
}

// Distance returns the projection metric (eq. 1), which ignores weights:
//
//	d = ‖XXᵀ − YYᵀ‖_F / √2 = √((q₁ + q₂)/2 − ‖XᵀY‖²_F)
func Distance(a, b Subspace) float64 {
	p, q := float64(a.Rank()), float64(b.Rank())
	return math.Sqrt(max((p+q)/2-math.Sqrt(p*q)*Kernel(a.Unweighted(), b.Unweighted()), 0))
}

// Correlation returns the cosine of the smallest angle between two subspaces,
// by which the mutual subspace method (MSM) compares them. It ignores weights.
func Correlation(a, b Subspace) float64 {
	var cosines mat.Dense
	var svd mat.SVD
	cosines.Mul(a.Basis.T(), b.Basis)
	if !svd.Factorize(&cosines, mat.SVDNone) {
		return 0
	}
	return min(svd.Values(nil)[0], 1)
}
