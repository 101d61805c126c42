// The transcript as lines of slots, and the text that each slot has now.

/** @import { Content, LineContent, SlotContent } from "./content.js" */

import { LINE_BREAK, stylesOf, untagged } from "../text/markup.js";
import { closeUp } from "../text/punctuation.js";
import { endsSentence } from "../text/sentences.js";
import { spanOf, timesOf } from "../text/timing.js";
import { join, keyOf, parts } from "../text/words.js";
import { Anchors } from "./anchors.js";
import { Edits } from "./edits.js";
import { areOneTurn, opensLine, Segments } from "./segments.js";
import { heardAt } from "./slots.js";

/**
 * @typedef {object} Place
 * @property {number} id its index among all slots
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
  segments = new Segments(this);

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
    this.isFolder = this.lines.some((line) => line.source !== this.lines[0].source);
    this.anchors = new Anchors(this);
  }

  /**
   * A slot's text, with any punctuation that deleted words beside it leave behind.
   * @param {Slot} slot
   */
  textOf(slot) {
    let text = this.ownText(slot);
    if (!text) return text;
    const [earlier, later] = [this.#deletedBeside(slot, -1), this.#deletedBeside(slot, 1)];
    if (!earlier.length && !later.length) return text;
    if (this.edits.of("word").get(slot.id)?.isExact || !parts(text).core) return text;
    if (later.length) text = closeUp(text, later.map(originalOf), "", false).before;
    if (!earlier.length) return text;
    const previous = this.neighbour(slot, -1);
    const isSameRow = earlier[0].line === slot.line && !this.opensRow(slot);
    return closeUp(previous ? this.ownText(previous) : "", earlier.map(originalOf), text, isSameRow)
      .after;
  }

  /**
   * A slot's text as it was written or typed.
   * @param {Slot} slot
   */
  ownText({ id, original }) {
    const { edits } = this;
    const text = edits.of("word").get(id)?.text ?? original;
    const [before, after] = [edits.of("before").get(id), edits.of("after").get(id)];
    return before || after ? join([before ?? "", text, after ?? ""]) : text;
  }

  /** @param {Slot[]} run */
  textOfRun(run) {
    return join(run.map((slot) => this.textOf(slot)));
  }

  /** @param {Slot} slot */
  isChecked(slot) {
    return this.edits.of("word").has(slot.id);
  }

  /** @param {Slot} slot */
  isChanged(slot) {
    return this.textOf(slot) !== slot.original;
  }

  /**
   * Gives a slot the text that the editor decided on, or with no text takes the decision back.
   * @param {Slot} slot
   * @param {string | undefined} text
   */
  decide({ id }, text, isExact = false) {
    const { edits } = this;
    edits.set("word", id, text === undefined ? text : isExact ? { text, isExact } : { text });
    edits.set("before", id, undefined);
    edits.set("after", id, undefined);
  }

  /**
   * Whether a slot opens a line of its cue. Two joined cues start on a line each.
   * @param {Slot} slot
   */
  opensRow(slot) {
    if (!slot.line.margins) return false;
    return (
      this.edits.of("row").get(slot.id) ?? (opensLine(slot) || LINE_BREAK.test(slot.space ?? ""))
    );
  }

  /**
   * Whether the first word of some text is written in lower case anywhere, as a name is not.
   * @param {string} text
   */
  hasInLowerCase(text) {
    const slots = this.concordance.get(keyOf(text.split(" ")[0])) ?? [];
    return slots.some((slot) => /^\p{Ll}/u.test(parts(slot.original).core));
  }

  /**
   * The name that a speaker of the original transcript has now.
   * @param {string} speaker
   */
  nameOf(speaker) {
    return this.edits.of("name").get(speaker) ?? speaker;
  }

  /** The speakers as the original transcript names them, and any that the editor added. */
  speakers() {
    const own = this.lines.map(({ record }) => record.speaker);
    return [
      ...new Set([...own, ...this.edits.of("speaker").values()].flatMap((each) => each || [])),
    ];
  }

  /**
   * The nearest slot with a word, before or after this one, in the same speaker's turn.
   * @param {Slot} slot
   * @param {-1 | 1} step
   */
  neighbour(slot, step) {
    for (let other = this.slots[slot.id + step]; other; other = this.slots[other.id + step]) {
      if (parts(this.ownText(other)).core) return this.#areOneTurn(slot, other) ? other : null;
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

  /**
   * The deleted words on one side of a slot, up to the next word of its turn, in their order.
   * @param {Slot} slot
   * @param {-1 | 1} step
   */
  #deletedBeside(slot, step) {
    const deleted = [];
    for (let other = this.slots[slot.id + step]; other; other = this.slots[other.id + step]) {
      if (this.ownText(other) || !this.#areOneTurn(slot, other)) break;
      const isPassing = !this.edits.of("word").get(other.id)?.isExact;
      if (isPassing && parts(other.original).core) deleted.push(other);
    }
    return step < 0 ? deleted.reverse() : deleted;
  }

  /**
   * @param {Slot} one
   * @param {Slot} other
   */
  #areOneTurn(one, other) {
    return areOneTurn(this.segments.at(one), this.segments.at(other));
  }

  /** @param {LineContent} content */
  #addLine(content) {
    /** @type {Line} */
    const line = { ...content, slots: [] };
    const timed = content.slots.map(heardAt);
    const span = spanOf(content.record, timed);
    const spans = span && timesOf(span, timed);
    const styles = stylesOf(content.slots.map((slot) => slot.word?.text ?? ""));
    content.slots.forEach(
      ({ word, gap, was, change, severity, space, firstScored, goesOnFigure }, index) => {
        const [id, original] = [this.slots.length, untagged(word?.text ?? "")];
        // Slots that all have the same fields are several times faster to go through.
        const slot = {
          id,
          line,
          original,
          bare: keyOf(original),
          span: spans?.[index] ?? null,
          styles: styles[index],
          word,
          gap,
          was,
          change,
          severity,
          space,
          firstScored,
          goesOnFigure,
        };
        line.slots.push(slot);
        this.slots.push(slot);
      },
    );
    return line;
  }
}

/** @param {Slot} slot */
function originalOf(slot) {
  return slot.original;
}
