// Keeping edits in the browser.
//
// Each edit has a storage key of its own, so two tabs cannot overwrite each other's work.

/** @import { Edit } from "./edits.js" */
/** @import { Transcript } from "./transcript.js" */

import { untagged } from "../text/markup.js";
import { isEdit } from "./edits.js";

// Steps that can still be undone after a reload.
const KEPT_STEPS = 100;

/** @typedef {() => Storage} Area Even naming a storage area throws where it is blocked. */

export class Store {
  /** @type {Set<string>} The keys of edits that the browser refused to keep. */
  unsaved = new Set();

  /**
   * Brings back the stored edits, and stores those to come.
   * @param {Transcript} transcript
   * @param {Area} local shared by all tabs
   * @param {Area} session this tab's own
   */
  constructor(transcript, local, session) {
    this.edits = transcript.edits;
    this.prefix = `asrconf-review-2-${transcript.content.key}`;
    this.local = local;
    this.session = session;
    const first = read(local, `asrconf-review-1-${transcript.content.firstKey}`);
    this.edits.merge(firstReleaseEdits(transcript, first?.decisions), false);
    this.refresh();
    const history = read(session, `${this.prefix}-history`);
    // Without the edits, their steps would have nothing to take back.
    if (history && this.edits.all.size) Object.assign(this.edits, history);
    this.edits.listeners.push((keys, isOwn) => isOwn && this.#save(keys));
  }

  /** Takes in all stored edits. */
  refresh() {
    this.takeIn(namesIn(this.local));
  }

  /**
   * Takes in the edits under these storage keys, which another tab may have written.
   * @param {string[]} names
   */
  takeIn(names) {
    /** @type {[string, Edit][]} */
    const stored = [];
    for (const name of names.filter((each) => each.startsWith(`${this.prefix}:`))) {
      const edit = read(this.local, name);
      if (isEdit(edit)) stored.push([name.slice(this.prefix.length + 1), edit]);
    }
    return this.edits.merge(stored, false);
  }

  /** Stores this tab's undo history, for after a reload. */
  saveHistory() {
    const { past, future } = this.edits;
    const history = { past: past.slice(-KEPT_STEPS), future: future.slice(-KEPT_STEPS) };
    write(this.session, `${this.prefix}-history`, history);
  }

  /** Removes and returns what this tab had typed and not saved when it was hidden. */
  takeDraft() {
    const draft = read(this.session, `${this.prefix}-draft`);
    this.saveDraft(null);
    return draft ?? {};
  }

  /** @param {{text: string | null, slots: number[]} | null} draft */
  saveDraft(draft) {
    write(this.session, `${this.prefix}-draft`, draft);
  }

  /** The settings that were last saved for this transcript. */
  readSettings() {
    return read(this.local, `${this.prefix}-settings`) ?? {};
  }

  /** @param {object} settings */
  saveSettings(settings) {
    write(this.local, `${this.prefix}-settings`, settings);
  }

  /** @param {string[]} keys */
  #save(keys) {
    for (const key of keys) this.unsaved.add(key);
    // Those that were refused before are tried again, since room may have been made.
    for (const key of this.unsaved) {
      if (!write(this.local, `${this.prefix}:${key}`, this.edits.all.get(key))) return;
      this.unsaved.delete(key);
    }
  }
}

/**
 * The first release's decisions as edits, older than any other. Its slots were words and gaps.
 * @param {Transcript} transcript
 * @param {unknown} decisions pairs of a slot's index and its text
 */
function firstReleaseEdits(transcript, decisions) {
  /** @type {[string, Edit][]} */
  const edits = [];
  if (!Array.isArray(decisions)) return edits;
  const slots = transcript.slots.filter((slot) => slot.word || slot.gap);
  for (const [index, text] of decisions.filter(Array.isArray)) {
    if (!slots[index] || typeof text !== "string") continue;
    edits.push([slots[index].key, { text: untagged(text), checked: true, time: 0 }]);
  }
  return edits;
}

/** @param {Area} area */
function namesIn(area) {
  try {
    return Object.keys(area());
  } catch {
    return [];
  }
}

/**
 * A stored value, or null if it is missing, damaged or out of reach.
 * @param {Area} area
 * @param {string} name
 */
function read(area, name) {
  try {
    return JSON.parse(area().getItem(name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Stores a value, and tells whether the browser took it.
 * @param {Area} area
 * @param {string} name
 * @param {unknown} value
 */
function write(area, name, value) {
  try {
    area().setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
