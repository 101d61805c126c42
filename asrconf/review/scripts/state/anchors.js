// Tying edits to the recording, so that they find their places in any page of it.
//
// A slot's id means nothing outside its page. So a stored edit names its recording, its time, the
// word that it replaced and the words around that. All of these are the words from before
// `asrconf fix`. An edit of a gap, or of words that `fix` added, lies between two such words.

/** @import { Cell, Decision, Edits, Kind, Write } from "./edits.js" */
/** @import { Place } from "./places.js" */
/** @import { Slot, Transcript } from "./transcript.js" */

import { join, keyOf, split } from "../text/words.js";
import { areSame } from "./edits.js";
import { Places } from "./places.js";
import { closesLine, opensLine } from "./segments.js";
import { firstText, scoredWord } from "./slots.js";

/**
 * An edit as it is stored.
 * @typedef {object} Anchored
 * @property {string} recording its id
 * @property {Exclude<Kind, "before" | "after" | "pending"> | "gap"} kind
 * @property {Place} [place] which only the new name of a speaker lacks
 * @property {string[]} shown the text of its slots before the edit, or the speaker's old name
 * @property {any} value a `Filling` for a gap, and else as in `Edits`
 * @property {number} [offset] of its slot among those between two words
 * @property {boolean} [isAtEdge] whether its slot opened or closed a line
 * @property {string} [rival] where it came from, if it contradicts another edit
 *
 * @typedef {object} Filling
 * @property {string} text all that stands between the two words
 * @property {"before" | "after"} side whether it is in the line of the next word, or of the last
 * @property {(Decision | null)[]} slots
 */

/** @type {Decision} */
const GONE = { text: "", isExact: true };
/** @type {Record<string, (value: any) => boolean>} */
const IS_VALUE = {
  word: (value) => isText(value?.text),
  gap: (value) =>
    isText(value?.text) &&
    ["before", "after"].includes(value.side) &&
    Array.isArray(value.slots) &&
    value.slots.every((/** @type {any} */ each) => each === null || isText(each?.text)),
  cut: (value) => typeof value === "boolean",
  row: (value) => typeof value === "boolean",
  speaker: isText,
  start: Number.isFinite,
  end: Number.isFinite,
  name: isText,
};

export class Anchors {
  /** @param {Transcript} transcript */
  constructor(transcript) {
    this.transcript = transcript;
    /** @type {Map<string, Places>} By the recording's id. */
    this.recordings = new Map(transcript.content.sources.map(({ id }) => [id, new Places()]));
    for (const slot of transcript.slots) this.#placesOf(slot).add(slot);
  }

  /**
   * A name that the cells of one stored edit share.
   * @param {Cell} cell
   */
  groupOf({ kind, id }) {
    const slot = this.transcript.slots[Number(id)];
    const isBetween = kind === "before" || kind === "after" || (kind === "word" && !hasWord(slot));
    if (!isBetween) return `${kind}:${id}`;
    return `gap:${slot.line.source}:${this.#placesOf(slot).indexOf(slot) + Number(kind === "after")}`;
  }

  /**
   * All edits, as they are stored.
   * @param {Edits} edits
   */
  anchorAll(edits) {
    const groups = new Map(edits.all().map((cell) => [this.groupOf(cell), cell]));
    return [...groups.values()].flatMap((cell) => this.anchor(edits, cell) ?? []);
  }

  /**
   * The edit that a cell is part of, as it is stored. Null if there is none.
   * @param {Edits} edits
   * @param {Cell} cell
   * @returns {Anchored | null}
   */
  anchor(edits, { kind, id }) {
    const { slots, lines } = this.transcript;
    const value = edits.of(kind).get(id);
    if (kind === "pending") return edits.of(kind).get(id) ?? null;
    if (kind === "name") {
      const { source } = lines.find(({ record }) => record.speaker === id) ?? lines[0];
      return value === undefined ? null : { recording: source, kind, shown: [String(id)], value };
    }
    const slot = slots[Number(id)];
    const [recording, places] = [slot.line.source, this.#placesOf(slot)];
    const index = places.indexOf(slot);
    if (kind === "before" || kind === "after" || (kind === "word" && !hasWord(slot))) {
      return this.#anchorGap(edits, recording, index + Number(kind === "after"), slot);
    }
    if (value === undefined) return null;
    const own = hasWord(slot) ? [slot] : places.between(index);
    const place = places.placeOf(index, hasWord(slot), timeOf(slot));
    const anchored = { recording, kind, place, shown: own.map((each) => each.original), value };
    if (kind === "word") return anchored;
    const isAtEdge = kind === "end" ? closesLine(slot) : opensLine(slot);
    return { ...anchored, offset: own.indexOf(slot), isAtEdge };
  }

  /**
   * What a stored edit comes to in this page. Null if its place is gone.
   * @param {Anchored} edit
   * @returns {Write[] | null}
   */
  resolve(edit) {
    const { kind, place, value } = edit;
    const places = this.recordings.get(edit.recording);
    if (kind === "name") return [{ kind, id: edit.shown[0], value }];
    if (!places || !place) return null;
    const old = place.word === null ? [] : [place.word];
    const found = places.find(place, old);
    if (kind !== "word" && kind !== "gap")
      return found && this.#structure(edit, places, found.index);

    // The page may have been made from a text that has the edit already.
    const words = split(value.text).map(keyOf);
    const isOpen = found?.isExact || areSame(words, old) || (found && !words.length);
    const done = isOpen ? null : places.find(place, words);
    if (done && done.agreement >= (found?.agreement ?? 0)) {
      const slots = places.words.slice(done.index, done.index + words.length);
      return slots.map((slot, i) => decision(slot, { text: spelling(slot, words[i]) }));
    }
    if (!found) return kind === "gap" && !words.length ? [] : null;
    if (kind === "gap") return this.#filling(edit, places, found.index);
    const slot = places.words[found.index];
    const isKept = value.text === edit.shown[0] && keyOf(value.text) === slot.bare;
    return [decision(slot, isKept ? { ...value, text: slot.original } : value)];
  }

  /**
   * A change by `fix` stands or falls as a whole. If an edit that knew nothing of it overrules a
   * part, these are the writes that take back the rest.
   * @param {Anchored} edit
   * @param {Write[]} writes what it resolved to
   */
  reverts(edit, writes) {
    const slots = writes.flatMap(({ kind, id }) =>
      kind === "word" ? this.transcript.slots[Number(id)] : [],
    );
    if (
      areSame(
        edit.shown,
        slots.map((slot) => slot.original),
      )
    )
      return [];
    const overruled = slots.filter((slot, index) => writes[index].value.text !== slot.original);
    const rest = overruled.flatMap((slot) => this.transcript.changeAround(slot));
    return rest.map((slot) => decision(slot, firstText(slot) ? { text: firstText(slot) } : GONE));
  }

  /**
   * @param {Edits} edits
   * @param {string} recording
   * @param {number} index of the word after the gap
   * @param {Slot} near
   * @returns {Anchored | null}
   */
  #anchorGap(edits, recording, index, near) {
    const places = this.#placesOf(near);
    const [previous, next, own] = [
      places.words[index - 1],
      places.words[index],
      places.between(index),
    ];
    const slots = own.map((slot) => edits.of("word").get(slot.id) ?? null);
    const [after, before] = [edits.of("after").get(previous?.id), edits.of("before").get(next?.id)];
    if (!after && !before && !slots.some(Boolean)) return null;
    const texts = own.map((slot, i) => slots[i]?.text ?? slot.original);
    const holder = own[texts.findIndex(Boolean)] ?? own[0];
    const isAfter = after || (!before && holder.line === previous?.line);
    const text = join([after ?? "", ...texts, before ?? ""]);
    return {
      recording,
      kind: "gap",
      place: places.placeOf(index, false, timeOf(holder ?? next ?? previous)),
      // Words that lie in no slot of their own have to be placed by their text.
      shown: after || before ? [] : own.map((slot) => slot.original),
      value: { text, side: isAfter ? "after" : "before", slots },
    };
  }

  /**
   * @param {Anchored} edit
   * @param {Places} places
   * @param {number} index
   * @returns {Write[] | null}
   */
  #filling({ shown, value }, places, index) {
    /** @type {Filling} */
    const { text, side, slots } = value;
    const own = places.between(index);
    const originals = own.map((slot) => slot.original);
    if (own.length && areSame(shown, originals)) {
      return own.flatMap((slot, i) => (slots[i] ? decision(slot, slots[i]) : []));
    }
    if (own.length) {
      if (join(originals) === text)
        return own.map((slot) => decision(slot, { text: slot.original }));
      const holder = side === "after" ? own[0] : own[own.length - 1];
      return own.map((slot) => decision(slot, slot === holder && text ? { text } : GONE));
    }
    if (!text) return [];
    const [previous, next] = [places.words[index - 1], places.words[index]];
    if (previous && (side === "after" || !next))
      return [{ kind: "after", id: previous.id, value: text }];
    return next ? [{ kind: "before", id: next.id, value: text }] : null;
  }

  /**
   * @param {Anchored} edit
   * @param {Places} places
   * @param {number} index
   * @returns {Write[] | null}
   */
  #structure({ kind, place, shown, offset, isAtEdge, value }, places, index) {
    const own = place?.word === null ? places.between(index) : [];
    const isSame = areSame(
      shown,
      own.map((slot) => slot.original),
    );
    const word = places.words[index - Number(kind === "end" && place?.word === null)];
    let slot = isSame ? own[offset ?? 0] : word;
    if (!slot || kind === "gap") return null;
    if (isAtEdge && !isSame) {
      // This page may have a gap at the line's edge.
      const words = slot.line.slots.filter(hasWord);
      if (slot === words.at(kind === "end" ? -1 : 0))
        slot = slot.line.slots.at(kind === "end" ? -1 : 0) ?? slot;
    }
    return [{ kind, id: slot.id, value }];
  }

  /** @param {Slot} slot */
  #placesOf(slot) {
    return /** @type {Places} */ (this.recordings.get(slot.line.source));
  }
}

/**
 * Whether something that was stored is an edit.
 * @param {any} stored
 * @returns {stored is Anchored}
 */
export function isAnchored(stored) {
  const { recording, kind, place, shown, value } = stored ?? {};
  const areTexts = (/** @type {any} */ list) => Array.isArray(list) && list.every(isText);
  const isPlace =
    Number.isInteger(place?.index) &&
    (kind === "gap"
      ? place.word === null
      : isText(place.word) || (kind !== "word" && place.word === null)) &&
    (place.time === null || Number.isFinite(place.time)) &&
    areTexts(place.before) &&
    areTexts(place.after);
  const isKnown = Object.hasOwn(IS_VALUE, kind) && IS_VALUE[kind](value);
  return (
    isKnown &&
    isText(recording) &&
    areTexts(shown) &&
    (kind === "name" ? shown.length === 1 : isPlace)
  );
}

/**
 * What is the same for two copies of an edit.
 * @param {Anchored} edit
 */
export function identityOf({ recording, kind, place, shown, offset, value }) {
  return JSON.stringify([recording, kind, place?.index, place?.word ?? shown, offset, value]);
}

/** @param {Slot} slot */
function hasWord(slot) {
  return Boolean(scoredWord(slot));
}

/** @param {unknown} value */
function isText(value) {
  return typeof value === "string";
}

/** @param {Slot} slot */
function timeOf({ word, was, gap }) {
  return (was ?? word ?? gap)?.start ?? null;
}

/**
 * @param {Slot} slot
 * @param {Decision} value
 * @returns {Write}
 */
function decision({ id }, value) {
  return { kind: "word", id, value };
}

/**
 * How a slot spells a word that it has now, or had before `fix`.
 * @param {Slot} slot
 * @param {string} key
 */
function spelling(slot, key) {
  return slot.bare === key ? slot.original : firstText(slot);
}
