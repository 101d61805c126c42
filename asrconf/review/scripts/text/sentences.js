// Full stops and capitals.

import { parts } from "./words.js";

export const SENTENCE_END = /[.?!…。？！।؟]/;
const ABBREVIATIONS = "mr mrs ms dr prof st jr sr inc ltd co corp plc bros etc vs".split(" ");
const INITIALS = /^(?:\p{L}\.)+\p{L}$/u;

/**
 * Like `parts`, but an abbreviation keeps its own full stop.
 * @param {string} text
 */
export function sentenceParts(text) {
  const { lead, core, trail } = parts(text);
  const last = core.slice(core.lastIndexOf(" ") + 1);
  const isShortened = ABBREVIATIONS.includes(last.toLowerCase()) || INITIALS.test(last);
  if (!isShortened || !trail.startsWith(".")) return { lead, core, trail };
  return { lead, core: `${core}.`, trail: trail.slice(1) };
}

/** @param {string} word */
export function endsSentence(word) {
  return SENTENCE_END.test(sentenceParts(word).trail);
}

/**
 * Text followed by more. A mark at the seam, as after "Inc.", is written once.
 * @param {string} text
 * @param {string} after
 */
export function followedBy(text, after) {
  const isDoubled = /^[.,;:?!](?!\.)/.test(after) && text.endsWith(after[0]);
  return text + (isDoubled ? after.slice(1) : after);
}

/** @param {string} text */
export function hasCapital(text) {
  return /^\p{Lu}/u.test(parts(text).core);
}

/**
 * Text with a first capital, unless it has a spelling of its own, as "iPhone" does.
 * @param {string} text
 */
export function capitalised(text) {
  const { lead, core, trail } = parts(text);
  if (/^\S*\p{Lu}/u.test(core)) return text;
  return lead + core.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase()) + trail;
}
