/** A shared worker that holds one event stream for all tabs, since a browser opens only six connections to a server. */
import { listen } from "./events.js";

/** @type {Set<MessagePort>} */
const tabs = new Set();
let stop = () => {};

addEventListener("connect", (event) => {
  const [tab] = /** @type {MessageEvent} */ (event).ports;
  tab.onmessage = () => {
    tabs.delete(tab); // a tab says nothing but goodbye
    if (!tabs.size) stop();
  };
  tabs.add(tab);
  // A new stream tells the new tab how things stand, and belongs to whoever is logged in by now.
  stop();
  stop = listen((news) => {
    for (const port of tabs) port.postMessage(news);
  });
});
