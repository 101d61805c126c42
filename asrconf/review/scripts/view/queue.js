// The list of doubts. Only the rows in view exist, however long it is.

/** @import { Editor } from "../state/editor.js" */
/** @import { Doubt } from "../state/queue.js" */

import { directionOf } from "../text/words.js";
import { element, find, targetOf } from "./dom.js";
import { corrections, stakeLabel, timeOf, verdictOn } from "./phrases.js";

const ROW_REMS = 2; // as in page.css
const SPARE_ROWS = 4;

export class QueueView {
  root = find("#queue", HTMLElement);
  /** @type {Doubt | null} */
  #current = null;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.root.addEventListener("scroll", () => this.#drawRows(), { passive: true });
    new ResizeObserver(() => this.#reveal()).observe(this.root);
  }

  /**
   * The doubt whose row an event happened in.
   * @param {Event} event
   */
  doubtAt(event) {
    const row = targetOf(event, "[role=option]");
    return row && this.editor.queue.doubts[Number(row.ariaPosInSet) - 1];
  }

  draw() {
    const { doubt, queue } = this.editor;
    this.root.style.setProperty("--rows", String(queue.doubts.length));
    this.root.hidden = !queue.doubts.length;
    if (doubt === this.#current) this.#drawRows();
    else this.#reveal();
  }

  /** Scrolls to the current doubt, with the next one in view too. */
  #reveal() {
    const { root, editor } = this;
    this.#current = editor.doubt;
    if (editor.doubt) {
      const top = editor.queue.doubts.indexOf(editor.doubt) * rowHeight();
      root.scrollTop = Math.min(
        Math.max(root.scrollTop, top + 2 * rowHeight() - root.clientHeight),
        top,
      );
    }
    this.#drawRows();
  }

  #drawRows() {
    const { root, editor } = this;
    const first = Math.max(Math.floor(root.scrollTop / rowHeight()) - SPARE_ROWS, 0);
    const end = Math.ceil((root.scrollTop + root.clientHeight) / rowHeight()) + SPARE_ROWS;
    const shown = editor.queue.doubts.slice(first, end);
    root.replaceChildren(...shown.map((doubt, offset) => this.#row(doubt, first + offset)));
    const current = root.querySelector("[aria-selected=true]");
    if (current) root.setAttribute("aria-activedescendant", current.id);
    else root.removeAttribute("aria-activedescendant");
  }

  /**
   * @param {Doubt} doubt
   * @param {number} index
   */
  #row(doubt, index) {
    const { transcript, queue } = this.editor;
    const { run } = doubt;
    const words = element("bdi", {}, ...corrections(transcript, run));
    if (!words.textContent) words.append(`… ${run[0].gap?.heard ?? ""} …`);
    words.dir = directionOf(words.textContent ?? "");
    const tick = element("span", { class: "tick" });
    const isSettled = queue.isSettled(doubt);
    if (isSettled) Object.assign(tick, { textContent: "✓", role: "img", ariaLabel: "checked" });
    const attributes = {
      id: `doubt-${index}`,
      role: "option",
      style: `--row: ${index}`,
      "aria-selected": String(doubt === this.editor.doubt),
      "aria-posinset": String(index + 1),
      "aria-setsize": String(queue.doubts.length),
    };
    return element(
      "div",
      attributes,
      tick,
      element("span", { class: "time" }, timeOf(run[0])),
      element("span", { class: "label" }, words),
      ...stakeLabel(run),
      element("small", {}, isSettled ? "" : verdictOn(transcript, run).short),
    );
  }
}

function rowHeight() {
  return ROW_REMS * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
}
