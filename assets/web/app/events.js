/** The server's event stream. This runs in a page or in a worker. */

/** @typedef {{kind: "open" | "lost" | "activity" | "cameras", data?: string}} News */

/**
 * Listens, and connects again when it must, until the function that it returns is called.
 * @param {(news: News) => void} tell
 */
export function listen(tell) {
  /** @type {EventSource} */
  let source;
  let retry = 0;
  const connect = () => {
    source = new EventSource(new URL("../api/events?cameras=true", import.meta.url));
    source.onopen = () => tell({ kind: "open" });
    source.addEventListener("cameras", ({ data }) => tell({ kind: "cameras", data }));
    for (const kind of ["changed", "ended", "arrived", "departed"])
      source.addEventListener(kind, () => tell({ kind: "activity" }));
    source.onerror = () => {
      source.close(); // a browser gives up by itself after an error status, as from a proxy
      tell({ kind: "lost" });
      retry = setTimeout(connect, 1500);
    };
  };
  connect();
  return () => {
    clearTimeout(retry);
    source.close();
  };
}
