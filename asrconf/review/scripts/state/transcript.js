// The transcript as lines of slots, and the text that each slot has now.

/** @import { Content, LineContent, SlotContent } from "./content.js" */

import { stylesOf, untagged } from "../text/markup.js";
import { endsSentence } from "../text/sentences.js";
import { spanOf, timesOf } from "../text/timing.js";
import { join, keyOf, parts } from "../text/words.js";
import { Edits } from "./edits.js";

/**
 * @typedef {object} Place
 * @property {number} id its index among all slots
 * @property {string} key what its edit is stored under
 * @property {Line} line
 * @property {string} original its text when the page was made, without tags
 * @property {string} bare the same without capitals and punctuation
 * @property {[number, number] | null} span when it is heard
 * @property {string[]} styles that its markup gives it
 *
 * @typedef {SlotContent & Place} Slot
 * @typedef {Omit<LineContent, "slots"> & {slots: Slot[]}} Line
 */

export class Transcript {
  edits = new Edits();

  /** @param {Content} content */
  constructor(content) {
    this.content = content;
    /** @type {Slot[]} */
    this.slots = [];
    this.lines = content.lines.map((line) => this.#addLine(line));
    /** @type {Map<string, Slot[]>} The slots that began with each bare word. */
    this.concordance = new Map();
    for (const slot of this.slots) {
      if (!this.concordance.get(slot.bare)?.push(slot)) this.concordance.set(slot.bare, [slot]);
    }
    this.isCalibrated = this.lines.every(({ record }) => record.calibrated);
    this.isFolder = this.lines.some((line) => line.recording !== this.lines[0].recording);
  }

  /** @param {Slot} slot */
  textOf(slot) {
    return this.edits.get(slot.key).text ?? slot.original;
  }

  /** @param {Slot[]} run */
  textOfRun(run) {
    return join(run.map((slot) => this.textOf(slot)));
  }

  /** @param {Slot} slot */
  isChecked(slot) {
    return this.edits.get(slot.key).checked;
  }

  /** @param {Slot} slot */
  isChanged(slot) {
    return this.textOf(slot) !== slot.original;
  }

  /**
   * Gives a slot the text that the editor decided on.
   * @param {Slot} slot
   * @param {string} text
   */
  decide(slot, text) {
    this.edits.set(slot.key, { text, checked: true });
  }

  /**
   * Changes a slot's punctuation or capital, which says nothing about whether it is right.
   * @param {Slot} slot
   * @param {string} text
   */
  adjust(slot, text) {
    this.edits.set(slot.key, { text, checked: this.isChecked(slot) });
  }

  /**
   * The name that a speaker of the original transcript has now.
   * @param {string} speaker
   */
  nameOf(speaker) {
    return this.edits.get(`speaker:${speaker}`).text ?? speaker;
  }

  /**
   * @param {string} speaker
   * @param {string} name
   */
  rename(speaker, name) {
    this.edits.set(`speaker:${speaker}`, { text: name, checked: true });
  }

  /**
   * The nearest slot with a word, before or after this one, in the same speaker's turn.
   * @param {Slot} slot
   * @param {-1 | 1} step
   */
  neighbour(slot, step) {
    for (let other = this.slots[slot.id + step]; other; other = this.slots[other.id + step]) {
      if (!areOneTurn(slot.line, other.line)) break;
      if (parts(this.textOf(other)).core) return other;
    }
    return null;
  }

  /** @param {Slot} slot */
  startsSentence(slot) {
    const previous = this.neighbour(slot, -1);
    return !previous || endsSentence(this.textOf(previous));
  }

  /**
   * All slots of the change by `asrconf fix` that this one is part of.
   * @param {Slot} slot
   */
  changeAround(slot) {
    if (slot.change === undefined) return [];
    return slot.line.slots.filter((other) => other.change === slot.change);
  }

  /** @param {LineContent} content */
  #addLine(content) {
    /** @type {Line} */
    const line = { ...content, slots: [] };
    const timed = content.slots.map((slot) => slot.word ?? slot.was ?? slot.gap ?? {});
    const span = spanOf(content.record, timed);
    const spans = span && timesOf(span, timed);
    const styles = stylesOf(content.slots.map((slot) => slot.word?.text ?? ""));
    content.slots.forEach(({ word, gap, was, change, stake, space }, index) => {
      const [id, original] = [this.slots.length, untagged(word?.text ?? "")];
      // Slots that all have the same fields are several times faster to go through.
      const slot = {
        id,
        key: String(id),
        line,
        original,
        bare: keyOf(original),
        span: spans?.[index] ?? null,
        styles: styles[index],
        word,
        gap,
        was,
        change,
        stake,
        space,
      };
      line.slots.push(slot);
      this.slots.push(slot);
    });
    return line;
  }
}

/**
 * A slot's text before any correction, even one by `asrconf fix`.
 * @param {Slot} slot
 */
export function firstText(slot) {
  return slot.change === undefined ? slot.original : untagged(slot.was?.text ?? "");
}

/**
 * @param {Line} one
 * @param {Line} other
 */
export function areOneTurn(one, other) {
  const isSameSource = one.recording !== null && one.recording === other.recording;
  const isSameVoice = one.track === other.track && one.record.speaker === other.record.speaker;
  return one === other || (isSameSource && isSameVoice);
}

/**
 * @param {Slot[]} run
 */
export function lastOf(run) {
  return run[run.length - 1];
}
