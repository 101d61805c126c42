// The bar under the transcript, which shapes the selection's cue or turn.

/** @import { App } from "./app.js" */

import { misplacedCues } from "../state/readability.js";
import { canSplit, joinable } from "../state/restructuring.js";
import { spanOfSegment } from "../state/segments.js";
import { capitalised } from "../text/sentences.js";
import { exactClock, secondsIn } from "../text/timing.js";
import { find } from "./dom.js";

export class SegmentBar {
  start = find("#start", HTMLInputElement);
  end = find("#end", HTMLInputElement);

  /** @param {App} app */
  constructor(app) {
    this.editor = app.editor;
    this.shifted = app.editor.transcript.lines.filter((line) => line.shift);
    for (const field of [this.start, this.end]) {
      field.addEventListener("focus", () => app.player.isPlayingOn && app.player.pause());
      const save = () => {
        const time = secondsIn(field.value);
        app.perform(() => time !== null && app.editor.retime({ [field.id]: time }));
      };
      field.addEventListener("change", save);
      field.addEventListener("keydown", (event) => {
        if (event.key === "Escape") this.draw();
        if (event.key !== "Enter") return;
        event.preventDefault();
        save();
        app.card.focus();
      });
    }
  }

  /** Tells of a recording whose cues are all out of step, until they have been moved. */
  drawNotice() {
    if (!this.shifted.length) return;
    const { transcript } = this.editor;
    const sources = new Set(misplacedCues(transcript).map(({ line }) => line.source));
    const line = this.shifted.find(({ source }) => sources.has(source));
    const said = transcript.isFolder ? `in ${line?.recording}, ${line?.shift}` : line?.shift;
    find("#shift-notice", HTMLElement).hidden = !line;
    find("#shift-notice span", HTMLElement).textContent = line ? `${capitalised(said ?? "")}.` : "";
  }

  draw() {
    const { transcript, run, segment } = this.editor;
    const span = spanOfSegment(segment);
    button("split").disabled = !canSplit(transcript, run[0]);
    button("join").disabled = !joinable(transcript, run).length;
    button("row").disabled = run[0] === segment.slots[0];
    for (const command of ["row", "fit", "nextFault"])
      button(command).hidden = !segment.line.margins;
    find("#times", HTMLElement).hidden = !span;
    [this.start.value, this.end.value] = (span ?? [0, 0]).map((time) =>
      exactClock(time).replace(/^00:0?|^0/, ""),
    );
  }
}

/** @param {string} command */
function button(command) {
  return find(`#segment [data-command=${command}]`, HTMLButtonElement);
}
