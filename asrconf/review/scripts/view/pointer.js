// From clicks and taps to commands.

/** @import { Slot } from "../state/transcript.js" */
/** @import { App } from "./app.js" */
/** @import { Card } from "./card.js" */

import { targetOf } from "./dom.js";

// Some phones count every tap as a first click.
const DOUBLE_TAP_MILLISECONDS = 350;

/** @param {App} app */
export function listenToPointer(app) {
  const { editor, player, card, text, list, strip } = app;
  ignoreDoubledDecisions(card);

  document.addEventListener("click", (event) => {
    targetOf(event, "[data-closes]")?.closest("dialog")?.close();
    const command = targetOf(event, "[data-command]")?.dataset.command;
    if (command) app.run(command);
    // After a click, Enter and Space must be the page's keys again.
    const control = document.activeElement?.closest("button, [type=checkbox], [type=range]");
    if (event.detail && control && !control.closest("dialog")) card.focus();
  });

  // So must the arrows, after the mouse has chosen from a menu.
  for (const menu of document.querySelectorAll("main select, footer select")) {
    let isPointing = false;
    menu.addEventListener("pointerdown", () => {
      isPointing = true;
    });
    menu.addEventListener("change", () => {
      if (isPointing) card.focus();
      isPointing = false;
    });
  }

  /** @type {Slot | null} The first click may scroll its word away from under the second. */
  let clicked = null;
  text.root.addEventListener("mousedown", (event) => {
    getSelection()?.removeAllRanges();
    // These would also make the browser select text.
    if (event.shiftKey || event.detail > 1) event.preventDefault();
  });
  text.root.addEventListener("click", (event) => {
    const speaker = targetOf(event, "[data-speaker]")?.dataset.speaker;
    const slot = text.slotAt(event);
    if (takeDragged()) return;
    if (speaker) {
      player.pause();
      app.renamer.open(speaker);
    } else if (event.detail > 1 && clicked) {
      const word = clicked;
      app.perform(() => editor.select([word]));
      app.run("type");
    } else if (slot && event.shiftKey) {
      player.pause();
      app.perform(() => editor.extendTo(slot));
    } else if (slot) {
      app.perform(() => editor.pick(slot));
      app.playFrom(slot);
    }
    clicked = slot;
  });
  document.addEventListener("selectionchange", takeDragged);

  /** Makes the words that were dragged over the selection, and tells whether there are several. */
  function takeDragged() {
    const [from, to] = text.dragged();
    if (!from) return false;
    player.pause();
    editor.selectBetween(from, to);
    app.draw(false);
    return from !== to;
  }

  list.root.addEventListener("click", (event) => {
    const doubt = list.doubtAt(event);
    if (doubt) app.perform(() => editor.visit(doubt));
  });
  strip.root.addEventListener("click", (event) => {
    const slot = strip.slotAt(event);
    const doubt = editor.queue.doubtAt(slot);
    app.perform(() => (doubt ? editor.visit(doubt) : editor.pick(slot)));
  });
}

/**
 * Drops the second click of a double one where the first made a decision or closed a dialog. It
 * would act on something unseen.
 * @param {Card} card where the focus goes back to
 */
function ignoreDoubledDecisions(card) {
  let decidedAt = -Infinity;
  /** @param {MouseEvent} event */
  function guard(event) {
    const isTap = event instanceof PointerEvent && event.pointerType === "touch";
    const isQuick = isTap && event.timeStamp - decidedAt < DOUBLE_TAP_MILLISECONDS;
    // The card may have moved, so the second click can land on anything.
    if (decidedAt >= 0 && (event.detail > 1 || isQuick) && !targetOf(event, "dialog")) {
      event.preventDefault();
      event.stopPropagation();
      card.focus();
    } else decidedAt = targetOf(event, "[data-decides], dialog") ? event.timeStamp : -Infinity;
  }
  document.addEventListener("click", guard, { capture: true });
}
