// Small questions about slots.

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

/** @param {Slot[]} run */
export function lastOf(run) {
  return run[run.length - 1];
}
