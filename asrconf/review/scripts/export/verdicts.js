// What an export says about the review itself, so that `asrconf calibrate` can learn from it.

/** @import { Word } from "../state/content.js" */
/** @import { Line, Slot, Transcript } from "../state/transcript.js" */

import { unpacked } from "./words.js";

/**
 * @typedef {object} Review
 * @property {Word[]} words as they were scored, before any correction
 * @property {number[]} checked the indexes of those that a person decided on
 * @property {number[]} fixed of those that `asrconf fix` replaced, and that nobody decided on
 * @property {{before: number}[]} gaps that a person filled or left out
 * @property {boolean} edited whether the words have changed since
 */

/**
 * @param {Transcript} transcript
 * @param {Line} line
 * @returns {Review}
 */
export function reviewOf(transcript, line) {
  /** @type {Review} */
  const review = { words: [], checked: [], fixed: [], gaps: [], edited: line.changes.length > 0 };
  for (const slot of line.slots) {
    review.edited ||= transcript.isChanged(slot);
    const word = scoredWord(slot);
    if (!word && transcript.isChecked(slot)) {
      const { start, end } = slot.gap ?? slot.word ?? {};
      const gap = { start, end, before: review.words.length };
      review.gaps.push(gap);
    }
    if (!word) continue;
    if (transcript.isChecked(slot)) review.checked.push(review.words.length);
    else if (slot.change !== undefined) review.fixed.push(review.words.length);
    review.words.push(unpacked(transcript, word));
  }
  const earlier = line.record.extras?.review;
  return Array.isArray(earlier?.words) ? added(earlier, review) : review;
}

/** @param {Slot} slot */
function scoredWord(slot) {
  return slot.change === undefined ? slot.word : slot.was;
}

/**
 * An earlier review, whose words have the scores, with the verdicts of a later one.
 * @param {Partial<Review> & {words: Word[]}} earlier
 * @param {Review} later
 * @returns {Review}
 */
function added({ words, checked = [], fixed = [], gaps = [], edited = false }, later) {
  /** @param {Word} word */
  const identity = (word) => `${word.start} ${word.confidence}`;
  const decided = new Set(later.checked.map((index) => identity(later.words[index])));
  const also = words.flatMap((word, index) => (decided.has(identity(word)) ? index : []));
  const all = [...new Set([...checked, ...also])].sort((a, b) => a - b);
  return { words, checked: all, fixed, gaps, edited: edited || later.edited };
}
