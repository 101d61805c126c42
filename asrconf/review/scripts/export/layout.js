// Fitting what a record keeps of the user's file to a segment that was split, joined or moved.

/** @import { Utterance } from "../state/content.js" */
/** @import { Segment } from "../state/segments.js" */
/** @import { Line } from "../state/transcript.js" */

import { closesLine, isWholeLine, opensLine } from "../state/segments.js";

const CLOCK = /(?<![\d:])(?:(\d{1,2}):)?(\d{1,2}):(\d{1,2})(?:([.,])(\d+))?(?![\d:])/g;
// As Teams spells a time, and as faster-whisper prints one.
const SPELLED = /(?:(\d+) hours? )?(\d+) minutes? (\d+) seconds?/g;
const SECONDS = /(?<![\d:.])\d+\.(\d+)(?=s\b)/g;

/**
 * A segment's record, with no words yet.
 * @param {Segment} segment
 */
export function recordOf(segment) {
  const { slots, line, start, end } = segment;
  const record = { ...structuredClone(line.record), start, end };
  if (!opensLine(slots[0])) record.id += `.${slots[0].id - line.slots[0].id + 1}`;
  if (!isWholeLine(slots)) shareSurroundings(record, segment);
  moveColumns(record, line.record);
  return record;
}

/**
 * What stands before a line, cut into any heading and the label with its speaker or its time.
 * @param {Line} line
 */
export function headingAndLabel({ record }) {
  const rows = String(record.extras?.line?.before ?? "").split("\n");
  /** @param {string} row */
  const isLabel = (row) =>
    mentions(row, record.speaker) || row.search(CLOCK) >= 0 || row.search(SECONDS) >= 0;
  let first = rows.length;
  while (first > 0 && (isLabel(rows[first - 1]) || !rows[first - 1].trim())) first--;
  const heading = rows
    .slice(0, first)
    .map((row) => `${row}\n`)
    .join("");
  const label = rows.slice(first).join("\n");
  return label.trim() ? { heading, label } : { heading: rows.join("\n"), label: "" };
}

/**
 * Whether text holds a name as a word of its own.
 * @param {string} text
 * @param {string | undefined} name
 */
export function mentions(text, name) {
  return Boolean(name) && text.search(patternOfName(name ?? "")) >= 0;
}

/**
 * It matches no part of a longer word or of a time.
 * @param {string} name
 */
export function patternOfName(name) {
  const literal = name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(
    String.raw`(?<![\p{L}\p{N}]|\d[:.])${literal}(?![\p{L}\p{N}]|[:.]\d| minutes? | seconds?\b)`,
    "gu",
  );
}

/**
 * Text whose time stamps, which were one record's, have moved to another's.
 * @param {string} text
 * @param {Utterance} old
 * @param {Utterance} record
 */
export function restamped(text, old, record) {
  const [early, late] = shifts(old, record);
  if (!early && !late) return text;
  /** After an arrow stands the end. @param {number} offset @param {string} all */
  const shift = (offset, all) => (/->| [-–] $/.test(all.slice(0, offset)) ? late : early);
  return text
    .replace(SPELLED, (_, hours, minutes, seconds) => {
      const [h, m, s] = clockParts(secondsOf(hours, minutes, seconds) + early, 0);
      return `${h ? `${h} hours ` : ""}${m} minutes ${s} seconds`;
    })
    .replace(SECONDS, (time, decimals, offset, all) =>
      Math.max(Number(time) + shift(offset, all), 0).toFixed(decimals.length),
    )
    .replace(CLOCK, (_, hours, minutes, seconds, point = "", fraction = "", offset, all) => {
      const time = secondsOf(hours, minutes, `${seconds}.${fraction}`) + shift(offset, all);
      const [h, m, s, rest] = clockParts(time, fraction.length);
      const first = h || hours ? `${String(h).padStart(hours?.length ?? 1, "0")}:` : "";
      const middle = String(m).padStart(first && !hours ? 2 : minutes.length, "0");
      const last = String(s).padStart(seconds.length, "0");
      return `${first}${middle}:${last}${point && point + String(rest).padStart(fraction.length, "0")}`;
    });
}

/**
 * A header stays with the start of its line and a note with its end, so that each is written once.
 * @param {Utterance} record
 * @param {Segment} segment
 */
function shareSurroundings(record, { slots }) {
  record.extras ??= {};
  const { extras } = record;
  const closed = slots.filter(closesLine).map(({ line }) => line.record.extras);
  const joined = slots
    .slice(1)
    .filter(opensLine)
    .map(({ line }) => line);
  const isOpening = opensLine(slots[0]);
  if (!isOpening) extras.textgrid = undefined;
  if (extras.cue) {
    const { cue } = extras;
    if (!isOpening) Object.assign(cue, { before: undefined, name: undefined, label: undefined });
    // With no number of its own, it has the cues after it numbered anew.
    if (joined.length && /^\d+$/.test(cue.name)) cue.name = undefined;
    cue.after = closed.flatMap((each) => each?.cue?.after ?? []).join("\n\n") || undefined;
    // A translation under the words cannot be split with them, so it stays with their start.
    const below = slots
      .filter(opensLine)
      .flatMap(({ line }) => line.record.extras?.cue?.below ?? []);
    cue.below = below.join(" ") || undefined;
    return;
  }
  const headings = joined
    .map((line) => headingAndLabel(line).heading)
    .filter((each) => each.trim());
  const after = [
    ...headings.map((each) => each.replace(/\n?$/, "\n")),
    ...closed.map((each) => each?.line?.after ?? ""),
  ].join("");
  const before = isOpening ? extras.line?.before : undefined;
  extras.line = before || after ? { before, after: after || undefined } : undefined;
}

/**
 * Moves the times that a table or a manifest has in fields of its own.
 * @param {Utterance} record
 * @param {Utterance} old
 */
function moveColumns(record, old) {
  const [early, late] = shifts(old, record);
  const { row, lhotse } = record.extras ?? {};
  for (const columns of [row, lhotse?.supervision].filter(Boolean)) {
    if (columns.id === old.id) columns.id = record.id;
    for (const [title, value] of Object.entries(columns)) {
      const isLength = /^dur/i.test(title);
      const isEnd = /^(?:end|stop|to\b)/i.test(title);
      const isStart = /^(?:start|begin|from\b|offset|time)/i.test(title);
      const shift = isLength ? late - early : isEnd ? late : isStart ? early : 0;
      if (!shift) continue;
      const seconds = isLength
        ? (old.end ?? 0) - (old.start ?? 0)
        : ((isEnd ? old.end : old.start) ?? 0);
      // The unit is milliseconds if the line's end, or its time here, is that large.
      const isFine = Object.values(columns).some(
        (each) => Number(each) === Math.round(1000 * (old.end || seconds)),
      );
      const moved = Number((Number(value) + shift * (isFine ? 1000 : 1)).toFixed(isFine ? 0 : 3));
      if (Number.isFinite(moved))
        columns[title] = typeof value === "string" ? String(moved) : moved;
      else
        columns[title] = restamped(String(value), { ...old, start: 0 }, { ...old, start: shift });
    }
  }
}

/**
 * How far a record's start and end lie after another's.
 * @param {Utterance} old
 * @param {Utterance} record
 */
function shifts(old, record) {
  /** @param {number | null} from @param {number | null} to */
  const shift = (from, to) => (from === null || to === null ? 0 : to - from);
  return [shift(old.start, record.start), shift(old.end, record.end)];
}

/**
 * @param {string | undefined} hours
 * @param {string} minutes
 * @param {string} seconds
 */
function secondsOf(hours, minutes, seconds) {
  return 3600 * Number(hours ?? 0) + 60 * Number(minutes) + Number(seconds);
}

/**
 * Hours, minutes, seconds, and the rest in so many decimals.
 * @param {number} time
 * @param {number} decimals
 */
function clockParts(time, decimals) {
  const ticks = Math.floor(Math.max(time, 0) * 10 ** decimals + (decimals ? 0.5 : 0.001));
  const whole = Math.floor(ticks / 10 ** decimals);
  return [
    Math.floor(whole / 3600),
    Math.floor(whole / 60) % 60,
    whole % 60,
    ticks % 10 ** decimals,
  ];
}
