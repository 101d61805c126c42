// What the editor has changed, with undo and redo.
//
// Each slot and each speaker has at most one edit. Edits from another tab or machine are merged
// one by one, and the later of two wins.

/**
 * `text` is null once an edit is taken back. A word whose punctuation changed only because its
 * neighbour was deleted is not `checked`.
 * @typedef {{text: string | null, checked: boolean}} Value
 * @typedef {Value & {time: number}} Edit
 * @typedef {{key: string, before: Value, after: Value}} Write
 * @typedef {{place: [number, number], writes: Write[]}} Step `place` is the slots to show again
 * @typedef {(keys: string[], isOwn: boolean) => void} Listener
 */

/** @type {Value} */
export const UNEDITED = { text: null, checked: false };

export class Edits {
  /** @type {Map<string, Edit>} */
  all = new Map();
  /** @type {Step[]} */
  past = [];
  /** @type {Step[]} */
  future = [];
  /** @type {Listener[]} */
  listeners = [];
  /** @type {Write[]} */
  #writes = [];

  /**
   * @param {string} key
   * @returns {Value}
   */
  get(key) {
    return this.all.get(key) ?? UNEDITED;
  }

  /**
   * Makes one edit of a step.
   * @param {string} key
   * @param {Value} after
   */
  set(key, after) {
    const before = this.get(key);
    if (areSame(before, after)) return;
    this.#writes.push({ key, before, after });
    this.#stamp(key, after);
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
   * Takes in the edits that are later than ours. Returns how many were.
   * @param {[string, Edit][]} edits
   * @param {boolean} isOwn whether they are this tab's to store
   */
  merge(edits, isOwn) {
    const later = edits.filter(([key, edit]) => edit.time > (this.all.get(key)?.time ?? -1));
    for (const [key, edit] of later) this.all.set(key, edit);
    const written = later.map(([key]) => ({ key }));
    this.#tell(written, isOwn);
    return later.length;
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   */
  #reverse(from, to) {
    const step = from.pop();
    if (!step) return null;
    const writes = [];
    for (const { key, before, after } of [...step.writes].reverse()) {
      // What another tab has decided since is not ours to take back.
      if (!areSame(this.get(key), after)) continue;
      this.#stamp(key, before);
      writes.push({ key, before: after, after: before });
    }
    to.push({ place: step.place, writes });
    this.#tell(writes, true);
    return step.place;
  }

  /**
   * @param {string} key
   * @param {Value} value
   */
  #stamp(key, { text, checked }) {
    // The edit that it replaces may come from a machine whose clock is ahead.
    const time = Math.max(Date.now(), (this.all.get(key)?.time ?? 0) + 1);
    this.all.set(key, { text, checked, time });
  }

  /**
   * @param {{key: string}[]} writes
   * @param {boolean} isOwn
   */
  #tell(writes, isOwn) {
    const keys = writes.map(({ key }) => key);
    for (const listener of this.listeners) listener(keys, isOwn);
  }
}

/**
 * Whether something that was stored is an edit.
 * @param {any} stored
 * @returns {stored is Edit}
 */
export function isEdit(stored) {
  const hasText = stored?.text === null || typeof stored?.text === "string";
  return hasText && typeof stored.checked === "boolean" && Number.isFinite(stored.time);
}

/**
 * @param {Value} one
 * @param {Value} other
 */
function areSame(one, other) {
  return one.text === other.text && one.checked === other.checked;
}
