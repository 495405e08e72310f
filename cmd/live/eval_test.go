package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/engine/gallery"
	"facelive/internal/lab/eval"
	"facelive/internal/testkit"
)

func TestEvalSetsAndPairs(t *testing.T) {
	u, dir, plots := newUser(t), t.TempDir(), t.TempDir()
	for i := range 3 {
		testkit.File(t, dir, fmt.Sprintf("grace/%d/1.jpg", i), assets.GraceHopper)
		testkit.File(t, dir, fmt.Sprintf("eileen/%d/1.jpg", i), assets.EileenCollins)
	}
	results := lines[eval.Identification](t, u.run(0, "eval", "sets", dir, "--no-detect", "--protocol", "adnt-honda", "--method", "PM,mean", "--splits", "2", "--json", "--plot", plots).out)
	require.Len(t, results, 2, "a flag that is given beats the protocol")
	assert.Equal(t, []any{eval.Method("pm"), 100.0, 2}, []any{results[0].Method, results[0].Rank1, results[0].Splits})
	assert.FileExists(t, filepath.Join(plots, "cmc.png"))

	list := testkit.File(t, plots, "pairs.txt", []byte("grace/0 grace/1 1\ngrace/0 eileen/1 0\neileen/0 eileen/2 1\ngrace/2 eileen/2 0\n"))
	assert.Regexp(t, `msm +100.0 ± 0.0 +100.0`, u.run(0, "eval", "pairs", dir, list, "--no-detect", "--method", "msm").out)
	assert.Contains(t, u.run(1, "eval", "pairs", dir, list, "--train", dir).err, "in the training folder too")
	assert.Contains(t, u.run(2, "eval", "pairs", dir, list, "--method", "adnt").err, "choose from")
	assert.Contains(t, u.run(2, "eval", "sets", dir, "--size", "big").err, "24x40")
	assert.Contains(t, u.run(1, "eval", "sets", dir, "--gallery-sets", "4").err, "eileen has only 3 sets")
}

func TestEvalOnGivenFeatures(t *testing.T) {
	u, dir, saved, plots := newUser(t), t.TempDir(), t.TempDir(), t.TempDir()
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 3 * 4 {
		var text strings.Builder
		for k := range 12 * 30 {
			value := 0.1 * random.NormFloat64()
			if k%30/10 == i/4 {
				value += 1 + random.NormFloat64()
			}
			fmt.Fprint(&text, value, map[bool]string{true: "\n", false: ","}[k%30 == 29])
		}
		testkit.File(t, dir, fmt.Sprintf("%c/%d.csv", 'a'+i/4, i%4), []byte(text.String()))
	}
	table := u.run(0, "eval", "sets", dir, "--protocol", "pml-ytc", "--method", "all", "--splits", "1", "--save-features", saved).out
	assert.Regexp(t, `(?s)TEST S +IN THE PAPER\nmsm .* 60.2\npm +100.0.*\nahisd .*\npml-ggda .* 70.3\n$`, table)

	swept := lines[eval.Identification](t, u.run(0, "eval", "sets", saved, "--method", "pm", "--splits", "2", "--sweep", "frames=4,12", "--plot", plots, "--json").out)
	require.Len(t, swept, 2)
	assert.Equal(t, eval.Point{Sweep: "frames", Value: 12}, swept[1].Point)
	assert.InDeltaSlice(t, []float64{100, 100}, swept[1].Rates, 1e-9)
	assert.FileExists(t, filepath.Join(plots, "frames.png"))
}

func TestEveryProtocolSetsRealFlags(t *testing.T) {
	u := newUser(t)
	for name, p := range setProtocols {
		assert.Len(t, p.published, len(p.table))
		assert.Subset(t, eval.Methods, p.table)
		assert.Contains(t, u.run(1, "eval", "sets", "nowhere", "--protocol", name).err, "no such file")
	}
	for name, p := range pairProtocols {
		assert.Len(t, p.published, len(p.table))
		assert.Subset(t, eval.PairMethods, p.table)
		assert.Contains(t, u.run(1, "eval", "pairs", "nowhere", "list", "--protocol", name).err, "no such file")
	}
}

func TestEvalGallery(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	u := newUser(t)
	u.run(0, "enroll", "Grace", u.grace)
	u.run(0, "enroll", "Grace", u.eileen, "--force")
	u.run(0, "enroll", "Hopper", u.grace, "--force")
	var found []string
	for _, f := range lines[gallery.Audit](t, u.run(0, "eval", "gallery", "--json").out)[0].Findings {
		found = append(found, f.Kind+" "+f.Name)
	}
	assert.Equal(t, []string{"confusable Hopper", "stray Grace", "few Grace", "few Hopper"}, found)
	assert.Contains(t, u.run(0, "eval", "gallery").out, "No learned metric of this gallery's own is in use")
	assert.Empty(t, shown(u.tracks(u.eileen)), "the wrong photo draws nobody")
}

func TestSharedSets(t *testing.T) {
	t.Parallel()
	got := newUser(t).run(0, "eval", "sets", testkit.Shared(t, "sets/eth80"), "--no-detect", "--gallery-sets", "5", "--method", "pm,gda", "--json")
	results := lines[eval.Identification](t, got.out)
	assert.GreaterOrEqual(t, results[0].Rank1, 86.0)
	assert.GreaterOrEqual(t, results[1].Rank1, 90.0)
}
