// Small questions about slots.

/** @import { SlotContent } from "./content.js" */
/** @import { Slot } from "./transcript.js" */

import { untagged } from "../text/markup.js";

/**
 * A slot's word as it was scored, before any correction by `asrconf fix`.
 * @param {Slot} slot
 */
export function scoredWord(slot) {
  return slot.change === undefined ? slot.word : slot.was;
}

/**
 * A slot's text before any correction, even one by `asrconf fix`.
 * @param {Slot} slot
 */
export function firstText(slot) {
  return slot.change === undefined ? slot.original : untagged(slot.was?.text ?? "");
}

/**
 * When a slot is heard, as far as that is known. A transcript's own times may be out of step.
 * @param {SlotContent} slot
 * @returns {{start?: number | null, end?: number | null}}
 */
export function heardAt({ word, was, gap }) {
  const [start, end] = (word ?? was)?.aligned ?? [];
  return end ? { start, end } : (word ?? was ?? gap ?? {});
}

/** @param {Slot[]} run */
export function lastOf(run) {
  return run[run.length - 1];
}
