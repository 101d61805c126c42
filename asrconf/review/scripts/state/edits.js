// What the editor has changed, with undo and redo.
//
// An edit has a kind and an id, which is a slot's for most kinds. An edit that is taken back is
// gone. `anchors.js` ties edits to the recording, so that they can leave this page.

/** @import { Anchored } from "./anchors.js" */

/**
 * A slot's text as a person decided it. If it `isExact`, it passes on no punctuation when it is
 * empty, and takes none from deleted neighbours when it is not.
 * @typedef {{text: string, isExact?: boolean}} Decision
 *
 * @typedef {object} Values
 * @property {Decision} word
 * @property {string} before words that filled a gap before a slot, where this page has no gap
 * @property {string} after the same after a slot
 * @property {boolean} cut whether a cue or a turn starts at a slot
 * @property {boolean} row whether a new line of its cue does
 * @property {string} speaker of the segment that starts at a slot
 * @property {number} start of the segment that starts at a slot
 * @property {number} end of the segment that ends at a slot
 * @property {string} name of the speaker that is its id
 * @property {Anchored} pending an edit that has no place here, or that contradicts another
 *
 * @typedef {keyof Values} Kind
 * @typedef {{kind: Kind, id: number | string}} Cell
 * @typedef {Cell & {value: any}} Write with no value, it takes the edit away
 * @typedef {{place: [number, number], writes: (Write & {was: any})[]}} Step
 * @typedef {(cells: Cell[], isOwn: boolean) => void} Listener
 */

/** @type {Kind[]} The kinds that shape segments. */
export const STRUCTURE = ["cut", "speaker", "start", "end"];
/** @type {Kind[]} */
const KINDS = ["word", "before", "after", "row", ...STRUCTURE, "name", "pending"];

export class Edits {
  /** @type {Step[]} Each has the `place` of the slots to show when it is undone. */
  past = [];
  /** @type {Step[]} */
  future = [];
  /** @type {Listener[]} */
  listeners = [];
  /** Counts the changes of structure, so that segments are worked out only when they must be. */
  structureVersion = 0;
  /** @type {Record<string, Map<number | string, any>>} */
  #values = Object.fromEntries(KINDS.map((kind) => [kind, new Map()]));
  /** @type {Step["writes"]} */
  #writes = [];

  /**
   * All edits of a kind, by their ids.
   * @template {Kind} K
   * @param {K} kind
   * @returns {Map<number | string, Values[K]>}
   */
  of(kind) {
    return this.#values[kind];
  }

  /** @returns {Write[]} */
  all() {
    return KINDS.flatMap((kind) => [...this.of(kind)].map(([id, value]) => ({ kind, id, value })));
  }

  /**
   * Makes one edit of a step.
   * @template {Kind} K
   * @param {K} kind
   * @param {number | string} id
   * @param {Values[K] | undefined} value
   */
  set(kind, id, value) {
    const was = this.of(kind).get(id);
    if (areSame(was, value)) return;
    this.#writes.push({ kind, id, value, was });
    this.#put({ kind, id, value });
  }

  /**
   * Runs an action, whose edits are then undone together.
   * @param {[number, number]} place
   * @param {() => void} action
   */
  step(place, action) {
    action();
    const writes = this.#writes.splice(0);
    if (!writes.length) return;
    this.past.push({ place, writes });
    this.future = [];
    this.#tell(writes, true);
  }

  /** Takes back the last step, and returns its place. */
  undo() {
    return this.#reverse(this.past, this.future);
  }

  /** Repeats the last step that was taken back, and returns its place. */
  redo() {
    return this.#reverse(this.future, this.past);
  }

  /**
   * Takes in edits that were made elsewhere. They are no step of this tab's.
   * @param {Write[]} writes
   * @param {boolean} isOwn whether this tab has to store them
   */
  takeIn(writes, isOwn) {
    const news = writes.filter(({ kind, id, value }) => !areSame(this.of(kind).get(id), value));
    for (const write of news) this.#put(write);
    if (news.length) this.#tell(news, isOwn);
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   */
  #reverse(from, to) {
    const step = from.pop();
    if (!step) return null;
    const writes = [];
    for (const { kind, id, value, was } of [...step.writes].reverse()) {
      // What another tab has decided since is not ours to take back.
      if (!areSame(this.of(kind).get(id), value)) continue;
      writes.push({ kind, id, value: was, was: value });
      this.#put({ kind, id, value: was });
    }
    to.push({ place: step.place, writes });
    this.#tell(writes, true);
    return step.place;
  }

  /** @param {Write} write */
  #put({ kind, id, value }) {
    if (value === undefined) this.of(kind).delete(id);
    else this.of(kind).set(id, value);
    if (STRUCTURE.includes(kind)) this.structureVersion++;
  }

  /**
   * @param {Cell[]} cells
   * @param {boolean} isOwn
   */
  #tell(cells, isOwn) {
    for (const listener of this.listeners) listener(cells, isOwn);
  }
}

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export function areSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}
