package gallery

import (
	"context"
	"fmt"

	"facelive/internal/base/jobs"
	"facelive/internal/base/names"
	"facelive/recognize"
)

// Finding is something about a gallery that its operator should mend.
type Finding struct {
	Kind   string `json:"kind"` // confusable, stray or few
	Person string `json:"person"`
	Name   string `json:"name"`
	// Other is the id of the person confused with, or of the stray photo.
	Other  string `json:"other,omitempty"`
	Advice string `json:"advice"`
}

// Audit says how a gallery stands.
type Audit struct {
	People        int       `json:"people"`
	LearnedMetric bool      `json:"learned_metric"`
	Findings      []Finding `json:"findings"` // the gravest kind first
}

// Audit examines the gallery as it was at the last update.
func (l *Library) Audit(ctx context.Context) (Audit, error) {
	const enough = 3 // photos
	people, err := l.Centres(ctx, jobs.Silent)
	if err != nil {
		return Audit{}, err
	}
	names.Sort(people, func(p recognize.Person) string { return p.Name })
	var strays, few []Finding
	for _, p := range people {
		photos, err := l.Store.Vectors(p.ID, l.Pack.Network())
		if err != nil {
			return Audit{}, err
		}
		ids, err := l.Store.PhotoIDs(p.ID)
		if err != nil {
			return Audit{}, err
		}
		unused := recognize.Strays(photos, l.Pack.Thresholds().Unlike)
		for _, i := range unused {
			if len(ids) == len(photos) { // or else it has just changed
				strays = append(strays, Finding{"stray", p.ID, p.Name, ids[i], fmt.Sprintf("photo %d is unlike the others and is not used: remove it, or move it", i+1)})
			}
		}
		if n := len(photos) - len(unused); n < enough {
			few = append(few, Finding{"few", p.ID, p.Name, "", fmt.Sprintf("add %d more of the %d photos that a person should have", enough-n, enough)})
		}
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return Audit{len(people), l.shared != nil && l.shared.HasMetric(), append(append(l.confusable(people), strays...), few...)}, nil
}

// confusable names for each person the one most like them, if that is too like.
func (l *Library) confusable(people []recognize.Person) []Finding {
	findings, t := []Finding{}, l.Pack.Thresholds()
	for i, p := range people {
		people[i].Mean = l.Pack.ThresholdMetric().Map(p.Mean)
	}
	for i, p := range people {
		var twin *recognize.Person
		closest := min(t.Same, t.Twin)
		for j, other := range people[:i] {
			if likeness := p.Mean.Dot(other.Mean); likeness > closest {
				twin, closest = &people[j], likeness
			}
		}
		if twin != nil {
			findings = append(findings, Finding{"confusable", p.ID, p.Name, twin.ID,
				fmt.Sprintf("easily confused with %s (likeness %.2f): merge them if they are one person, or add photos of both", twin.Name, closest)})
		}
	}
	return findings
}
