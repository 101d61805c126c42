// What an export says about the review itself. `asrconf calibrate` learns from it, other commands
// leave its decisions alone, and another page can load its edits.

/** @import { Anchored } from "../state/anchors.js" */
/** @import { Source, Word } from "../state/content.js" */
/** @import { Segment } from "../state/segments.js" */
/** @import { Slot, Transcript } from "../state/transcript.js" */

import { closesLine, isWholeLine, opensLine } from "../state/segments.js";
import { scoredWord } from "../state/slots.js";
import { unpacked } from "./words.js";

/** @type {import("../state/edits.js").Kind[]} */
const KINDS_OF_SLOTS = ["word", "before", "after", "cut", "row", "speaker", "start", "end"];

/**
 * @typedef {object} Review
 * @property {Word[]} words as they were scored, before any correction
 * @property {number[]} checked the indexes of those that a person decided on
 * @property {number[]} fixed of those that `asrconf fix` replaced, and that nobody decided on
 * @property {{before: number, start?: number | null, end?: number | null}[]} gaps the places
 *   between those words that a person filled or left empty
 * @property {boolean} edited whether the words have changed since
 * @property {Source} [source]
 * @property {Anchored[]} edits
 */

/**
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @returns {Review}
 */
export function reviewOf(transcript, { slots, line }) {
  const source = transcript.content.sources.find(({ id }) => id === line.source);
  const edited = !isWholeLine(slots);
  /** @type {Review} */
  const review = { words: [], checked: [], fixed: [], gaps: [], edited, source, edits: [] };
  for (const slot of slots) {
    const earlier = slot.line.record.extras?.review;
    review.edited ||=
      transcript.isChanged(slot) || slot.change !== undefined || earlier?.edited === true;
    const first = review.words.length;
    if (Array.isArray(earlier?.words)) addEarlier(transcript, review, slot, earlier);
    else addScored(transcript, review, slot);
    const own = Array.from({ length: review.words.length - first }, (_, offset) => first + offset);
    if (transcript.edits.of("before").has(slot.id)) review.gaps.push({ before: first });
    if (transcript.edits.of("after").has(slot.id)) review.gaps.push({ before: first + own.length });
    if (!transcript.isChecked(slot)) continue;
    review.checked.push(...own);
    const { start, end } = slot.gap ?? slot.word ?? {};
    if (!own.length || slot.gap) review.gaps.push({ before: first, start, end });
  }
  review.checked = [...new Set(review.checked)].sort((a, b) => a - b);
  const checked = new Set(review.checked);
  review.fixed = review.fixed.filter((index) => !checked.has(index));
  review.edits.push(...editsOf(transcript, slots));
  return review;
}

/**
 * @param {Transcript} transcript
 * @param {Review} review
 * @param {Slot} slot
 */
function addScored(transcript, review, slot) {
  const word = scoredWord(slot);
  if (!word) return;
  if (slot.change !== undefined) review.fixed.push(review.words.length);
  review.words.push(unpacked(transcript, word));
}

/**
 * Adds a slot's share of an earlier review, whose words are the ones with the scores.
 * @param {Transcript} transcript
 * @param {Review} review
 * @param {Slot} slot
 * @param {Partial<Review> & {words: Word[]}} earlier
 */
function addEarlier({ slots }, review, slot, earlier) {
  const { words, checked = [], fixed = [], gaps = [], edits = [] } = earlier;
  const from = slot.firstScored ?? 0;
  const to = closesLine(slot) ? words.length + 1 : (slots[slot.id + 1].firstScored ?? 0);
  const shift = review.words.length - from;
  /** @param {number} index */
  const isOwn = (index) => from <= index && index < to;
  review.checked.push(...checked.filter(isOwn).map((index) => index + shift));
  review.fixed.push(...fixed.filter(isOwn).map((index) => index + shift));
  for (const gap of gaps.filter(({ before }) => isOwn(before))) {
    review.gaps.push({ ...gap, before: gap.before + shift });
  }
  review.words.push(...words.slice(from, to));
  if (opensLine(slot)) review.edits.push(...edits);
}

/**
 * The edits of some slots, and of the name of their speaker, as they are stored.
 * @param {Transcript} transcript
 * @param {Slot[]} slots
 */
function editsOf({ edits, anchors, segments }, slots) {
  const cells = KINDS_OF_SLOTS.flatMap((kind) =>
    slots.filter(({ id }) => edits.of(kind).has(id)).map(({ id }) => ({ kind, id })),
  );
  const groups = new Map(cells.map((cell) => [anchors.groupOf(cell), cell]));
  const name = anchors.anchor(edits, { kind: "name", id: segments.at(slots[0]).speaker ?? "" });
  return [
    ...[...groups.values()].flatMap((cell) => anchors.anchor(edits, cell) ?? []),
    ...(name ? [name] : []),
  ];
}
