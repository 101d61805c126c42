// The corrected transcript as records of the native file. The other exports are made from these,
// as `asrconf convert` makes them.

/** @import { Utterance, Word } from "../state/content.js" */
/** @import { Segment } from "../state/segments.js" */
/** @import { Line, Slot, Transcript } from "../state/transcript.js" */
/** @import { Written } from "./words.js" */

import { isWholeLine, opensLine } from "../state/segments.js";
import { lastOf } from "../state/slots.js";
import { areBlank, newCues, ownText, spelledInCue, wrapped } from "./cues.js";
import { recordOf } from "./layout.js";
import { nameVoices, Speakers } from "./speakers.js";
import { reviewOf } from "./verdicts.js";
import { carryTags, unpacked, writtenWords } from "./words.js";

// Added speech joins the cue beside it, unless it reaches further than this beyond the cue's times.
const CUE_REACH_SECONDS = 1;

/** @param {Utterance[]} records */
export function asNative(records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/**
 * The records of some whole recordings' lines, as they are now split and joined.
 * @param {Transcript} transcript
 * @param {Line[]} lines
 */
export function recordsOf(transcript, lines) {
  /** @type {Map<string, Line[]>} */
  const recordings = new Map();
  for (const line of lines) {
    if (!recordings.get(line.source)?.push(line)) recordings.set(line.source, [line]);
  }
  const speakers = new Map([...recordings].map(([id, own]) => [id, new Speakers(transcript, own)]));
  const records = transcript.segments.all.flatMap((segment) => {
    const own = speakers.get(segment.line.source);
    return own ? withAddedCues(transcript, segment, own) : [];
  });
  // An earlier review may have split a line too, and given a part the same id.
  const taken = new Set();
  for (const record of records) {
    while (taken.has(record.id) && /\.\d+\+*$/.test(record.id)) record.id += "+";
    taken.add(record.id);
  }
  return records;
}

/**
 * A segment's record, and those of any new cues for speech that was added outside its own.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @param {Speakers} speakers
 */
function withAddedCues(transcript, segment, speakers) {
  const [early, inside, late] = [-1, 0, 1].map((side) =>
    segment.slots.filter((slot) => sideOfCue(transcript, segment, slot) === side),
  );
  const record = ownRecord(transcript, segment, inside);
  speakers.write(segment, record);
  const before = early.flatMap((slot) => addedCues(transcript, slot, record));
  const after = late.flatMap((slot) => addedCues(transcript, slot, record));
  if (before.length) {
    // A file's header goes to the cue that is now its first.
    const [own, first] = [record, before[0]].map(({ extras }) => extras?.cue);
    [first.before, own.before] = [own.before, undefined];
  }
  return [...before, record, ...after];
}

/**
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @param {Slot[]} slots those of its slots that get no cue of their own
 */
function ownRecord(transcript, segment, slots) {
  const { line } = segment;
  const record = recordOf(segment);
  const written = writtenWords(transcript, slots);
  carryTags(segment, written);
  nameVoices(transcript, segment, written);
  const words = written.map(({ word }) => word);
  record.extras = { ...record.extras, review: reviewOf(transcript, segment) };
  if (record.words || words.length) record.words = words;
  record.gaps = openGaps(transcript, slots, written);
  const lines = [
    line,
    ...segment.slots
      .slice(1)
      .filter(opensLine)
      .map((slot) => slot.line),
  ];
  const proposals = lines.flatMap((each) => openProposals(transcript, segment, each, written));
  if (proposals.length) record.proposed_corrections = proposals;
  const omissions = lines.flatMap((each) => omissionsIn(transcript, segment, each, written));
  if (omissions.length) record.omissions = omissions;
  const changes = lines.flatMap((each) => openChanges(transcript, segment, each, written));
  if (changes.length) record.applied_corrections = changes;
  if (!isWholeLine(segment.slots) || segment.slots.some((slot) => isTouched(transcript, slot))) {
    record.confidence = weakest(words);
    record.expected_errors = undefined;
  }
  // A translation's links join words by their indexes.
  if (record.links && line.slots.some((slot) => transcript.isChanged(slot))) record.links = {};
  // An emptied cue keeps its old text, by which writers know to leave it out.
  if (line.margins && !areBlank(words))
    record.extras.cue.text = ownText(transcript, segment, written);
  if (!line.margins) fitTimes(transcript, segment, record, written);
  return record;
}

/**
 * @param {Transcript} transcript
 * @param {Slot} slot
 */
function isTouched(transcript, slot) {
  return transcript.isChecked(slot) || transcript.isChanged(slot);
}

/**
 * Whether none of some slots was edited, and all are still in one segment.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @param {Slot[]} slots
 */
function areIntact(transcript, segment, slots) {
  return slots.every(
    (slot) => !isTouched(transcript, slot) && transcript.segments.at(slot) === segment,
  );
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
 * The speech that a condensed cue leaves out on purpose, at its new indexes. It goes with the word
 * after it, and is dropped where a person has changed the words beside it.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @param {Line} line
 * @param {Written[]} written
 */
function omissionsIn(transcript, segment, line, written) {
  const words = line.slots.filter((slot) => slot.word);
  return line.omissions.flatMap((omission) => {
    const [previous, next] = [words[omission.before - 1], words[omission.before]];
    const holder = next ?? lastOf(line.slots);
    const isChanged = [previous, next].some((slot) => slot && transcript.isChanged(slot));
    if (isChanged || transcript.segments.at(holder) !== segment) return [];
    const before = written.filter(({ slot }) => slot.id < holder.id + Number(!next)).length;
    return { ...omission, before };
  });
}

/**
 * The proposed corrections at and beside which nobody decided anything, at their new indexes.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @param {Line} line
 * @param {Written[]} written
 */
function openProposals(transcript, segment, line, written) {
  const words = line.slots.filter((slot) => slot.word);
  return line.proposals.flatMap((proposal) => {
    const [previous, following] = [proposal.before - 1, proposal.before + proposal.length];
    const [first, last] = [
      words[previous] ?? line.slots[0],
      words[following] ?? lastOf(line.slots),
    ];
    if (!areIntact(transcript, segment, transcript.slots.slice(first.id, last.id + 1))) return [];
    return { ...proposal, before: countBefore(written, first) + Number(previous >= 0) };
  });
}

/**
 * The changes by `asrconf fix` that nobody decided on or edited over, at their words' new indexes.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @param {Line} line
 * @param {Written[]} written
 */
function openChanges(transcript, segment, line, written) {
  return line.changes.flatMap((probability, change) => {
    const slots = line.slots.filter((slot) => slot.change === change);
    if (!slots.length || !areIntact(transcript, segment, slots)) return [];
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
 * Makes an utterance that is no cue last over the gaps that were filled. Subtitles of it take
 * their times from its words, so its first and last word follow a start or an end that was moved.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @param {Utterance} record
 * @param {Written[]} written
 */
function fitTimes({ edits }, { slots }, record, written) {
  const [start, end] = [edits.of("start").get(slots[0].id), edits.of("end").get(lastOf(slots).id)];
  for (const { slot, word } of written) {
    if (slot.gap && record.start !== null)
      record.start = start ?? Math.min(record.start, slot.gap.start);
    if (slot.gap && record.end !== null) record.end = end ?? Math.max(record.end, slot.gap.end);
    if (word.start === null || word.end === null) continue;
    /** @param {number} time */
    const within = (time) => Math.min(Math.max(time, start ?? 0), end ?? Infinity);
    word.start = within(word === written[0].word ? (start ?? word.start) : word.start);
    word.end = within(word === written.at(-1)?.word ? (end ?? word.end) : word.end);
  }
}

/**
 * -1 for a filled gap that lies well before its cue, 1 for one well after it, and else 0.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @param {Slot} slot
 */
function sideOfCue(transcript, { slots, start, end }, slot) {
  const { gap, line } = slot;
  if (!gap || !line.margins || !transcript.textOf(slot) || start === null || end === null) return 0;
  const isFirst = !slots.some((other) => other.word && other.id < slot.id);
  const isLast = !slots.some((other) => other.word && other.id > slot.id);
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
  const { format, settings } = beside.extras?.cue ?? {};
  return newCues({ ...beside, words: all }).map(({ words, start, end }) => {
    const text = wrapped(words, spelledInCue);
    const cue = { text, format, settings };
    const { source } = beside.extras?.review ?? {};
    const review = {
      words: [],
      checked: [],
      gaps: [{ before: 0, start, end }],
      edited: true,
      source,
    };
    const extras = { cue, review, origin: beside.extras?.origin };
    const own = { id: `${beside.id}@${start}`, start, end, confidence: 1, words, gaps: [], extras };
    const none = { proposed_corrections: undefined, applied_corrections: undefined };
    return { ...beside, ...own, ...none, omissions: undefined };
  });
}
