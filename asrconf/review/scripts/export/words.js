// The corrected words of a line, as records of the native file.

/** @import { Word } from "../state/content.js" */
/** @import { Slot, Transcript } from "../state/transcript.js" */

import { firstText } from "../state/transcript.js";
import { retagged, shareTags, splitTagged, tagsOf, untagged } from "../text/markup.js";
import { spelledInCue } from "./cues.js";
import { withVoiceRenamed } from "./speakers.js";

/**
 * @typedef {object} Written
 * @property {Slot} slot
 * @property {Word} word
 * @property {string} spelling in a cue
 */

// What a person has decided counts as right.
const SURE = { confidence: 1, invented: undefined };

/**
 * The words that some slots of one line hold now. The tags of deleted words go to their neighbours.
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
  return written.map((each) => withVoiceRenamed(transcript, each));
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
  const tagged = retagged(source?.text ?? "", text);
  const isChecked = transcript.isChecked(slot);
  if (source && (isSame || !isChecked)) {
    // Subtitle writers underline flagged words, which a finished transcript must not have.
    const word = { ...unpacked(transcript, source), text: tagged, flagged: false };
    const spelling = isSame ? (source.spelling ?? source.text) : spelledInCue(tagged);
    return [{ slot, word: isChecked ? { ...word, ...SURE } : word, spelling }];
  }
  const texts = splitTagged(tagged);
  const { start = null, end = null } = source ?? slot.word ?? slot.was ?? slot.gap ?? {};
  /** The new words share the slot's time evenly. @param {number} index */
  const timeAt = (index) => {
    if (start === null || end === null) return null;
    return Number((start + ((end - start) * index) / texts.length).toFixed(3));
  };
  return texts.map((each, index) => {
    const timed = { text: each, start: timeAt(index), end: timeAt(index + 1) };
    const word = { ...timed, ...SURE, flagged: false, scores: {}, alternatives: [] };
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
