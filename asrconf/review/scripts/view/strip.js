// The whole transcript as one strip: tall marks for open doubts, and low ones for what is checked.

/** @import { Editor } from "../state/editor.js" */
/** @import { Slot } from "../state/transcript.js" */

import { Canvas } from "./canvas.js";

const MARK_PIXELS = 2;
// A click this near to a doubt is meant for it.
const SNAP_PIXELS = 6;

export class Strip extends Canvas {
  /** @param {Editor} editor */
  constructor(editor) {
    super("#strip");
    this.editor = editor;
    this.slots = editor.transcript.slots;
  }

  /**
   * The slot under the pointer, or that of a doubt close by.
   * @param {MouseEvent} event
   */
  slotAt({ offsetX }) {
    const slotsPerPixel = this.slots.length / this.width;
    const id = Math.min(Math.floor(Math.max(offsetX, 0) * slotsPerPixel), this.slots.length - 1);
    /** @param {Slot} slot */
    const distance = (slot) => Math.abs(slot.id - id);
    const starts = this.editor.queue.doubts.map(({ run }) => run[0]);
    const near = starts.filter((slot) => distance(slot) <= SNAP_PIXELS * slotsPerPixel);
    return near.sort((a, b) => distance(a) - distance(b))[0] ?? this.slots[id];
  }

  /** @param {Slot} current the selected slot, or the one that is playing */
  draw(current) {
    const { queue, transcript, edits } = this.editor;
    const { pen, width, height, colours } = this;
    this.clear();
    const scale = width / this.slots.length;
    const markWidth = Math.max(scale - 1, MARK_PIXELS);
    pen.fillStyle = colours.warning;
    for (const { run, confidence } of queue.doubts) {
      const tall = height * (0.65 - 0.35 * confidence);
      for (const slot of run.filter((each) => !transcript.isChecked(each))) {
        pen.fillRect(slot.id * scale, 0.72 * height - tall, markWidth, tall);
      }
    }
    pen.fillStyle = colours.done;
    for (const id of edits.of("word").keys()) {
      pen.fillRect(Number(id) * scale, 0.8 * height, markWidth, 0.2 * height);
    }
    pen.strokeStyle = colours.accent;
    pen.lineWidth = 2;
    pen.strokeRect(current.id * scale - 3, 1, markWidth + 6, height - 2);
  }
}
