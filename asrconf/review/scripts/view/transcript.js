// The whole transcript, with its doubts, its corrections and the word that is playing.

/** @import { Editor } from "../state/editor.js" */
/** @import { Paragraph } from "../state/paragraphs.js" */
/** @import { Slot } from "../state/transcript.js" */

import { pagesOf, paragraphsOf } from "../state/paragraphs.js";
import { firstText } from "../state/transcript.js";
import { LINE_BREAK } from "../text/markup.js";
import { directionOf, join, separator } from "../text/words.js";
import { element, find, targetOf } from "./dom.js";
import { Pages } from "./pages.js";
import { corrections, timeOf } from "./phrases.js";

const GRAVE_CONFIDENCE = 0.15;
// For guessing a paragraph's height before it is drawn.
const WORDS_PER_ROW = 11;
const ROW_REMS = 2;

export class TranscriptView {
  root = find("#transcript", HTMLElement);
  /** @type {number[]} By slot. */
  #pageOf = [];
  /** @type {Slot[]} */
  #selected = [];
  /** @type {Slot | null} */
  #playing = null;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.transcript = editor.transcript;
    this.queued = editor.queue.doubts;
    this.paragraphs = paragraphsOf(editor.transcript);
    const pages = pagesOf(this.paragraphs);
    pages.forEach((page, index) => {
      for (const slot of page.flatMap(({ slots }) => slots)) this.#pageOf[slot.id] = index;
    });
    this.pages = new Pages(this.root, pages.length, {
      full: (page) => pages[page].flatMap((paragraph) => this.#full(paragraph)),
      plain: (page) => pages[page].map((paragraph) => this.#plain(paragraph)).join("\n"),
      rems: (page) => pages[page].reduce((sum, { slots }) => sum + remsOf(slots), 0),
    });
    editor.edits.listeners.push((keys) => this.#repaint(keys));
  }

  /**
   * The slot that an event happened in.
   * @param {Event} event
   */
  slotAt(event) {
    const span = targetOf(event, ".slot");
    return span && this.#slotOf(span);
  }

  /** The slots that the pointer was dragged over, if they are of one line. */
  dragged() {
    const selection = getSelection();
    if (!selection || selection.isCollapsed) return [];
    const spans = [...this.root.querySelectorAll(".slot")];
    const touched = spans.filter((span) => selection.containsNode(span, true));
    const run = touched.map((span) => this.#slotOf(span));
    return run.every(({ line }) => line === run[0].line) ? run : [];
  }

  /** @param {Slot} slot */
  directionAt(slot) {
    const paragraph = this.paragraphs.findLast(({ slots }) => slots[0].id <= slot.id);
    return directionOf(textsOf(paragraph?.slots ?? []).join(""));
  }

  draw() {
    const { queue, run } = this.editor;
    const earlier = this.#selected;
    this.#selected = run;
    const moved = [...earlier, ...run].flatMap((slot) => this.#spanOf(slot) ?? []);
    const stale = this.queued === queue.doubts ? moved : this.root.querySelectorAll(".slot");
    for (const span of stale) this.#mark(span);
    this.queued = queue.doubts;
    if (earlier !== run) this.reveal(run[0]);
  }

  /**
   * Marks the word that is playing. The text follows it, unless the editor has scrolled away.
   * @param {Slot | null} slot
   */
  follow(slot) {
    if (slot === this.#playing) return;
    const earlier = this.#spanOf(this.#playing);
    const isFollowing = !this.#playing || (earlier && this.pages.isInView(earlier, 0));
    this.#playing = slot;
    for (const span of [earlier, this.#spanOf(slot)]) if (span) this.#mark(span);
    if (slot && isFollowing) this.reveal(slot);
  }

  /** @param {Slot} slot */
  reveal(slot) {
    this.pages.reveal(this.#pageOf[slot.id], () => this.#spanOf(slot));
  }

  /**
   * A slot's element, if its page is drawn.
   * @param {Slot | null} slot
   */
  #spanOf(slot) {
    return (slot && document.getElementById(`slot-${slot.id}`)) ?? undefined;
  }

  /** @param {Element} span */
  #slotOf(span) {
    return this.transcript.slots[Number(span.id.replace("slot-", ""))];
  }

  /** @param {Paragraph} paragraph */
  #plain({ slots, recording, speaker }) {
    const name = speaker && `${this.transcript.nameOf(speaker)}:`;
    return [recording, name, this.transcript.textOfRun(slots)].filter(Boolean).join(" ");
  }

  /** @param {Paragraph} paragraph */
  #full({ slots, recording, speaker }) {
    const { line } = slots[0];
    const dir = directionOf(textsOf(slots).join(""));
    const paragraph = element("div", { class: "paragraph", dir });
    paragraph.append(element("span", { class: "time" }, timeOf(slots[0])));
    if (speaker) {
      // S renames by keyboard, so that Tab need not pass through every turn.
      const attributes = { class: "speaker", "data-speaker": speaker, dir: "auto", tabindex: "-1" };
      const name = this.transcript.nameOf(speaker);
      paragraph.append(element("button", { ...attributes, title: "Rename this speaker" }, name));
    }
    if (line.record.source && slots[0] === line.slots[0]) {
      const source = join(line.record.source.map((word) => word.text));
      paragraph.append(element("p", { class: "hint", dir: "auto" }, source));
    }
    paragraph.append(this.#words(slots));
    if (!recording) return [paragraph];
    return [element("h2", { class: "recording", dir: "auto" }, recording), paragraph];
  }

  /** @param {Slot[]} slots */
  #words(slots) {
    const texts = textsOf(slots);
    const words = element("p", { class: "words" });
    words.lang = slots[0].line.record.language ?? "";
    slots.forEach((slot, index) => {
      const isBreak = index > 0 && LINE_BREAK.test(slot.space ?? "");
      const span = element("span", { id: `slot-${slot.id}` });
      words.append(isBreak ? element("br") : separator(texts[index - 1] ?? "", texts[index]), span);
      this.#paint(span);
    });
    return words;
  }

  /** @param {string[]} keys of the edits that changed */
  #repaint(keys) {
    const slots = keys.flatMap((key) => this.transcript.slots[Number(key)] ?? []);
    for (const span of slots.map((slot) => this.#spanOf(slot))) if (span) this.#paint(span);
    // Any other key is a speaker's.
    const isRenamed = slots.length < keys.length;
    const pages = isRenamed ? this.#pageOf : slots.map((slot) => this.#pageOf[slot.id]);
    for (const page of new Set(pages)) this.pages.refresh(page);
    for (const button of isRenamed ? this.root.querySelectorAll("button") : []) {
      button.textContent = this.transcript.nameOf(button.dataset.speaker ?? "");
    }
  }

  /** @param {Element} span */
  #paint(span) {
    const slot = this.#slotOf(span);
    span.replaceChildren(...corrections(this.transcript, [slot]));
    if (!slot.word && !slot.was) {
      // An empty place has no text for a screen reader to read.
      const isEmpty = !span.textContent;
      span.role = isEmpty ? "img" : null;
      span.ariaLabel = isEmpty ? "no words" : null;
    }
    this.#mark(span);
  }

  /** @param {Element} span */
  #mark(span) {
    const { transcript, editor } = this;
    const slot = this.#slotOf(span);
    const isChecked = transcript.isChecked(slot);
    const isDoubt = !isChecked && editor.queue.doubtAt(slot);
    const isFix = slot.change !== undefined;
    const classes = [
      "slot",
      ...slot.styles,
      isChecked && "checked",
      isDoubt && (isFix ? "doubt fix" : "doubt"),
      isDoubt && !isFix && (slot.word?.confidence ?? 1) < GRAVE_CONFIDENCE && "grave",
      !slot.word && !slot.was && !transcript.textOf(slot) && "gap",
      this.#selected.includes(slot) && "selected",
      slot === this.#playing && "playing",
    ];
    const className = classes.filter(Boolean).join(" ");
    if (span.className !== className) span.className = className;
  }
}

/**
 * Some text for each slot, which tells the spaces and the direction.
 * @param {Slot[]} slots
 */
function textsOf(slots) {
  return slots.map((slot) => slot.original || firstText(slot) || "…");
}

/** @param {Slot[]} slots */
function remsOf(slots) {
  return ROW_REMS * (1 + Math.ceil(slots.length / WORDS_PER_ROW));
}
