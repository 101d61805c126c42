// The waveform around the current word, with the words under it.

/** @import { Editor } from "../state/editor.js" */
/** @import { Player } from "./player.js" */

import { lastOf } from "../state/transcript.js";
import { directionOf } from "../text/words.js";
import { Canvas } from "./canvas.js";

const PEAKS_PER_SECOND = 50; // as in asrconf/review/tracks.py
const PIXELS_PER_SECOND = 160;
const LABEL_PIXELS = 13;
const LABEL_SHIFT_PIXELS = 30;
// A quiet stretch is scaled up, but not so far that noise looks like speech.
const LOWEST_FULL_PEAK = 80;

export class Waveform extends Canvas {
  /** @type {number | null} */
  track = null;
  /** The time at its left edge. */
  #start = 0;

  /**
   * @param {Editor} editor
   * @param {Player} player
   */
  constructor(editor, player) {
    super("#waveform");
    this.editor = editor;
    this.player = player;
  }

  /**
   * The time under the pointer.
   * @param {MouseEvent} event
   */
  timeAt({ offsetX }) {
    return this.#start + offsetX / PIXELS_PER_SECOND;
  }

  draw() {
    const { editor, player } = this;
    const { pen, width, height, colours } = this;
    this.clear();
    const [from, to] = [editor.run[0].span?.[0] ?? 0, lastOf(editor.run).span?.[1] ?? 0];
    const seconds = width / PIXELS_PER_SECOND;
    this.track = player.isPlayingOn ? player.track : editor.run[0].line.track;
    if (this.track === null) return;
    const centre = player.isPlayingOn ? player.time : Math.min((from + to) / 2, from + seconds / 3);
    this.#start = Math.max(centre - seconds / 2, 0);
    /** @param {number} time */
    const x = (time) => (time - this.#start) * PIXELS_PER_SECOND;

    if (this.track === editor.run[0].line.track) {
      pen.fillStyle = colours.selected;
      pen.fillRect(x(from), 0, Math.max(x(to) - x(from), 3), height);
    }
    const offset = editor.transcript.content.trackStarts[this.track];
    const first = Math.max(Math.floor((this.#start - offset) * PEAKS_PER_SECOND), 0);
    const peaks = player.sounds
      .peaks(this.track)
      .subarray(first, first + seconds * PEAKS_PER_SECOND + 2);
    const scale = (height - LABEL_PIXELS - 4) / Math.max(...peaks, LOWEST_FULL_PEAK);
    pen.fillStyle = colours.edge;
    peaks.forEach((peak, index) => {
      const tall = Math.max(peak * scale, 1);
      const left = x(offset + (first + index) / PEAKS_PER_SECOND);
      pen.fillRect(left, (height - LABEL_PIXELS - tall) / 2, 2, tall);
    });

    pen.fillStyle = colours.soft;
    pen.font = "11px system-ui, sans-serif";
    pen.textAlign = "left";
    let free = -Infinity;
    for (const slot of player.timeline.between(this.track, this.#start, this.#start + seconds)) {
      const [text, left] = [editor.transcript.textOf(slot), x(slot.span?.[0] ?? 0)];
      // A label that would cover the last one is moved a little, or else left out.
      if (!text || free - left > LABEL_SHIFT_PIXELS) continue;
      pen.direction = directionOf(text);
      pen.fillText(text, Math.max(left, free), height - 3);
      free = Math.max(left, free) + pen.measureText(text).width + 4;
    }
    if (player.isPlaying) {
      pen.fillStyle = colours.accent;
      pen.fillRect(x(player.time) - 1, 0, 2, height);
    }
  }
}
