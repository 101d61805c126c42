// From clicks and taps to commands.

/** @import { App } from "./app.js" */
/** @import { Card } from "./card.js" */

import { targetOf } from "./dom.js";

// Some phones count every tap as a first click.
const DOUBLE_TAP_MILLISECONDS = 350;

/** @param {App} app */
export function listenToPointer(app) {
  const { editor, player, card, text, list, strip, waveform } = app;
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

  text.root.addEventListener("mousedown", (event) => {
    // These would also make the browser select text.
    if (event.shiftKey || event.detail > 1) event.preventDefault();
  });
  text.root.addEventListener("click", (event) => {
    const speaker = targetOf(event, "[data-speaker]")?.dataset.speaker;
    const [slot, dragged] = [text.slotAt(event), text.dragged()];
    if (speaker) app.renamer.open(speaker);
    // The first click may have scrolled the word away from under the second.
    else if (event.detail > 1) app.run("type");
    else if (slot && event.shiftKey) app.perform(() => editor.extendTo(slot));
    else if (dragged.length > 1) app.perform(() => editor.select(dragged));
    else if (slot) {
      app.perform(() => editor.pick(slot));
      player.playFrom(slot);
    }
  });

  list.root.addEventListener("click", (event) => {
    const doubt = list.doubtAt(event);
    if (doubt) app.perform(() => editor.visit(doubt));
  });
  strip.root.addEventListener("click", (event) => {
    const slot = strip.slotAt(event);
    const doubt = editor.queue.doubtAt(slot);
    app.perform(() => (doubt ? editor.visit(doubt) : editor.pick(slot)));
  });
  waveform.root.addEventListener("click", (event) => {
    player.play(waveform.track, waveform.timeAt(event));
    card.focus();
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
