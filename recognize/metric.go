package recognize

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"facelive/face"
	"facelive/recognize/grassmann"
	"facelive/recognize/pml"
)

const (
	// rank is q, the most directions that a set's subspace has.
	rank = 4
	// Fewer people than this, with two photos each, cannot show that a metric helps.
	fewestToLearn = 24
	// More people, photos or dimensions than these cost time and add little.
	mostToLearn, photosToLearn, learnedDims = 200, 4, 128
	// worthwhile is the gain in separation that a metric must show on each fold.
	worthwhile = 1.02
)

// learnMetric tries a few strengths of regularisation on half of the people and
// checks each on the other half, both ways round. A metric learned from a
// gallery's few photos can do harm, so P = I is kept unless one clearly wins.
func learnMetric(people [][]Photo) (pml.Metric, error) {
	var usable [][]Photo
	for _, photos := range people {
		if len(photos) >= 2 && len(usable) < mostToLearn {
			usable = append(usable, photos[:min(len(photos), photosToLearn)])
		}
	}
	if len(usable) < fewestToLearn {
		return pml.Metric{}, nil
	}
	folds := [2][][]Photo{usable[:len(usable)/2], usable[len(usable)/2:]}
	plain := [2]float64{separation(folds[0], pml.Metric{}), separation(folds[1], pml.Metric{})}
	var chosen float64
	best := worthwhile
	for _, lambda := range []float64{8, 2} {
		gain := math.Inf(1)
		for held := range folds {
			metric, err := trainMetric(folds[1-held], lambda)
			if err != nil {
				return pml.Metric{}, err
			}
			gain = min(gain, separation(folds[held], metric)/plain[held])
		}
		if gain > best {
			chosen, best = lambda, gain
		}
	}
	if chosen == 0 {
		return pml.Metric{}, nil
	}
	return trainMetric(usable, chosen)
}

// trainMetric takes from each photo a sharp set and a degraded one.
func trainMetric(people [][]Photo, lambda float64) (pml.Metric, error) {
	var sets []grassmann.Subspace
	var labels []int
	for label, photos := range people {
		for _, photo := range photos {
			for _, vectors := range []Photo{photo.undegraded(), photo.degraded()} {
				set, err := grassmann.Span(columns(vectors), 2)
				if err != nil {
					return pml.Metric{}, err
				}
				sets, labels = append(sets, set), append(labels, label)
			}
		}
	}
	result, err := pml.Train(sets, labels, pml.Options{Alpha: 0.2, Lambda: lambda, Leading: learnedDims, Rounds: 2})
	return result.Metric, err
}

// separation is d′ between the similarities of right and wrong pairs, when each
// person's first photo, degraded, is matched against everyone's other photos.
func separation(people [][]Photo, metric pml.Metric) float64 {
	var probes, enrolled []grassmann.Subspace
	for _, photos := range people {
		probe, errProbe := mappedSpan(photos[0].degraded(), metric)
		rest, errRest := mappedSpan(slices.Concat(photos[1:]...), metric)
		if errProbe == nil && errRest == nil {
			probes, enrolled = append(probes, probe), append(enrolled, rest)
		}
	}
	var right, wrong []float64
	for i, probe := range probes {
		for j, person := range enrolled {
			if s := similarity(probe, person); i == j {
				right = append(right, s)
			} else {
				wrong = append(wrong, s)
			}
		}
	}
	rightMean, rightVariance := stat.MeanVariance(right, nil)
	wrongMean, wrongVariance := stat.MeanVariance(wrong, nil)
	return (rightMean - wrongMean) / math.Sqrt((rightVariance+wrongVariance)/2)
}

// similarity is the root of the kernel, which puts it on the scale of a cosine.
func similarity(a, b grassmann.Subspace) float64 { return math.Sqrt(grassmann.Kernel(a, b)) }

func mappedSpan(vectors []face.Vector, metric pml.Metric) (grassmann.Subspace, error) {
	span, err := grassmann.Span(columns(vectors), rank)
	if err != nil {
		return span, err
	}
	return metric.Map(span)
}

func columns(vectors []face.Vector) mat.Matrix {
	rows := mat.NewDense(len(vectors), len(vectors[0]), nil)
	for i, v := range vectors {
		row := rows.RawRowView(i)
		for j, x := range v {
			row[j] = float64(x)
		}
	}
	return rows.T()
}
