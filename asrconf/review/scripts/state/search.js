// Finding and replacing text.

/** @import { Line, Slot, Transcript } from "./transcript.js" */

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
  /** @type {Map<Line, ReturnType<typeof layOut>>} */
  #texts = new Map();

  /** @param {Transcript} transcript */
  constructor(transcript) {
    this.transcript = transcript;
    transcript.edits.listeners.push((keys) => {
      for (const key of keys) this.#texts.delete(transcript.slots[Number(key)]?.line);
    });
  }

  /**
   * Each place where the transcript, as it stands now, has this text.
   * @param {string} query
   * @param {Options} options
   * @returns {Match[]}
   */
  find(query, options) {
    if (!query.trim()) return [];
    const pattern = patternFor(query.trim(), options);
    return this.transcript.lines.flatMap((line) => this.#findIn(line, pattern));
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

  /**
   * @param {Line} line
   * @param {RegExp} pattern
   */
  #findIn(line, pattern) {
    const { slots } = line;
    const laidOut = this.#texts.get(line) ?? layOut(slots.map((s) => this.transcript.textOf(s)));
    this.#texts.set(line, laidOut);
    const { text, starts } = laidOut;
    let first = 0;
    return [...text.matchAll(pattern)].map(({ 0: found, index }) => {
      while (starts[first + 1] <= index) first++;
      let end = first + 1;
      while (starts[end] < index + found.length) end++;
      return { run: slots.slice(first, end), offset: index - starts[first], found };
    });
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
