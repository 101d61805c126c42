// Giving a run of slots other words, or none.

/** @import { Slot, Transcript } from "./transcript.js" */

import { capitalised, hasCapital } from "../text/sentences.js";
import { join, keyOf, parts, split } from "../text/words.js";
import { firstText, lastOf } from "./slots.js";

/**
 * Marks a run as right, as it stands now.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function keep(transcript, run) {
  for (const slot of run) {
    if (!transcript.isChecked(slot)) transcript.decide(slot, transcript.ownText(slot));
  }
}

/**
 * Gives a run this text. Words that stay keep their slots, and so their times, tags and lines.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 * @param {string} text
 */
export function retype(transcript, run, text) {
  if (!split(text).length) {
    remove(transcript, run);
    return;
  }
  const shares = [...shareOut(transcript, run, split(text))].map(([slot, typed]) => {
    return { slot, typed, own: withoutPassedMarks(transcript, slot, typed) };
  });
  // The typed text has its own punctuation, so the slots that it empties pass none on.
  for (const { slot, own } of shares) {
    if (own || transcript.ownText(slot) || !transcript.isChecked(slot)) {
      transcript.decide(slot, own, !own && Boolean(slot.original));
    }
  }
  for (const { slot, typed } of shares) {
    if (transcript.textOf(slot) !== typed) transcript.decide(slot, typed);
    if (transcript.textOf(slot) !== typed) transcript.decide(slot, typed, true);
  }
}

/**
 * Deletes a run's words. `Transcript.textOf` leaves the sentence its capital and its full stop.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function remove(transcript, run) {
  for (const slot of run) transcript.decide(slot, "");
}

/**
 * Puts back the words that `asrconf fix` replaced in a run.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function revert(transcript, run) {
  for (const slot of new Set(run.flatMap((each) => transcript.changeAround(each)))) {
    const text = firstText(slot);
    transcript.decide(slot, text, !text);
  }
}

/**
 * Takes back the editor's own edits of a run's words.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function restore(transcript, run) {
  for (const slot of run) transcript.decide(slot, undefined);
}

/**
 * Each slot's share of some words.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 * @param {string[]} words
 */
function shareOut(transcript, run, words) {
  /** @type {Map<Slot, string>} */
  const shares = new Map();
  const slots = [...run];
  for (const isFromEnd of [false, true]) {
    while (slots.length > 1) {
      const slot = isFromEnd ? lastOf(slots) : slots[0];
      const own = split(transcript.textOf(slot));
      const first = isFromEnd ? Math.max(words.length - own.length, 0) : 0;
      if (!areSameWords(own, words.slice(first, first + own.length))) break;
      shares.set(slot, join(words.splice(first, own.length)));
      slots.splice(isFromEnd ? -1 : 0, 1);
    }
  }
  for (const slot of slots) {
    shares.set(slot, join(words.splice(0, slot === lastOf(slots) ? Infinity : 1)));
  }
  return shares;
}

/**
 * Typed text without what it only repeats of the marks that deleted neighbours passed to its slot.
 * Those go back if the neighbours do.
 * @param {Transcript} transcript
 * @param {Slot} slot
 * @param {string} text
 */
function withoutPassedMarks(transcript, slot, text) {
  const [own, shown] = [transcript.ownText(slot), transcript.textOf(slot)].map(parts);
  const { lead, core, trail } = parts(text);
  if (!core) return text;
  const isPassed = !hasCapital(own.core) && hasCapital(shown.core);
  const lowered = core[0].toLowerCase() + core.slice(1);
  const isOrdinary = isPassed && capitalised(lowered) === core && transcript.hasInLowerCase(core);
  return [
    lead === shown.lead ? own.lead : lead,
    isOrdinary ? lowered : core,
    trail === shown.trail ? own.trail : trail,
  ].join("");
}

/**
 * @param {string[]} one
 * @param {string[]} other
 */
function areSameWords(one, other) {
  return one.map(keyOf).join(" ") === other.map(keyOf).join(" ");
}
