// A long text of which only the pages in view are drawn in full.
//
// Each other page is a box of about its height that holds its plain text, so that a screen reader
// and the browser's own search still reach all of it.

import { element } from "./dom.js";

const SPARE_PIXELS = 100;

/**
 * @typedef {object} Painter
 * @property {(page: number) => Node[]} full
 * @property {(page: number) => string} plain
 * @property {(page: number) => number} rems a guess at its height
 */

export class Pages {
  /** @type {Set<number>} */
  #drawn = new Set();

  /**
   * @param {HTMLElement} root the element that scrolls
   * @param {number} count
   * @param {Painter} painter
   */
  constructor(root, count, painter) {
    this.root = root;
    this.painter = painter;
    this.boxes = Array.from({ length: count }, (_, page) => {
      const style = `height: ${painter.rems(page)}rem`;
      return element("div", { class: "plain", style }, painter.plain(page));
    });
    for (const box of this.boxes) root.append(box);
    root.addEventListener("scroll", () => this.#fillView(this.#topPage()), { passive: true });
  }

  /** @param {number} page whose text has changed */
  refresh(page) {
    if (!this.#drawn.has(page)) this.boxes[page].textContent = this.painter.plain(page);
  }

  /**
   * Draws a page, and scrolls to an element of it unless that is in view.
   * @param {number} page
   * @param {() => Element | undefined} target
   */
  reveal(page, target) {
    this.#draw(page);
    const shown = target();
    if (shown && !this.isInView(shown, 0.1)) {
      const view = this.root.getBoundingClientRect();
      this.root.scrollTop += shown.getBoundingClientRect().top - view.top - view.height / 3;
    }
    this.#fillView(page);
  }

  /**
   * @param {Element} target
   * @param {number} margin the share of the view, at its bottom, that does not count
   */
  isInView(target, margin) {
    const view = this.root.getBoundingClientRect();
    const { top, bottom } = target.getBoundingClientRect();
    return top >= view.top && bottom <= view.bottom - margin * view.height;
  }

  /**
   * Draws the pages in view and no others, while one of them stays where it is on the screen.
   * @param {number} anchor
   */
  #fillView(anchor) {
    const { root, boxes } = this;
    // A narrow window may be showing the queue instead.
    if (!root.clientHeight) return;
    const offset = boxes[anchor].offsetTop - root.scrollTop;
    let [first, last] = [anchor, anchor];
    this.#draw(anchor);
    /** @param {number} page */
    const topOf = (page) => boxes[page].offsetTop - boxes[anchor].offsetTop + offset;
    while (first > 0 && topOf(first) > -SPARE_PIXELS) this.#draw(--first);
    while (last + 1 < boxes.length && topOf(last + 1) < root.clientHeight + SPARE_PIXELS) {
      this.#draw(++last);
    }
    const scrollTop = boxes[anchor].offsetTop - offset;
    if (Math.abs(scrollTop - root.scrollTop) >= 1) root.scrollTop = scrollTop;
    this.#erase([...this.#drawn].filter((page) => page < first || page > last));
  }

  /** The page to hold still while scrolling: one that was drawn already, if any is in view. */
  #topPage() {
    const { scrollTop, clientHeight } = this.root;
    const first = this.boxes.findIndex((box) => box.offsetTop + box.offsetHeight > scrollTop);
    const page = Math.max(first, 0);
    const next = this.boxes[page + 1];
    const isNextHeld = this.#drawn.has(page + 1) && next.offsetTop < scrollTop + clientHeight;
    return !this.#drawn.has(page) && isNextHeld ? page + 1 : page;
  }

  /** @param {number} page */
  #draw(page) {
    if (this.#drawn.has(page)) return;
    this.#drawn.add(page);
    Object.assign(this.boxes[page], { className: "", style: "" });
    this.boxes[page].replaceChildren(...this.painter.full(page));
  }

  /** @param {number[]} pages */
  #erase(pages) {
    const heights = pages.map((page) => this.boxes[page].getBoundingClientRect().height);
    pages.forEach((page, index) => {
      this.#drawn.delete(page);
      Object.assign(this.boxes[page], { className: "plain", style: `height: ${heights[index]}px` });
      this.refresh(page);
    });
  }
}
