// The corrected transcript as records of the native file. The other exports are made from these,
// as `asrconf convert` makes them.

/** @import { Utterance, Word } from "../state/content.js" */
/** @import { Line, Slot, Transcript } from "../state/transcript.js" */
/** @import { Written } from "./words.js" */

import { areBlank, newCues, ownText, spelledInCue, wrapped } from "./cues.js";
import { renameSpeaker } from "./speakers.js";
import { reviewOf } from "./verdicts.js";
import { unpacked, writtenWords } from "./words.js";

// Added speech joins the cue beside it, unless it reaches further than this beyond the cue's times.
const CUE_REACH_SECONDS = 1;

/** @param {Utterance[]} records */
export function asNative(records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/**
 * A line's record, and those of any new cues for speech that was added outside its own.
 * @param {Transcript} transcript
 * @param {Line} line
 */
export function recordsOf(transcript, line) {
  const early = line.slots.filter((slot) => sideOfCue(transcript, slot) < 0);
  const late = line.slots.filter((slot) => sideOfCue(transcript, slot) > 0);
  const inside = line.slots.filter((slot) => !early.includes(slot) && !late.includes(slot));
  const record = ownRecord(transcript, line, inside);
  const before = early.flatMap((slot) => addedCues(transcript, slot, record));
  const after = late.flatMap((slot) => addedCues(transcript, slot, record));
  if (before.length) moveHeader(record.extras?.cue, before[0].extras?.cue);
  return [...before, record, ...after];
}

/**
 * @param {Transcript} transcript
 * @param {Line} line
 * @param {Slot[]} slots
 */
function ownRecord(transcript, line, slots) {
  const record = structuredClone(line.record);
  const written = writtenWords(transcript, slots);
  const words = written.map(({ word }) => word);
  const review = reviewOf(transcript, line);
  record.extras = { ...record.extras, review };
  if (record.words || words.length) record.words = words;
  record.gaps = openGaps(transcript, slots, written);
  const proposals = openProposals(transcript, line, written);
  if (proposals.length) record.proposed_corrections = proposals;
  const changes = openChanges(transcript, line, written);
  if (changes.length) record.applied_corrections = changes;
  if (line.slots.some((slot) => transcript.isChecked(slot) || transcript.isChanged(slot))) {
    record.confidence = weakest(words);
    record.expected_errors = undefined;
  }
  // A translation's links join words by their indexes.
  if (record.links && line.slots.some((slot) => transcript.isChanged(slot))) record.links = {};
  // An emptied cue keeps its old text, by which writers know to leave it out.
  if (line.margins && !areBlank(words)) record.extras.cue.text = ownText(line, written);
  if (!line.margins) coverGaps(record, written);
  renameSpeaker(transcript, record);
  return record;
}

/**
 * @param {Transcript} transcript
 * @param {Slot[]} slots
 * @param {Written[]} written
 */
function openGaps(transcript, slots, written) {
  return slots.flatMap((slot) => {
    if (!slot.gap || transcript.isChecked(slot)) return [];
    return { ...slot.gap, before: countBefore(written, slot) };
  });
}

/**
 * The proposed corrections at and beside which nobody decided anything, at their new indexes.
 * @param {Transcript} transcript
 * @param {Line} line
 * @param {Written[]} written
 */
function openProposals(transcript, line, written) {
  const words = line.slots.filter((slot) => slot.word);
  return line.proposals.flatMap((proposal) => {
    const [previous, following] = [proposal.before - 1, proposal.before + proposal.length];
    const [first, last] = [words[previous]?.id ?? -1, words[following]?.id ?? Infinity];
    const near = line.slots.filter((slot) => first <= slot.id && slot.id <= last);
    if (near.some((slot) => transcript.isChecked(slot) || transcript.isChanged(slot))) return [];
    return { ...proposal, before: written.findLastIndex(({ slot }) => slot.id <= first) + 1 };
  });
}

/**
 * The changes by `asrconf fix` that nobody decided on or edited over, at their words' new indexes.
 * @param {Transcript} transcript
 * @param {Line} line
 * @param {Written[]} written
 */
function openChanges(transcript, line, written) {
  return line.changes.flatMap((probability, change) => {
    const slots = line.slots.filter((slot) => slot.change === change);
    const isTouched = slots.some((s) => transcript.isChecked(s) || transcript.isChanged(s));
    if (!slots.length || isTouched) return [];
    const before = countBefore(written, slots[0]);
    const length = slots.filter((slot) => slot.word).length;
    // A gap inside the change may have been filled.
    if (written.slice(before, before + length).some(({ slot }) => slot.gap)) return [];
    const was = slots.flatMap((slot) => (slot.was ? unpacked(transcript, slot.was) : []));
    return { before, length, probability, was };
  });
}

/**
 * @param {Written[]} written
 * @param {Slot} slot
 */
function countBefore(written, slot) {
  return written.findLastIndex((each) => each.slot.id < slot.id) + 1;
}

/** @param {Word[]} words */
function weakest(words) {
  const known = words.flatMap((word) => word.confidence ?? []);
  return known.length ? known.reduce((a, b) => Math.min(a, b)) : null;
}

/**
 * Makes an utterance last over the gaps that were filled.
 * @param {Utterance} record
 * @param {Written[]} written
 */
function coverGaps(record, written) {
  for (const { gap } of written.map(({ slot }) => slot)) {
    if (gap && record.start !== null) record.start = Math.min(record.start, gap.start);
    if (gap && record.end !== null) record.end = Math.max(record.end, gap.end);
  }
}

/**
 * -1 for a filled gap that lies well before its cue, 1 for one well after it, and else 0.
 * @param {Transcript} transcript
 * @param {Slot} slot
 */
function sideOfCue(transcript, slot) {
  const { gap, line } = slot;
  const { start, end } = line.record;
  if (!gap || !line.margins || !transcript.textOf(slot) || start === null || end === null) return 0;
  const isFirst = gap.before === 0;
  const isLast = gap.before === line.slots.filter((each) => each.word).length;
  const middle = (gap.start + gap.end) / 2;
  if (isFirst && middle < start && gap.start < start - CUE_REACH_SECONDS) return -1;
  return isLast && middle > end && gap.end > end + CUE_REACH_SECONDS ? 1 : 0;
}

/**
 * Cues for a filled gap, in the style of the cue beside it.
 * @param {Transcript} transcript
 * @param {Slot} slot
 * @param {Utterance} beside
 * @returns {Utterance[]}
 */
function addedCues(transcript, slot, beside) {
  const all = writtenWords(transcript, [slot]).map(({ word }) => word);
  const { format, settings, layer, style, region, agent } = beside.extras?.cue ?? {};
  return newCues({ ...beside, words: all }).map(({ words, start, end }) => {
    const text = wrapped(words, spelledInCue);
    const cue = { text, format, settings, layer, style, region, agent };
    const extras = { cue, review: { words: [], checked: [], fixed: [], edited: true } };
    const own = { id: `${beside.id}@${start}`, start, end, confidence: 1, words, gaps: [], extras };
    return { ...beside, ...own, proposed_corrections: undefined, applied_corrections: undefined };
  });
}

/**
 * Hands a file's header on to the cue that is now its first.
 * @param {Record<string, string | undefined>} from
 * @param {Record<string, string | undefined>} to
 */
function moveHeader(from, to) {
  // An ASS file's first cue holds its footer too.
  for (const part of from.format === "ass" ? ["before", "after"] : ["before"]) {
    [to[part], from[part]] = [from[part], undefined];
  }
}
