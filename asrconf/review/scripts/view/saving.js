// When the page stores its work and its settings, and takes in those of other tabs.

/** @import { App } from "./app.js" */

import { find } from "./dom.js";

const BURST_MILLISECONDS = 50;

/** @param {App} app */
export function keepWork(app) {
  const { editor, store, exporter } = app;
  let timer = 0;
  addEventListener("storage", ({ key }) => {
    if (key && !store.isEdit(key)) return;
    // One step of another tab comes as a burst of events.
    clearTimeout(timer);
    timer = setTimeout(() => {
      store.refresh();
      app.draw();
    }, BURST_MILLISECONDS);
  });
  document.addEventListener("visibilitychange", () => {
    // A hidden tab may miss storage events, and a phone may close it without notice.
    if (document.hidden) saveView(app);
    else {
      store.takeDraft();
      app.perform(() => store.refresh());
    }
  });
  addEventListener("pagehide", () => {
    editor.saveDraft();
    saveView(app);
  });
  addEventListener("beforeunload", (event) => {
    app.perform(() => editor.saveDraft());
    if (store.unsaved.size && exporter.isAheadOfFile) event.preventDefault();
  });
}

/**
 * Brings back the threshold, the order, the speed, the place and the typing of the last visit.
 * @param {App} app
 */
export function restoreView({ editor, store, player, card }) {
  const { threshold, order, speed, autoplay, letterKeys, slot, isInQueue } = store.readSettings();
  const known = typeof threshold === "number" ? threshold : editor.queue.threshold;
  editor.arrange(known, order === "time" ? order : "meaning");
  const place = editor.transcript.slots[slot];
  if (place) {
    editor.pick(place);
    editor.isInQueue = isInQueue === true;
    editor.resume();
  }
  const draft = store.takeDraft();
  if (typeof draft.text === "string") {
    editor.select(editor.transcript.slots.filter(({ id }) => draft.slots.includes(id)));
    card.type(draft.text);
  }
  const speeds = find("#speed", HTMLSelectElement);
  speeds.value = [...speeds.options].some(({ value }) => value === speed) ? speed : "1";
  player.speed = Number(speeds.value);
  find("#autoplay", HTMLInputElement).checked = autoplay !== false;
  find("#letter-keys", HTMLInputElement).checked = letterKeys !== false;
}

/** @param {App} app */
function saveView({ editor, store }) {
  store.saveHistory();
  store.saveDraft({
    text: editor.isSuggested ? null : editor.draft,
    slots: editor.run.map(({ id }) => id),
  });
  store.saveSettings({
    threshold: editor.queue.threshold,
    order: editor.queue.order,
    speed: find("#speed", HTMLSelectElement).value,
    autoplay: find("#autoplay", HTMLInputElement).checked,
    letterKeys: find("#letter-keys", HTMLInputElement).checked,
    slot: editor.run[0].id,
    isInQueue: editor.isInQueue,
  });
}
