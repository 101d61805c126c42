// The dialog that gives a turn, or a part of one, to another speaker.

/** @import { App } from "./app.js" */

import { lastOf } from "../state/slots.js";
import { join, split } from "../text/words.js";
import { element, find } from "./dom.js";
import { count } from "./phrases.js";

const PREVIEW_WORDS = 8;

export class GiveDialog {
  root = find("#give", HTMLDialogElement);
  part = find("#give-part", HTMLSelectElement);
  speaker = find("#give-speaker", HTMLSelectElement);
  name = find("#give-name", HTMLInputElement);

  /** @param {App} app */
  constructor(app) {
    this.editor = app.editor;
    this.root.addEventListener("input", (event) => {
      if (event.target === this.name) this.speaker.value = "";
      this.#draw();
    });
    // Enter in a menu does not submit a form by itself.
    this.root.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLSelectElement)) return;
      event.preventDefault();
      event.target.form?.requestSubmit();
    });
    this.root.addEventListener("submit", () => {
      app.perform(() => this.editor.give(this.speaker.value || this.name.value, this.#run()));
    });
  }

  open() {
    const { transcript, segment, run, isInQueue } = this.editor;
    const others = transcript.speakers().filter((speaker) => speaker !== segment.speaker);
    // With several segments selected, their first one's speaker may be the one that is meant.
    const names = [...others, segment.speaker ?? []].flat().map((each) => transcript.nameOf(each));
    const options = names.map((value) => element("option", { value }, value));
    this.speaker.replaceChildren(...options, element("option", { value: "" }, "A new speaker"));
    this.speaker.value = others.length ? names[0] : "";
    this.name.value = "";
    const isChosen = run.length > 1 && !isInQueue;
    this.part.value = isChosen ? "selection" : segment.speaker ? "turn" : "segment";
    this.#draw();
    this.root.showModal();
    (others.length ? this.speaker : this.name).focus();
  }

  #run() {
    const { transcript, run } = this.editor;
    const { segments, slots } = transcript;
    if (this.part.value === "selection") return run;
    if (this.part.value === "segment") return segments.over(run).flatMap((each) => each.slots);
    const first = this.part.value === "turn" ? segments.turnAt(run[0])[0] : run[0];
    return slots.slice(first.id, lastOf(segments.turnAt(lastOf(run))).id + 1);
  }

  #draw() {
    this.name.required = !this.speaker.value;
    const words = split(this.editor.transcript.textOfRun(this.#run()));
    const ends = [words.slice(0, PREVIEW_WORDS), ["…"], words.slice(-PREVIEW_WORDS)];
    const text = join(words.length > 2 * PREVIEW_WORDS ? ends.flat() : words);
    const preview = find("#give-preview", HTMLElement);
    preview.replaceChildren(`${count(words.length, "word")}: `, element("bdi", {}, text));
  }
}
