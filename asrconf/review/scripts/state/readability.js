// What makes a cue hard to read: too fast, too wide, or out of step with its speech.

/** @import { Segment } from "./segments.js" */
/** @import { Slot, Transcript } from "./transcript.js" */

import { LINE_LETTERS, lengthOf } from "../text/words.js";
import { spanOfSegment } from "./segments.js";
import { heardAt } from "./slots.js";

const MOST_LINES = 2;
const MOST_LETTERS_PER_SECOND = 20;
// Speech may reach this far outside its cue, and a cue may come up this long before its speech.
const OUTSIDE_SECONDS = 0.5;
const EARLY_SECONDS = 1.5;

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
 * When a segment's words are heard, or null if that is not known.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @returns {[number, number] | null}
 */
export function speechOf(transcript, { slots }) {
  const heard = slots.flatMap((slot) => {
    const { word } = slot;
    if (!transcript.textOf(slot) || word?.invented || word?.unchecked === "outside") return [];
    const { start, end } = heardAt(slot);
    return start == null || end == null || word?.spoken === false ? [] : { start, end };
  });
  return heard.length ? [heard[0].start, heard[heard.length - 1].end] : null;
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
  const [first, last] = speechOf(transcript, segment) ?? span;
  const isLate = start - first > OUTSIDE_SECONDS;
  const isEarly = first - start > EARLY_SECONDS;
  const next = transcript.segments.beside(segment, 1);
  const overlap = next?.line.source === segment.line.source ? end - (next.start ?? end) : 0;
  const isRetimed =
    end !== segment.slots.at(-1)?.line.record.end || next?.start !== next?.line.record.start;
  return [
    speed > MOST_LETTERS_PER_SECOND && `${speed} characters a second`,
    widest > LINE_LETTERS && `${widest} characters on a line`,
    rows.length > MOST_LINES && `${rows.length} lines`,
    isLate && `starts ${seconds(start - first)} late`,
    isEarly && `starts ${seconds(first - start)} early`,
    !isEarly && last - end > OUTSIDE_SECONDS && `ends ${seconds(last - end)} early`,
    // A file's own overlaps may be meant, as for two speakers at once.
    isRetimed && overlap > 0.001 && "overlaps the next cue",
  ].flatMap((fault) => fault || []);
}

/** @param {number} length */
function seconds(length) {
  return `${length.toFixed(1)} s`;
}
