// Reading what the pages of earlier releases stored and exported.

/** @import { Anchored } from "./anchors.js" */
/** @import { Utterance, Word } from "./content.js" */
/** @import { Transcript } from "./transcript.js" */

import { untagged } from "../text/markup.js";
import { join, keyOf } from "../text/words.js";
import { Edits } from "./edits.js";
import { placeAmong } from "./places.js";

/**
 * The second release's edit of a slot, or of a speaker's name. Its text is null if it was undone.
 * @typedef {{text: string | null, checked: boolean}} SlotEdit
 */

/**
 * @param {any} stored
 * @returns {stored is SlotEdit}
 */
export function isSlotEdit(stored) {
  const hasText = stored?.text === null || typeof stored?.text === "string";
  return hasText && typeof stored.checked === "boolean";
}

/**
 * The first release's decisions, as the second stored them. Its slots were words and gaps.
 * @param {Transcript} transcript
 * @param {unknown} decisions pairs of a slot's index and its text
 */
export function fromDecisions(transcript, decisions) {
  /** @type {Record<string, SlotEdit>} */
  const edits = {};
  if (!Array.isArray(decisions)) return edits;
  const slots = transcript.slots.filter((slot) => slot.word || slot.gap);
  for (const [index, text] of decisions.filter(Array.isArray)) {
    if (!slots[index] || typeof text !== "string") continue;
    edits[slots[index].id] = { text: untagged(text), checked: true };
  }
  return edits;
}

/**
 * The second release's edits of this very page.
 * @param {Transcript} transcript
 * @param {Record<string, unknown>} stored by a slot's id, or by "speaker:" and a name
 */
export function fromSlotEdits({ slots, anchors }, stored) {
  const edits = new Edits();
  for (const [key, edit] of Object.entries(stored)) {
    // An edit that is not checked only held punctuation from a deleted neighbour.
    if (!isSlotEdit(edit) || edit.text === null || !edit.checked) continue;
    if (key.startsWith("speaker:")) edits.set("name", key.replace("speaker:", ""), edit.text);
    else if (slots[Number(key)]) edits.set("word", Number(key), { text: edit.text });
  }
  return anchors.anchorAll(edits);
}

/**
 * The edits of an export that does not list them, from its words before and after the review.
 * @param {Utterance[]} records of one recording
 * @param {string} recording its id
 * @returns {Anchored[]}
 */
export function fromExport(records, recording) {
  const keys = records.flatMap((record) => record.extras?.review.words.map(keyOfWord));
  /** @type {Anchored[]} */
  const edits = [];
  let offset = 0;
  for (const record of records) {
    /** @type {{words: Word[], checked?: number[]}} */
    const { words, checked = [] } = record.extras?.review ?? {};
    for (const { first, length, now } of stretches(words, record.words ?? [])) {
      const texts = now.map((word) => untagged(word.text));
      if (!length && now.every((word) => word.confidence === 1)) {
        const place = placeAmong(keys, offset + first, false, now[0].start);
        const value = { text: join(texts), side: first ? "after" : "before", slots: [] };
        edits.push({ recording, kind: "gap", place, shown: [], value });
      }
      for (let index = first; index < first + length; index++) {
        const text = join(texts.splice(0, index === first + length - 1 ? Infinity : 1));
        if (!checked.includes(index)) continue;
        const place = placeAmong(keys, offset + index, true, words[index].start);
        const shown = [untagged(words[index].text)];
        edits.push({ recording, kind: "word", place, shown, value: { text } });
      }
    }
    offset += words.length;
  }
  return edits;
}

/**
 * Cuts old words into those that stayed and the stretches between, each with its new words.
 * @param {Word[]} old
 * @param {Word[]} words
 */
function stretches(old, words) {
  const found = [];
  let [first, used] = [0, 0];
  for (let index = 0; index <= old.length; index++) {
    const word = old[index];
    /** @param {Word} other @param {number} at */
    const isSame = (other, at) =>
      at >= used && other.start === word.start && keyOfWord(other) === keyOfWord(word);
    const kept = word ? words.findIndex(isSame) : words.length;
    if (kept < 0) continue;
    if (index > first || kept > used)
      found.push({ first, length: index - first, now: words.slice(used, kept) });
    if (word) found.push({ first: index, length: 1, now: [words[kept]] });
    [first, used] = [index + 1, kept + 1];
  }
  return found;
}

/** @param {Word} word */
function keyOfWord(word) {
  return keyOf(untagged(word.text));
}
