// The list of doubts. Only the rows in view exist, however long it is.

/** @import { Editor } from "../state/editor.js" */
/** @import { Doubt } from "../state/queue.js" */

import { directionOf } from "../text/words.js";
import { element, find, remPixels, targetOf } from "./dom.js";
import { corrections, severityLabel, timeOf, verdictOn } from "./phrases.js";

const ROW_REMS = 2; // as in page.css
const SPARE_ROWS = 4;

export class QueueView {
  root = find("#queue", HTMLElement);
  /** @type {Doubt | null} */
  #current = null;
  // Asking the browser for these at each key would make it lay the page out once more.
  #rowHeight = ROW_REMS * remPixels();
  #height = 0;
  #top = 0;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.root.addEventListener("scroll", () => this.#followScroll(), { passive: true });
    new ResizeObserver(() => {
      this.#rowHeight = ROW_REMS * remPixels();
      this.#height = this.root.clientHeight;
      this.#top = this.root.scrollTop;
      this.#reveal();
    }).observe(this.root);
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
    const { doubt, queue } = this.editor;
    const earlier = this.#top;
    this.#current = doubt;
    if (doubt) {
      const top = queue.doubts.indexOf(doubt) * this.#rowHeight;
      this.#top = Math.min(Math.max(earlier, top + 2 * this.#rowHeight - this.#height), top);
    }
    this.#drawRows();
    if (this.#top === earlier) return;
    this.root.scrollTop = this.#top;
    // The list may end before that.
    this.#followScroll();
  }

  #followScroll() {
    const { scrollTop } = this.root;
    if (scrollTop === this.#top) return;
    this.#top = scrollTop;
    this.#drawRows();
  }

  #drawRows() {
    const { root, editor } = this;
    const first = Math.max(Math.floor(this.#top / this.#rowHeight) - SPARE_ROWS, 0);
    const end = Math.ceil((this.#top + this.#height) / this.#rowHeight) + SPARE_ROWS;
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
    const isSettled = queue.isSettled(doubt);
    const isLeftOut = isSettled && !words.textContent;
    const heard = `… ${run[0].gap?.heard ?? ""} …`;
    if (!words.textContent) words.append(isLeftOut ? element("del", {}, heard) : heard);
    words.dir = directionOf(words.textContent ?? "");
    const tick = element("span", { class: "tick" });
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
      ...severityLabel(run),
      element(
        "small",
        {},
        isLeftOut ? "left out" : isSettled ? "" : verdictOn(transcript, run).short,
      ),
    );
  }
}
