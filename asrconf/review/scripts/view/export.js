// The dialog that exports the transcript, and saves and loads progress.

/** @import { Format } from "../export/files.js" */
/** @import { App } from "./app.js" */

import { exportFile, haveTimes, recordingsOf, safeName } from "../export/files.js";
import { hasUnnamedTurns } from "../export/speakers.js";
import { zip } from "../export/zip.js";
import { pendingOf } from "../state/merging.js";
import { readProgress, writeProgress } from "../state/progress.js";
import { faultsOf } from "../state/readability.js";
import { download, find, targetOf } from "./dom.js";
import { count } from "./phrases.js";
import { tell } from "./status.js";

export class ExportDialog {
  root = find("#export", HTMLDialogElement);
  scope = find("#scope", HTMLSelectElement);
  nameTurns = find("#name-turns", HTMLInputElement);
  /** Whether there are edits that no progress file has. */
  isAheadOfFile = false;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.transcript = app.editor.transcript;
    this.title = safeName(this.transcript.content.title);
    this.recordings = recordingsOf(this.transcript);
    this.nameTurns.checked = this.transcript.edits.of("speaker").size > 0;
    this.scope.hidden = this.recordings.length < 2;

    app.editor.edits.listeners.push((cells) => {
      this.isAheadOfFile ||= cells.length > 0;
      // Someone who gives words to a speaker wants to see that speaker's name in the file.
      if (cells.some(({ kind }) => kind === "speaker")) this.nameTurns.checked = true;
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
    const { transcript } = this;
    const faulty = transcript.segments.all.filter(
      (each) => faultsOf(transcript, each).length,
    ).length;
    const pending = pendingOf(transcript).length;
    find("#export-status", HTMLElement).textContent = [
      open
        ? `${count(open, "doubt is", "doubts are")} not checked yet, and will go out unmarked.`
        : "All doubts are checked.",
      faulty ? `${count(faulty, "cue is", "cues are")} hard to read or out of step.` : "",
      pending ? `${count(pending, "pending edit is", "pending edits are")} not in the export.` : "",
    ]
      .join(" ")
      .trim();
    find("#name-turns-label", HTMLElement).hidden = !hasUnnamedTurns(transcript);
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
    const namesTurns = this.nameTurns.checked;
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
      const { edits, others } = readProgress(this.transcript, await file.text());
      const { added, conflicts, lost } = this.app.editor.load(edits, file.name);
      this.app.draw();
      this.#draw();
      const said = [`Loaded ${count(added, "new edit")} from ${file.name}.`];
      if (others.length)
        said.push(
          `Its edits of ${count(others.length, "other recording")}, such as “${others[0]}”, were left in the file.`,
        );
      if (conflicts || lost)
        said.push(`${count(conflicts + lost, "edit is", "edits are")} pending.`);
      if (added) said.push("Undo takes the load back.");
      this.#report(said.join(" "));
      if (conflicts || lost) this.app.pending.open();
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
