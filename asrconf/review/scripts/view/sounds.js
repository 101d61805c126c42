// The audio and the peaks that the end of the page holds, in base64.

// Decoding gives way to keys and drawing this often.
const BUSY_MILLISECONDS = 8;

export class Sounds {
  /** @type {Promise<unknown>} The browser reads the audio after it has started the page. */
  ready = new Promise((resolve) => {
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resolve);
    else resolve(null);
  });
  /** @type {Map<number, Promise<string | null>>} */
  #urls = new Map();
  /** @type {Map<number, Uint8Array>} */
  #peaks = new Map();

  /**
   * A track's address for an audio element, or null if the page lacks it.
   * @param {number} track
   */
  url(track) {
    const url = this.#urls.get(track) ?? this.#decode(track);
    this.#urls.set(track, url);
    return url;
  }

  /** @param {number} track */
  peaks(track) {
    const part = document.getElementById(`peaks-${track}`);
    if (!part || document.readyState === "loading") return new Uint8Array();
    const peaks = this.#peaks.get(track) ?? bytesOf(part);
    this.#peaks.set(track, peaks);
    return peaks;
  }

  /** @param {number} track */
  async #decode(track) {
    await this.ready;
    const parts = [];
    let rested = performance.now();
    for (const part of document.querySelectorAll(`body > .track-${track}`)) {
      parts.push(new Blob([bytesOf(part)]));
      if (performance.now() - rested < BUSY_MILLISECONDS) continue;
      await new Promise((resolve) => setTimeout(resolve));
      rested = performance.now();
    }
    return parts.length ? URL.createObjectURL(new Blob(parts, { type: "audio/mpeg" })) : null;
  }
}

/** @param {Element} part */
function bytesOf(part) {
  const binary = atob(part.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
