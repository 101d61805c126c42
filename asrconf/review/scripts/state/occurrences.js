// Applying one decision to every occurrence of its words.

/** @import { Slot, Transcript } from "./transcript.js" */

import { capitalised, followedBy, hasCapital, sentenceParts } from "../text/sentences.js";
import { keyOf, parts } from "../text/words.js";
import { styled } from "./choices.js";
import { retype } from "./rewriting.js";
import { areOneTurn } from "./segments.js";
import { firstText, lastOf } from "./slots.js";

/**
 * The other runs that began with the same words, and that stand as this one does: unchecked, or
 * with the same decision. For a change by `asrconf fix`, those that it changed in the same way.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function occurrencesOf(transcript, run) {
  /** @type {Slot[][]} */
  const found = [];
  const isChange = run.some((slot) => slot.change !== undefined);
  if (run.some((slot) => !slot.bare && slot.change === undefined)) return found;
  /** @param {Slot} slot @param {Slot} own */
  const isAlike = (slot, own) =>
    slot.bare === own.bare &&
    (!isChange || keyOf(firstText(slot)) === keyOf(firstText(own))) &&
    (!transcript.isChecked(slot) ||
      (transcript.isChecked(own) &&
        keyOf(transcript.ownText(slot)) === keyOf(transcript.ownText(own))));
  let free = 0;
  for (const { id } of transcript.concordance.get(run[0].bare) ?? []) {
    const other = transcript.slots.slice(id, id + run.length);
    if (id < free || other.length < run.length) continue;
    const isApart = lastOf(other).id < run[0].id || id > lastOf(run).id;
    if (!isApart || !other.every((slot, i) => isAlike(slot, run[i]))) continue;
    if (!areOneTurn(transcript.segments.at(other[0]), transcript.segments.at(lastOf(other))))
      continue;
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
