// Describing a place among a recording's words, and finding it again among other words.

/** @import { Slot } from "./transcript.js" */

import { keyOf } from "../text/words.js";
import { firstText, scoredWord } from "./slots.js";

const CONTEXT_WORDS = 2;
// Two scorings time a word about this much alike. Further off, its neighbours must agree too.
const SAME_SECONDS = 0.3;
const NEAR_SECONDS = 2;

/**
 * Its words have no capitals and no punctuation.
 * @typedef {object} Place
 * @property {number} index of its word in the recording, or of the next word
 * @property {string | null} word null for the place between two words
 * @property {number | null} time
 * @property {string[]} before the nearest word first
 * @property {string[]} after
 *
 * @typedef {object} Found
 * @property {number} index
 * @property {number} agreement how many of the words around it are the same
 * @property {boolean} isExact whether it is just where it was
 */

/** The places of one recording, by the words that it had before `asrconf fix`. */
export class Places {
  /** @type {Slot[]} */
  words = [];
  /** @type {string[]} */
  #keys = [];
  /** @type {Map<number, Slot[]>} The slots that had no word, by the index of the next word. */
  #between = new Map();
  /** @type {Map<string, number[]> | null} */
  #concordance = null;

  /** @param {Slot} slot the next one of the recording */
  add(slot) {
    const index = this.words.length;
    if (scoredWord(slot)) {
      this.words.push(slot);
      this.#keys.push(slot.change === undefined ? slot.bare : keyOf(firstText(slot)));
    } else this.#between.set(index, [...this.between(index), slot]);
  }

  /**
   * How many words come before a slot.
   * @param {Slot} slot
   */
  indexOf({ id }) {
    let [low, high] = [0, this.words.length];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.words[middle].id < id) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @param {number} index of the word after them */
  between(index) {
    return this.#between.get(index) ?? [];
  }

  /**
   * @param {number} index
   * @param {boolean} isWord whether it is that word's place, and not the one before it
   * @param {number | null} time
   */
  placeOf(index, isWord, time) {
    return placeAmong(this.#keys, index, isWord, time);
  }

  /**
   * Where some words stand at a place. With no words, where its neighbours meet.
   * @param {Place} place
   * @param {string[]} words
   * @returns {Found | null}
   */
  find(place, words) {
    const same = this.#rate(place, words, place.index);
    if (same?.agreement === 2 * CONTEXT_WORDS && same.seconds <= SAME_SECONDS) {
      return { ...same, isExact: true };
    }
    const candidates = words.length
      ? this.#indexesOf(words[0])
      : [...this.#indexesOf(place.before[0]).map((i) => i + 1), ...this.#indexesOf(place.after[0])];
    const rated = candidates.flatMap((index) => this.#rate(place, words, index) ?? []);
    /** @param {{index: number}} found */
    const shift = ({ index }) => Math.abs(index - place.index);
    rated.sort((a, b) => b.agreement - a.agreement || a.seconds - b.seconds || shift(a) - shift(b));
    return rated.length ? { ...rated[0], isExact: false } : null;
  }

  /**
   * How well words at an index fit a place. Null if it cannot be that place.
   * @param {Place} place
   * @param {string[]} words
   * @param {number} index
   */
  #rate(place, words, index) {
    if (index < 0 || index + words.length > this.words.length) return null;
    const distance = this.#secondsFrom(place.time, index, words.length);
    if (distance !== null && distance > NEAR_SECONDS) return null;
    if (!words.every((word, offset) => this.#isAt(word, index + offset))) return null;
    const sides = [
      place.before.findIndex((word, offset) => !this.#isAt(word, index - 1 - offset)),
      place.after.findIndex((word, offset) => !this.#isAt(word, index + words.length + offset)),
    ];
    const agreement = sides.reduce((sum, miss) => sum + (miss < 0 ? CONTEXT_WORDS : miss), 0);
    const needed = distance === null ? 3 : distance <= SAME_SECONDS && words.length ? 0 : 2;
    return agreement >= needed ? { index, agreement, seconds: distance ?? 0 } : null;
  }

  /**
   * How far a time is from the start of a word, or from the pause before it. Null with no times.
   * @param {number | null} time
   * @param {number} index
   * @param {number} length 0 for the pause
   */
  #secondsFrom(time, index, length) {
    /** @param {number} at */
    const startOf = (at) => scoredWord(this.words[at])?.start ?? null;
    const from = length ? startOf(index) : index > 0 ? startOf(index - 1) : 0;
    const to = index < this.words.length ? startOf(index) : Infinity;
    if (time === null || from === null || to === null) return null;
    // Where two people talk at once, the times may run backwards.
    return Math.max(Math.min(from, to) - time, time - Math.max(from, to), 0);
  }

  /**
   * @param {string} word empty for what lies beyond the recording's ends
   * @param {number} index
   */
  #isAt(word, index) {
    return word === (this.#keys[index] ?? "") || (word !== "" && word === this.words[index]?.bare);
  }

  /** @param {string} word */
  #indexesOf(word) {
    if (!this.#concordance) {
      const concordance = new Map();
      this.words.forEach((slot, index) => {
        for (const key of new Set([this.#keys[index], slot.bare])) {
          if (!concordance.get(key)?.push(index)) concordance.set(key, [index]);
        }
      });
      this.#concordance = concordance;
    }
    return this.#concordance.get(word) ?? [];
  }
}

/**
 * @param {string[]} keys of all a recording's words
 * @param {number} index
 * @param {boolean} isWord
 * @param {number | null} time
 * @returns {Place}
 */
export function placeAmong(keys, index, isWord, time) {
  const offsets = Array.from({ length: CONTEXT_WORDS }, (_, offset) => offset);
  return {
    index,
    word: isWord ? keys[index] : null,
    time,
    before: offsets.map((offset) => keys[index - 1 - offset] ?? ""),
    after: offsets.map((offset) => keys[index + Number(isWord) + offset] ?? ""),
  };
}
