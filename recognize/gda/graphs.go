package gda

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// graphs holds the weights W_w and W_b of links within and between classes.
type graphs struct{ within, between *mat.Dense }

func newGraphs(n int) graphs { return graphs{mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)} }

func (g graphs) link(i, j int, same bool) {
	w := g.between
	if same {
		w = g.within
	}
	w.Set(i, j, 1)
	w.Set(j, i, 1)
}

// classGraphs has the weights whose Laplacians give Fisher's two scatters.
func classGraphs(labels []int, sizes map[int]int) graphs {
	g := newGraphs(len(labels))
	for i, a := range labels {
		for j, b := range labels {
			if a == b {
				g.within.Set(i, j, 1/float64(sizes[a]))
			}
			g.between.Set(i, j, 1/float64(len(labels))-g.within.At(i, j))
		}
	}
	return g
}

// neighbourGraphs links each set to its nearest few of its own class, and of others.
func neighbourGraphs(k *mat.SymDense, labels []int, neighbours int) graphs {
	g, order := newGraphs(len(labels)), make([]int, len(labels))
	for i := range labels {
		for j := range order {
			order[j] = j
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(k.At(i, b), k.At(i, a)) })
		linked := map[bool]int{}
		for _, j := range order {
			if same := labels[i] == labels[j]; j != i && linked[same] < cmp.Or(neighbours, 5) {
				g.link(i, j, same)
				linked[same]++
			}
		}
	}
	return g
}

// laplacian returns D − W, where the diagonal D holds the sums of W's rows.
func laplacian(w *mat.Dense) *mat.Dense {
	var l mat.Dense
	l.Scale(-1, w)
	for i := range w.RawMatrix().Rows {
		l.Set(i, i, l.At(i, i)+floats.Sum(w.RawRowView(i)))
	}
	return &l
}
