package pml

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

const (
	maxIterations = 200
	// tolerance is the fall in the gradient's length at which the solver stops.
	tolerance = 1e-4
)

// minimise is Algorithm 2, Riemannian conjugate gradient with Polak-Ribière
// steps. It runs on W, since the paper's gradient on P is zero at P = I.
func minimise(goal objective, w *mat.Dense) (best *mat.Dense, cost float64, converged bool) {
	cost = goal.cost(w)
	gradient := goal.tangent(w, goal.gradient(w))
	direction := scaled(-1, gradient)
	first := inner(gradient, gradient)
	step := 0.1 / math.Sqrt(first)
	for range maxIterations {
		length := inner(gradient, gradient)
		if length <= tolerance*tolerance*first || length < 1e-24 {
			return w, cost, true
		}
		if inner(gradient, direction) >= 0 {
			direction = scaled(-1, gradient)
		}
		next, lower, taken := lineSearch(goal, w, direction, cost, inner(gradient, direction), step)
		if next == nil { // no step lowers the cost by more than rounding error
			return w, cost, true
		}
		fresh := goal.tangent(next, goal.gradient(next))
		// fresh is tangent at next, so the old gradient needs no carrying here.
		beta := max((inner(fresh, fresh)-inner(fresh, gradient))/length, 0)
		direction = plus(scaled(-1, fresh), beta, goal.tangent(next, direction))
		w, cost, gradient, step = next, lower, fresh, taken
	}
	return w, cost, false
}

// lineSearch tries a step, then the lowest point of the parabola through what
// it found, and shrinks the step until Armijo's condition holds.
func lineSearch(goal objective, w, direction *mat.Dense, cost, slope, step float64) (*mat.Dense, float64, float64) {
	for range 20 {
		next := goal.retract(plus(w, step, direction))
		reached := goal.cost(next)
		if curve := reached - cost - slope*step; curve > 0 {
			vertex := min(-slope*step*step/(2*curve), 4*step)
			other := goal.retract(plus(w, vertex, direction))
			if lower := goal.cost(other); lower < reached {
				next, reached, step = other, lower, vertex
			}
		}
		if reached < cost+1e-4*step*slope {
			return next, reached, step
		}
		step /= 4
	}
	return nil, cost, 0
}
