// Times for words that have none, as asrconf/io/formats/timing.py finds them.

/** @typedef {{start?: number | null, end?: number | null}} Timed */

/**
 * An utterance's start and end, or null if neither it nor its words have them.
 * @param {Timed} utterance
 * @param {Timed[]} words
 * @returns {[number, number] | null}
 */
export function spanOf(utterance, words) {
  const times = words.flatMap((word) => [word.start, word.end]).filter((time) => time != null);
  const start = utterance.start ?? times.reduce((a, b) => Math.min(a, b), Infinity);
  const end = utterance.end ?? times.reduce((a, b) => Math.max(a, b), -Infinity);
  return Number.isFinite(start) && Number.isFinite(end) ? [start, end] : null;
}

/**
 * Each word's start and end. Those that have none share the time around them.
 * @param {[number, number]} span
 * @param {Timed[]} words
 * @returns {[number, number][]}
 */
export function timesOf([start, end], words) {
  const edges = [start, ...words.flatMap((word) => [word.start ?? NaN, word.end ?? NaN]), end];
  /** A word ends at the place where the next one starts. @param {number} edge */
  const place = (edge) => Math.floor(edge / 2);
  let known = 0;
  for (let next = 1; next < edges.length; next++) {
    if (Number.isNaN(edges[next])) continue;
    const pace = (edges[next] - edges[known]) / (place(next) - place(known));
    for (let edge = known + 1; edge < next; edge++) {
      const isAtNext = place(edge) === place(next);
      edges[edge] = isAtNext ? edges[next] : pace * (place(edge) - place(known)) + edges[known];
    }
    known = next;
  }
  return words.map((_, index) => {
    const [first, last] = edges.slice(2 * index + 1, 2 * index + 3);
    return [first, Math.max(first, last)];
  });
}

/**
 * A time as `00:01:02.500`.
 * @param {number} seconds
 */
export function exactClock(seconds) {
  const exact = 1000 * Math.max(seconds, 0);
  // Python rounds a half to the even number, and exports must agree with it.
  const milliseconds = exact % 1 === 0.5 ? 2 * Math.round(exact / 2) : Math.round(exact);
  const hours = String(Math.floor(milliseconds / 3_600_000)).padStart(2, "0");
  return hours + new Date(milliseconds % 3_600_000).toISOString().slice(13, 23);
}

/**
 * Whole seconds, as `1:02` or `1:01:02`.
 * @param {number} seconds
 */
export function shortClock(seconds) {
  return exactClock(Math.floor(seconds))
    .slice(0, -4)
    .replace(/^00:0?|^0/, "");
}

/**
 * The seconds of a time that was typed, such as `62.5` or `1:02,5`. Null if it is no time.
 * @param {string} text
 */
export function secondsIn(text) {
  const clock = text.trim().replace(",", ".");
  if (!/^(?:\d+:){0,2}\d+(?:\.\d*)?$/.test(clock)) return null;
  return clock.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0);
}
