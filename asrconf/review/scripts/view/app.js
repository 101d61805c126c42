// The page's parts. Every change goes through `perform`, which then draws them.

/** @import { Editor } from "../state/editor.js" */
/** @import { Slot } from "../state/transcript.js" */
/** @import { Store } from "../state/storage.js" */

import { shortClock } from "../text/timing.js";
import { Card } from "./card.js";
import { commandsOf, WHILE_PLAYING } from "./commands.js";
import { find } from "./dom.js";
import { ExportDialog } from "./export.js";
import { FindDialog } from "./find.js";
import { GiveDialog } from "./give.js";
import { PendingDialog } from "./pending.js";
import { Player } from "./player.js";
import { QueueView } from "./queue.js";
import { RenameDialog } from "./rename.js";
import { SegmentBar } from "./segment.js";
import { drawStatus } from "./status.js";
import { Strip } from "./strip.js";
import { TranscriptView } from "./transcript.js";
import { Video } from "./video.js";
import { Waveform } from "./waveform.js";

// A click on a word plays on from it. For this long, keys are still meant for that word.
const LINGER_SECONDS = 4;

export class App {
  /** The time in the recording until which the selection does not follow the audio. */
  #lingersUntil = -Infinity;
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
    this.waveform = new Waveform(this);
    this.finder = new FindDialog(this);
    this.renamer = new RenameDialog(this);
    this.giver = new GiveDialog(this);
    this.pending = new PendingDialog(this);
    this.bar = new SegmentBar(this);
    this.video = new Video(this);
    this.exporter = new ExportDialog(this);
    /** @type {Record<string, () => void>} */
    this.commands = commandsOf(this);
    this.player.onChange = () => this.#followAudio();
    this.strip.onChange = () => this.drawSoon();
    this.waveform.onChange = () => this.drawSoon();
  }

  /** @param {string} command */
  run(command) {
    if (command === "playOn" || command === "back") this.#lingersUntil = -Infinity;
    if (this.player.isPlayingOn && !WHILE_PLAYING.includes(command)) this.player.pause();
    this.perform(this.commands[command]);
  }

  /**
   * Plays on from a word that was clicked, or from a time.
   * @param {Slot | number} start
   */
  playFrom(start) {
    const isTime = typeof start === "number";
    this.#lingersUntil = isTime ? -Infinity : (start.span?.[1] ?? 0) + LINGER_SECONDS;
    if (isTime) this.player.play(this.waveform.track, start);
    else this.player.playFrom(start);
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
      else player.pause();
    }
    // The browser's own selection would show other words than those that a key changes.
    if (this.text.dragged().length) getSelection()?.removeAllRanges();
    this.draw();
  }

  /** @param {boolean} isChosen false where the selection only followed the audio or a drag */
  draw(isChosen = true) {
    drawStatus(this.editor);
    find("#unsaved", HTMLElement).hidden = !this.store.unsaved.size;
    this.pending.drawNotice();
    this.card.draw(isChosen);
    this.bar.drawNotice();
    this.bar.draw();
    this.#onStrip = undefined;
    // These measure the page, which costs a layout after each change, so they come last.
    this.list.draw();
    this.text.draw(isChosen);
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

  /** While the audio plays on, the word that is heard is the selection, so keys act on it. */
  #followAudio() {
    const { editor, player } = this;
    const heard = player.isPlayingOn && player.slot;
    const isLingering =
      player.track === editor.run[0].line.track && player.time < this.#lingersUntil;
    if (
      heard &&
      !isLingering &&
      editor.draft === null &&
      (editor.run[0] !== heard || editor.run.length > 1)
    ) {
      editor.select([heard]);
      this.draw(false);
    } else this.#drawPlayer();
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
    this.video.draw();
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
