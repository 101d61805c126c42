// The field, the checkboxes, the slider and the menus.

/** @import { App } from "./app.js" */

import { find } from "./dom.js";

/** @param {App} app */
export function listenToControls(app) {
  const { editor, player, card } = app;
  card.field.addEventListener("input", () => {
    editor.draft = card.field.value;
    editor.isSuggested = false;
    card.drawDraft();
  });
  // The selection follows the audio, which must stop before someone types over it.
  card.field.addEventListener("focus", () => player.isPlayingOn && player.pause());
  find("#typing", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    card.root.focus({ preventScroll: true });
    app.run("confirm");
  });
  card.every.addEventListener("change", () => {
    editor.everywhere = card.every.checked;
  });

  const threshold = find("#threshold", HTMLInputElement);
  threshold.addEventListener("input", () => {
    app.perform(() => editor.arrange(threshold.valueAsNumber / 100, editor.queue.order));
  });
  const order = find("#order", HTMLSelectElement);
  order.addEventListener("change", () => {
    const chosen = order.value === "time" ? "time" : "meaning";
    app.perform(() => editor.arrange(editor.queue.threshold, chosen));
  });
  const speed = find("#speed", HTMLSelectElement);
  speed.addEventListener("change", () => {
    player.speed = Number(speed.value);
  });

  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("close", () => {
      // Left on the button that opened it, the focus would take Enter and Space.
      if (document.activeElement?.closest("header, #segment, .speaker")) card.focus();
    });
  }
  addEventListener("resize", () => app.text.reveal(player.slot ?? editor.run[0]));
}
