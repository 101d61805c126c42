// The whole transcript, with its doubts, its corrections and the word that is playing.

/** @import { Editor } from "../state/editor.js" */
/** @import { Cell } from "../state/edits.js" */
/** @import { Paragraph } from "../state/paragraphs.js" */
/** @import { Slot } from "../state/transcript.js" */

import { pageOf, pagesOf, paragraphAt } from "../state/paragraphs.js";
import { faultsOf } from "../state/readability.js";
import { firstText, lastOf } from "../state/slots.js";
import { shortClock } from "../text/timing.js";
import { directionOf, join, separator } from "../text/words.js";
import { element, find, targetOf } from "./dom.js";
import { Pages } from "./pages.js";
import { corrections, timeOf, whyUnchecked } from "./phrases.js";

const GRAVE_CONFIDENCE = 0.15;
// For guessing a paragraph's height before it is drawn.
const WORDS_PER_ROW = 11;
const ROW_REMS = 2;

export class TranscriptView {
  root = find("#transcript", HTMLElement);
  /** @type {Slot[]} */
  #selected = [];
  /** @type {Slot | null} */
  #playing = null;
  #structure;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.transcript = editor.transcript;
    this.queued = editor.queue.doubts;
    this.paragraphs = pagesOf(this.transcript);
    this.#structure = editor.edits.structureVersion;
    this.pages = new Pages(this.root, this.paragraphs.length, {
      full: (page) => this.paragraphs[page].flatMap((paragraph) => this.#full(paragraph)),
      plain: (page) => this.paragraphs[page].map((paragraph) => this.#plain(paragraph)).join("\n"),
      rems: (page) => this.paragraphs[page].reduce((sum, { slots }) => sum + remsOf(slots), 0),
    });
    editor.edits.listeners.push((cells) => this.#repaint(cells));
  }

  /**
   * The slot that an event happened in.
   * @param {Event} event
   */
  slotAt(event) {
    const span = targetOf(event, ".slot");
    return span && this.#slotOf(span);
  }

  /** The first and the last slot that the browser's own selection takes in, in its direction. */
  dragged() {
    const selection = getSelection();
    if (!selection?.rangeCount || selection.isCollapsed) return [];
    if (!this.root.contains(selection.anchorNode)) return [];
    const range = selection.getRangeAt(0);
    const spans = [...this.root.querySelectorAll(".slot")].filter((span) => takesIn(range, span));
    const ends = [spans[0], spans[spans.length - 1]]
      .filter(Boolean)
      .map((span) => this.#slotOf(span));
    const isForward =
      range.startContainer === selection.anchorNode && range.startOffset === selection.anchorOffset;
    return isForward ? ends : ends.reverse();
  }

  /** @param {Slot} slot */
  paragraphAt(slot) {
    return paragraphAt(this.paragraphs, slot);
  }

  /** @param {Slot} slot */
  directionAt(slot) {
    return directionOf(textsOf(this.paragraphAt(slot).slots).join(""));
  }

  /** @param {boolean} scrolls whether to bring a new selection into view */
  draw(scrolls) {
    const { queue, run } = this.editor;
    const earlier = this.#selected;
    this.#selected = run;
    const moved = [...earlier, ...run].flatMap((slot) => this.#spanOf(slot) ?? []);
    const stale = this.queued === queue.doubts ? moved : this.root.querySelectorAll(".slot");
    for (const span of stale) this.#mark(span);
    this.queued = queue.doubts;
    if (earlier !== run && scrolls) this.reveal(run[0]);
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
    this.pages.reveal(this.#pageOf(slot), () => this.#spanOf(slot));
  }

  /**
   * A slot's element, if its page is drawn.
   * @param {Slot | null} slot
   */
  #spanOf(slot) {
    return (slot && document.getElementById(`slot-${slot.id}`)) ?? undefined;
  }

  /** @param {Slot} slot */
  #pageOf(slot) {
    return pageOf(this.paragraphAt(slot).slots[0]);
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
  #full({ slots, segment, recording, speaker }) {
    const { line } = slots[0];
    const dir = directionOf(textsOf(slots).join(""));
    const paragraph = element("div", { class: "paragraph", dir });
    const start = slots[0] === segment.slots[0] && line.margins ? segment.start : null;
    paragraph.append(
      element("span", { class: "time" }, start === null ? timeOf(slots[0]) : shortClock(start)),
    );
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
    const faults = slots[0] === segment.slots[0] ? faultsOf(this.transcript, segment) : [];
    if (faults.length) paragraph.append(element("p", { class: "faults" }, faults.join(" · ")));
    if (!recording) return [paragraph];
    return [element("h2", { class: "recording", dir: "auto" }, recording), paragraph];
  }

  /** @param {Slot[]} slots */
  #words(slots) {
    const texts = textsOf(slots);
    const words = element("p", { class: "words" });
    words.lang = slots[0].line.record.language ?? "";
    slots.forEach((slot, index) => {
      const isBreak = index > 0 && this.transcript.opensRow(slot);
      const span = element("span", { id: `slot-${slot.id}` });
      words.append(isBreak ? element("br") : separator(texts[index - 1] ?? "", texts[index]), span);
      this.#paint(span);
    });
    return words;
  }

  /** @param {Cell[]} cells that changed */
  #repaint(cells) {
    const { transcript } = this;
    const { structureVersion } = transcript.edits;
    const isReshaped = this.#structure !== structureVersion;
    if (isReshaped) this.paragraphs = pagesOf(transcript);
    this.#structure = structureVersion;
    const ids = new Set(cells.flatMap(({ id }) => (typeof id === "number" ? id : [])));
    const pages = new Set(cells.some(({ kind }) => kind === "name") ? this.paragraphs.keys() : []);
    for (const id of ids) {
      const slot = transcript.slots[id];
      // A neighbour's punctuation may have changed with it, or a neighbouring paragraph's shape.
      const before =
        !ids.has(id - 1) && (transcript.neighbour(slot, -1) ?? transcript.slots[id - 1]);
      const after = !ids.has(id + 1) && (transcript.neighbour(slot, 1) ?? transcript.slots[id + 1]);
      for (const each of [slot, before, after]) if (each) pages.add(this.#pageOf(each));
      if (isReshaped) pages.add(pageOf(slot));
    }
    for (const page of isReshaped ? this.pages.drawn : []) pages.add(page);
    for (const page of pages) this.pages.refresh(page);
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
    if (slot.word?.unchecked) span.setAttribute("title", whyUnchecked(slot.word.unchecked));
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
      !isChecked && slot.word?.unchecked && "unchecked",
      this.#selected[0]?.id <= slot.id && slot.id <= lastOf(this.#selected).id && "selected",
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

/**
 * Whether a range holds some of an element's text, and does not merely end at its edge.
 * @param {Range} range
 * @param {Element} span
 */
function takesIn(range, span) {
  if (!range.intersectsNode(span)) return false;
  const part = range.cloneRange();
  if (!span.contains(range.startContainer)) part.setStartBefore(span);
  if (!span.contains(range.endContainer)) part.setEndAfter(span);
  return Boolean(part.toString()) || !span.textContent;
}

/** @param {Slot[]} slots */
function remsOf(slots) {
  return ROW_REMS * (1 + Math.ceil(slots.length / WORDS_PER_ROW));
}
