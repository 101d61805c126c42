// How the page puts slots, doubts and counts into words.

/** @import { Slot, Transcript } from "../state/transcript.js" */

import { confidenceOf, severityOf } from "../state/queue.js";
import { firstText } from "../state/slots.js";
import { shortClock } from "../text/timing.js";
import { join, keyOf, separator, split } from "../text/words.js";
import { element } from "./dom.js";

/** @type {Record<string, string>} */
const INVENTED = {
  unheard: "no speech was heard for this",
  loop: "repeats, with no speech for it",
  unmatched: "the other side is empty",
};

/** @type {Record<string, string>} */
const UNCHECKED = {
  "cross-talk": "people talk at once",
  outside: "it lies outside the recording",
};

/** @param {string} reason */
export function whyUnchecked(reason) {
  return `could not be checked: ${UNCHECKED[reason] ?? reason}`;
}

/**
 * A number and its noun, as "1 error" or "2,000 errors".
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/**
 * An expected number of errors, to the digits that mean something.
 * @param {number} expected
 */
export function errors(expected) {
  return count(Number(expected.toFixed(expected < 10 ? 1 : 0)), "error");
}

/** @param {number} probability */
export function percent(probability) {
  return probability < 0.01 ? "under 1%" : `${Math.min(Math.round(100 * probability), 99)}%`;
}

/** @param {Slot} slot */
export function timeOf(slot) {
  return slot.span ? shortClock(slot.span[0]) : "";
}

/**
 * What the scorers think of a run: in a few letters for the queue, and in full. Every percentage is
 * the chance that the text is right as it stands.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function verdictOn(transcript, run) {
  const { gap, word, change, line } = run[0];
  if (gap && run.length === 1) {
    const chance = gap.probability === undefined ? "" : percent(1 - gap.probability);
    const full = `words may be missing${chance && `, ${chance} likely right as it is`}`;
    return { short: chance ? `${chance} right` : "missing", full };
  }
  if (change !== undefined) {
    const probability = line.changes[change];
    const chance = probability === null ? "" : `, ${percent(probability)} likely right`;
    const slots = transcript.changeAround(run[0]);
    const [isNew, isGone] = [slots.every((slot) => !slot.was), slots.every((slot) => !slot.word)];
    const short = `${isNew ? "added" : isGone ? "removed" : "changed"} by fix`;
    return { short, full: short + chance };
  }
  if (word?.invented) return { short: "no speech", full: INVENTED[word.invented] ?? "no speech" };
  const scored = run.filter((slot) => slot.word?.confidence != null && !slot.word.unchecked);
  if (!scored.length && word?.unchecked) return { short: "", full: whyUnchecked(word.unchecked) };
  if (!scored.length) return { short: "", full: "not scored" };
  const confidence = confidenceOf(scored);
  if (transcript.isCalibrated) {
    return { short: `${percent(confidence)} right`, full: `${percent(confidence)} likely right` };
  }
  return { short: confidence.toFixed(2), full: `score ${confidence.toFixed(2)}` };
}

/**
 * The label of a run whose error would change the meaning, in a list that is otherwise empty.
 * @param {Slot[]} run
 */
export function severityLabel(run) {
  const severity = severityOf(run);
  return severity ? [element("span", { class: "severity" }, severity)] : [];
}

/**
 * A run's text, with what corrections took out of it and put in.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 * @returns {(Node | string)[]}
 */
export function corrections(transcript, run) {
  const [old, now] = [join(run.map(firstText)), transcript.textOfRun(run)];
  if (old === now) return [now];
  // A comma that came or went is not worth striking out a word for.
  if (now && keyOf(old) && keyOf(old) === keyOf(now)) return [element("ins", {}, now)];
  const [removed, added] = [split(old), split(now)];
  const [head, tail] = [/** @type {string[]} */ ([]), /** @type {string[]} */ ([])];
  while (removed.length && removed[0] === added[0]) {
    head.push(...removed.splice(0, 1));
    added.shift();
  }
  while (removed.length && removed.at(-1) === added.at(-1)) {
    tail.unshift(...removed.splice(-1));
    added.pop();
  }
  const pieces = [
    join(head),
    element("del", {}, join(removed)),
    element("ins", {}, join(added)),
    join(tail),
  ];
  return spaced(pieces);
}

/**
 * Pieces of a line, with spaces between those that have text.
 * @param {(Node | string)[]} pieces
 */
export function spaced(pieces) {
  let previous = "";
  return pieces.flatMap((piece) => {
    const text = typeof piece === "string" ? piece : (piece.textContent ?? "");
    if (!text) return [];
    const space = separator(previous.slice(-1), text.slice(0, 3));
    previous = text;
    return [space, piece];
  });
}

/**
 * The text before and after a run, as far as it is of the same recording.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 * @param {number} words on each side
 */
export function contextOf(transcript, run, words) {
  const [first, end] = [run[0].id, run[run.length - 1].id + 1];
  const sides = [
    transcript.slots.slice(Math.max(first - words, 0), first),
    transcript.slots.slice(end, end + words),
  ];
  const { line } = run[0];
  /** @param {Slot} slot */
  const isNear = (slot) =>
    slot.line === line || (line.recording !== null && slot.line.source === line.source);
  return sides.map((side) => transcript.textOfRun(side.filter(isNear)));
}
