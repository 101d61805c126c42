// A canvas that follows its size on the screen and the theme's colours.

import { find } from "./dom.js";

const COLOURS = ["accent", "done", "edge", "ink", "selected", "soft", "warning"];

export class Canvas {
  width = 0;
  height = 0;
  /** @type {Record<string, string>} By their names in page.css. */
  colours = {};
  /** Called when it has to be drawn anew. */
  onChange = () => {};

  /** @param {string} selector */
  constructor(selector) {
    this.root = find(selector, HTMLCanvasElement);
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.root.getContext("2d"));
    // Measuring at each drawing would make the browser lay the page out first.
    new ResizeObserver(() => this.#measure()).observe(this.root);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#measure());
  }

  clear() {
    this.pen.clearRect(0, 0, this.width, this.height);
  }

  #measure() {
    const { root } = this;
    [this.width, this.height] = [root.clientWidth, root.clientHeight];
    [root.width, root.height] = [this.width * devicePixelRatio, this.height * devicePixelRatio];
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(root);
    for (const name of COLOURS) this.colours[name] = style.getPropertyValue(`--${name}`);
    this.onChange();
  }
}
