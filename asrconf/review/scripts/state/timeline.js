// Which word is heard when.

/** @import { Slot } from "./transcript.js" */

export class Timeline {
  /** @type {{start: number, slot: Slot}[][]} For each track, its slots in order of time. */
  #tracks = [];

  /** @param {Slot[]} slots */
  constructor(slots) {
    for (const slot of slots) {
      const { track } = slot.line;
      if (track === null || !slot.span) continue;
      this.#tracks[track] ??= [];
      this.#tracks[track].push({ start: slot.span[0], slot });
    }
    for (const track of this.#tracks) track?.sort((a, b) => a.start - b.start);
  }

  /**
   * The last slot that has begun by this time.
   * @param {number} track
   * @param {number} time
   * @returns {Slot | null}
   */
  at(track, time) {
    return this.#tracks[track]?.[this.#countUpTo(track, time) - 1]?.slot ?? null;
  }

  /**
   * The slots that begin between two times.
   * @param {number} track
   * @param {number} start
   * @param {number} end
   */
  between(track, start, end) {
    const [first, last] = [this.#countUpTo(track, start - 0.001), this.#countUpTo(track, end)];
    return (this.#tracks[track] ?? []).slice(first, last).map(({ slot }) => slot);
  }

  /**
   * @param {number} track
   * @param {number} time
   */
  #countUpTo(track, time) {
    const timed = this.#tracks[track] ?? [];
    let [low, high] = [0, timed.length];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (timed[middle].start <= time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
