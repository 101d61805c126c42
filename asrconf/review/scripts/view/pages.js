// A long text of which only the pages in view are drawn in full.
//
// Each other page is a box of about its height that holds its plain text, so that a screen reader
// and the browser's own search still reach all of it.

import { element, remPixels } from "./dom.js";

// Pages that stay drawn on either side of the view.
const SPARE = 2;
// The browser skips a whole group that has not changed, when it lays out and paints.
const PAGES_PER_GROUP = 25;

/**
 * @typedef {object} Painter
 * @property {(page: number) => Node[]} full
 * @property {(page: number) => string} plain
 * @property {(page: number) => number} rems a guess at its height
 */

export class Pages {
  /** @type {Set<number>} */
  drawn = new Set();
  #viewRems = 0;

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
    for (let first = 0; first < count; first += PAGES_PER_GROUP) {
      root.append(element("div", {}, ...this.boxes.slice(first, first + PAGES_PER_GROUP)));
    }
    root.addEventListener("scroll", () => this.#fillView(this.#topPage()), { passive: true });
  }

  /** @param {number} page whose text has changed */
  refresh(page) {
    if (this.drawn.has(page)) this.boxes[page].replaceChildren(...this.painter.full(page));
    else this.boxes[page].textContent = this.painter.plain(page);
  }

  /**
   * Draws a page, and scrolls to an element of it unless that is in view.
   * @param {number} page
   * @param {() => Element | undefined} target
   */
  reveal(page, target) {
    // A narrow window may be showing the queue instead.
    if (!this.root.clientHeight) return;
    if (!this.drawn.has(page)) this.#jumpTo(page);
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
   * Swaps the drawn pages for those that should fill the view around this one. Drawing them at once
   * spares the browser a layout for each.
   * @param {number} page
   */
  #jumpTo(page) {
    this.#erase([...this.drawn]);
    this.#draw(page);
    const third = this.#viewRems / 3;
    for (const step of [-1, 1]) {
      let room = (step < 0 ? third : 2 * third) - this.painter.rems(page) / 2;
      for (let next = page + step; room > 0 && this.boxes[next]; next += step) {
        this.#draw(next);
        room -= this.painter.rems(next);
      }
    }
  }

  /**
   * Draws the pages in view and no others, while one of them stays where it is on the screen.
   * @param {number} anchor
   */
  #fillView(anchor) {
    const { root, boxes } = this;
    const height = root.clientHeight;
    if (!height) return;
    this.#viewRems = height / remPixels();
    const offset = this.#topOf(anchor);
    let [first, last] = [anchor, anchor];
    this.#draw(anchor);
    /** @param {number} page */
    const topOf = (page) => this.#topOf(page) - this.#topOf(anchor) + offset;
    while (first > 0 && topOf(first) > 0) this.#draw(--first);
    while (last + 1 < boxes.length && topOf(last + 1) < height) this.#draw(++last);
    const shift = this.#topOf(anchor) - offset;
    if (Math.abs(shift) >= 1) root.scrollTop += shift;
    const isFar = (/** @type {number} */ page) => page < first - SPARE || page > last + SPARE;
    // A drag would lose its start with the page that it is on.
    if (getSelection()?.type !== "Range") this.#erase([...this.drawn].filter(isFar));
  }

  /** The page to hold still while scrolling: one that was drawn already, if any is in view. */
  #topPage() {
    let [page, end] = [0, this.boxes.length];
    while (end - page > 1) {
      const middle = Math.floor((page + end) / 2);
      if (this.#topOf(middle) <= 0) page = middle;
      else end = middle;
    }
    const isNextHeld = this.drawn.has(page + 1) && this.#topOf(page + 1) < this.root.clientHeight;
    return !this.drawn.has(page) && isNextHeld ? page + 1 : page;
  }

  /**
   * How far below the top of the view a page begins.
   * @param {number} page
   */
  #topOf(page) {
    return this.boxes[page].getBoundingClientRect().top - this.root.getBoundingClientRect().top;
  }

  /** @param {number} page */
  #draw(page) {
    if (this.drawn.has(page)) return;
    this.drawn.add(page);
    Object.assign(this.boxes[page], { className: "", style: "" });
    this.boxes[page].replaceChildren(...this.painter.full(page));
  }

  /** @param {number[]} pages */
  #erase(pages) {
    const heights = pages.map((page) => this.boxes[page].getBoundingClientRect().height);
    pages.forEach((page, index) => {
      this.drawn.delete(page);
      Object.assign(this.boxes[page], { className: "plain", style: `height: ${heights[index]}px` });
      this.refresh(page);
    });
  }
}
