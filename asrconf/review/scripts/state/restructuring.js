// Splitting and joining segments, giving them to speakers, and moving their times.

/** @import { Segment } from "./segments.js" */
/** @import { Slot, Transcript } from "./transcript.js" */

import { LINE_LETTERS, layOut, lengthOf, parts } from "../text/words.js";
import { rowsOf } from "./readability.js";
import { canJoin, opensLine, spanOfSegment } from "./segments.js";
import { lastOf } from "./slots.js";

const SHORTEST_SECONDS = 0.1;

/**
 * Whether a new segment can start at a slot.
 * @param {Transcript} transcript
 * @param {Slot} slot
 */
export function canSplit({ segments }, slot) {
  return segments.at(slot).slots[0] !== slot && !slot.line.record.source;
}

/**
 * Starts a new segment at a slot.
 * @param {Transcript} transcript
 * @param {Slot} slot
 */
export function split(transcript, slot) {
  if (!canSplit(transcript, slot)) return;
  const { edits, segments, slots } = transcript;
  const [whole, previous] = [segments.at(slot), slots[slot.id - 1]];
  edits.set("cut", slot.id, opensLine(slot) ? undefined : true);
  if (opensLine(slot)) setSpeaker(transcript, slot, whole.speaker);
  const [span, first, second] = [whole, segments.at(previous), segments.at(slot)].map(
    spanOfSegment,
  );
  if (
    span &&
    first &&
    second &&
    !(span[0] < first[1] && second[0] < span[1] && first[1] <= second[0])
  ) {
    // The words are not heard within the cue, so its time is shared by their number.
    const share = (slot.id - whole.slots[0].id) / whole.slots.length;
    const isHeardWithin = span[0] < second[0] && second[0] < span[1];
    const time = rounded(isHeardWithin ? second[0] : span[0] + share * (span[1] - span[0]));
    edits.set("end", previous.id, time);
    edits.set("start", slot.id, time);
  }
  for (const half of [previous, slot]) rewrap(transcript, segments.at(half));
}

/**
 * The segments of a run that can be joined to the one before them. For a run within one segment,
 * that is the segment itself.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function joinable({ segments }, run) {
  const touched = segments.over(run);
  return touched.slice(touched.length > 1 ? 1 : 0).filter((segment) => {
    const previous = segments.beside(segment, -1);
    return previous && canJoin(lastOf(previous.slots).line, segment.line);
  });
}

/**
 * Joins the segments of a run, or its one segment to the one before. The first speaker gets all.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function join(transcript, run) {
  const { edits, segments } = transcript;
  const joined = joinable(transcript, run);
  if (!joined.length) return;
  keepingNextSpeaker(transcript, run, () => {
    for (const [first] of joined.map(({ slots }) => slots)) {
      edits.set("cut", first.id, opensLine(first) ? false : undefined);
      edits.set("speaker", first.id, undefined);
      edits.set("start", first.id, undefined);
      edits.set("end", first.id - 1, undefined);
    }
  });
  rewrap(transcript, segments.at(run[0]));
}

/**
 * Gives a run to a speaker. Segments that it begins or ends inside are split there.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 * @param {string} speaker
 */
export function give(transcript, run, speaker) {
  const { segments, slots } = transcript;
  if (segments.over(run).every((segment) => segment.speaker === speaker)) return;
  for (const edge of [run[0], slots[lastOf(run).id + 1]]) if (edge) split(transcript, edge);
  keepingNextSpeaker(transcript, run, () => {
    for (const segment of segments.over(run)) {
      transcript.edits.set("speaker", segment.slots[0].id, speaker);
    }
  });
}

/**
 * Gives a segment a new start, a new end or both. An edge that moves alone stops at the other.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @param {{start?: number, end?: number}} times
 */
export function retime({ edits }, segment, { start, end }) {
  const span = spanOfSegment(segment);
  if (!span) return;
  const latest = (end !== undefined && start !== undefined ? end : span[1]) - SHORTEST_SECONDS;
  const from = start === undefined ? span[0] : rounded(Math.max(Math.min(start, latest), 0));
  const to = end === undefined ? span[1] : rounded(Math.max(end, from + SHORTEST_SECONDS));
  if (from !== span[0]) edits.set("start", segment.slots[0].id, from);
  if (to !== span[1]) edits.set("end", lastOf(segment.slots).id, to);
}

/**
 * Makes a slot open a line of its cue, or go on with the line before.
 * @param {Transcript} transcript
 * @param {Slot} slot
 * @param {boolean} opensRow
 */
export function setRow(transcript, slot, opensRow) {
  if (transcript.opensRow(slot) !== opensRow) transcript.edits.set("row", slot.id, opensRow);
}

/**
 * Lays a cue out on one line, or on two of about the same length. Two lines that fit stay as they
 * are, and so does a dialogue, whose lines open with dashes.
 * @param {Transcript} transcript
 * @param {Segment} segment
 */
function rewrap(transcript, segment) {
  if (!segment.line.margins) return;
  const { slots } = segment;
  const rows = rowsOf(transcript, segment);
  const total = lengthOf(transcript.textOfRun(slots));
  const isFitting = rows.length === 2 && rows.every((row) => lengthOf(row) <= LINE_LETTERS);
  const isDialogue = rows.slice(1).some((row) => /^[-–—]/.test(row));
  if (isDialogue || (isFitting && total > LINE_LETTERS)) return;
  const texts = slots.map((slot) => transcript.textOf(slot));
  const offsets = layOut(texts).starts.map((start, index) => {
    // A line reads best when it ends with a punctuation mark.
    const fits = Math.max(start - 1, total - start) <= LINE_LETTERS;
    const isAtMark = fits && parts(texts[index - 1] ?? "").trail;
    return Math.abs(2 * start - total) - (isAtMark ? total : 0);
  });
  const middle = total > LINE_LETTERS && slots[offsets.lastIndexOf(Math.min(...offsets))];
  for (const slot of slots.slice(1)) setRow(transcript, slot, slot === middle);
}

/**
 * Runs an action on a run's segments. The rest of their last line would follow their speaker.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 * @param {() => void} action
 */
function keepingNextSpeaker(transcript, run, action) {
  const { segments } = transcript;
  const next = segments.beside(segments.at(lastOf(run)), 1);
  action();
  if (next) setSpeaker(transcript, next.slots[0], next.speaker);
}

/**
 * @param {Transcript} transcript
 * @param {Slot} first
 * @param {string | undefined} speaker
 */
function setSpeaker({ edits, segments }, first, speaker) {
  if (segments.at(first).speaker !== speaker) edits.set("speaker", first.id, speaker ?? "");
}

/** @param {number} seconds */
function rounded(seconds) {
  return Number(seconds.toFixed(3));
}
