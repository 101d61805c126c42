// From keys to commands.

/** @import { App } from "./app.js" */

import { find, targetOf } from "./dom.js";

/** @type {Record<string, string>} */
const KEYS = {
  " ": "listen",
  "ctrl+enter": "listen",
  p: "playOn",
  b: "back",
  "-": "slower",
  "+": "faster",
  "=": "faster",
  arrowdown: "next",
  arrowup: "previous",
  arrowleft: "left",
  arrowright: "right",
  "shift+arrowleft": "widenLeft",
  "shift+arrowright": "widenRight",
  pagedown: "nextParagraph",
  pageup: "previousParagraph",
  home: "first",
  end: "last",
  enter: "confirm",
  1: "choose1",
  2: "choose2",
  3: "choose3",
  e: "type",
  i: "insertAfter",
  "shift+i": "insertBefore",
  d: "remove",
  delete: "remove",
  backspace: "remove",
  r: "revert",
  a: "everywhere",
  escape: "cancel",
  u: "undo",
  "ctrl+z": "undo",
  "shift+u": "redo",
  "ctrl+shift+z": "redo",
  "ctrl+y": "redo",
  c: "split",
  j: "join",
  l: "row",
  g: "give",
  ",": "startEarlier",
  ".": "startLater",
  "shift+,": "endEarlier",
  "shift+.": "endLater",
  t: "fit",
  w: "nextFault",
  v: "video",
  f: "find",
  s: "rename",
  x: "export",
  "ctrl+s": "saveProgress",
  "?": "help",
};
// The keys that a control needs for itself.
const WHILE_TYPING = ["escape", "ctrl+enter", "ctrl+s"];
const OF_BUTTONS = [" ", "enter"];
const OF_SLIDERS = /^(?:arrow|page|home|end)/;
// Only keys that move act again while they are held, so that nothing is decided unseen.
const REPEATING = /arrow|^page|[,.]$/;

/** @param {App} app */
export function listenToKeys(app) {
  /** The key whose first press ran a command, or pressed a button. */
  let held = "";
  document.addEventListener("keydown", (event) => {
    if (event.isComposing || event.altKey || event.defaultPrevented) return;
    const key = nameOf(event);
    if (event.repeat && key === held && !REPEATING.test(key)) {
      event.preventDefault();
      return;
    }
    const command = Object.hasOwn(KEYS, key) && !isForControl(event, key) && KEYS[key];
    held = command || key === "enter" ? key : "";
    if (!command) return;
    event.preventDefault();
    app.run(command);
  });
}

/**
 * A key's name in `KEYS`.
 * @param {KeyboardEvent} event
 */
function nameOf({ key = "", code, ctrlKey, metaKey, shiftKey }) {
  // On an Arabic, Russian or French keyboard, go by where a letter or a digit would be.
  const place = /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  const isForeign = /^Digit[123]$/.test(code) ? !shiftKey : /[^ -~]/.test(key);
  // What Shift makes of the comma and the full stop differs from one keyboard to the next.
  const mark = { Comma: ",", Period: "." }[code];
  const name =
    mark && !/[a-z]/i.test(key) ? mark : (place && isForeign ? place : key).toLowerCase();
  const isShifted = shiftKey && /^[a-z,.]/.test(name);
  return `${ctrlKey || metaKey ? "ctrl+" : ""}${isShifted ? "shift+" : ""}${name}`;
}

/**
 * Whether a key is for the control that has the focus, or for the browser.
 * @param {KeyboardEvent} event
 * @param {string} key
 */
function isForControl(event, key) {
  if (document.querySelector("dialog[open]")) return true;
  if (targetOf(event, "#typed, #segment input")) return !WHILE_TYPING.includes(key);
  // Speech input and some screen readers send letters that were not meant as keys.
  if (/^(?:shift\+)?\S$/.test(key)) return !find("#letter-keys", HTMLInputElement).checked;
  if (targetOf(event, "select")) return OF_BUTTONS.includes(key) || OF_SLIDERS.test(key);
  if (targetOf(event, "[type=range]")) return OF_SLIDERS.test(key);
  return Boolean(targetOf(event, "button, [type=checkbox]")) && OF_BUTTONS.includes(key);
}
