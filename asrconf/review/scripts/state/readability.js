// What makes a cue hard to read: too fast, too wide, or out of step with its speech.

/** @import { Segment } from "./segments.js" */
/** @import { Slot, Transcript } from "./transcript.js" */

import { LINE_LETTERS, lengthOf } from "../text/words.js";
import { closesLine, opensLine, spanOfSegment } from "./segments.js";
import { heardAt, lastOf } from "./slots.js";

const MOST_LINES = 2;
const MOST_LETTERS_PER_SECOND = 20;
// A cue is out of step if it is this far from where it belongs.
const OFF_SECONDS = 0.5;

/**
 * The lines of a cue's text.
 * @param {Transcript} transcript
 * @param {Segment} segment
 */
export function rowsOf(transcript, { slots }) {
  /** @type {Slot[][]} */
  const rows = [];
  for (const slot of slots) {
    if (!rows.length || transcript.opensRow(slot)) rows.push([]);
    rows[rows.length - 1].push(slot);
  }
  return rows.map((row) => transcript.textOfRun(row)).filter(Boolean);
}

/**
 * The start and the end that a segment should have, as far as they are known. A cue's own edges
 * belong where `asrconf retime` would put them, and any others where their words are heard.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @returns {{start?: number, end?: number}}
 */
export function rightTimesOf(transcript, { slots }) {
  const heard = slots.flatMap((slot) => {
    const { word } = slot;
    if (!transcript.textOf(slot) || word?.invented || word?.unchecked === "outside") return [];
    const { start, end } = heardAt(slot);
    return start == null || end == null || word?.spoken === false ? [] : { start, end };
  });
  const [first, last] = [slots[0], lastOf(slots)];
  const start = first.line.margins && opensLine(first) ? cueTimes(first)[0] : heard[0]?.start;
  const end = last.line.margins && closesLine(last) ? cueTimes(last)[1] : heard.at(-1)?.end;
  return { start: start ?? undefined, end: end ?? undefined };
}

/**
 * The cues that came out of step, and that still start where they did.
 * @param {Transcript} transcript
 */
export function misplacedCues({ segments }) {
  return segments.all.filter(
    ({ line, start }) => line.belongs && start === line.record.start && start !== line.belongs[0],
  );
}

/**
 * What is wrong with a cue, as short phrases. Other segments have no such faults.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @returns {string[]}
 */
export function faultsOf(transcript, segment) {
  const span = spanOfSegment(segment);
  const rows = segment.line.margins ? rowsOf(transcript, segment).map(lengthOf) : [];
  if (!span || !rows.length) return [];
  const [start, end] = span;
  const speed = Math.round(rows.reduce((a, b) => a + b) / Math.max(end - start, 0.1));
  const widest = Math.max(...rows);
  const right = rightTimesOf(transcript, segment);
  const [late, short] = [start - (right.start ?? start), (right.end ?? end) - end];
  const isOff = Math.abs(late) > OFF_SECONDS;
  const next = transcript.segments.beside(segment, 1);
  const overlap = next?.line.source === segment.line.source ? end - (next.start ?? end) : 0;
  const isRetimed =
    end !== segment.slots.at(-1)?.line.record.end || next?.start !== next?.line.record.start;
  return [
    speed > MOST_LETTERS_PER_SECOND && `${speed} characters a second`,
    widest > LINE_LETTERS && `${widest} characters on a line`,
    rows.length > MOST_LINES && `${rows.length} lines`,
    isOff && `starts ${seconds(late)} ${late > 0 ? "late" : "early"}`,
    !isOff && short > OFF_SECONDS && `ends ${seconds(short)} early`,
    segment.line.belongs === null && "its scene is not in the recording",
    // A file's own overlaps may be meant, as for two speakers at once.
    isRetimed && overlap > 0.001 && "overlaps the next cue",
  ].flatMap((fault) => fault || []);
}

/** @param {Slot} slot */
function cueTimes({ line }) {
  return line.belongs ?? [line.record.start, line.record.end];
}

/** @param {number} length */
function seconds(length) {
  return `${Math.abs(length).toFixed(1)} s`;
}
