// The selection in its context, with the field and the buttons that decide on it.

/** @import { Editor } from "../state/editor.js" */

import { firstText } from "../state/slots.js";
import { directionOf, join, parts } from "../text/words.js";
import { element, find } from "./dom.js";
import {
  contextOf,
  corrections,
  count,
  severityLabel,
  spaced,
  timeOf,
  verdictOn,
} from "./phrases.js";

const CONTEXT_WORDS = 8;

export class Card {
  root = find("#card", HTMLElement);
  field = find("#typed", HTMLInputElement);
  every = find("#every", HTMLInputElement);
  #otherPlaces = 0;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.transcript = editor.transcript;
  }

  /** @param {boolean} announces whether to tell a screen reader about it */
  draw(announces) {
    const { editor, field } = this;
    const facts = this.#facts();
    find("#facts", HTMLElement).replaceChildren(...severityLabel(editor.run), " ", ...facts);
    const direction = this.#drawPassage();
    if (editor.draft === null && field.value !== editor.text) field.value = editor.text;
    field.dir = direction;
    find("#widening", HTMLElement).dir = direction;
    field.lang = editor.run[0].line.record.language ?? "";
    field.placeholder = editor.run[0].gap ? "Type the missing words" : "Type the words";
    const { choices } = editor;
    this.#drawChoices(choices);
    this.#otherPlaces = editor.occurrences.length;
    this.drawDraft();
    if (announces) this.#announce(choices);
  }

  /** Scrolls a long passage to its selected words. */
  reveal() {
    const [passage, mark] = [find("#passage", HTMLElement), find("#passage mark", HTMLElement)];
    const isCut = mark.offsetTop + mark.offsetHeight > passage.clientHeight;
    passage.scrollTop = isCut ? mark.offsetTop : 0;
  }

  /** Draws what depends on the text in the field. */
  drawDraft() {
    const { editor, every } = this;
    const isTyped = editor.typed() !== editor.text;
    const label = isTyped ? "Save" : this.#keeping();
    find("#confirm span", HTMLElement).textContent = label;
    every.checked = editor.everywhere;
    find("#every-label", HTMLElement).hidden = !this.#otherPlaces;
    const places = `Also in ${count(this.#otherPlaces, "other place")}`;
    const wording = isTyped && editor.wording();
    const preview = wording ? [", as “", element("bdi", {}, wording), "”"] : [];
    find("#every-label span", HTMLElement).replaceChildren(places, ...preview);
  }

  /** Selects the words in the field, so that typing replaces them and leaves their punctuation. */
  startTyping() {
    const { field, editor } = this;
    if (editor.run[0].gap && !field.value) {
      this.type(editor.choices[0] ?? "");
      editor.isSuggested = true;
    }
    const { lead, core } = parts(field.value);
    field.focus();
    field.setSelectionRange(lead.length, core ? lead.length + core.length : field.value.length);
  }

  /**
   * Makes room in the field for words before or after the selection.
   * @param {-1 | 1} side
   */
  startInserting(side) {
    const text = this.field.value.trim();
    this.type(side < 0 ? ` ${text}` : `${text} `);
    const caret = side < 0 ? 0 : this.field.value.length;
    this.field.focus();
    this.field.setSelectionRange(caret, caret);
  }

  /** Takes the keys back from a control. Letters go on into the field if the editor was typing. */
  focus() {
    (this.editor.draft === null ? this.root : this.field).focus({ preventScroll: true });
  }

  /** @param {string} text */
  type(text) {
    this.field.value = text;
    this.editor.draft = text;
    this.editor.isSuggested = false;
  }

  #keeping() {
    const { editor, transcript } = this;
    if (editor.finding) return "Next match";
    if (editor.canRevert && !editor.run.some((slot) => transcript.isChanged(slot))) return "Accept";
    return editor.text || !editor.run[0].gap ? "Keep" : "Leave out";
  }

  #facts() {
    const { run, doubt, queue, segment } = this.editor;
    const { recording } = run[0].line;
    const isDoubt = doubt?.run.some((slot) => run.includes(slot));
    const isChecked = run.every((slot) => this.transcript.isChecked(slot));
    const facts = [
      doubt && isDoubt ? `${queue.doubts.indexOf(doubt) + 1} of ${queue.doubts.length}` : "",
      isChecked ? "✓ checked" : verdictOn(this.transcript, run).full,
      timeOf(run[0]),
      segment.speaker ? this.transcript.nameOf(segment.speaker) : "",
      this.transcript.isFolder ? (recording ?? "") : "",
    ].filter(Boolean);
    return facts.flatMap((fact, index) => [index ? " · " : "", element("bdi", {}, fact)]);
  }

  /** Draws the selection among its neighbours, and returns their direction. */
  #drawPassage() {
    const { run } = this.editor;
    const passage = find("#passage", HTMLElement);
    const [before, after] = contextOf(this.transcript, run, CONTEXT_WORDS);
    const mark = element("mark", {}, ...corrections(this.transcript, run));
    if (!mark.textContent) mark.append("…");
    passage.replaceChildren(...spaced([before, mark, after]));
    passage.dir = directionOf(passage.textContent ?? "");
    passage.lang = run[0].line.record.language ?? "";
    return passage.dir;
  }

  /** @param {string[]} choices */
  #drawChoices(choices) {
    const { editor } = this;
    const buttons = choices.map((choice, index) =>
      choiceButton(`choose${index + 1}`, String(index + 1), element("bdi", {}, choice)),
    );
    if (editor.canRevert) {
      const was = join(this.transcript.changeAround(editor.run[0]).map(firstText));
      const target = was ? [" to “", element("bdi", {}, was), "”"] : [];
      buttons.unshift(choiceButton("revert", "R", "Revert", ...target));
    } else if (editor.canRestore) buttons.push(choiceButton("revert", "R", "Reset"));
    const group = find("#choices", HTMLElement);
    // The focus must not go with a button that is drawn anew.
    if (group.contains(document.activeElement)) this.root.focus({ preventScroll: true });
    group.replaceChildren(...buttons);
  }

  /**
   * Tells a screen reader about the selection.
   * @param {string[]} choices
   */
  #announce(choices) {
    const offers = choices.map((choice, index) => `${index + 1}: ${choice}`);
    const { text, run, canRevert } = this.editor;
    const was = canRevert ? [`was: ${join(run.map(firstText)) || "no words"}`] : [];
    const facts = find("#facts", HTMLElement).textContent;
    const said = [text || "No words", ...was, facts, ...offers].join(". ");
    const region = find("#announcement", HTMLElement);
    if (region.textContent !== said) region.textContent = said;
  }
}

/**
 * @param {string} command
 * @param {string} key
 * @param {...(Node | string)} label
 */
function choiceButton(command, key, ...label) {
  const attributes = { type: "button", "data-command": command, "data-decides": "" };
  const hint = element("kbd", { "aria-hidden": "true" }, key);
  return element("button", attributes, hint, " ", ...label);
}
