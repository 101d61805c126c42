// The progress file, which carries edits to another machine.

/** @import { Transcript } from "./transcript.js" */

import { isEdit } from "./edits.js";

const FORMAT = "asrconf-review-progress";
const VERSION = 1;

/** @param {Transcript} transcript */
export function writeProgress({ content, edits }) {
  const { key, title } = content;
  const all = Object.fromEntries(edits.all);
  return `${JSON.stringify({ format: FORMAT, version: VERSION, title, key, edits: all })}\n`;
}

/**
 * Merges a progress file into the edits, and returns how many of its edits were new.
 * It throws an error that says why, if the file does not belong here.
 * @param {Transcript} transcript
 * @param {string} text
 */
export function loadProgress(transcript, text) {
  const file = parsed(text);
  if (file?.format !== FORMAT) throw new Error("it is not a progress file of this page");
  if (file.version > VERSION) throw new Error("a newer asrconf wrote it");
  if (file.key !== transcript.content.key) {
    throw new Error(`it is of another transcript or recording, “${file.title}”`);
  }
  const edits = Object.entries(file.edits ?? {});
  if (!file.edits || !edits.every(([, edit]) => isEdit(edit))) throw new Error("it is damaged");
  return transcript.edits.merge(edits, true);
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text.trim());
  } catch {
    return null;
  }
}
