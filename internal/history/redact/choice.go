package redact

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"facelive/face"
	"facelive/internal/history"
	"facelive/internal/store"
	"facelive/recognize"
)

// Choice is whom a user wants hidden, and how. With neither Keep nor Hide, that is everybody.
type Choice struct {
	// Keep hides every face but those of these people, given by id.
	Keep []string `json:"keep"`
	// Hide hides only the faces that may be theirs.
	Hide  []string `json:"hide"`
	Style Style    `json:"style"`
	// Flips say of single tracks, by their keys, whether they are hidden. Keys that the plan lacks do nothing.
	Flips map[string]bool `json:"flips"`
	Boxes []Box           `json:"boxes"`
}

// Box is an area that a user has hidden by hand.
type Box struct {
	// Area is left, top, width and height.
	Area [4]float64 `json:"area"`
	// From and To are seconds from the first frame.
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

func (b Box) box() face.Box { return face.Box{X: b.Area[0], Y: b.Area[1], W: b.Area[2], H: b.Area[3]} }

const mostBoxes = 500

// Check returns a [history.Mistake] for a choice that makes no sense.
func (c Choice) Check() error {
	switch {
	case len(c.Keep) > 0 && len(c.Hide) > 0:
		return history.Mistake("give either keep or hide, not both")
	case !slices.Contains(Styles, c.Style):
		return history.Mistake("the style must be blur, mosaic or fill")
	case len(c.Boxes) > mostBoxes:
		return history.Mistake(fmt.Sprintf("there can be %d boxes at most", mostBoxes))
	}
	for _, b := range c.Boxes {
		const rounding = 1.001
		if area := b.box(); min(area.X, area.Y) < 0 || min(area.W, area.H) <= 0 || max(area.X+area.W, area.Y+area.H) > rounding {
			return history.Mistake("a box must lie within the picture, in shares from 0 to 1")
		}
		if b.From < 0 || b.To < b.From {
			return history.Mistake("a box cannot end before it begins, or begin before 0")
		}
	}
	return nil
}

// key stands for a track, and for no other that a later analysis of the file may find in its place.
func (t *Track) key() string {
	centre := t.path[0].box.Centre()
	return fmt.Sprintf("%d-%d-%.0f-%.0f", t.Start().Milliseconds(), t.End().Milliseconds(), 1000*centre.X, 1000*centre.Y)
}

// decide reports whether a track is hidden, and whether that is only for want of certainty.
func (c Choice) decide(t *Track) (hidden, inDoubt bool) {
	person, known := t.Verdict.Person, t.Verdict.Status == recognize.Known
	switch {
	case len(c.Hide) == 0:
		return !known || !slices.Contains(c.Keep, person), !known && shared(t.likely, c.Keep) != ""
	case known:
		return slices.Contains(c.Hide, person), false
	case shared(t.like, c.Hide) != "" || slices.Contains(t.doubts, Mixed):
		return true, true
	}
	// A face is nobody's who was seen beside it.
	hidden = !t.stranger && slices.ContainsFunc(c.Hide, func(id string) bool { return !slices.Contains(t.apart, id) })
	return hidden, hidden
}

// Outcome is what becomes of a track, as JSON shows it. Times are seconds from the first frame.
type Outcome struct {
	Track int     `json:"track"`
	Key   string  `json:"key"`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
	// Middle is a time at which the face is seen, and Box is where.
	Middle  float64          `json:"middle"`
	Box     [4]float64       `json:"box"`
	Status  recognize.Status `json:"status"`
	Name    *string          `json:"name"`
	Person  *string          `json:"person"`
	Hidden  bool             `json:"hidden"`
	Flipped bool             `json:"flipped"`
	Doubts  []Doubt          `json:"doubts"`
}

// Outcomes returns one for each track. It takes everybody who is enrolled, for their names.
func (m *Mask) Outcomes(people []store.Person) []Outcome {
	names := map[string]string{}
	for _, p := range people {
		names[p.ID] = p.Name
	}
	outcomes := []Outcome{}
	for _, t := range m.plan.Tracks {
		middle := t.path[len(t.path)/2]
		share := func(v float64) float64 { return math.Round(1e4*v) / 1e4 }
		hidden, inDoubt := m.choice.decide(t)
		o := Outcome{
			Track: t.Number, Key: t.key(), Start: seconds(t.Start()), End: seconds(t.End()), Middle: seconds(middle.at),
			Box:    [4]float64{share(middle.box.X), share(middle.box.Y), share(middle.box.W), share(middle.box.H)},
			Status: t.Verdict.Status, Hidden: m.hidden[t], Flipped: m.hidden[t] != hidden, Doubts: []Doubt{},
		}
		if t.Verdict.Status == recognize.Known {
			o.Name, o.Person = new(cmp.Or(names[t.Verdict.Person], t.Verdict.Name)), new(t.Verdict.Person)
		}
		if inDoubt {
			o.Doubts = append(o.Doubts, m.choice.whyUnsure(t, names))
		}
		for _, d := range t.doubts {
			if o.Hidden || d != Lost {
				o.Doubts = append(o.Doubts, d)
			}
		}
		if !o.Hidden && m.overlapped(t) {
			o.Doubts = append(o.Doubts, Overlaps)
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

func (c Choice) whyUnsure(t *Track, names map[string]string) Doubt {
	if id := cmp.Or(shared(t.likely, c.Keep), shared(t.likely, c.Hide), shared(t.like, c.Hide)); id != "" {
		return Doubt("may be " + names[id])
	}
	return Unsure
}

// shared returns the first id that two lists both have, or none.
func shared(a, b []string) string {
	if i := slices.IndexFunc(a, func(id string) bool { return slices.Contains(b, id) }); i >= 0 {
		return a[i]
	}
	return ""
}

func seconds(d time.Duration) float64 { return d.Round(time.Millisecond).Seconds() }
