package recognize

import "facelive/face"

// Photo is the image set made from one enrolled picture: the face as it is, its
// mirror image, and then any number of degraded copies.
type Photo []face.Vector

func (p Photo) undegraded() Photo { return p[:min(2, len(p))] }

// degraded returns the degraded copies, or the photo itself if it has none.
func (p Photo) degraded() Photo {
	if len(p) <= 2 {
		return p
	}
	return p[2:]
}

// Mean returns the direction of the photo's undegraded vectors.
func (p Photo) Mean() face.Vector {
	mean, _ := face.Mean(evenly(p.undegraded()))
	return mean
}

// Strays returns the indices of a person's photos that resemble none of their
// others: whose cosine with each is under unlike. Such a photo may show somebody
// else, or nobody, and would draw strangers to them. If no two photos agree, the
// first is trusted.
func Strays(photos []Photo, unlike float64) []int {
	means := make([]face.Vector, len(photos))
	for i, p := range photos {
		means[i] = p.Mean()
	}
	var strays []int
	for i, mean := range means {
		alone := true
		for j := 0; alone && j < len(means); j++ {
			alone = j == i || mean.Dot(means[j]) < unlike
		}
		if alone {
			strays = append(strays, i)
		}
	}
	if len(strays) > 0 && len(strays) == len(photos) {
		return strays[1:]
	}
	return strays
}
