package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// puppetCamera replaces a page's camera with one that a test directs, and notes each greeting that is painted.
// What it shows, and what it has noted, outlast a reload.
const puppetCamera = `(() => {
	const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 }), pen = canvas.getContext("2d", { willReadFrequently: true });
	const photo = new Image();
	window.puppet = { frozen: false, plugged: true, deaf: false, head: null, locks: 0, tones: 0, streams: [] };
	puppet.show = (address) => { photo.src = sessionStorage.photo = address; puppet.since = Date.now() };
	if (location.protocol !== "http:") return;
	puppet.show(sessionStorage.photo ?? "");

	// A head that turns is a photo whose middle is drawn aside. It rests off centre, since the detector follows it further one way.
	function turn({ x, y, eyes, began }) {
		const side = Math.round(5 * eyes), left = Math.round(x - side / 2), top = Math.round(y - side / 2);
		const from = pen.getImageData(left, top, side, side), to = pen.createImageData(side, side);
		const [a, b] = [from, to].map((d) => new Uint32Array(d.data.buffer)), reach = eyes * Math.max(-0.6, Math.min(0.7, Math.sin((began ? Date.now() - began : 0) / 1200) - 0.22));
		for (let j = 0; j < side; j++) for (let i = 0; i < side; i++) {
			const shift = reach * Math.exp(-(((i - side / 2) / (0.7 * eyes)) ** 2) - ((j - side / 2) / (2 * eyes)) ** 2);
			b[j * side + i] = a[j * side + Math.round(i - shift)];
		}
		pen.putImageData(to, left, top);
	}
	let frame = 0;
	setInterval(() => {
		frame += !puppet.frozen;
		pen.fillStyle = "hsl(200 8% " + (55 + frame % 7 / 2) + "%)";
		pen.fillRect(0, 0, 640, 480);
		const width = 480 * photo.naturalWidth / photo.naturalHeight;
		if (sessionStorage.photo && photo.complete) pen.drawImage(photo, 320 - width / 2 + frame % 2, 0, width, 480);
		if (puppet.head) turn(puppet.head);
	}, 100);
	navigator.mediaDevices.getUserMedia = async () => {
		if (!puppet.plugged) throw new DOMException("", "NotFoundError");
		puppet.streams.push(canvas.captureStream());
		return puppet.streams.at(-1);
	};

	const lock = navigator.wakeLock.request.bind(navigator.wakeLock), sound = OscillatorNode.prototype.start, ask = fetch;
	navigator.wakeLock.request = (kind) => (puppet.locks++, lock(kind));
	OscillatorNode.prototype.start = function (at) { puppet.tones++; sound.call(this, at) };
	window.fetch = async (address, wish) => {
		const reply = await ask(address, wish);
		if (puppet.deaf && !String(address).includes("frames")) throw new TypeError("the reply is lost");
		return reply;
	};

	puppet.painted = JSON.parse(sessionStorage.painted ?? "[]");
	addEventListener("pagehide", () => sessionStorage.painted = JSON.stringify(puppet.painted));
	new MutationObserver(() => requestAnimationFrame(function note() {
		const greeting = document.querySelector(".greeting"), name = greeting?.querySelector("bdi");
		if (!name?.checkVisibility()) return;
		let last = puppet.painted.at(-1);
		if (last?.id !== greeting.dataset.id) puppet.painted.push(last = { id: greeting.dataset.id, name: name.textContent, came: puppet.since, from: Date.now() });
		last.until = Date.now();
		if (greeting.dataset.record) last.ticked ??= Date.now();
		cancelAnimationFrame(puppet.noting);
		puppet.noting = requestAnimationFrame(note);
	})).observe(document, { childList: true, subtree: true });
})()`

// painted is a greeting that was on the screen. Its times are in Unix milliseconds.
type painted struct {
	Name                      string
	Came, From, Ticked, Until int64
}

func (v visitor) painted() (all []painted) {
	require.NoError(v.t, v.MustEval(`() => puppet.painted`).Unmarshal(&all))
	return all
}

// stand puts a photo before the puppet camera, or nobody.
func (v visitor) stand(jpeg []byte) {
	v.MustEval(`(photo) => puppet.show(photo ? "data:image/jpeg;base64," + photo : "")`, base64.StdEncoding.EncodeToString(jpeg))
}

// expect waits in the page for an element's text, and so misses nothing that is soon gone.
func (v visitor) expect(selector, text string) { v.t.Helper(); v.onceThere(selector, text, false) }

// tapOn presses a button as soon as it can be.
func (v visitor) tapOn(text string) { v.t.Helper(); v.onceThere("button:enabled", text, true) }

func (v visitor) onceThere(selector, text string, click bool) {
	v.t.Helper()
	_, err := v.Timeout(patience/2).Eval(`async (selector, text, click) => {
		const fits = (e) => e.checkVisibility() && (click ? e.textContent === text : e.textContent.includes(text));
		for (;; await new Promise((wake) => setTimeout(wake, 20))) {
			const found = [...document.querySelectorAll(selector)].find(fits);
			if (found) return void (click && found.click());
		}
	}`, selector, text, click)
	if err != nil {
		require.FailNow(v.t, fmt.Sprintf("no %s says %q; the page says %q", selector, text, v.MustElement("main").MustText()), err)
	}
}

// shootTablet saves the page both ways up, if FACELIVE_SCREENSHOTS names a folder.
func (v visitor) shootTablet(name string) {
	if dir := os.Getenv("FACELIVE_SCREENSHOTS"); dir != "" {
		for _, size := range [][2]int{{768, 1024}, {1024, 768}} {
			v.MustSetViewport(size[0], size[1], 1, false)
			time.Sleep(100 * time.Millisecond) // for the layout
			v.MustScreenshot(filepath.Join(dir, fmt.Sprintf("tablet-%s-%d.png", name, size[0])))
		}
	}
}

func (v visitor) fillIn(fields ...string) {
	for i := 0; i < len(fields); i += 2 {
		v.MustElement(fmt.Sprintf("input[name=%s]", fields[i])).MustSelectAllText().MustInput(fields[i+1])
	}
}

func (v visitor) hide()   { v.MustWindowMinimize().MustWait(`() => document.hidden`) }
func (v visitor) unhide() { v.MustWindowNormal().MustWait(`() => !document.hidden`) }

// checkScreen tabs through what the screen shows, asks the browser for each control's name, and takes its picture.
func (v visitor) checkScreen(name string) {
	v.t.Helper()
	controls := v.MustEval(`() => {
		window.unreached = new Set([...document.querySelectorAll("button, input, [tabindex]")].filter((e) => e.checkVisibility()));
		addEventListener("focusin", (e) => unreached.delete(e.target));
		unreached.delete(document.activeElement);
		return unreached.size;
	}`).Int()
	for tabs := 0; tabs < 2*controls+2 && v.MustEval(`() => unreached.size`).Int() > 0; tabs++ {
		require.NoError(v.t, v.Keyboard.Type(input.Tab))
	}
	assert.Empty(v.t, v.MustEval(`() => [...unreached].map((e) => e.outerHTML)`).Arr(), "%s: the keyboard does not reach these", name)
	tree, err := proto.AccessibilityGetFullAXTree{}.Call(v)
	require.NoError(v.t, err)
	for _, node := range tree.Nodes {
		switch role := node.Role.Value.Str(); role {
		case "button", "textbox", "progressbar", "region", "group":
			assert.NotEmpty(v.t, node.Name.Value.Str(), "%s: a %s has no name", name, role)
		}
	}
	v.MustEval(`() => document.activeElement.blur()`)
	v.shootTablet(name)
}
