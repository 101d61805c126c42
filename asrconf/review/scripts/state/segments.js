// The cues, or the turns and lines, as they stand after splitting and joining.

/** @import { Line, Slot, Transcript } from "./transcript.js" */

import { voiceIn } from "../text/markup.js";

/**
 * It is exported as one line of the native file.
 * @typedef {object} Segment
 * @property {Slot[]} slots
 * @property {Line} line that of its first slot
 * @property {string | undefined} speaker as the original transcript names them
 * @property {number | null} start
 * @property {number | null} end
 */

export class Segments {
  /** @type {Segment[]} */
  #all = [];
  #version = -1;

  /** @param {Transcript} transcript */
  constructor(transcript) {
    this.transcript = transcript;
  }

  get all() {
    const { structureVersion } = this.transcript.edits;
    if (this.#version !== structureVersion) this.#all = this.#build();
    this.#version = structureVersion;
    return this.#all;
  }

  /** @param {Slot} slot */
  at(slot) {
    return this.all[this.#indexOf(slot)];
  }

  /**
   * The segments that hold some of a run.
   * @param {Slot[]} run
   */
  over(run) {
    return this.all.slice(this.#indexOf(run[0]), this.#indexOf(run[run.length - 1]) + 1);
  }

  /**
   * @param {Segment} segment
   * @param {-1 | 1} step
   * @returns {Segment | undefined}
   */
  beside(segment, step) {
    return this.all[this.#indexOf(segment.slots[0]) + step];
  }

  /**
   * The slots of a speaker's whole turn.
   * @param {Slot} slot
   */
  turnAt(slot) {
    const { all } = this;
    let first = this.#indexOf(slot);
    let last = first;
    while (first > 0 && areOneTurn(all[first - 1], all[first])) first--;
    while (all[last + 1] && areOneTurn(all[last], all[last + 1])) last++;
    return all.slice(first, last + 1).flatMap(({ slots }) => slots);
  }

  /** @param {Slot} slot */
  #indexOf({ id }) {
    const { all } = this;
    let [low, high] = [0, all.length];
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (all[middle].slots[0].id <= id) low = middle;
      else high = middle;
    }
    return low;
  }

  #build() {
    const { slots, lines, edits } = this.transcript;
    const starts = new Set(lines.map((line) => line.slots[0].id));
    for (const [id, isCut] of edits.of("cut")) {
      const slot = slots[Number(id)];
      if (isCut) starts.add(slot.id);
      else if (slot.id && canJoin(slots[slot.id - 1].line, slot.line)) starts.delete(slot.id);
    }
    /** @type {Segment[]} */
    const all = [];
    const sorted = [...starts].sort((a, b) => a - b);
    sorted.forEach((id, index) => {
      all.push(this.#segment(slots.slice(id, sorted[index + 1]), all[index - 1]));
    });
    return all;
  }

  /**
   * @param {Slot[]} slots
   * @param {Segment | undefined} previous
   * @returns {Segment}
   */
  #segment(slots, previous) {
    const { edits } = this.transcript;
    const [first, last] = [slots[0], slots[slots.length - 1]];
    const { line } = first;
    const usualSpeaker = opensLine(first)
      ? line.record.speaker
      : (voiceIn(first.word?.text ?? "") ?? previous?.speaker);
    const usualStart = opensLine(first) ? line.record.start : first.span?.[0];
    const usualEnd = closesLine(last) ? last.line.record.end : last.span?.[1];
    const start = edits.of("start").get(first.id) ?? usualStart ?? null;
    let end = edits.of("end").get(last.id) ?? usualEnd ?? null;
    const isOwn = isWholeLine(slots) && start === line.record.start && end === line.record.end;
    if (!isOwn && start !== null && end !== null) end = Math.max(start, end);
    return { slots, line, speaker: edits.of("speaker").get(first.id) ?? usualSpeaker, start, end };
  }
}

/** @param {Slot} slot */
export function opensLine(slot) {
  return slot === slot.line.slots[0];
}

/** @param {Slot} slot */
export function closesLine(slot) {
  return slot === slot.line.slots.at(-1);
}

/** @param {Slot[]} slots */
export function isWholeLine(slots) {
  const [first, last] = [slots[0], slots[slots.length - 1]];
  return first.line === last.line && opensLine(first) && closesLine(last);
}

/**
 * A segment's start and end, or else those of its words. Null if it has no times.
 * @param {Segment} segment
 * @returns {[number, number] | null}
 */
export function spanOfSegment({ slots, start, end }) {
  const [from, to] = [start ?? slots[0].span?.[0], end ?? slots.at(-1)?.span?.[1]];
  return from === undefined || to === undefined ? null : [from, to];
}

/**
 * Whether two lines are of the same sound. A translation's line must stay with its source.
 * @param {Line} one
 * @param {Line} other
 */
export function canJoin(one, other) {
  const isSameSound = one.source === other.source && one.track === other.track;
  const isSameKind = !one.margins === !other.margins && !one.record.source && !other.record.source;
  return isSameSound && isSameKind && one.recording !== null;
}

/**
 * @param {Segment} one
 * @param {Segment} other
 */
export function areOneTurn(one, other) {
  return one === other || (one.speaker === other.speaker && canJoin(one.line, other.line));
}
