// How far the review has come, and how many errors are expected to remain.

/** @import { Editor } from "../state/editor.js" */

import { element, find } from "./dom.js";
import { count, errors } from "./phrases.js";

const MESSAGE_MILLISECONDS = 5000;
let messageTimer = 0;

/** @param {Editor} editor */
export function drawStatus({ queue, transcript, edits }) {
  const settled = queue.doubts.filter((doubt) => queue.isSettled(doubt)).length;
  const open = queue.doubts.length - settled;
  const { all, unqueued } = queue.expectedErrors();
  const status = find("#status", HTMLElement);
  status.replaceChildren(element("b", {}, `${settled} of ${queue.doubts.length}`), " checked");
  if (transcript.isCalibrated) status.append(" · about ", element("b", {}, errors(all)), " left");

  const outlook = find("#outlook", HTMLElement);
  if (!open) {
    const state = settled ? "All checked. Export, or raise" : "Nothing is queued. Raise";
    outlook.replaceChildren(element("b", {}, `${state} the threshold to check more.`));
  } else if (transcript.isCalibrated) {
    const left = element("b", {}, errors(unqueued));
    outlook.replaceChildren(`Checking ${count(open, "more doubt")} should leave about `, left, ".");
  } else outlook.replaceChildren("These scores rank words, and are not probabilities.");

  const threshold = queue.shownThreshold();
  const spelled = transcript.isCalibrated
    ? `${Math.round(100 * threshold)}%`
    : threshold.toFixed(2);
  const slider = find("#threshold", HTMLInputElement);
  slider.valueAsNumber = Math.round(100 * threshold);
  slider.ariaValueText = spelled;
  find("#threshold-value", HTMLElement).textContent = spelled;
  find("#order", HTMLSelectElement).value = queue.order;
  find("[data-command=undo]", HTMLButtonElement).disabled = !edits.past.length;
  find("[data-command=redo]", HTMLButtonElement).disabled = !edits.future.length;
}

/**
 * Shows a message for a few seconds.
 * @param {string} text
 */
export function tell(text) {
  const message = find("#message", HTMLElement);
  message.textContent = text;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => message.replaceChildren(), MESSAGE_MILLISECONDS);
}
