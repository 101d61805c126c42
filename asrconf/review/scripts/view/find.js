// The dialog that finds text, and shows each replacement before it is made.

/** @import { Match } from "../state/search.js" */
/** @import { App } from "./app.js" */

import { directionOf, parts, separator } from "../text/words.js";
import { element, find } from "./dom.js";
import { contextOf, count, timeOf } from "./phrases.js";
import { tell } from "./status.js";

const ROWS_AT_ONCE = 30;
const CONTEXT_WORDS = 4;

export class FindDialog {
  root = find("#find", HTMLDialogElement);
  query = find("#query", HTMLInputElement);
  replacement = find("#replacement", HTMLInputElement);
  /** @type {Match[]} */
  #matches = [];
  /** @type {Set<Match>} */
  #skipped = new Set();
  #rows = ROWS_AT_ONCE;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    for (const selector of ["#query", "#whole-words", "#match-case"]) {
      find(selector, HTMLInputElement).addEventListener("input", () => this.#search());
    }
    this.replacement.addEventListener("input", () => this.#draw());
    // Enter in the first field must not delete every match, as an empty replacement would.
    this.query.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      if (!this.#matches.length) return;
      this.root.close();
      app.perform(() => app.editor.findNext(this.query.value, this.#options()));
    });
    find("#more-matches", HTMLElement).addEventListener("click", () => {
      this.#rows += ROWS_AT_ONCE;
      this.#draw();
    });
    this.root.addEventListener("submit", () => this.#replace());
  }

  open() {
    const { finding, text } = this.app.editor;
    this.query.value = finding?.query ?? parts(text).core;
    this.replacement.value = "";
    this.#search();
    this.root.showModal();
    this.query.select();
  }

  #options() {
    const matchCase = find("#match-case", HTMLInputElement).checked;
    return { matchCase, wholeWords: find("#whole-words", HTMLInputElement).checked };
  }

  #chosen() {
    return this.#matches.filter((match) => !this.#skipped.has(match));
  }

  #search() {
    this.#matches = this.app.editor.search.find(this.query.value, this.#options());
    this.#skipped.clear();
    this.#rows = ROWS_AT_ONCE;
    this.#draw();
  }

  #draw() {
    const rows = this.#matches.slice(0, this.#rows).map((match) => this.#row(match));
    find("#matches", HTMLElement).replaceChildren(...rows);
    find("#more-matches", HTMLElement).hidden = this.#matches.length <= this.#rows;
    find("#found", HTMLElement).textContent = count(this.#matches.length, "match", "matches");
    this.#drawButton();
  }

  #drawButton() {
    const button = find("#replace", HTMLButtonElement);
    const verb = this.replacement.value.trim() ? "Replace" : "Delete";
    // Someone who only searches should not be drawn to deleting every match.
    button.classList.toggle("primary", verb === "Replace");
    button.textContent = `${verb} ${this.#chosen().length}`;
    button.disabled = !this.#chosen().length;
  }

  /** @param {Match} match */
  #row(match) {
    const { transcript, search } = this.app.editor;
    const replacement = this.replacement.value.trim();
    const { before, written, after } = search.preview(match, replacement, this.#options());
    const [earlier, later] = contextOf(transcript, match.run, CONTEXT_WORDS);
    const text = transcript.textOfRun(match.run);
    const change = written
      ? [element("del", {}, match.found), " ", element("ins", {}, written)]
      : [element("mark", {}, match.found)];
    const preview = element("span", { dir: directionOf(earlier + text + later) });
    preview.append(earlier, separator(earlier, text), before, ...change);
    preview.append(after, separator(text, later), later);

    const box = element("input", { type: "checkbox", "aria-label": preview.textContent ?? "" });
    box.checked = !this.#skipped.has(match);
    box.addEventListener("change", () => {
      if (box.checked) this.#skipped.delete(match);
      else this.#skipped.add(match);
      this.#drawButton();
    });
    const go = element("button", { type: "button" }, `Go to ${timeOf(match.run[0]) || "it"}`);
    go.addEventListener("click", () => this.#goTo(match));
    return element("li", {}, box, preview, go);
  }

  /** @param {Match} match */
  #goTo(match) {
    const { editor } = this.app;
    this.root.close();
    this.app.perform(() => {
      editor.select(match.run);
      editor.finding = { query: this.query.value, options: this.#options() };
    });
  }

  #replace() {
    const chosen = this.#chosen();
    this.app.perform(() =>
      this.app.editor.replace(chosen, this.replacement.value, this.#options()),
    );
    tell(`Changed ${count(chosen.length, "place")}.`);
  }
}
