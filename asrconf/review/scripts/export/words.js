// The corrected words of a line, as records of the native file.

/** @import { Word } from "../state/content.js" */
/** @import { Segment } from "../state/segments.js" */
/** @import { Slot, Transcript } from "../state/transcript.js" */

import { firstText, lastOf } from "../state/slots.js";
import {
  asLiteral,
  openTags,
  retagged,
  shareTags,
  splitTagged,
  tagsOf,
  untagged,
  voiceIn,
} from "../text/markup.js";
import { keyOf } from "../text/words.js";
import { spelledInCue } from "./cues.js";

/**
 * @typedef {object} Written
 * @property {Slot} slot
 * @property {Word} word
 * @property {string} spelling in a cue
 */

// What a person has decided counts as right.
const SURE = { confidence: 1, invented: undefined };

/**
 * The words that some slots hold now. The tags of deleted words go to their neighbours.
 * @param {Transcript} transcript
 * @param {Slot[]} slots
 */
export function writtenWords(transcript, slots) {
  /** @type {Written[]} */
  const written = [];
  let orphans = "";
  for (const slot of slots) {
    const source = isReverted(transcript, slot) ? slot.was : slot.word;
    const own = wordsIn(transcript, slot, source);
    if (!own.length) {
      orphans += tagsOf(source?.text ?? "");
      continue;
    }
    const { closing, opening } = shareTags(orphans);
    if (written.length) addTags(written[written.length - 1], "", closing);
    addTags(own[0], written.length ? opening : closing + opening, "");
    written.push(...own);
    orphans = "";
  }
  const { closing, opening } = shareTags(orphans);
  if (written.length) addTags(written[written.length - 1], "", closing + opening);
  return written;
}

/**
 * Where a cue was split inside a pair of tags, closes the pair in the first part and opens it again
 * in the second.
 * @param {Segment} segment
 * @param {Written[]} written
 */
export function carryTags({ slots }, written) {
  if (!written.length) return;
  const [first, last] = [slots[0], lastOf(slots)];
  /** @param {Slot} slot @param {number} end the id up to which to look */
  const openAt = ({ line }, end) =>
    openTags(line.slots.slice(0, end - line.slots[0].id).map((slot) => slot.word?.text ?? ""));
  if (!first.line.margins) return;
  const inherited = openAt(first, first.id);
  if (voiceIn(written[0].word.text)) inherited.delete("v");
  addTags(written[0], [...inherited.values()].join(""), "");
  const unclosed = openAt(last, Infinity);
  const closing = [...openAt(last, last.id + 1)].filter(
    ([name, tag]) => tag[0] === "<" && !unclosed.has(name),
  );
  addTags(
    written[written.length - 1],
    "",
    closing
      .map(([name]) => `</${name}>`)
      .reverse()
      .join(""),
  );
}

/**
 * A word of the page's data as the native file has it.
 * @param {Transcript} transcript
 * @param {Word} word
 * @returns {Word}
 */
export function unpacked(transcript, word) {
  const values = Object.values(word.scores);
  /** @type {Record<string, number>} */
  const scores = {};
  transcript.content.scoreNames.forEach((name, index) => {
    if (values[index] !== null) scores[name] = values[index];
  });
  return { ...word, scores, spelling: undefined };
}

/**
 * @param {Transcript} transcript
 * @param {Slot} slot
 */
function isReverted(transcript, slot) {
  if (slot.change === undefined || !transcript.isChecked(slot)) return false;
  return transcript.changeAround(slot).every((each) => transcript.textOf(each) === firstText(each));
}

/**
 * @param {Transcript} transcript
 * @param {Slot} slot
 * @param {Word | undefined} source the word whose tags and times they take
 * @returns {Written[]}
 */
function wordsIn(transcript, slot, source) {
  const text = transcript.textOf(slot);
  const isSame = source && untagged(source.text) === text;
  if (!text && !isSame) return [];
  const isChecked = transcript.isChecked(slot);
  // Subtitle writers underline flagged words, which a finished transcript must not have.
  const scored = source && {
    ...unpacked(transcript, source),
    flagged: false,
    ...(isChecked && SURE),
  };
  if (scored && isSame) return [{ slot, word: scored, spelling: source.spelling ?? source.text }];
  const texts = splitTagged(
    retagged(source?.text ?? "", asLiteral(text, Boolean(slot.line.margins))),
  );
  // A word that only got other punctuation, or words beside it, keeps its scores.
  const kept = source
    ? texts.map((each) => keyOf(untagged(each))).indexOf(keyOf(untagged(source.text)))
    : -1;
  const { start = null, end = null } = source ?? slot.word ?? slot.was ?? slot.gap ?? {};
  /** The new words share the slot's time evenly. @param {number} index */
  const timeAt = (index) => {
    if (start === null || end === null) return null;
    return Number((start + ((end - start) * index) / texts.length).toFixed(3));
  };
  return texts.map((each, index) => {
    const timed = { text: each, start: timeAt(index), end: timeAt(index + 1) };
    const typed = { ...timed, ...SURE, flagged: false, scores: {}, alternatives: [] };
    const word = scored && index === kept ? { ...scored, ...timed } : typed;
    return { slot, word, spelling: spelledInCue(each) };
  });
}

/**
 * @param {Written} written
 * @param {string} before
 * @param {string} after
 */
function addTags(written, before, after) {
  written.word.text = before + written.word.text + after;
  written.spelling = before + written.spelling + after;
}
