// Applying one decision to every occurrence of its words.

/** @import { Slot, Transcript } from "./transcript.js" */

import { capitalised, followedBy, hasCapital, sentenceParts } from "../text/sentences.js";
import { parts } from "../text/words.js";
import { styled } from "./choices.js";
import { retype } from "./rewriting.js";

/**
 * The other runs that began with the same words, and that nobody has checked.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function occurrencesOf(transcript, run) {
  /** @type {Slot[][]} */
  const found = [];
  if (run.some((slot) => !slot.bare)) return found;
  let free = 0;
  for (const { id } of transcript.concordance.get(run[0].bare) ?? []) {
    const other = transcript.slots.slice(id, id + run.length);
    if (id < free || other.length < run.length) continue;
    const isSame = other.every(
      (slot, i) => slot.bare === run[i].bare && slot.line === other[0].line,
    );
    if (!isSame || other.some((slot) => run.includes(slot) || transcript.isChecked(slot))) continue;
    found.push(other);
    free = id + run.length;
  }
  return found;
}

/**
 * A correction without the punctuation that belongs to the sentence in which it was made.
 * @param {string} old
 * @param {string} text
 */
export function wording(old, text) {
  const { lead, trail } = parts(old);
  const typed = sentenceParts(text);
  const before = typed.lead.startsWith(lead) ? typed.lead.slice(lead.length) : typed.lead;
  const after = [...typed.trail].filter((mark) => !trail.includes(mark)).join("");
  return before + typed.core + after;
}

/**
 * Writes a correction's wording in another place, inside the punctuation that is there.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 * @param {string} words
 * @param {boolean} isTyped whether its capitals are the editor's, and so stay
 */
export function reword(transcript, run, words, isTyped) {
  const { lead, core, trail } = parts(transcript.textOfRun(run));
  let text = isTyped ? words : styled(transcript, run[0], words.toLowerCase());
  if (hasCapital(core) && transcript.startsSentence(run[0])) text = capitalised(text);
  const opened = text.startsWith(lead) ? text : lead + text;
  retype(transcript, run, words && followedBy(opened, trail));
}
