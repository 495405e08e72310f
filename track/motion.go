package track

// axis is a constant-velocity Kalman filter for one coordinate. Its noise is
// given in face sizes, so that near and far faces are followed alike.
type axis struct {
	x, v       float64 // pixels, and pixels a second
	xx, xv, vv float64 // their covariance
}

const (
	jitter       = 0.05 // of a detected box, in face sizes
	firstSpeed   = 3.0  // spread of a new face's speed, in face sizes a second
	acceleration = 2.5  // spread of the change in speed over a second
)

func newAxis(x, size float64) axis {
	return axis{x: x, xx: square(jitter * size), vv: square(firstSpeed * size)}
}

// after returns the state dt seconds on, under white-noise acceleration.
func (a axis) after(dt, size float64) axis {
	q := square(acceleration * size)
	return axis{
		x:  a.x + a.v*dt,
		v:  a.v,
		xx: a.xx + 2*a.xv*dt + a.vv*dt*dt + q*dt*dt*dt/3,
		xv: a.xv + a.vv*dt + q*dt*dt/2,
		vv: a.vv + q*dt,
	}
}

// seenAt returns the state corrected by a measurement.
func (a axis) seenAt(x, size float64) axis {
	spread := a.xx + square(jitter*size)
	gainX, gainV := a.xx/spread, a.xv/spread
	return axis{
		x:  a.x + gainX*(x-a.x),
		v:  a.v + gainV*(x-a.x),
		xx: (1 - gainX) * a.xx,
		xv: (1 - gainX) * a.xv,
		vv: a.vv - gainV*a.xv,
	}
}

func square(x float64) float64 { return x * x }
