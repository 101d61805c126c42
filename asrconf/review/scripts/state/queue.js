// The doubts to settle, their order, and the errors that are expected to remain.

/** @import { Severity } from "./content.js" */
/** @import { Slot, Transcript } from "./transcript.js" */

import { lastOf } from "./slots.js";

/** @type {Severity[]} In the order of showing. */
const SEVERITIES = ["negation", "opposite", "number", "name"];
// A gap with no probability queues among the words that are this likely to be right.
const GAP_CONFIDENCE = 0.1;
// Neighbouring doubts are settled together, up to about what one can keep in the ear.
const LONGEST_RUN = 6;

/**
 * A run of doubtful words, a gap, or a change by `asrconf fix`.
 * @typedef {object} Doubt
 * @property {Slot[]} run
 * @property {Severity | undefined} severity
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
    this.arrange(null, this.order);
  }

  /**
   * Builds the queue anew.
   * @param {number | null} threshold
   * @param {Order} order
   */
  arrange(threshold, order) {
    this.threshold = threshold;
    this.order = order;
    const { transcript } = this;
    const doubtful = transcript.slots.filter((slot) => this.#isDoubtful(slot));
    const queued = new Set(doubtful.flatMap((slot) => figureAround(transcript, slot)));
    /** @type {Slot[][]} */
    const runs = [];
    for (const slot of [...queued].sort((a, b) => a.id - b.id)) {
      // A gap may lie inside a change.
      const run = runs.slice(-2).findLast((each) => continues(transcript, each, slot));
      if (run) run.push(slot);
      else runs.push([slot]);
    }
    this.doubts = runs.map((run) => ({
      run,
      severity: severityOf(run),
      confidence: confidenceOf(run),
    }));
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
    const checked = [...edits.of("word").keys()].map((id) => slots[Number(id)]);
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
    return outside.reduce(
      (sum, { word }) => sum + (word?.unchecked ? 0 : 1 - (word?.confidence ?? 1)),
      0,
    );
  }

  /**
   * The flags are queued, each by its own threshold. A higher threshold adds words to them, and a
   * lower one takes out those that do not change the meaning.
   * @param {Slot} slot
   */
  #isDoubtful({ word, gap, change, severity }) {
    if (gap || change !== undefined) return true;
    if (!word || word.unchecked) return false;
    if (this.threshold === null) return word.flagged;
    if (word.flagged && (severity || this.threshold >= this.#thresholdOfFlags)) return true;
    return (word.confidence ?? 1) < this.threshold;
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
export function severityOf(run) {
  return SEVERITIES.find((severity) => run.some((slot) => slot.severity === severity));
}

/**
 * The highest threshold of the slider under which every word is flagged.
 * @param {Transcript} transcript
 */
function thresholdOfFlags({ slots }) {
  let lowest = 1;
  for (const { word, change } of slots) {
    if (!word || word.flagged || word.unchecked || change !== undefined) continue;
    lowest = Math.min(lowest, word.confidence ?? 1);
  }
  return Math.floor(100 * lowest + 1e-9) / 100;
}

/**
 * All the words of the figure that a slot is part of, or else the slot alone.
 * @param {Transcript} transcript
 * @param {Slot} slot
 */
function figureAround({ slots }, slot) {
  let [first, last] = [slot.id, slot.id];
  while (slots[first].goesOnFigure) first--;
  while (slots[last + 1]?.goesOnFigure) last++;
  return slots.slice(first, last + 1);
}

/**
 * Whether a doubtful slot is settled together with the run before it.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 * @param {Slot} slot
 */
function continues(transcript, run, slot) {
  const last = lastOf(run);
  if (last.line !== slot.line || last.change !== slot.change) return false;
  if (slot.change !== undefined) return true;
  if (last.id + 1 !== slot.id) return false;
  if (slot.goesOnFigure) return true;
  // What is decided must not be put to the question again along with its neighbour.
  if (transcript.isChecked(last) !== transcript.isChecked(slot)) return false;
  if (!last.word || !slot.word) return isSameSpeech(last, slot) || isSameSpeech(slot, last);
  const { invented } = slot.word;
  return last.word.invented === invented && (Boolean(invented) || run.length < LONGEST_RUN);
}

/**
 * Whether a word's first alternative holds what was heard in a gap. Then they are one doubt, since
 * mending each would write that speech twice.
 * @param {Slot} one
 * @param {Slot} other
 */
function isSameSpeech({ gap }, { word }) {
  return Boolean(gap && word && ` ${word.alternatives[0]} `.includes(` ${gap.heard} `));
}

/**
 * @param {Doubt} one
 * @param {Doubt} other
 */
function byMeaning(one, other) {
  /** @param {Doubt} doubt */
  const rank = ({ severity }) => (severity ? SEVERITIES.indexOf(severity) : SEVERITIES.length);
  return rank(one) - rank(other) || one.confidence - other.confidence;
}
