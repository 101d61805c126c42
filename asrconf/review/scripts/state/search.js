// Finding and replacing text.

/** @import { Slot, Transcript } from "./transcript.js" */

import { capitalised, followedBy, hasCapital } from "../text/sentences.js";
import { isUnspaced, layOut, parts } from "../text/words.js";
import { remove, retype } from "./rewriting.js";

const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;

/**
 * @typedef {{matchCase: boolean, wholeWords: boolean}} Options
 *
 * @typedef {object} Match
 * @property {Slot[]} run the slots that it touches
 * @property {number} offset where it starts in their text
 * @property {string} found
 */

export class Search {
  /** @type {({slots: Slot[]} & ReturnType<typeof layOut>)[] | null} The text of each turn. */
  #turns = null;

  /** @param {Transcript} transcript */
  constructor(transcript) {
    this.transcript = transcript;
    transcript.edits.listeners.push(() => {
      this.#turns = null;
    });
  }

  /**
   * Each place where the transcript, as it stands now, has this text. It may lie across cues.
   * @param {string} query
   * @param {Options} options
   * @returns {Match[]}
   */
  find(query, options) {
    if (!query.trim()) return [];
    const pattern = patternFor(query.trim(), options);
    this.#turns ??= this.#layOutTurns();
    return this.#turns.flatMap(({ slots, text, starts }) => {
      let first = 0;
      return [...text.matchAll(pattern)].map(({ 0: found, index }) => {
        while (starts[first + 1] <= index) first++;
        let end = first + 1;
        while (starts[end] < index + found.length) end++;
        return { run: slots.slice(first, end), offset: index - starts[first], found };
      });
    });
  }

  /**
   * The text of a match's slots around it, and what would take its place.
   * @param {Match} match
   * @param {string} replacement
   * @param {Options} options
   */
  preview({ run, offset, found }, replacement, { matchCase }) {
    const text = this.transcript.textOfRun(run);
    const [before, after] = [text.slice(0, offset), text.slice(offset + found.length)];
    const isFirst =
      hasCapital(found) && !parts(before).core && this.transcript.startsSentence(run[0]);
    const written = isFirst && !matchCase ? capitalised(replacement) : replacement;
    return { before, written, after: followedBy(written, after).slice(written.length) };
  }

  /**
   * @param {Match[]} matches
   * @param {string} replacement
   * @param {Options} options
   */
  replace(matches, replacement, options) {
    // From the last on, so that the offsets of two matches in one slot hold.
    for (const match of [...matches].reverse()) {
      const { run, offset, found } = match;
      if (!this.transcript.textOfRun(run).startsWith(found, offset)) continue;
      const { before, written, after } = this.preview(match, replacement, options);
      const text = before + written + after;
      if (written || parts(text).core) retype(this.transcript, run, text);
      else remove(this.transcript, run);
    }
  }

  #layOutTurns() {
    const { transcript } = this;
    const turns = [];
    for (let id = 0; id < transcript.slots.length; id += turns[turns.length - 1].slots.length) {
      const slots = transcript.segments.turnAt(transcript.slots[id]);
      turns.push({ slots, ...layOut(slots.map((slot) => transcript.textOf(slot))) });
    }
    return turns;
  }
}

/**
 * @param {string} query
 * @param {Options} options
 */
function patternFor(query, { matchCase, wholeWords }) {
  const literal = query
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/['’]/g, "['’]")
    .replace(/\s+/g, " ");
  const source =
    wholeWords && !isUnspaced(query) ? `(?<!${LETTER})${literal}(?!${LETTER})` : literal;
  return new RegExp(source, matchCase ? "gu" : "giu");
}
