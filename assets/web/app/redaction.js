/** The review of a video's redaction. */

/**
 * @param {HTMLElement} _page
 * @param {string} _id
 * @param {AbortSignal} _signal
 */
export async function redaction(_page, _id, _signal) {}
