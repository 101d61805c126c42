// The waveform around the current word, with the words under it and its cue's edges to drag.

/** @import { App } from "./app.js" */

import { spanOfSegment } from "../state/segments.js";
import { lastOf } from "../state/slots.js";
import { directionOf } from "../text/words.js";
import { Canvas } from "./canvas.js";

const PEAKS_PER_SECOND = 50; // as in asrconf/review/tracks.py
const PIXELS_PER_SECOND = 160;
// The view zooms out to show a whole segment with this margin, unless it would get too coarse.
const MARGIN_SECONDS = 1;
const FEWEST_PIXELS_PER_SECOND = 30;
const GRIP_PIXELS = 10;
const LABEL_PIXELS = 13;
const LABEL_SHIFT_PIXELS = 30;
// A quiet stretch is scaled up, but not so far that noise looks like speech.
const LOWEST_FULL_PEAK = 80;

export class Waveform extends Canvas {
  /** @type {number | null} */
  track = null;
  /** The time at its left edge. */
  #start = 0;
  #pixelsPerSecond = PIXELS_PER_SECOND;
  /** @type {{edge: 0 | 1, time: number} | null} The segment's start or end, while it is dragged. */
  #dragged = null;

  /** @param {App} app */
  constructor(app) {
    super("#waveform");
    this.editor = app.editor;
    this.player = app.player;
    const { root } = this;
    root.addEventListener("pointerdown", (event) => {
      const edge = this.#edgeAt(event);
      if (edge === null || event.button) return;
      root.setPointerCapture(event.pointerId);
      this.#dragged = { edge, time: Number.NaN };
    });
    root.addEventListener("pointermove", (event) => {
      root.style.cursor = this.#dragged || this.#edgeAt(event) !== null ? "ew-resize" : "";
      if (!this.#dragged) return;
      this.#dragged.time = this.#timeAt(event);
      this.draw();
    });
    root.addEventListener("pointercancel", () => {
      this.#dragged = null;
    });
    root.addEventListener("pointerup", (event) => {
      const { edge, time = Number.NaN } = this.#dragged ?? {};
      this.#dragged = null;
      if (event.button) return;
      const moved = Number(time.toFixed(2));
      if (Number.isNaN(moved)) app.playFrom(this.#timeAt(event));
      else app.perform(() => this.editor.retime(edge ? { end: moved } : { start: moved }));
      app.card.focus();
    });
  }

  /**
   * Where a time is, from the left edge.
   * @param {number} time
   */
  #xOf(time) {
    return (time - this.#start) * this.#pixelsPerSecond;
  }

  /** @param {MouseEvent} event */
  #timeAt({ offsetX }) {
    return this.#start + offsetX / this.#pixelsPerSecond;
  }

  /**
   * Which edge of the selection's segment the pointer is on.
   * @param {MouseEvent} event
   */
  #edgeAt({ offsetX }) {
    const span =
      !this.player.isPlayingOn && this.track !== null && spanOfSegment(this.editor.segment);
    if (!span) return null;
    const [start, end] = span.map((time) => Math.abs(this.#xOf(time) - offsetX));
    return Math.min(start, end) > GRIP_PIXELS ? null : start < end ? 0 : 1;
  }

  /**
   * Chooses the stretch of time to show.
   * @param {number} from the selection's start
   * @param {number} to
   */
  #frame(from, to) {
    const { player, width } = this;
    const [start, end] = spanOfSegment(this.editor.segment) ?? [from, to];
    const [first, last] = [Math.min(start, from), Math.max(end, to)];
    const fitting = width / (last - first + 2 * MARGIN_SECONDS);
    const showsAll =
      !player.isPlayingOn &&
      this.editor.segment.line.margins &&
      fitting >= FEWEST_PIXELS_PER_SECOND;
    this.#pixelsPerSecond = showsAll ? Math.min(fitting, PIXELS_PER_SECOND) : PIXELS_PER_SECOND;
    const seconds = width / this.#pixelsPerSecond;
    const middle = showsAll ? (first + last) / 2 : Math.min((from + to) / 2, from + seconds / 3);
    this.#start = Math.max(
      (player.isPlayingOn ? player.time : middle) - seconds / 2,
      -GRIP_PIXELS / this.#pixelsPerSecond,
    );
  }

  #drawEdges() {
    const { pen, height, colours } = this;
    const span = spanOfSegment(this.editor.segment) ?? [];
    pen.fillStyle = colours.ink;
    span.forEach((time, edge) => {
      const x = this.#xOf((this.#dragged?.edge === edge && this.#dragged.time) || time);
      pen.fillRect(x - 1, 0, 2, height);
      pen.fillRect(edge ? x - 7 : x, 0, 7, 7);
    });
  }

  draw() {
    const { editor, player } = this;
    const { pen, width, height, colours } = this;
    this.clear();
    const [from, to] = [editor.run[0].span?.[0] ?? 0, lastOf(editor.run).span?.[1] ?? 0];
    this.track = player.isPlayingOn ? player.track : editor.run[0].line.track;
    if (this.track === null) return;
    this.#frame(from, to);
    const seconds = width / this.#pixelsPerSecond;
    /** @param {number} time */
    const x = (time) => this.#xOf(time);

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
    this.#drawEdges();
    if (player.isPlaying) {
      pen.fillStyle = colours.accent;
      pen.fillRect(x(player.time) - 1, 0, 2, height);
    }
  }
}
