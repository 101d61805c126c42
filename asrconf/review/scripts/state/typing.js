// From what is in the field to the text that is meant.
//
// Typing replaces the selected words and leaves the punctuation around them in the field, so what
// is typed has to be reconciled with that punctuation.

/** @import { Slot, Transcript } from "./transcript.js" */

import { capitalised, endsSentence, hasCapital, sentenceParts } from "../text/sentences.js";
import { join, parts } from "../text/words.js";

const STOPS = ".,;:?!…。、，？！،؟।";
const STOP = new RegExp(`[${STOPS}]`, "g");
const LAST_STOP = new RegExp(`[${STOPS}]$`);

/**
 * @param {Transcript} transcript
 * @param {Slot[]} run
 * @param {string} draft
 */
export function meant(transcript, run, draft) {
  const [old, text] = [transcript.textOfRun(run), draft.trim()];
  if (!text || text === old) return text;
  if (!old) return inPlaceOfDeleted(transcript, run, text);
  if (text.startsWith(`${old} `)) return withWordsAfter(old, text.slice(old.length).trim());
  if (text.endsWith(` ${old}`) && transcript.startsSentence(run[0])) {
    return withWordsBefore(transcript, old, text.slice(0, -old.length).trim());
  }
  return withOneMark(old, text);
}

/**
 * Where words were deleted, new ones take their punctuation and their capital.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 * @param {string} text
 */
function inPlaceOfDeleted(transcript, run, text) {
  const old = sentenceParts(join(run.map((slot) => slot.original)));
  const { lead, core, trail } = sentenceParts(text);
  if (!old.core || !core) return text;
  const isFirst = hasCapital(old.core) && transcript.startsSentence(run[0]);
  const closed = withOneMark(old.core + old.trail, core + (trail || old.trail));
  return (lead || old.lead) + (isFirst ? capitalised(closed) : closed);
}

/**
 * Words added after a full stop go before it, unless they are a whole sentence.
 * @param {string} old
 * @param {string} added
 */
function withWordsAfter(old, added) {
  const isSentence = endsSentence(added) && !/^\p{Ll}/u.test(parts(added).core);
  if (!endsSentence(old) || isSentence || !parts(added).core) return join([old, added]);
  const { lead, core, trail } = sentenceParts(old);
  return withOneMark(old, join([lead + core, added + trail]));
}

/**
 * Words added before a sentence take over its capital, unless they are a whole sentence.
 * @param {Transcript} transcript
 * @param {string} old
 * @param {string} added
 */
function withWordsBefore(transcript, old, added) {
  if (!hasCapital(old) || !parts(added).core) return join([added, old]);
  const isOrdinary = !endsSentence(added) && transcript.hasInLowerCase(old);
  const rest = isOrdinary ? old.replace(/\p{Lu}/u, (letter) => letter.toLowerCase()) : old;
  return join([capitalised(added), rest]);
}

/**
 * A mark that was typed before the one that stayed takes its place: "here?." becomes "here?".
 * @param {string} old
 * @param {string} text
 */
function withOneMark(old, text) {
  const { trail } = parts(old);
  if (!trail || !text.endsWith(trail) || /(?<!\.)\.{3}$/.test(text)) return text;
  const typed = text.slice(0, -trail.length);
  if (typed.endsWith(trail)) return typed;
  return LAST_STOP.test(sentenceParts(typed).trail) ? typed + trail.replace(STOP, "") : text;
}
