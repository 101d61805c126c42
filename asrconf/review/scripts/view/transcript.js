// The whole transcript, with its doubts, its corrections and the word that is playing.

/** @import { Editor } from "../state/editor.js" */
/** @import { Line, Slot } from "../state/transcript.js" */

import { firstText } from "../state/transcript.js";
import { LINE_BREAK, stylesOf } from "../text/markup.js";
import { endsSentence } from "../text/sentences.js";
import { directionOf, join, separator } from "../text/words.js";
import { element, find, targetOf } from "./dom.js";
import { corrections, timeOf } from "./phrases.js";

// A long utterance is shown in paragraphs, which end with a sentence where they can.
const SHORTEST_PARAGRAPH = 45;
const LONGEST_PARAGRAPH = 120;
const PAGE_SLOTS = 300;
const GRAVE_CONFIDENCE = 0.15;
const BOTTOM_MARGIN = 0.1;

export class TranscriptView {
  root = find("#transcript", HTMLElement);
  /** @type {Slot[]} The first slot of each paragraph. */
  paragraphStarts = [];
  /** @type {HTMLElement[]} By slot. */
  #spans = [];
  /** @type {string[]} By slot, the styles that its markup gives it. */
  #styles = [];
  /** @type {Slot[]} */
  #selected = [];
  /** @type {Slot | null} */
  #playing = null;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.transcript = editor.transcript;
    this.queued = editor.queue.doubts;
    this.#build();
    editor.edits.listeners.push((keys) => this.#repaint(keys));
  }

  /**
   * The slot that an event happened in.
   * @param {Event} event
   */
  slotAt(event) {
    const span = targetOf(event, ".slot");
    return span && this.transcript.slots[this.#spans.indexOf(span)];
  }

  /** @param {Slot} slot */
  directionAt(slot) {
    return this.#spans[slot.id].parentElement?.dir ?? "ltr";
  }

  draw() {
    const { queue, run } = this.editor;
    if (this.queued !== queue.doubts) {
      const slots = [...this.queued, ...queue.doubts].flatMap((doubt) => doubt.run);
      this.queued = queue.doubts;
      for (const slot of slots) this.#mark(slot);
    }
    if (this.#selected === run) return;
    const earlier = this.#selected;
    this.#selected = run;
    for (const slot of [...earlier, ...run]) this.#mark(slot);
    this.reveal(run[0]);
  }

  /**
   * Marks the word that is playing. The text follows it, unless the editor has scrolled away.
   * @param {Slot | null} slot
   */
  follow(slot) {
    const earlier = this.#playing;
    if (slot === earlier) return;
    const isFollowing = !earlier || this.#isInView(earlier, 0);
    this.#playing = slot;
    if (earlier) this.#mark(earlier);
    if (slot) this.#mark(slot);
    if (slot && isFollowing) this.reveal(slot);
  }

  /** @param {Slot} slot */
  reveal(slot) {
    // A page that is not laid out has only an estimated height, and would move the word later.
    const page = this.#spans[slot.id].closest(".page");
    const near = [page?.previousElementSibling, page, page?.nextElementSibling];
    for (const each of this.root.children) each.classList.toggle("near", near.includes(each));
    if (this.#isInView(slot, BOTTOM_MARGIN)) return;
    const view = this.root.getBoundingClientRect();
    const { top } = this.#spans[slot.id].getBoundingClientRect();
    this.root.scrollTop += top - view.top - view.height / 3;
  }

  /**
   * @param {Slot} slot
   * @param {number} margin the share of the view at its bottom that does not count
   */
  #isInView(slot, margin) {
    const view = this.root.getBoundingClientRect();
    const { top, bottom } = this.#spans[slot.id].getBoundingClientRect();
    return top >= view.top && bottom <= view.bottom - margin * view.height;
  }

  #build() {
    const { lines } = this.transcript;
    const isFolder = lines.some((line) => line.recording !== lines[0].recording);
    const pages = [element("div", { class: "page" })];
    let pageStart = 0;
    lines.forEach((line, index) => {
      const isNewRecording = line.recording !== lines[index - 1]?.recording;
      const opensTurn = isNewRecording || line.record.speaker !== lines[index - 1].record.speaker;
      const styles = stylesOf(line.slots.map((slot) => slot.word?.text ?? ""));
      for (const each of styles) this.#styles.push(each.join(" "));
      for (const slots of paragraphsOf(line)) {
        if (slots[0].id - pageStart > PAGE_SLOTS) {
          pageStart = slots[0].id;
          pages.push(element("div", { class: "page" }));
        }
        const [page, isFirst] = [pages[pages.length - 1], slots[0] === line.slots[0]];
        if (isFirst && isFolder && isNewRecording) {
          page.append(element("h2", { class: "recording", dir: "auto" }, line.recording ?? ""));
        }
        page.append(this.#paragraph(slots, isFirst && opensTurn));
      }
    });
    this.root.replaceChildren(...pages);
    this.#nameSpeakers();
  }

  /**
   * @param {Slot[]} slots
   * @param {boolean} opensTurn
   */
  #paragraph(slots, opensTurn) {
    const { speaker, language, source } = slots[0].line.record;
    const paragraph = element("div", { class: "paragraph" });
    paragraph.append(element("span", { class: "time" }, timeOf(slots[0])));
    if (speaker && opensTurn) {
      // S renames by keyboard, so that Tab need not pass through every turn.
      const attributes = { class: "speaker", "data-speaker": speaker, dir: "auto", tabindex: "-1" };
      paragraph.append(element("button", { ...attributes, title: "Rename this speaker" }));
    }
    if (source && slots[0] === slots[0].line.slots[0]) {
      const text = join(source.map((word) => word.text));
      paragraph.append(element("p", { class: "hint", dir: "auto" }, text));
    }
    const texts = slots.map((slot) => slot.original || firstText(slot) || "…");
    const words = element("p", { class: "words", dir: directionOf(texts.join("")) });
    if (language) words.lang = language;
    slots.forEach((slot, index) => {
      const isBreak = index > 0 && LINE_BREAK.test(slot.space ?? "");
      this.#spans[slot.id] = document.createElement("span");
      const space = isBreak ? element("br") : separator(texts[index - 1] ?? "", texts[index]);
      words.append(space, this.#spans[slot.id]);
      this.#paint(slot);
    });
    paragraph.append(words);
    this.paragraphStarts.push(slots[0]);
    return paragraph;
  }

  /** @param {string[]} keys of the edits that changed */
  #repaint(keys) {
    for (const key of keys) {
      const slot = this.transcript.slots[Number(key)];
      if (slot) this.#paint(slot);
      else this.#nameSpeakers();
    }
  }

  #nameSpeakers() {
    for (const button of this.root.querySelectorAll("button")) {
      button.textContent = this.transcript.nameOf(button.dataset.speaker ?? "");
    }
  }

  /** @param {Slot} slot */
  #paint(slot) {
    const span = this.#spans[slot.id];
    span.replaceChildren(...corrections(this.transcript, [slot]));
    if (!slot.word && !slot.was) {
      // An empty place has no text for a screen reader to read.
      const isEmpty = !span.textContent;
      span.role = isEmpty ? "img" : null;
      span.ariaLabel = isEmpty ? "no words" : null;
    }
    this.#mark(slot);
  }

  /** @param {Slot} slot */
  #mark(slot) {
    const { transcript, editor } = this;
    const isChecked = transcript.isChecked(slot);
    const isDoubt = !isChecked && editor.queue.doubtAt(slot);
    const isFix = slot.change !== undefined;
    const classes = [
      "slot",
      this.#styles[slot.id],
      isChecked && "checked",
      isDoubt && (isFix ? "doubt fix" : "doubt"),
      isDoubt && !isFix && (slot.word?.confidence ?? 1) < GRAVE_CONFIDENCE && "grave",
      !slot.word && !slot.was && !transcript.textOf(slot) && "gap",
      this.#selected.includes(slot) && "selected",
      slot === this.#playing && "playing",
    ];
    const [span, className] = [this.#spans[slot.id], classes.filter(Boolean).join(" ")];
    if (span.className !== className) span.className = className;
  }
}

/** @param {Line} line */
function paragraphsOf(line) {
  /** @type {Slot[][]} */
  const paragraphs = [[]];
  for (const slot of line.slots) {
    const last = paragraphs[paragraphs.length - 1];
    const mayEnd =
      last.length >= SHORTEST_PARAGRAPH && endsSentence(last[last.length - 1].original);
    if (mayEnd || last.length >= LONGEST_PARAGRAPH) paragraphs.push([slot]);
    else last.push(slot);
  }
  return paragraphs;
}
