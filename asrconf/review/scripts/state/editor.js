// The selection, and all that the editor can do with it. Nothing here draws.

/** @import { Anchored } from "./anchors.js" */
/** @import { Pending } from "./merging.js" */
/** @import { Doubt, Order } from "./queue.js" */
/** @import { Match, Options } from "./search.js" */
/** @import { Slot, Transcript } from "./transcript.js" */

import { join } from "../text/words.js";
import { choicesFor } from "./choices.js";
import { merge, pendingOf, runOf, settle } from "./merging.js";
import { occurrencesOf, reword, wording } from "./occurrences.js";
import { Queue } from "./queue.js";
import { faultsOf, rightTimesOf } from "./readability.js";
import * as restructuring from "./restructuring.js";
import { keep, remove, restore, retype, revert } from "./rewriting.js";
import { Search } from "./search.js";
import { firstText, lastOf } from "./slots.js";
import { meant } from "./typing.js";

export class Editor {
  /** @type {Slot[]} The selection: neighbouring slots of one recording. */
  run = [];
  /** @type {Doubt | null} The queue's current doubt. */
  doubt = null;
  /** Whether the selection came from the queue, so that a decision moves on. */
  isInQueue = false;
  /** @type {string | null} What was typed for the selection, and is not yet saved. */
  draft = null;
  /** Whether the draft is only what the scorers heard in a gap, which nobody has typed over. */
  isSuggested = false;
  /** @type {{query: string, options: Options} | null} The search that the selection came from. */
  finding = null;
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

  /** The cue, or the turn or line, in which the selection starts. */
  get segment() {
    return this.transcript.segments.at(this.run[0]);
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
    return this.run.some(
      (slot) => this.transcript.isChecked(slot) || this.transcript.ownText(slot) !== slot.original,
    );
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
    this.finding = null;
  }

  /**
   * Selects the slots from one to another, as far as the first one's recording goes.
   * @param {Slot} from
   * @param {Slot} to
   */
  selectBetween(from, to) {
    const { slots } = this.transcript;
    const step = to.id < from.id ? -1 : 1;
    let end = from.id;
    while (end !== to.id && slots[end + step].line.source === from.line.source) end += step;
    this.select(slots.slice(Math.min(from.id, end), Math.max(from.id, end) + 1));
  }

  /**
   * Selects the next match of a search, going round at the end, and tells whether there is one.
   * @param {string} query
   * @param {Options} options
   */
  findNext(query, options) {
    this.saveDraft();
    const matches = this.search.find(query, options);
    const match = matches.find(({ run }) => run[0].id > this.run[0].id) ?? matches[0];
    if (match) this.select(match.run);
    this.finding = match ? { query, options } : null;
    return Boolean(match);
  }

  /** Selects the start of the next cue that is hard to read, and tells whether there is one. */
  visitFaultyCue() {
    const { all } = this.transcript.segments;
    const next = all.indexOf(this.segment) + 1;
    const round = [...all.slice(next), ...all.slice(0, next)];
    const cue = round.find((segment) => faultsOf(this.transcript, segment).length);
    if (cue) this.select([cue.slots[0]]);
    return Boolean(cue);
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
   * Takes in all words up to this one, as far as the selection's recording goes.
   * @param {Slot} slot
   */
  extendTo(slot) {
    const { isInQueue, run } = this;
    if (slot.id < run[0].id) this.selectBetween(lastOf(run), slot);
    else this.selectBetween(run[0], slot.id > lastOf(run).id ? slot : lastOf(run));
    this.isInQueue = isInQueue;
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

  /**
   * Saves what was typed, or else keeps the selection as it stands. A match of a search is not
   * kept, since finding a word says nothing about whether it is right.
   */
  confirm() {
    this.isSuggested = false;
    const isTyped = this.saveDraft();
    if (this.finding && !isTyped) this.findNext(this.finding.query, this.finding.options);
    else {
      if (!isTyped) this.#write(this.text, true);
      this.#moveOn();
    }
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
    const [isChange, runs] = [this.canRevert, [this.run, ...this.#others()]];
    this.#step(() => {
      for (const run of runs) (isChange ? revert : restore)(this.transcript, run);
    });
    if (isChange) this.#moveOn();
  }

  /** Saves what was typed, and tells whether that was a change. */
  saveDraft() {
    const typed = this.isSuggested ? this.text : this.typed();
    this.draft = null;
    this.isSuggested = false;
    if (typed === this.text) return false;
    this.#write(typed, true);
    return true;
  }

  /** The text that saving would write. */
  typed() {
    return this.draft === null ? this.text : meant(this.transcript, this.run, this.draft);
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
    if (tidy) this.#step(() => this.edits.set("name", speaker, tidy));
  }

  /**
   * Gives words to the speaker of this name, who may be a new one.
   * @param {string} name
   * @param {Slot[]} run
   */
  give(name, run = this.run) {
    const { transcript } = this;
    const [speakers, tidy] = [transcript.speakers(), name.trim().replace(/\s+/g, " ")];
    if (!tidy) return;
    const known = speakers.find((each) => transcript.nameOf(each) === tidy);
    // A speaker who was renamed is still known by their first name, so a new one needs another.
    let speaker = known ?? tidy;
    while (!known && speakers.includes(speaker)) speaker += "+";
    this.#restructure(() => {
      if (transcript.nameOf(speaker) !== tidy) this.edits.set("name", speaker, tidy);
      restructuring.give(transcript, run, speaker);
    });
  }

  /** Starts a new cue or turn at the selection. */
  split() {
    this.#restructure(() => restructuring.split(this.transcript, this.run[0]));
  }

  /** Joins the selected cues or turns, or the one that holds the selection to the one before. */
  join() {
    this.#restructure(() => restructuring.join(this.transcript, this.run));
  }

  /** Starts a new line of the cue at the selection, or takes away the line break there. */
  toggleRow() {
    const [slot] = this.run;
    if (!slot.line.margins || slot === this.segment.slots[0]) return;
    this.#restructure(() =>
      restructuring.setRow(this.transcript, slot, !this.transcript.opensRow(slot)),
    );
  }

  /** @param {{start?: number, end?: number}} times for the selection's segment */
  retime(times) {
    this.#restructure(() => restructuring.retime(this.transcript, this.segment, times));
  }

  /** Moves segments to where they belong, which are the selected ones unless others are given. */
  fitToSpeech(segments = this.transcript.segments.over(this.run)) {
    const { transcript } = this;
    this.#restructure(() => {
      const times = segments.map((segment) => rightTimesOf(transcript, segment));
      segments.forEach((segment, index) => {
        restructuring.retime(transcript, segment, times[index]);
      });
    });
  }

  /**
   * Adds edits from a file as one step, and counts what became of them.
   * @param {Anchored[]} edits
   * @param {string} origin the file's name
   */
  load(edits, origin) {
    this.saveDraft();
    const { anchors } = this.transcript;
    const steps = this.edits.past.length;
    this.#step(() => merge(this.transcript, this.edits, edits, origin));
    const writes = this.edits.past[steps]?.writes.filter(({ kind }) => kind !== "pending") ?? [];
    const pending = pendingOf(this.transcript);
    const conflicts = pending.filter((each) => each.writes).length;
    this.resume();
    const added = new Set(writes.map((write) => anchors.groupOf(write))).size;
    return { added, conflicts, lost: pending.length - conflicts };
  }

  /**
   * Takes pending edits, or forgets them.
   * @param {Pending[]} chosen
   * @param {boolean} isTaken
   */
  settle(chosen, isTaken) {
    const run = runOf(this.transcript, chosen[0]);
    if (run.length) this.selectBetween(run[0], lastOf(run));
    this.#step(() => {
      for (const pending of chosen) settle(this.transcript, pending, isTaken);
    });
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
    const isKept = text === this.text;
    const [others, words] = [this.#others(), wording(this.#original(), text)];
    // An alternative's capital may only be that of its sentence, unless a glossary gave it.
    const offered = run.flatMap((slot) => slot.word?.alternatives ?? []);
    const isTerm = offered.some((term) => /\p{Lu}/u.test(term) && text.includes(term));
    const keepsCase = isTyped || isTerm || !transcript.startsSentence(run[0]);
    this.#step(() => {
      if (isKept) keep(transcript, run);
      else retype(transcript, run, text);
      for (const other of others) {
        if (isKept && join(run.map((slot) => transcript.ownText(slot))) === this.#original())
          keep(transcript, other);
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
  #restructure(action) {
    this.saveDraft();
    this.#step(action);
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
