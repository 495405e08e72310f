package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/internal/store"
	"facelive/models"
	"facelive/recognize"
)

// Between these confidences, a little more or less evidence could change a verdict.
const hopeless, beyondDoubt = 0.05, 0.999

// Name brings the sightings' names up to date with the gallery, and decodes no video.
// It judges only those on which a change can bear.
func (h *History) Name(ctx context.Context) error { return h.naming.do(ctx, h.name) }

func (h *History) name(ctx context.Context) error {
	state, err := h.store.State()
	if err != nil {
		return err
	}
	// The classic pack would name far fewer, so it leaves the neural pack's sightings as they are.
	if h.library.Pack.Base() != models.Classic || !state.UsedNeural {
		if err := h.takeOver(ctx); err != nil {
			return err
		}
	}
	if h.hasSigns() {
		_ = h.store.AddSigns(h.network()) // on a full disk, a search is only slower
	}
	stored, unjudged, err := h.store.Backlog(h.network())
	if err != nil || !stored {
		return err
	}
	if err := h.store.SetCopyThreshold(h.network(), h.library.Pack.Thresholds().Copy); err != nil {
		return err
	}
	rule, errRule := h.rule(recognize.Fused)
	last, errLast := h.store.LastJudged(h.network())
	now := store.Judged{Revision: state.Revision, Rule: fmt.Sprint(rule)}
	if err := cmp.Or(errRule, errLast); err != nil || now.Revision == last.Revision && now.Rule == last.Rule && !unjudged {
		return err
	}

	// These are read before the snapshot is made, so that a change in between is seen again next time.
	changed, errChanged := h.store.ChangedPeople(h.network())
	now.Dismissals, err = h.store.Dismissals()
	if err := cmp.Or(errChanged, err); err != nil {
		return err
	}
	if err := h.library.Update(ctx, h.progress); err != nil {
		return err
	}
	people, err := h.store.Centres(h.network())
	if err != nil {
		return err
	}
	// Every verdict leans a little on how many people there are, and on who else is near.
	now.Era = fmt.Sprint(bits.Len(uint(len(people))), " ", state.Erasures)
	last.Revision = now.Revision
	if unjudged || len(changed) > 0 || now != last {
		opinions, err := h.stale(ctx, people, changed, last, now)
		if err != nil {
			return err
		}
		if err := h.judgeAgain(ctx, opinions, people, rule); err != nil {
			return err
		}
	}
	return h.store.MarkJudged(h.network(), now, changed)
}

// describe gives this pack's vectors to the sightings that another saw.
func (h *History) describe(ctx context.Context) error {
	ids, err := h.store.Undescribed(h.network(), false)
	if err != nil {
		return err
	}
	return h.library.DescribeSightings(ctx, ids, h.progress)
}

func (h *History) takeOver(ctx context.Context) error {
	if err := h.describe(ctx); err != nil {
		return err
	}
	return h.store.TakeOver(h.network())
}

// stale returns the opinions that must be formed again. Those that are Judged are like nobody, and need no judge.
func (h *History) stale(ctx context.Context, people []recognize.Person, changed map[string]string, last, now store.Judged) ([]store.Opinion, error) {
	unjudged, errUnjudged := h.store.Unjudged(h.network())
	refusals, errRefusals := h.store.Refusals(h.network())
	if err := cmp.Or(errUnjudged, errRefusals); err != nil {
		return nil, err
	}
	stale := store.Stale{Dismissed: now.Dismissals != last.Dismissals}
	var all, news []face.Vector
	for _, p := range people {
		all = append(all, p.Mean)
		if changed[p.ID] != "" {
			news = append(news, p.Mean)
		}
	}
	for _, r := range refusals {
		if r.Person == "" {
			all = append(all, r.Mean)
		}
		if r.Person == "" && stale.Dismissed {
			news = append(news, r.Mean)
		}
	}
	for id := range changed {
		stale.People = append(stale.People, id)
	}
	if now.Era != last.Era {
		stale.Above, stale.Below = hopeless, beyondDoubt
	}

	var mutex sync.Mutex
	unlike := map[string]bool{}
	err := h.eachMean(ctx, func(id string, mean []byte) {
		likeNobody := unjudged[id] && !h.near(mean, all)
		nearNews := !unjudged[id] && h.near(mean, news)
		underNewRule := !unjudged[id] && now.Rule != last.Rule && h.near(mean, all)
		mutex.Lock()
		defer mutex.Unlock()
		switch {
		case likeNobody:
			unlike[id] = true
		case nearNews:
			stale.Near = append(stale.Near, id)
		case underNewRule:
			stale.Unnamed = append(stale.Unnamed, id)
		}
	})
	if err != nil {
		return nil, err
	}
	opinions, err := h.store.Opinions(h.network(), stale)
	for i, o := range opinions {
		opinions[i].Judged = unlike[o.Sighting] && o.SeenAs == ""
	}
	return opinions, err
}

// eachMean visits this pack's packed means, on several cores.
func (h *History) eachMean(ctx context.Context, visit func(sighting string, mean []byte)) error {
	blocks, err := h.store.Blocks()
	if err != nil {
		return err
	}
	return jobs.Each(ctx, blocks, "", jobs.Silent, func(b store.Block) error {
		ids, means, err := h.store.Means(h.network(), b)
		for i, mean := range means {
			visit(ids[i], mean)
		}
		return err
	})
}

// near reports whether a set is enough like any of some faces to be worth judging.
func (h *History) near(mean []byte, faces []face.Vector) bool {
	if len(faces) == 0 {
		return false
	}
	v, err := face.Unpack(mean)
	return err == nil && slices.ContainsFunc(faces, func(f face.Vector) bool { return v.Dot(f) > h.library.Pack.Thresholds().Different })
}

func (h *History) judgeAgain(ctx context.Context, opinions []store.Opinion, people []recognize.Person, forFiles recognize.Rule) (err error) {
	rules := map[string]recognize.Rule{"": forFiles} // by a camera's strictness
	for _, strictness := range []recognize.Strictness{recognize.Low, recognize.Normal, recognize.High} {
		rules[string(strictness)], err = h.library.Pack.Rule(recognize.Fused, strictness)
		if err != nil {
			return err
		}
	}
	hasFace := map[string]bool{}
	for _, p := range people {
		hasFace[p.ID] = true
	}
	// In parts, so that no camera waits long for the database.
	const part = 4096
	snapshot, done := h.library.Gallery(), 0
	for some := range slices.Chunk(opinions, part) {
		before := slices.Clone(some)
		if err := h.judge(ctx, some, snapshot, func(o store.Opinion) recognize.Rule { return rules[o.Strictness] }); err != nil {
			return err
		}
		for i := range some {
			keepLiveName(&some[i], before[i].Confidence, hasFace)
		}
		if err := h.store.SetOpinions(some); err != nil {
			return err
		}
		done += len(some)
		h.progress("Naming the faces seen", done, len(opinions))
	}
	return nil
}

// keepLiveName lets the name that a camera gave stand, unless the gallery now speaks against it.
// The camera had more of the face than is stored.
func keepLiveName(o *store.Opinion, confidence float64, hasFace map[string]bool) {
	best := o.Evidence.Best
	switch {
	case o.SeenAs == "", o.Status == recognize.Known, o.Dismissed:
	case !hasFace[o.SeenAs]:
		o.Verdict = recognize.Verdict{Status: recognize.Known, Person: o.SeenAs, Confidence: confidence}
	case best != nil && best.Person == o.SeenAs && o.Confidence > hopeless:
		o.Status, o.Person = recognize.Known, o.SeenAs
	}
}

// judge gives a verdict to the opinions that are not Judged, on several cores.
func (h *History) judge(ctx context.Context, opinions []store.Opinion, snapshot *recognize.Gallery, rule func(store.Opinion) recognize.Rule) error {
	var open []*store.Opinion
	for i := range opinions {
		if !opinions[i].Judged {
			open = append(open, &opinions[i])
		}
	}
	return jobs.Each(ctx, open, "", jobs.Silent, func(o *store.Opinion) error {
		samples, err := h.store.Samples(o.Sighting, h.network())
		if errors.Is(err, store.ErrNotFound) { // it has been erased meanwhile
			return nil
		}
		if err != nil {
			return err
		}
		second := sync.OnceValues(func() ([]face.Vector, error) { return h.library.SecondVectors(o.Sighting) })
		o.Verdict, err = verdictOn(samples, snapshot, rule(*o), func(int) ([]face.Vector, error) { return second() })
		return err
	})
}

func always(rule recognize.Rule) func(store.Opinion) recognize.Rule {
	return func(store.Opinion) recognize.Rule { return rule }
}

// verdictOn judges a whole set. A close case is played through sample by sample, as it
// was seen, since a name that is once earned is kept on a little less.
func verdictOn(samples []face.Sample, snapshot *recognize.Gallery, rule recognize.Rule, second func(int) ([]face.Vector, error)) (recognize.Verdict, error) {
	const closeCase = 0.2
	v, err := recognize.NewJudge(rule).Asking(second).Update(snapshot, samples)
	if err != nil || v.Status != recognize.Undecided || v.Confidence < closeCase {
		return v, err
	}
	judge := recognize.NewJudge(rule).Asking(second)
	for n := 1; n <= len(samples) && err == nil; n++ {
		v, err = judge.Update(snapshot, samples[:n])
	}
	return v, err
}
