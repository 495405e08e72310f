package kiosk

import (
	"cmp"
	"log/slog"
	"math"
	"math/rand/v2"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"golang.org/x/crypto/bcrypt"

	"facelive/capture"
	"facelive/face"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/internal/history"
	"facelive/internal/kiosk/attendance"
	"facelive/internal/people"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/recognize"
)

// hall is a kiosk with a clock of its own, and the members Ada and Bob.
type hall struct {
	*Kiosk
	t        *testing.T
	frame    *capture.Frame
	frozen   bool
	ada, bob pipeline.Face
	// page, if set, is a screen that shows whatever it is offered.
	page *Place
}

// door is the server's camera, wall a page that shows it, and tablet a page with its own.
var door, wall, tablet = Place{Camera: "door", Fixed: true}, Place{Camera: "door", Fixed: true, Screen: "wall"}, Place{Camera: "tablet", Screen: "one"}

func newHall(t *testing.T) *hall {
	t.Parallel()
	s := testkit.Store(t, t.TempDir())
	h := &hall{t: t, frame: capture.NewFrame(640, 480)}
	h.start(gallery.New(s, nil), Options{Cooldown: 2 * time.Minute, SelfEnrol: true, Log: slog.New(slog.DiscardHandler)})
	pin, err := bcrypt.GenerateFromPassword([]byte("1234"), bcrypt.MinCost)
	require.NoError(t, err)
	ada, bob := store.Member{Name: "Ada", Badge: "A1", PIN: string(pin)}, store.Member{Name: "Bob", Badge: "٧٢", PIN: string(pin)}
	require.NoError(t, s.SaveMembers(&ada, &bob))
	h.ada = pipeline.Face{Track: 1, Box: face.Box{W: 150, H: 190}, Verdict: recognize.Verdict{Status: recognize.Known, Person: ada.Person}}
	h.bob = pipeline.Face{Track: 1000, Box: face.Box{X: 300, W: 90, H: 110}, Verdict: recognize.Verdict{Status: recognize.Known, Person: bob.Person}}
	return h
}

func (h *hall) start(library *gallery.Library, o Options) {
	h.Kiosk = New(library, people.New(library, history.New(library), "kiosk"), attendance.Book{Store: library.Store, Zone: time.UTC}, o)
	h.now = func() time.Time { return time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC).Add(h.frame.Time) }
}

func (h *hall) restart() { h.start(h.library, h.options) }

// look gives a camera its next frame.
func (h *hall) look(at Place, faces ...pipeline.Face) {
	h.frame.Time += 100 * time.Millisecond
	if !h.frozen {
		h.frame.Pix[0] ^= 1
	}
	h.Look(at.Camera, at.Fixed, h.frame, faces)
}

func (h *hall) show(length time.Duration, faces ...pipeline.Face) Screen {
	at := *cmp.Or(h.page, &door)
	for end := h.frame.Time + length; h.frame.Time < end; {
		h.look(at, faces...)
		if h.page == nil {
			continue
		}
		if offer := h.Screen(at).Offer; offer != nil {
			_ = h.Shown(at, offer.ID) // the screen says what came of it
		}
	}
	return h.Screen(at)
}

// comeBack has Ada stand there for a second, after a time away.
func (h *hall) comeBack(away time.Duration) *Greeting {
	h.frame.Time += away
	h.ada.Track++
	return h.show(time.Second, h.ada).Greeting
}

func (h *hall) records() (all []string) {
	records, err := h.library.Store.Records(time.Unix(0, 0), time.Now().AddDate(9, 0, 0))
	require.NoError(h.t, err)
	for _, r := range records {
		all = append(all, r.Name+" "+string(r.Kind))
	}
	return all
}

func TestStandingThereMakesOneRecord(t *testing.T) {
	h := newHall(t)
	assert.Equal(t, "Ada", h.show(time.Second, h.bob, h.ada).Greeting.Name)
	assert.Nil(t, h.show(5*time.Minute, h.bob, h.ada).Greeting, "it clears")
	assert.NotNil(t, h.comeBack(time.Second), "her track broke, but she never left")
	assert.Equal(t, []string{"Ada in"}, h.records(), "and Bob is behind her")

	h.comeBack(8 * time.Hour)
	h.comeBack(time.Minute)
	assert.Equal(t, []string{"Ada in", "Ada out"}, h.records())
	h.show(5*time.Second, h.bob)
	assert.Equal(t, []string{"Ada in", "Ada out", "Bob in"}, h.records())
}

func TestAVisitEndsWithThePicture(t *testing.T) {
	h := newHall(t)
	h.show(10*time.Second, h.ada)
	h.frame.Time += time.Second
	assert.Nil(t, h.show(time.Second, h.ada).Greeting, "a hiccup ends nothing")

	h.frame.Time += 3500 * time.Millisecond
	require.Equal(t, "no_camera", h.Screen(door).Say)
	assert.NotNil(t, h.show(time.Second, h.ada).Greeting, "although her track goes on")
	assert.Equal(t, []string{"Ada in"}, h.records())

	h.options.Turn, h.scenes["door"].visitor.turn.done = true, true
	h.frame.Time += 3500 * time.Millisecond
	assert.Equal(t, "turn", h.show(time.Second, h.ada).Say, "an earlier turn does not count")
}

func TestTheMorningAfterAForgottenCheckOutIsAnArrival(t *testing.T) {
	h := newHall(t)
	h.comeBack(0)
	h.comeBack(23 * time.Hour)
	assert.Equal(t, []string{"Ada in", "Ada in"}, h.records())
}

func TestGuidanceAndPassersBy(t *testing.T) {
	h := newHall(t)
	assert.Equal(t, "no_camera", h.Screen(door).Say)
	assert.Equal(t, "dark", h.show(time.Second).Say)
	far, stranger := h.ada, pipeline.Face{Track: 5, Box: h.ada.Box}
	far.Box.W = 40
	assert.Equal(t, "closer", h.show(time.Second, far).Say)
	assert.Equal(t, "unknown", h.show(3*time.Second, stranger, h.bob).Say)
	for range 12 {
		h.bob.Box.X += 30
		h.show(100*time.Millisecond, h.bob)
	}
	assert.Empty(t, h.records())
}

func TestChangingTheGreeting(t *testing.T) {
	h := newHall(t)
	require.NoError(t, h.Choose(door, h.comeBack(0).Record, store.Out))
	assert.Equal(t, []string{"Ada out"}, h.records())
	require.NoError(t, h.Choose(door, h.comeBack(time.Minute).Record, store.In))
	assert.Equal(t, []string{"Ada out", "Ada in"}, h.records(), "within the cool-down, the earlier record stands")

	require.NoError(t, h.Choose(door, h.comeBack(time.Hour).Record, store.Void))
	assert.Equal(t, "unknown", h.show(10*time.Second, h.ada).Say)
	assert.Len(t, h.records(), 2)
	late := h.comeBack(time.Hour).Record
	h.show(greetingTime)
	assert.Error(t, h.Choose(door, late, store.Void))
}

func TestPINs(t *testing.T) {
	h := newHall(t)
	require.NoError(t, h.CheckIn(door, " a1", "1234"))
	assert.Equal(t, "Ada", h.Screen(door).Greeting.Name)
	assert.Equal(t, Refusal("wrong_pin"), h.CheckIn(door, "nobody", "0000"))
	assert.Equal(t, Refusal("wrong_pin"), h.CheckIn(door, "", "0000"))
	for range triesForID {
		assert.Equal(t, Refusal("wrong_pin"), h.CheckIn(door, "A1", "9999"))
	}
	assert.Equal(t, Refusal("too_many"), h.CheckIn(tablet, "A1", "1234"))
	assert.Equal(t, []string{"Ada in"}, h.records())
}

// head returns the landmarks of a turning head whose nose stands out by a depth. At zero it is a picture.
func head(yaw, roll, depth float64, random *rand.Rand) (d face.Detection) {
	for i, p := range [5][3]float64{{-0.5, 0}, {0.5, 0}, {0.1, 0.6, depth}, {-0.4, 1.1}, {0.4, 1.1}} {
		x, z := p[0]*math.Cos(yaw)+p[2]*math.Sin(yaw), p[2]*math.Cos(yaw)-p[0]*math.Sin(yaw)
		x, y := 60*x/(1-z/10), 60*p[1]/(1-z/10)
		d.Landmarks[i] = face.Point{X: x*math.Cos(roll) - y*math.Sin(roll) + random.NormFloat64(), Y: x*math.Sin(roll) + y*math.Cos(roll) + random.NormFloat64()}
	}
	return d
}

func TestOnlyASolidHeadTurns(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		var solid, flat, swapped turn
		way, roll := float64(2*random.IntN(2)-1), random.Float64()-0.5
		for step := range 20 {
			share := float64(step) / 19
			solid.see(head(way*0.7*share, roll*share, 0.5, random))
			flat.see(head(way*0.9*share, roll*share, 0, random))
			swapped.see(head(way*0.7*math.Round(share), 0, 0.5, random))
		}
		require.Equal(t, []bool{true, false, false}, []bool{solid.done, flat.done, swapped.done})
	}
}

func TestWords(t *testing.T) {
	load := func(text string) (map[string]string, error) {
		return LoadWords(testkit.File(t, t.TempDir(), "de.yml", []byte(text)))
	}
	words, err := load("\ufefflanguage: de_CH\r\nHello: Grüezi, {name}\r\nok: yes")
	require.NoError(t, err)
	assert.Subset(t, words, map[string]string{"language": "de-CH", "hello": "Grüezi, {name}", "ok": "yes", "in": "Kommen", "keypad": "Ziffernblock"})
	words, err = load("language: pt\nin: Entrada")
	require.NoError(t, err)
	assert.Subset(t, words, map[string]string{"in": "Entrada", "keypad": "Keypad"})
	for text, reason := range map[string]string{"in: a\nhelo: b": "line 2", "hello: Hi": "must hold {name}", "hello: {name}": "in quotes"} {
		_, err := load(text)
		assert.ErrorContains(t, err, reason)
	}
}

func TestEachLanguageHasAllTheWords(t *testing.T) {
	blanks := regexp.MustCompile(`\{\w+\}`)
	for _, l := range Languages()[1:] {
		file, err := translations.ReadFile("words/" + l.Tag + ".yml")
		require.NoError(t, err)
		var words map[string]string
		require.NoError(t, yaml.Unmarshal(file, &words))
		assert.Len(t, words, len(builtIn()["en"]), l.Tag)
		for key, english := range builtIn()["en"] {
			assert.NotEmpty(t, words[key], "%s: %s", l.Tag, key)
			assert.ElementsMatch(t, blanks.FindAllString(english, -1), blanks.FindAllString(words[key], -1), "%s: %s", l.Tag, key)
		}
	}
}

func TestScreensFollowTheOptions(t *testing.T) {
	h := newHall(t)
	before, err := h.Setup()
	require.NoError(t, err)
	assert.Equal(t, "en", before.Words["language"])

	own := map[string]string{"language": "de-CH"}
	h.Configure(Options{SiteName: "Mill", Languages: []string{"ar", "de", "xx", "ar"}, Words: own, Zone: time.FixedZone("", 9*3600)})
	after, err := h.Setup()
	require.NoError(t, err)
	assert.NotEqual(t, before.Version, after.Version)
	assert.Equal(t, []Wording{{"ar", "العربية", builtIn()["ar"]}, {"de-CH", "Deutsch", own}}, after.Languages)
	assert.Equal(t, []any{"Mill", "rtl", 18}, []any{after.SiteName, after.Words["direction"], h.Screen(tablet).Now.Hour()})
}

func TestDigitsOfAnyScript(t *testing.T) {
	h := newHall(t)
	assert.Equal(t, "a 0919 ²Ⅳ 09 09", PlainDigits("a ٠۹१９ ²Ⅳ 𝟎𝟗 𝟘𝟡"))
	require.NoError(t, h.CheckIn(tablet, "a١", "١٢٣٤"))
	require.NoError(t, h.CheckIn(tablet, "72", "१२३४"), "whose id is stored in other digits")
	assert.Equal(t, []string{"Ada in", "Bob in"}, h.records())
	hash, err := HashPIN("۱۲۳۴")
	require.NoError(t, err)
	assert.True(t, IsPIN(hash, "1234"))

	for _, id := range []string{"A1", "A١", "A۱", "A१", "A１"} {
		assert.Equal(t, Refusal("wrong_pin"), h.CheckIn(tablet, id, "9999"))
	}
	assert.Equal(t, Refusal("too_many"), h.CheckIn(tablet, "A১", "1234"), "they are all one id")
}
