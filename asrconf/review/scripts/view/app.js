// The page's parts. Every change goes through `perform`, which then draws them.

/** @import { Editor } from "../state/editor.js" */
/** @import { Store } from "../state/storage.js" */

import { shortClock } from "../text/timing.js";
import { Card } from "./card.js";
import { commandsOf } from "./commands.js";
import { find } from "./dom.js";
import { ExportDialog } from "./export.js";
import { FindDialog } from "./find.js";
import { Player } from "./player.js";
import { QueueView } from "./queue.js";
import { RenameDialog } from "./rename.js";
import { drawStatus } from "./status.js";
import { Strip } from "./strip.js";
import { TranscriptView } from "./transcript.js";
import { Waveform } from "./waveform.js";

export class App {
  #frame = 0;
  /** @type {number | undefined} The slot that the strip last showed as current. */
  #onStrip;

  /**
   * @param {Editor} editor
   * @param {Store} store
   */
  constructor(editor, store) {
    this.editor = editor;
    this.store = store;
    this.player = new Player(editor.transcript);
    this.card = new Card(editor);
    this.text = new TranscriptView(editor);
    this.list = new QueueView(editor);
    this.strip = new Strip(editor);
    this.waveform = new Waveform(editor, this.player);
    this.finder = new FindDialog(this);
    this.renamer = new RenameDialog(this);
    this.exporter = new ExportDialog(this);
    /** @type {Record<string, () => void>} */
    this.commands = commandsOf(this);
    this.player.onChange = () => this.#drawPlayer();
    this.strip.onChange = () => this.drawSoon();
    this.waveform.onChange = () => this.drawSoon();
  }

  /** @param {string} command */
  run(command) {
    this.perform(this.commands[command]);
  }

  /**
   * Runs an action, plays the doubt that it went to, and draws the result.
   * @param {() => void} action
   */
  perform(action) {
    const { editor, player } = this;
    const [before] = editor.run;
    action();
    if (!editor.run.includes(before)) {
      const playsEach = find("#autoplay", HTMLInputElement).checked;
      if (editor.isInQueue && player.hasPlayed && playsEach) player.listen(editor.run);
      else if (editor.isInQueue || !player.isPlayingOn) player.pause();
    }
    this.draw();
  }

  draw() {
    drawStatus(this.editor);
    find("#unsaved", HTMLElement).hidden = !this.store.unsaved.size;
    this.card.draw();
    this.#onStrip = undefined;
    // These measure the page, which costs a layout after each change, so they come last.
    this.list.draw();
    this.text.draw();
    this.card.reveal();
    this.#drawPlayer();
  }

  /** Draws once for a burst of changes. */
  drawSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.draw());
  }

  /**
   * Chooses what a narrow window shows.
   * @param {"transcript" | "queue"} pane
   */
  showPane(pane) {
    find("main", HTMLElement).dataset.pane = pane;
    find("[data-command=showTranscript]", HTMLElement).ariaPressed = String(pane === "transcript");
    find("[data-command=showQueue]", HTMLElement).ariaPressed = String(pane === "queue");
    this.text.reveal(this.editor.run[0]);
  }

  #drawPlayer() {
    const { editor, player } = this;
    const [selected] = editor.run;
    const time = player.isPlaying ? player.time : selected.span?.[0];
    setText("#play", player.isPlaying ? "Pause" : "Play");
    setText("#clock", time === undefined ? "" : shortClock(time));
    for (const command of ["listen", "playOn", "back"]) {
      const button = find(`[data-command=${command}]`, HTMLButtonElement);
      button.disabled = selected.line.track === null && !player.isPlaying;
    }
    this.text.follow(player.slot);
    this.waveform.draw();
    const current = (player.isPlayingOn && player.slot) || selected;
    if (current.id !== this.#onStrip) this.strip.draw(current);
    this.#onStrip = current.id;
  }
}

/**
 * Sets an element's text, unless it has it already. This runs for each frame of playing.
 * @param {string} selector
 * @param {string} text
 */
function setText(selector, text) {
  const found = find(selector, HTMLElement);
  if (found.textContent !== text) found.textContent = text;
}
