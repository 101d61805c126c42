// The dialog that exports the transcript, and saves and loads progress.

/** @import { Format } from "../export/files.js" */
/** @import { App } from "./app.js" */

import { exportFile, haveTimes, recordingsOf, safeName } from "../export/files.js";
import { hasUnnamedTurns } from "../export/speakers.js";
import { zip } from "../export/zip.js";
import { loadProgress, writeProgress } from "../state/progress.js";
import { download, find, targetOf } from "./dom.js";
import { count } from "./phrases.js";
import { tell } from "./status.js";

export class ExportDialog {
  root = find("#export", HTMLDialogElement);
  scope = find("#scope", HTMLSelectElement);
  /** Whether there are edits that no progress file has. */
  isAheadOfFile = false;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.transcript = app.editor.transcript;
    this.title = safeName(this.transcript.content.title);
    this.recordings = recordingsOf(this.transcript);
    this.scope.hidden = this.recordings.length < 2;
    const records = this.transcript.lines.map(({ record }) => record);
    find("#name-turns-label", HTMLElement).hidden = !hasUnnamedTurns(records);

    app.editor.edits.listeners.push((keys) => {
      this.isAheadOfFile ||= keys.length > 0;
    });
    this.scope.addEventListener("change", () => this.#draw());
    this.root.addEventListener("click", (event) => {
      const format = targetOf(event, "[data-format]")?.dataset.format;
      if (format && event.detail < 2) this.#export(/** @type {Format} */ (format));
    });
    const picker = find("#progress-file", HTMLInputElement);
    find("#load", HTMLElement).addEventListener("click", () => picker.click());
    picker.addEventListener("change", async () => {
      if (picker.files?.length) await this.#load(picker.files[0]);
      picker.value = "";
    });
  }

  open() {
    this.#draw();
    find("#export-message", HTMLElement).replaceChildren();
    this.root.showModal();
  }

  saveProgress() {
    this.#save(`${this.title}.progress.json`, writeProgress(this.transcript));
    this.isAheadOfFile = false;
  }

  #draw() {
    const { queue } = this.app.editor;
    const open = queue.doubts.filter((doubt) => !queue.isSettled(doubt)).length;
    find("#export-status", HTMLElement).textContent = open
      ? `${count(open, "doubt is", "doubts are")} not checked yet, and will go out unmarked.`
      : "All doubts are checked.";
    // Subtitles are of one recording.
    const canSubtitle =
      this.scope.value !== "all" && this.#chosen().every((r) => haveTimes(r.lines));
    find("[data-format=srt]", HTMLButtonElement).disabled = !canSubtitle;
    find("[data-format=vtt]", HTMLButtonElement).disabled = !canSubtitle;
  }

  #chosen() {
    const { line } = this.app.editor.run[0];
    if (this.scope.value === "all") return [{ name: this.title, lines: this.transcript.lines }];
    return this.recordings.filter(
      ({ lines }) => this.scope.value === "each" || lines.includes(line),
    );
  }

  /** @param {Format} format */
  #export(format) {
    const namesTurns = find("#name-turns", HTMLInputElement).checked;
    try {
      const files = this.#chosen().map((each) =>
        exportFile(this.transcript, each, format, namesTurns),
      );
      if (files.length === 1) this.#save(files[0].name, files[0].text);
      else this.#save(`${this.title}.corrected.${format}.zip`, zip(files));
    } catch (error) {
      this.#report(`Nothing was exported: ${error instanceof Error ? error.message : error}.`);
    }
  }

  /** @param {File} file */
  async #load(file) {
    try {
      const loaded = loadProgress(this.transcript, await file.text());
      this.app.perform(() => this.app.editor.resume());
      this.#draw();
      this.#report(`Loaded ${count(loaded, "new edit")} from ${file.name}.`);
    } catch (error) {
      this.#report(
        `${file.name} was not loaded: ${error instanceof Error ? error.message : error}.`,
      );
    }
  }

  /**
   * @param {string} name
   * @param {Blob | string} content
   */
  #save(name, content) {
    download(name, content);
    this.#report(`Sent ${name} to your downloads.`);
  }

  /** @param {string} text */
  #report(text) {
    if (this.root.open) find("#export-message", HTMLElement).textContent = text;
    else tell(text);
  }
}
