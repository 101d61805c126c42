// The selection, and all that the editor can do with it. Nothing here draws.

/** @import { Doubt, Order } from "./queue.js" */
/** @import { Match, Options } from "./search.js" */
/** @import { Slot, Transcript } from "./transcript.js" */

import { join, parts } from "../text/words.js";
import { choicesFor } from "./choices.js";
import { occurrencesOf, reword, wording } from "./occurrences.js";
import { Queue } from "./queue.js";
import { keep, remove, restore, retype, revert } from "./rewriting.js";
import { Search } from "./search.js";
import { firstText, lastOf } from "./transcript.js";

export class Editor {
  /** @type {Slot[]} The selection: neighbouring slots of one line. */
  run = [];
  /** @type {Doubt | null} The queue's current doubt. */
  doubt = null;
  /** Whether the selection came from the queue, so that a decision moves on. */
  isInQueue = false;
  /** @type {string | null} What was typed for the selection, and is not yet saved. */
  draft = null;
  /** Whether the next decision is for every occurrence of the selected words. */
  everywhere = false;

  /** @param {Transcript} transcript which has at least one slot */
  constructor(transcript) {
    this.transcript = transcript;
    this.edits = transcript.edits;
    this.queue = new Queue(transcript);
    this.search = new Search(transcript);
    this.select([transcript.slots[0]]);
    this.visitOpen();
  }

  get text() {
    return this.transcript.textOfRun(this.run);
  }

  get choices() {
    return choicesFor(this.transcript, this.run);
  }

  get occurrences() {
    return occurrencesOf(this.transcript, this.run);
  }

  /** Whether the selection holds a change by `asrconf fix` that still stands. */
  get canRevert() {
    /** @param {Slot} slot */
    const stands = (slot) => this.transcript.textOf(slot) !== firstText(slot);
    return this.run.some((slot) => slot.change !== undefined && stands(slot));
  }

  get canRestore() {
    return this.run.some((slot) => this.edits.get(slot.key).text !== null);
  }

  /**
   * Selects slots. What was typed for the last selection is saved.
   * @param {Slot[]} run
   */
  select(run) {
    this.saveDraft();
    this.run = run;
    this.isInQueue = false;
    this.everywhere = false;
  }

  /**
   * Selects a slot, with the rest of its doubt.
   * @param {Slot} slot
   */
  pick(slot) {
    const doubt = this.queue.doubtAt(slot);
    this.select(doubt?.run ?? [slot]);
    this.doubt = doubt ?? this.doubt;
  }

  /** @param {Doubt} doubt */
  visit(doubt) {
    this.pick(doubt.run[0]);
    this.isInQueue = true;
  }

  /** Goes to the next doubt that is still to settle, if there is one. */
  visitOpen() {
    const open = this.queue.openAfter(this.doubt);
    if (open) this.visit(open);
  }

  /** Moves on if the current doubt was settled elsewhere, as before a reload. */
  resume() {
    if (this.doubt && this.queue.isSettled(this.doubt)) this.#moveOn();
  }

  /**
   * Goes down or up the queue. From a word outside it, down goes back to where the editor left it.
   * @param {-1 | 1} step
   */
  stepQueue(step) {
    this.saveDraft();
    const { doubts, order } = this.queue;
    const hasLeft = !this.doubt?.run.some((slot) => this.run.includes(slot));
    let doubt = this.doubt && doubts[doubts.indexOf(this.doubt) + step];
    if (hasLeft && order === "time") {
      const later = doubts.find(({ run }) => run[0].id > this.run[0].id);
      doubt = (step > 0 ? later : doubts.findLast(({ run }) => run[0].id < this.run[0].id)) ?? null;
    } else if (hasLeft) doubt = this.doubt ?? doubts[0];
    if (doubt) this.visit(doubt);
  }

  /**
   * Selects the word before or after the selection.
   * @param {-1 | 1} step
   */
  stepWord(step) {
    const edge = step < 0 ? this.run[0] : lastOf(this.run);
    this.select([this.transcript.slots[edge.id + step] ?? edge]);
  }

  /**
   * Takes in the word before or after the selection.
   * @param {-1 | 1} step
   */
  widen(step) {
    const edge = step < 0 ? this.run[0] : lastOf(this.run);
    this.extendTo(this.transcript.slots[edge.id + step] ?? edge);
  }

  /**
   * Takes in all words up to this one, as far as the selection's line goes.
   * @param {Slot} slot
   */
  extendTo(slot) {
    this.saveDraft();
    const ids = [...this.#place(), slot.id];
    const [first, last] = [Math.min(...ids), Math.max(...ids)];
    this.run = this.run[0].line.slots.filter(({ id }) => first <= id && id <= last);
  }

  /**
   * Builds the queue anew. In order of time the editor keeps their place, where that still exists.
   * @param {number | null} threshold
   * @param {Order} order
   */
  arrange(threshold, order) {
    this.saveDraft();
    // A higher threshold may put graver doubts before the current one.
    const startsOver = order !== this.queue.order || order === "meaning";
    this.queue.arrange(threshold, order);
    const same = this.doubt?.run.map((slot) => this.queue.doubtAt(slot)).find(Boolean);
    this.doubt = startsOver ? null : (same ?? null);
    if (!this.doubt || this.queue.isSettled(this.doubt)) this.visitOpen();
    else if (this.isInQueue) this.visit(this.doubt);
  }

  /** Saves what was typed, or else keeps the selection as it stands. */
  confirm() {
    if (!this.saveDraft()) this.#write(this.text, true);
    this.#moveOn();
  }

  /** @param {number} index of one of the choices */
  choose(index) {
    const choice = this.choices[index];
    if (choice === undefined) return;
    this.draft = null;
    this.#write(choice, false);
    this.#moveOn();
  }

  remove() {
    this.draft = null;
    this.#step(() => {
      for (const run of [this.run, ...this.#others()]) remove(this.transcript, run);
    });
    this.#moveOn();
  }

  /** Reverts a change by `asrconf fix`, or else takes back the editor's own edits. */
  revert() {
    this.draft = null;
    if (this.canRevert) {
      this.#step(() => revert(this.transcript, this.run));
      this.#moveOn();
    } else this.#step(() => restore(this.transcript, this.run));
  }

  /** Saves what was typed, and tells whether that was a change. */
  saveDraft() {
    const typed = this.typed();
    this.draft = null;
    if (typed === this.text) return false;
    this.#write(typed, true);
    return true;
  }

  /** The text that saving would write. */
  typed() {
    if (this.draft === null) return this.text;
    // Typing replaces the words and leaves their punctuation, which people then type as well.
    const [text, { trail }] = [this.draft.trim(), parts(this.text)];
    const isDoubled = trail && text.endsWith(trail + trail) && !text.endsWith(trail.repeat(3));
    return isDoubled ? text.slice(0, -trail.length) : text;
  }

  /** What the other occurrences would get, if the editor saved now. */
  wording() {
    return wording(this.#original(), this.typed());
  }

  /**
   * @param {Match[]} matches
   * @param {string} replacement
   * @param {Options} options
   */
  replace(matches, replacement, options) {
    if (!matches.length) return;
    this.select(matches[0].run);
    this.#step(() => this.search.replace(matches, replacement.trim(), options));
  }

  /**
   * @param {string} speaker as the original transcript names them
   * @param {string} name
   */
  rename(speaker, name) {
    const tidy = name.trim().replace(/\s+/g, " ");
    if (tidy) this.#step(() => this.transcript.rename(speaker, tidy));
  }

  undo() {
    this.saveDraft();
    this.#show(this.edits.undo());
  }

  redo() {
    this.saveDraft();
    this.#show(this.edits.redo());
  }

  /**
   * @param {string} text
   * @param {boolean} isTyped
   */
  #write(text, isTyped) {
    const { transcript, run } = this;
    const [others, words] = [this.#others(), wording(this.#original(), text)];
    // An alternative's capital may only be that of its sentence, unless a glossary gave it.
    const offered = run.flatMap((slot) => slot.word?.alternatives ?? []);
    const isTerm = offered.some((term) => /\p{Lu}/u.test(term) && text.includes(term));
    const keepsCase = isTyped || isTerm || !transcript.startsSentence(run[0]);
    this.#step(() => {
      if (text === this.text) keep(transcript, run);
      else retype(transcript, run, text);
      for (const other of others) {
        if (text === this.#original()) keep(transcript, other);
        else reword(transcript, other, words, keepsCase);
      }
    });
  }

  #original() {
    return join(this.run.map((slot) => slot.original));
  }

  #others() {
    return this.everywhere ? this.occurrences : [];
  }

  /** @param {() => void} action */
  #step(action) {
    this.edits.step(this.#place(), action);
    this.everywhere = false;
  }

  /** @returns {[number, number]} */
  #place() {
    return [this.run[0].id, lastOf(this.run).id];
  }

  #moveOn() {
    if (this.isInQueue) this.visitOpen();
  }

  /** @param {[number, number] | null} place */
  #show(place) {
    if (!place) return;
    const run = this.transcript.slots.slice(place[0], place[1] + 1);
    const doubt = run.map((slot) => this.queue.doubtAt(slot)).find(Boolean);
    if (doubt) this.visit(doubt);
    else this.select(run);
    this.run = run;
  }
}
