// Keeping edits in the browser.
//
// Each edit is an item of its own, so two tabs cannot overwrite each other's work. An item's name
// holds its recording's id, by which any page of that recording finds it.

/** @import { Anchored } from "./anchors.js" */
/** @import { Cell } from "./edits.js" */
/** @import { Transcript } from "./transcript.js" */

import { isAnchored } from "./anchors.js";
import { fromDecisions, fromSlotEdits } from "./earlier.js";
import { Edits } from "./edits.js";
import { merge } from "./merging.js";

const PREFIX = "asrconf-review-3";
// Steps that can still be undone after a reload.
const KEPT_STEPS = 100;

/** @typedef {() => Storage} Area Even naming a storage area throws where it is blocked. */

export class Store {
  /** @type {Map<string, Cell>} By their groups, the edits that the browser refused to keep. */
  unsaved = new Map();
  /** @type {Map<string, Cell[]>} By its name, the cells that each stored item fills. */
  #cells = new Map();
  /** @type {Map<string, string[]>} By group, the names of the items that fill it. */
  #names = new Map();
  #lastTime = 0;

  /**
   * Brings back the stored edits, and stores those to come.
   * @param {Transcript} transcript
   * @param {Area} local shared by all tabs
   * @param {Area} session this tab's own
   */
  constructor(transcript, local, session) {
    this.transcript = transcript;
    this.edits = transcript.edits;
    /** What belongs to this very page, such as the place in it, is stored under this name. */
    this.page = `asrconf-review-2-${transcript.content.key}`;
    this.local = local;
    this.session = session;
    this.edits.listeners.push((cells, isOwn) => isOwn && this.#save(cells));
    this.#readAll();
    if (!read(local, `${this.page}-opened`)) this.#takeOverEarlierReleases();
    Object.assign(this.edits, read(session, `${this.page}-steps`));
  }

  /** Takes in what other tabs have stored. */
  refresh() {
    if (read(this.local, `${this.page}-opened`)) this.#readAll();
    else {
      // The storage was cleared, which is no reason to forget what is on the screen.
      this.#save(this.edits.all());
      if (!this.unsaved.size) write(this.local, `${this.page}-opened`, true);
    }
  }

  /** @param {string} name of a stored item */
  isEdit(name) {
    const [prefix, recording] = name.split(":");
    return prefix === PREFIX && this.transcript.anchors.recordings.has(recording);
  }

  /** Stores this tab's undo history, for after a reload. */
  saveHistory() {
    const { past, future } = this.edits;
    const history = { past: past.slice(-KEPT_STEPS), future: future.slice(-KEPT_STEPS) };
    // Steps that are out of date must not stay in place of those that do not fit.
    if (!write(this.session, `${this.page}-steps`, history))
      write(this.session, `${this.page}-steps`, {});
  }

  /** Removes and returns what this tab had typed and not saved when it was hidden. */
  takeDraft() {
    const draft = read(this.session, `${this.page}-draft`);
    this.saveDraft(null);
    return draft ?? {};
  }

  /** @param {{text: string | null, slots: number[]} | null} draft */
  saveDraft(draft) {
    write(this.session, `${this.page}-draft`, draft);
  }

  /** The settings that were last saved for this page. */
  readSettings() {
    return read(this.local, `${this.page}-settings`) ?? {};
  }

  /** @param {object} settings */
  saveSettings(settings) {
    write(this.local, `${this.page}-settings`, settings);
  }

  #readAll() {
    const { transcript, edits } = this;
    // Of two edits of one place, the later stands and the other is pending.
    const names = namesIn(this.local)
      .filter((name) => this.isEdit(name))
      .sort()
      .reverse();
    /** @type {{name: string, edit: Anchored}[]} */
    const items = names
      .map((name) => ({ name, edit: read(this.local, name) }))
      .filter(({ edit }) => isAnchored(edit));
    const stored = new Edits();
    const cells = merge(
      transcript,
      stored,
      items.map(({ edit }) => edit),
      "another tab",
    );
    this.#cells.clear();
    this.#names.clear();
    for (const [index, { name }] of items.entries()) this.#link(name, cells[index]);
    const gone = edits.all().filter(({ kind, id }) => !stored.of(kind).has(id));
    const writes = [...gone.map((cell) => ({ ...cell, value: undefined })), ...stored.all()];
    edits.takeIn(
      writes.filter((cell) => !this.unsaved.has(transcript.anchors.groupOf(cell))),
      false,
    );
  }

  /** Their items stay as they are, since an earlier page may still be in use. */
  #takeOverEarlierReleases() {
    const { transcript, local, page } = this;
    const first = read(local, `asrconf-review-1-${transcript.content.firstKey}`);
    const names = namesIn(local).filter((name) => name.startsWith(`${page}:`));
    const second = names.map((name) => [name.slice(page.length + 1), read(local, name)]);
    const earlier = fromSlotEdits(transcript, {
      ...fromDecisions(transcript, first?.decisions),
      ...Object.fromEntries(second),
    });
    const all = new Edits();
    all.takeIn(this.edits.all(), false);
    merge(transcript, all, earlier, "an earlier page");
    this.edits.takeIn(all.all(), true);
    if (!this.unsaved.size) write(local, `${page}-opened`, true);
  }

  /** @param {Cell[]} changed */
  #save(changed) {
    const { anchors } = this.transcript;
    // Those that were refused before are tried again, since room may have been made.
    const due = this.unsaved;
    for (const cell of changed) due.set(anchors.groupOf(cell), cell);
    // An item that came from another page may fill several groups, which then all need their own.
    for (const group of due.keys()) {
      const cells = (this.#names.get(group) ?? []).flatMap((name) => this.#cells.get(name) ?? []);
      for (const cell of cells) due.set(anchors.groupOf(cell), cell);
    }
    for (const [group, cell] of due) {
      const [edit, stale] = [anchors.anchor(this.edits, cell), this.#names.get(group) ?? []];
      const name = edit && this.#newName(edit.recording);
      if (name && !write(this.local, name, edit)) return;
      for (const each of stale) {
        remove(this.local, each);
        this.#cells.delete(each);
      }
      this.#names.delete(group);
      if (name) this.#link(name, [cell]);
      due.delete(group);
    }
  }

  /**
   * @param {string} name
   * @param {Cell[]} cells
   */
  #link(name, cells) {
    this.#cells.set(name, cells);
    for (const group of new Set(cells.map((cell) => this.transcript.anchors.groupOf(cell)))) {
      this.#names.set(group, [...(this.#names.get(group) ?? []), name]);
    }
  }

  /**
   * A name that no other tab takes, and that sorts after those of earlier edits.
   * @param {string} recording
   */
  #newName(recording) {
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
    return `${PREFIX}:${recording}:${this.#lastTime}-${Math.random().toString(36).slice(2, 8)}`;
  }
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

/**
 * @param {Area} area
 * @param {string} name
 */
function remove(area, name) {
  try {
    area().removeItem(name);
  } catch {
    // A blocked storage has nothing to remove.
  }
}
