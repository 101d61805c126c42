// The dialog that renames a speaker.

/** @import { App } from "./app.js" */

import { element, find } from "./dom.js";
import { tell } from "./status.js";

export class RenameDialog {
  root = find("#rename", HTMLDialogElement);
  speaker = find("#speaker", HTMLSelectElement);
  name = find("#speaker-name", HTMLInputElement);

  /** @param {App} app */
  constructor(app) {
    this.transcript = app.editor.transcript;
    this.speaker.addEventListener("change", () => this.#fillName());
    this.root.addEventListener("submit", () => {
      app.perform(() => app.editor.rename(this.speaker.value, this.name.value));
    });
  }

  /** @param {string | undefined} current as the original transcript names them */
  open(current) {
    const speakers = this.transcript.speakers();
    if (!speakers.length) {
      tell("This transcript names no speakers. Press G to give words to one.");
      return;
    }
    const options = speakers.map((value) =>
      element("option", { value }, this.transcript.nameOf(value)),
    );
    this.speaker.replaceChildren(...options);
    this.speaker.value = current || speakers[0];
    this.#fillName();
    this.root.showModal();
    this.name.focus();
    this.name.select();
  }

  #fillName() {
    this.name.value = this.transcript.nameOf(this.speaker.value);
  }
}
