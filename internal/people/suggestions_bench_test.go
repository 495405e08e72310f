package people

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"facelive/capture"
	"facelive/face"
	"facelive/internal/engine/enroll"
	"facelive/internal/engine/gallery"
	"facelive/internal/history"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/models"
)

// measured returns a registry on the default pack, with some people.
func measured(b *testing.B, people []enroll.Job) *Registry {
	testkit.NeedNeural(b)
	r := registryOf(gallery.New(testkit.Store(b, b.TempDir()), testkit.Pack(b, models.Dual)))
	require.NoError(b, r.EnrolAll(b.Context(), people, enroll.Options{Bulk: true, Force: true}, func(enroll.Outcome) {}))
	return r
}

func peopleIn(b *testing.B, folder string) []enroll.Job {
	all, _, err := enroll.Folder(testkit.Shared(b, folder))
	require.NoError(b, err)
	return all
}

// indexTruly indexes scenes, and returns by track whom it shows. That is empty for somebody who is not in the scenes' gallery.
func indexTruly(b *testing.B, r *Registry, scenes ...string) map[string]string {
	shows := map[string]string{}
	for _, scene := range scenes {
		path := testkit.Shared(b, scene+".mp4")
		require.NoError(b, r.history.Index(b.Context(), []string{path}, history.ReadWith(r.library.Pack), 1, func(history.Outcome) {}))
		var truth struct {
			FPS    float64
			Visits []struct {
				Name  string
				Boxes [][]float64 // frame, left, top, width, height
			}
		}
		text, err := os.ReadFile(strings.TrimSuffix(path, "mp4") + "truth.json")
		require.NoError(b, err)
		require.NoError(b, json.Unmarshal(text, &truth))
		video, err := capture.OpenFile(b.Context(), path)
		require.NoError(b, err)
		_, err = video.Next()
		require.NoError(b, err)
		frame, err := video.Frame()
		require.NoError(b, err)
		video.Close()
		id, _ := history.Digest(b.Context(), path)
		tracks, err := r.store.BoxesIn(id, 0, math.MaxInt32)
		require.NoError(b, err)
		for track, boxes := range tracks {
			at, best := boxes[len(boxes)/2], 0.3
			x, y := float64(frame.Width)/store.WholeSide, float64(frame.Height)/store.WholeSide
			box := face.Box{X: x * float64(at.X), Y: y * float64(at.Y), W: x * float64(at.W), H: y * float64(at.H)}
			for _, visit := range truth.Visits {
				for _, v := range visit.Boxes {
					if overlap := box.IoU(face.Box{X: v[1], Y: v[2], W: v[3], H: v[4]}); overlap > best && math.Abs(v[0]-truth.FPS*float64(at.Milliseconds)/1000) <= 2 {
						shows[track], best = visit.Name, overlap
					}
				}
			}
		}
	}
	require.NoError(b, r.history.Group(b.Context()))
	return shows
}

// BenchmarkNearMisses counts the faces that are asked about, and those that are indeed that person.
func BenchmarkNearMisses(b *testing.B) {
	for folder, scenes := range map[string][]string{
		"hard/": {"profile", "children", "relatives"}, "door/": {"dark", "light"}, "": {"far", "lobby", "strangers"},
	} {
		b.Run(folder+"scenes", func(b *testing.B) {
			r := measured(b, peopleIn(b, folder+"gallery"))
			for i := range scenes {
				scenes[i] = folder + "scenes/" + scenes[i]
			}
			shows := indexTruly(b, r, scenes...)
			questions, err := r.history.Questions()
			require.NoError(b, err)
			var asked, right, missed float64
			for _, q := range questions {
				some, _, err := r.history.NearMisses(q.Person.ID, 500)
				require.NoError(b, err)
				for _, a := range some {
					asked++
					if shows[a.ID] == q.Person.Name {
						right++
					}
				}
			}
			nameless, err := r.store.Grouped()
			require.NoError(b, err)
			for _, f := range nameless {
				if shows[f.ID] != "" {
					missed++
				}
			}
			b.ReportMetric(asked, "asked")
			b.ReportMetric(right, "right")
			b.ReportMetric(missed, "enrolled-but-nameless")
		})
	}
}

// BenchmarkEnrolledTwice enrols each person's first photo under one name, and their others under a second.
func BenchmarkEnrolledTwice(b *testing.B) {
	for name, folders := range map[string][]string{"gallery": {"gallery", "gallery-extra"}, "hard": {"hard/gallery"}} {
		b.Run(name, func(b *testing.B) {
			var all []enroll.Job
			var twice, right float64
			for _, folder := range folders {
				for _, p := range peopleIn(b, folder) {
					if all = append(all, enroll.Job{Name: p.Name, Files: p.Files[:1]}); len(p.Files) > 1 {
						all, twice = append(all, enroll.Job{Name: p.Name + " again", Files: p.Files[1:]}), twice+1
					}
				}
			}
			pairs, err := measured(b, all).history.PeoplePairs("", 5000)
			require.NoError(b, err)
			for _, p := range pairs {
				if strings.TrimSuffix(p.Both[0].Name, " again") == strings.TrimSuffix(p.Both[1].Name, " again") {
					right++
				}
			}
			b.ReportMetric(float64(len(all)), "names")
			b.ReportMetric(twice, "twice")
			b.ReportMetric(float64(len(pairs)), "suggested")
			b.ReportMetric(right, "right")
		})
	}
}

// BenchmarkStrangerPairs enrols nobody. A pair is known to be right or wrong if the truth names at least one of its two clearest faces.
func BenchmarkStrangerPairs(b *testing.B) {
	r := measured(b, nil)
	shows := indexTruly(b, r, "door/scenes/dark", "door/scenes/light", "door/scenes/crowd", "scenes/far", "scenes/lobby")
	pairs, err := r.history.StrangerPairs(5000)
	require.NoError(b, err)
	counts := map[string]float64{"right": 0, "wrong": 0, "unknown": 0}
	for _, p := range pairs {
		one, other := shows[p.Both[0].Tracks[0].ID], shows[p.Both[1].Tracks[0].ID]
		switch {
		case one != other:
			counts["wrong"]++
		case one != "":
			counts["right"]++
		default:
			counts["unknown"]++
		}
	}
	for unit, n := range counts {
		b.ReportMetric(n, unit)
	}
}

func cpuTime() time.Duration {
	var used syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used) // it fails only for a bad argument
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// BenchmarkSuggestionsAtScale has 1,000 people, of whom 25 are there twice, and 100,000 tracks of random vectors:
// 60,000 named, and the rest of 10,000 strangers, with 5,000 near misses among them.
func BenchmarkSuggestionsAtScale(b *testing.B) {
	testkit.NeedNeural(b)
	dir, random := b.TempDir(), rand.New(rand.NewPCG(1, 1))
	library := gallery.New(testkit.Store(b, dir), testkit.Pack(b, models.Neural))
	h, network := history.New(library), library.Pack.Network()
	db := sqlx.MustOpen("sqlite3", filepath.Join(dir, "facelive.db"))
	defer db.Close()
	const numbers = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?1) "
	db.MustExec(numbers+"INSERT INTO people (id, name, name_key, created) SELECT i, 'p' || i, 'p' || i, 0 FROM n", 1000)
	db.MustExec(numbers+"INSERT INTO videos (id, source, pack, photo, length, recorded) SELECT i, i, 'neural', 0, 200, 0 FROM n", 1000)
	db.MustExec(numbers+`INSERT INTO sightings (id, video, track, began, ended, quality, network, judged, person, stranger, closest, confidence)
		SELECT i, i / 100, i, i % 100 * 2, i % 100 * 2 + 1, 1, ?2, 1, iif(i % 5 < 3, i / 5 % 1000, NULL), iif(i % 5 < 3, NULL, 1 + i / 10),
			iif(i % 5 < 3, NULL, i / 20 % 1000), iif(i % 20 = 4, 0.5, 0.01) FROM n`, 100_000, network)
	db.MustExec("INSERT INTO means SELECT NULL, id, network, randomblob(256) FROM sightings; INSERT INTO crops SELECT id, 0, '', '{}', x'00' FROM sightings")
	centres, values := map[store.Edition]face.Vector{}, make([]float32, 256)
	for i := range 1000 {
		for j := 0; j < len(values) && i%40 != 1; j++ {
			values[j] = float32(random.NormFloat64())
		}
		centres[store.Edition{ID: fmt.Sprint(i)}], _ = face.Unit(slices.Clone(values))
	}
	require.NoError(b, library.Store.SetCentres(network, centres))
	for name, ask := range map[string]func() (int, error){
		"questions":      func() (int, error) { found, err := h.Questions(); return len(found), err },
		"one-person":     func() (int, error) { _, n, err := h.NearMisses("7", 24); return n, err },
		"people-pairs":   func() (int, error) { found, err := h.PeoplePairs("", 24); return len(found), err },
		"stranger-pairs": func() (int, error) { found, err := h.StrangerPairs(24); return len(found), err },
		"people":         func() (int, error) { found, err := library.Store.People(); return len(found), err },
	} {
		b.Run(name, func(b *testing.B) {
			began := cpuTime()
			defer func() { b.ReportMetric(float64((cpuTime()-began).Milliseconds())/float64(b.N), "cpu-ms/op") }()
			for b.Loop() {
				found, err := ask()
				require.NoError(b, err)
				b.ReportMetric(float64(found), "found")
			}
		})
	}
}
