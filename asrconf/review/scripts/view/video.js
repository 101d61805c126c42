// The user's own video, with the current cue over it. The browser reads the file from where it
// lies. The sound stays the page's, and the silent picture keeps in step with it.

/** @import { Slot } from "../state/transcript.js" */
/** @import { App } from "./app.js" */

import { newCues, wrapped } from "../export/cues.js";
import { rowsOf } from "../state/readability.js";
import { spanOfSegment } from "../state/segments.js";
import { find } from "./dom.js";
import { tell } from "./status.js";

// Seeking makes the picture stutter, so it may drift this far while it plays.
const DRIFT_SECONDS = 0.25;

export class Video {
  root = find("#video", HTMLElement);
  screen = find("#video video", HTMLVideoElement);
  picker = find("#video-file", HTMLInputElement);
  /** @type {Map<string, string>} By a recording's id, the address of its video. */
  #urls = new Map();

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.picker.addEventListener("change", () => {
      const [file] = this.picker.files ?? [];
      if (file) this.#urls.set(this.#recording(), URL.createObjectURL(file));
      this.picker.value = "";
      this.#show();
    });
    this.screen.addEventListener("loadedmetadata", () => {
      if (this.screen.videoWidth) this.draw();
      else this.#refuse();
    });
    this.screen.addEventListener("error", () => this.#refuse());
  }

  /** Asks for the recording's video, or closes the one that is open. */
  toggle() {
    const url = this.#urls.get(this.#recording());
    if (!url) {
      this.picker.click();
      return;
    }
    this.#urls.delete(this.#recording());
    this.#show();
    URL.revokeObjectURL(url);
  }

  draw() {
    const { screen } = this;
    const { player, editor } = this.app;
    const url = this.#urls.get(this.#recording());
    this.root.hidden = !url;
    if (url && screen.src !== url) screen.src = url;
    const isPlaying = Boolean(url) && player.isPlaying;
    if (!isPlaying && !screen.paused) screen.pause();
    if (!url) return;

    const time = isPlaying ? player.time : (editor.run[0].span?.[0] ?? 0);
    const isOff = Math.abs(screen.currentTime - time) > (isPlaying ? DRIFT_SECONDS : 0.01);
    const isInside = screen.readyState >= screen.HAVE_METADATA && time < screen.duration;
    if (isInside && isOff && !(isPlaying && screen.seeking)) screen.currentTime = time;
    screen.playbackRate = player.audio.playbackRate;
    // A pause that interrupts the start is no fault.
    if (isPlaying && isInside && screen.paused) screen.play().catch(() => {});
    const text = isPlaying
      ? this.#cueAt(player.slot ?? editor.run[0], time)
      : this.#cueOf(editor.run[0]);
    const caption = find("#caption", HTMLElement);
    if (caption.textContent !== text) caption.textContent = text;
  }

  #recording() {
    return this.app.editor.run[0].line.source;
  }

  #show() {
    this.app.draw();
    this.app.text.reveal(this.app.editor.run[0]);
  }

  #refuse() {
    if (!this.#urls.delete(this.#recording())) return;
    tell("This browser cannot show that file. Most show MP4 with H.264, and WebM.");
    this.#show();
  }

  /**
   * What a viewer would read at a time. Cues go by their own times, so one that is out of step
   * looks it.
   * @param {Slot} heard
   * @param {number} time
   */
  #cueAt(heard, time) {
    const { transcript } = this.app.editor;
    if (!heard.line.margins) return this.#cueOf(heard);
    const shown = transcript.segments.all.filter((segment) => {
      const [start, end] = spanOfSegment(segment) ?? [0, 0];
      return start <= time && time < end && segment.line.source === heard.line.source;
    });
    return shown.flatMap((segment) => rowsOf(transcript, segment)).join("\n");
  }

  /**
   * The cue that holds a slot. A transcript with no cues is cut as for an export.
   * @param {Slot} slot
   */
  #cueOf(slot) {
    const { transcript } = this.app.editor;
    if (slot.line.margins) return rowsOf(transcript, transcript.segments.at(slot)).join("\n");
    const words = this.app.text.paragraphAt(slot).slots.flatMap((each) => {
      const [text, [start, end]] = [transcript.textOf(each), each.span ?? [0, 0]];
      return text
        ? { text, start, end, confidence: null, flagged: false, scores: {}, alternatives: [] }
        : [];
    });
    const cues = newCues({ ...slot.line.record, start: null, end: null, words });
    const cue = cues.findLast(({ start }) => start <= (slot.span?.[0] ?? 0)) ?? cues[0];
    return cue ? wrapped(cue.words, (word) => word) : "";
  }
}
