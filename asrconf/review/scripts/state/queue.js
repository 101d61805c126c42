// The doubts to settle, their order, and the errors that are expected to remain.

/** @import { Stake } from "./content.js" */
/** @import { Slot, Transcript } from "./transcript.js" */

import { lastOf } from "./transcript.js";

/** @type {Stake[]} In the order of showing. */
const STAKES = ["negation", "number", "name"];
// A gap with no probability queues among the words that are this likely to be right.
const GAP_CONFIDENCE = 0.1;
// Neighbouring doubts are settled together, up to about what one can keep in the ear.
const LONGEST_RUN = 6;

/**
 * A run of doubtful words, a gap, or a change by `asrconf fix`.
 * @typedef {object} Doubt
 * @property {Slot[]} run
 * @property {Stake | undefined} stake
 * @property {number} confidence
 *
 * @typedef {"meaning" | "time"} Order
 */

export class Queue {
  /** @type {Doubt[]} */
  doubts = [];
  /** @type {Order} */
  order = "meaning";
  /** @type {number | null} Null while the transcript's own flags hold. */
  threshold = null;
  /** @type {(Doubt | undefined)[]} By slot. */
  #doubtOf = [];
  #thresholdOfFlags;
  /** The errors expected outside the queue, before anything is checked. */
  #unqueued = 0;

  /** @param {Transcript} transcript */
  constructor(transcript) {
    this.transcript = transcript;
    this.#thresholdOfFlags = thresholdOfFlags(transcript);
    // An export has no flags, so a second review starts from the default threshold.
    const isExport = transcript.lines.some(({ record }) => record.extras?.review);
    const isFlagged = transcript.slots.some((slot) => slot.word?.flagged);
    this.arrange(isExport && !isFlagged ? transcript.content.threshold : null, this.order);
  }

  /**
   * Builds the queue anew.
   * @param {number | null} threshold
   * @param {Order} order
   */
  arrange(threshold, order) {
    this.threshold = threshold;
    this.order = order;
    /** @type {Slot[][]} */
    const runs = [];
    for (const slot of this.transcript.slots.filter((each) => this.#isDoubtful(each))) {
      // A gap may lie inside a change.
      const run = runs.slice(-2).findLast((each) => continues(each, slot));
      if (run) run.push(slot);
      else runs.push([slot]);
    }
    this.doubts = runs.map((run) => ({ run, stake: stakeOf(run), confidence: confidenceOf(run) }));
    if (order === "meaning") this.doubts.sort(byMeaning);
    this.#doubtOf = new Array(this.transcript.slots.length);
    for (const doubt of this.doubts) {
      for (const slot of doubt.run) this.#doubtOf[slot.id] = doubt;
    }
    this.#unqueued = this.#errorsOutside(this.transcript.slots);
  }

  /** @param {Slot} slot */
  doubtAt(slot) {
    return this.#doubtOf[slot.id];
  }

  /** @param {Doubt} doubt */
  isSettled({ run }) {
    return run.every((slot) => this.transcript.isChecked(slot));
  }

  /**
   * The first doubt still to settle after this one, going round at the end.
   * @param {Doubt | null} doubt
   */
  openAfter(doubt) {
    const next = doubt ? this.doubts.indexOf(doubt) + 1 : 0;
    const round = [...this.doubts.slice(next), ...this.doubts.slice(0, next)];
    return round.find((each) => !this.isSettled(each));
  }

  /** The threshold, or one that would give the transcript's own flags. */
  shownThreshold() {
    return this.threshold ?? this.#thresholdOfFlags;
  }

  /** How many errors are expected in what nobody has checked: in all, and outside the queue. */
  expectedErrors() {
    const { slots, edits } = this.transcript;
    const checked = [...edits.all].flatMap(
      ([key, edit]) => (edit.checked && slots[Number(key)]) || [],
    );
    const unqueued = Math.max(this.#unqueued - this.#errorsOutside(checked), 0);
    let all = unqueued;
    for (const doubt of this.doubts) {
      const open = doubt.run.filter((slot) => !this.transcript.isChecked(slot));
      const isChange = doubt.run[0].change !== undefined;
      if (isChange && open.length) all += 1 - doubt.confidence;
      else for (const { word, gap } of open) all += gap?.probability ?? 1 - (word?.confidence ?? 1);
    }
    return { all, unqueued };
  }

  /**
   * The errors expected in those of these slots that are not queued.
   * @param {Slot[]} slots
   */
  #errorsOutside(slots) {
    const outside = slots.filter((slot) => !this.doubtAt(slot));
    return outside.reduce((sum, { word }) => sum + 1 - (word?.confidence ?? 1), 0);
  }

  /** @param {Slot} slot */
  #isDoubtful({ word, gap, change }) {
    if (gap || change !== undefined) return true;
    if (this.threshold === null) return Boolean(word?.flagged);
    return (word?.confidence ?? 1) < this.threshold;
  }
}

/**
 * The probability that the weakest part of a run is right as it stands. It is 1 if none is known.
 * @param {Slot[]} run
 */
export function confidenceOf(run) {
  const confidences = run.map(({ word, gap, change, line }) => {
    if (gap) return gap.probability === undefined ? GAP_CONFIDENCE : 1 - gap.probability;
    return (change === undefined ? null : line.changes[change]) ?? word?.confidence ?? 1;
  });
  return confidences.reduce((a, b) => Math.min(a, b));
}

/** @param {Slot[]} run */
export function stakeOf(run) {
  return STAKES.find((stake) => run.some((slot) => slot.stake === stake));
}

/** @param {Transcript} transcript */
function thresholdOfFlags({ slots, content }) {
  let [highestFlagged, lowestOther] = [0, 1];
  for (const { word } of slots) {
    if (word?.confidence == null) continue;
    if (word.flagged) highestFlagged = Math.max(highestFlagged, word.confidence);
    else lowestOther = Math.min(lowestOther, word.confidence);
  }
  const isUsual = highestFlagged < content.threshold && content.threshold <= lowestOther;
  return isUsual ? content.threshold : lowestOther;
}

/**
 * Whether a doubtful slot is settled together with the run before it.
 * @param {Slot[]} run
 * @param {Slot} slot
 */
function continues(run, slot) {
  const last = lastOf(run);
  if (last.line !== slot.line || last.change !== slot.change) return false;
  if (slot.change !== undefined) return true;
  if (!last.word || !slot.word || last.id + 1 !== slot.id) return false;
  const { invented } = slot.word;
  return last.word.invented === invented && (Boolean(invented) || run.length < LONGEST_RUN);
}

/**
 * @param {Doubt} one
 * @param {Doubt} other
 */
function byMeaning(one, other) {
  /** @param {Doubt} doubt */
  const rank = ({ stake }) => (stake ? STAKES.indexOf(stake) : STAKES.length);
  return rank(one) - rank(other) || one.confidence - other.confidence;
}
