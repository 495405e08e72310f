/** One WHIP or WHEP session. */
import { request } from "./api.js";
import { pause } from "./dom.js";

/** WebRTC cannot be used here, so trying again will not help. */
export class NoWebRTC extends Error {}

const patience = 5000;
const blocked = "WebRTC did not connect, perhaps because a firewall or a proxy blocks its UDP port";
const noH264 = "this browser cannot play H.264 over WebRTC";
const isFirefox = navigator.userAgent.includes("Firefox/");
/** Until then, no other camera makes the user wait for the same failure. */
let failure = { until: 0, cause: "" };

/** @param {RTCPeerConnection} connection */
function causeOfFailure({ localDescription, remoteDescription }) {
  const offered = [...(remoteDescription?.sdp ?? "").matchAll(/^a=candidate:(?:\S+ ){4}(\S+)/gm)].map((match) => match[1]);
  if (isFirefox && offered.length && offered.every((address) => /^(127\.|::1$)/.test(address)))
    return "Firefox uses WebRTC only over a network address, and the computer that runs facelive has none";
  if (!localDescription?.sdp.includes("a=candidate"))
    return "this browser has no address for WebRTC: it is off the network, or a privacy setting or an extension forbids it";
  return blocked;
}

/**
 * Resolves when a session that did connect is over, or when the signal aborts.
 * @param {string} address
 * @param {(connection: RTCPeerConnection) => void} prepare adds the video
 * @param {AbortSignal} signal
 */
export async function session(address, prepare, signal) {
  if (!window.RTCPeerConnection) throw new NoWebRTC("this browser has WebRTC turned off");
  if (Date.now() < failure.until) throw new NoWebRTC(failure.cause);
  const connection = new RTCPeerConnection();
  /** @type {string | null} */
  let resource = null;
  const leave = () => {
    if (resource) fetch(resource, { method: "DELETE", keepalive: true }).catch(() => {}); // it also times out
    resource = null;
  };
  addEventListener("pagehide", leave);
  try {
    prepare(connection);
    // The server only answers checks, so it needs none of our candidates.
    await connection.setLocalDescription();
    const offer = connection.localDescription?.sdp ?? "";
    if (!/H264/.test(offer) && /a=recvonly/.test(offer))
      throw new NoWebRTC(isFirefox ? `${noH264}; turn on OpenH264 under Add-ons, Plugins` : noH264);
    const response = await request(address, { method: "POST", headers: { "Content-Type": "application/sdp" }, body: offer });
    resource = response.headers.get("Location");
    await connection.setRemoteDescription({ type: "answer", sdp: await response.text() });

    const connected = () => connection.connectionState === "connected";
    for (const began = Date.now(); !connected() && !signal.aborted; await pause(100, signal)) {
      // Once the port has answered, a slow handshake only means a busy machine.
      if (Date.now() - began < (connection.iceConnectionState === "connected" ? 3 : 1) * patience) continue;
      failure = { until: Date.now() + 60_000, cause: causeOfFailure(connection) };
      throw new NoWebRTC(failure.cause);
    }
    const closed = () => connection.getReceivers().some((receiver) => receiver.transport?.state === "closed");
    while (connected() && !closed() && !signal.aborted) await pause(500, signal);
  } finally {
    removeEventListener("pagehide", leave);
    leave();
    connection.close();
  }
}
