// Giving a run of slots other words, or none.

/** @import { Slot, Transcript } from "./transcript.js" */

import { LINE_BREAK } from "../text/markup.js";
import {
  capitalised,
  endsSentence,
  followedBy,
  hasCapital,
  SENTENCE_END,
  sentenceParts,
} from "../text/sentences.js";
import { join, keyOf, split } from "../text/words.js";
import { UNEDITED } from "./edits.js";
import { firstText, lastOf } from "./transcript.js";

const OPENING = /[\p{Ps}\p{Pi}"„¿¡]/gu;
const CLOSING = /[\p{Pe}\p{Pf}"“]/gu;
// Subtitles mark a change of speaker with a dash, which some join to the word.
const TURN_DASH = /^[-–—](?=\p{Lu})/u;
const PAUSE = /[,;:،、，]+$/;

/**
 * Marks a run as right, as it stands now.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function keep(transcript, run) {
  for (const slot of run) transcript.decide(slot, transcript.textOf(slot));
}

/**
 * Gives a run this text. Words that stay keep their slots, and so their times, tags and lines.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 * @param {string} text
 */
export function retype(transcript, run, text) {
  const words = split(text);
  if (!words.length) {
    remove(transcript, run);
    return;
  }
  const slots = [...run];
  /** @param {Slot} slot */
  const own = (slot) => split(transcript.textOf(slot));
  while (slots.length > 1 && areSameWords(own(slots[0]), words.slice(0, own(slots[0]).length))) {
    const [slot] = slots.splice(0, 1);
    transcript.decide(slot, join(words.splice(0, own(slot).length)));
  }
  while (
    slots.length > 1 &&
    areSameWords(own(lastOf(slots)), words.slice(-own(lastOf(slots)).length))
  ) {
    const [slot] = slots.splice(-1);
    transcript.decide(slot, join(words.splice(-own(slot).length)));
  }
  for (const slot of slots) {
    transcript.decide(slot, join(words.splice(0, slot === lastOf(slots) ? Infinity : 1)));
  }
}

/**
 * Deletes a run's words. The sentence keeps its capital, quotes, dash and full stop.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function remove(transcript, run) {
  const text = transcript.textOfRun(run);
  const { lead, core, trail } = sentenceParts(text);
  const wasFirst = transcript.startsSentence(run[0]);
  const previous = transcript.neighbour(run[0], -1);
  const next = transcript.neighbour(lastOf(run), 1);
  for (const slot of run) transcript.decide(slot, "");
  if (!core) return;

  // Brackets and quotes around nothing go with it.
  const opening = (lead.match(OPENING) ?? []).join("");
  const isEnclosed = Boolean(opening && trail.match(CLOSING));
  const closing = isEnclosed ? trail.replace(CLOSING, "") : trail;
  if (previous) {
    const kept = wasFirst ? (closing.match(CLOSING) ?? []).join("") : closing;
    adjust(transcript, previous, withTrail(transcript.textOf(previous), kept));
  }
  if (!next) return;
  let word = transcript.textOf(next);
  if (!endsSentence(text)) {
    word = (isEnclosed ? "" : opening) + (wasFirst && hasCapital(core) ? capitalised(word) : word);
  }
  const isSameRow = next.line === run[0].line && !LINE_BREAK.test(next.space ?? "");
  const dash = (isSameRow && !TURN_DASH.test(word) && TURN_DASH.exec(text)?.[0]) || "";
  adjust(transcript, next, dash + word);
}

/**
 * Puts back the words that `asrconf fix` replaced in a run.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function revert(transcript, run) {
  for (const slot of new Set(run.flatMap((each) => transcript.changeAround(each)))) {
    transcript.decide(slot, firstText(slot));
  }
}

/**
 * Takes back the editor's own edits of a run, with the punctuation that a deletion passed on.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function restore(transcript, run) {
  const neighbours = [transcript.neighbour(run[0], -1), transcript.neighbour(lastOf(run), 1)];
  const wasDeleted = !transcript.textOfRun(run);
  for (const slot of neighbours) {
    if (wasDeleted && slot && !transcript.isChecked(slot)) transcript.edits.set(slot.key, UNEDITED);
  }
  for (const slot of run) transcript.edits.set(slot.key, UNEDITED);
}

/**
 * A word with the punctuation that followed a deleted one.
 * @param {string} word
 * @param {string} trail
 */
function withTrail(word, trail) {
  if (SENTENCE_END.test(trail) || trail.match(CLOSING)) {
    return followedBy(word.replace(PAUSE, ""), trail);
  }
  return PAUSE.test(trail) && !PAUSE.test(word) ? word + trail : word;
}

/**
 * @param {Transcript} transcript
 * @param {Slot} slot
 * @param {string} text
 */
function adjust(transcript, slot, text) {
  if (text !== transcript.textOf(slot)) transcript.adjust(slot, text);
}

/**
 * @param {string[]} one
 * @param {string[]} other
 */
function areSameWords(one, other) {
  return one.length > 0 && one.map(keyOf).join(" ") === other.map(keyOf).join(" ");
}
