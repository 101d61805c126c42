// The dialog of pending edits: those that contradict others, and those whose place is gone.

/** @import { Anchored } from "../state/anchors.js" */
/** @import { Pending } from "../state/merging.js" */
/** @import { App } from "./app.js" */

import { pendingOf, runOf } from "../state/merging.js";
import { spanOfSegment } from "../state/segments.js";
import { lastOf } from "../state/slots.js";
import { exactClock, shortClock } from "../text/timing.js";
import { join } from "../text/words.js";
import { element, find } from "./dom.js";
import { contextOf, count, spaced, timeOf } from "./phrases.js";

const CONTEXT_WORDS = 4;
const ROWS_AT_ONCE = 50;

export class PendingDialog {
  root = find("#pending", HTMLDialogElement);
  /** @type {Pending[] | null} Until an edit changes them. */
  #all = null;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.transcript = app.editor.transcript;
    app.editor.edits.listeners.push(() => {
      this.#all = null;
    });
    find("#forget-all", HTMLElement).addEventListener("click", () => {
      this.#settle(
        this.all.filter(({ writes }) => !writes),
        false,
      );
    });
  }

  get all() {
    this.#all ??= pendingOf(this.transcript);
    return this.#all;
  }

  open() {
    this.#draw();
    this.root.showModal();
  }

  drawNotice() {
    const conflicts = this.all.filter(({ writes }) => writes).length;
    const lost = this.all.length - conflicts;
    find("#pending-notice", HTMLElement).hidden = !this.all.length;
    find("#pending-notice span", HTMLElement).textContent = [
      conflicts ? `${count(conflicts, "place was", "places were")} edited in two ways.` : "",
      lost ? `${count(lost, "edit has", "edits have")} no place in this transcript.` : "",
    ]
      .join(" ")
      .trim();
  }

  #draw() {
    const conflicts = this.all.filter(({ writes }) => writes);
    const lost = this.all.filter(({ writes }) => !writes);
    find("#conflicts", HTMLElement).hidden = !conflicts.length;
    find("#lost", HTMLElement).hidden = !lost.length;
    // Settling a row brings up the next ones.
    const rows = conflicts.slice(0, ROWS_AT_ONCE).map((each) => this.#conflict(each));
    find("#conflicts ul", HTMLElement).replaceChildren(...rows);
    find("#lost ul", HTMLElement).replaceChildren(...lost.map((each) => this.#lost(each)));
  }

  /** @param {Pending} pending */
  #conflict(pending) {
    const { transcript, app } = this;
    const run = runOf(transcript, pending);
    const [mine, theirs] = this.#versions(pending);
    const row = element("li", {});
    if (run.length) {
      const [before, after] = contextOf(transcript, run, CONTEXT_WORDS);
      const mark = element("mark", {}, transcript.textOfRun(run) || "…");
      const passage = element("bdi", {}, ...spaced([before, mark, after]));
      row.append(
        element("p", {}, element("span", { class: "time" }, timeOf(run[0])), " ", passage),
      );
      if (run[0].line.track !== null) row.append(button(["Listen"], () => app.player.listen(run)));
    }
    row.append(
      button(["Keep ", element("bdi", {}, mine)], () => this.#settle([pending], false)),
      button(["Take ", element("bdi", {}, theirs), ` from ${pending.edits[0].rival}`], () =>
        this.#settle([pending], true),
      ),
    );
    return row;
  }

  /**
   * What stands at a conflict's place now, and what would stand there instead.
   * @param {Pending} pending
   */
  #versions(pending) {
    const { transcript } = this;
    const { edits, segments } = transcript;
    const [edit] = pending.edits;
    const writes = pending.writes ?? [];
    const run = runOf(transcript, pending);
    if (writes[0].kind === "word") {
      const texts = [
        run.map((slot) => transcript.ownText(slot)),
        writes.map(({ value }) => value.text),
      ];
      return texts.map((each) => quoted(join(each)));
    }
    const own = edits.of(writes[0].kind).get(writes[0].id);
    const segment = run.length ? segments.at(lastOf(run)) : null;
    const [start, end] = (segment && spanOfSegment(segment)) ?? [];
    /** @type {Record<string, unknown>} */
    const usual = {
      start,
      end,
      speaker: segment?.speaker,
      name: edit.shown[0],
      cut: !edit.value,
      row: !edit.value,
    };
    const mine = edit.kind === "gap" ? { text: own ?? "" } : (own ?? usual[edit.kind]);
    return [mine, edit.value].map((value) => this.#describe({ ...edit, value }));
  }

  /** @param {Pending} pending */
  #lost(pending) {
    const [edit] = pending.edits;
    const { time = null, before = [], after = [] } = edit.place ?? {};
    const mark = element("mark", {}, join(edit.shown) || "…");
    const passage = element("bdi", {}, ...spaced([join([...before].reverse()), mark, join(after)]));
    const source = this.transcript.content.sources.find(({ id }) => id === edit.recording);
    const where = [
      this.transcript.isFolder ? source?.name : "",
      time === null ? "" : shortClock(time),
    ];
    const isKept = edit.value.text === join(edit.shown);
    const change = element("bdi", {}, isKept ? "checked" : this.#describe(edit));
    const text = [element("span", { class: "time" }, where.join(" ")), " ", passage, " → ", change];
    const row = element("li", {}, element("p", {}, ...text));
    const slots = this.transcript.anchors.recordings.get(edit.recording)?.words ?? [];
    const near = time === null ? null : slots.find((slot) => (slot.span?.[1] ?? 0) > time);
    if (near) row.append(button(["Go there"], () => this.#goTo(near)));
    row.append(button(["Forget"], () => this.#settle([pending], false)));
    return row;
  }

  /** @param {Anchored} edit */
  #describe({ kind, value, shown }) {
    if (kind === "cut") return value ? "a split here" : "no split here";
    if (kind === "row") return value ? "a line break here" : "no line break here";
    if (kind === "speaker") return `the speaker ${quoted(this.transcript.nameOf(value ?? ""))}`;
    if (kind === "name") return `the name ${quoted(value)} for ${quoted(shown[0])}`;
    if (kind === "start" || kind === "end") return `the ${kind} ${exactClock(value ?? 0)}`;
    return quoted(value.text);
  }

  /** @param {import("../state/transcript.js").Slot} slot */
  #goTo(slot) {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    this.app.perform(() => this.app.editor.select([slot]));
  }

  /**
   * @param {Pending[]} chosen
   * @param {boolean} isTaken
   */
  #settle(chosen, isTaken) {
    const { app } = this;
    app.perform(() => app.editor.settle(chosen, isTaken));
    if (this.all.length) {
      this.#draw();
      find("#pending-title", HTMLElement).focus();
    } else for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  }
}

/** @param {string} text */
function quoted(text) {
  return text ? `“${text}”` : "nothing";
}

/**
 * @param {(Node | string)[]} label
 * @param {() => void} action
 */
function button(label, action) {
  const made = element("button", { type: "button" }, ...label);
  // The second click of a double one would land on the next row's button.
  made.addEventListener("click", (event) => event.detail < 2 && action());
  return made;
}
