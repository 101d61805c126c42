// Plain text, as asrconf/io/formats/text/plain.py writes it.

/** @import { Utterance } from "../state/content.js" */

import { untagged } from "../text/markup.js";
import { join } from "../text/words.js";

/** @param {Utterance[]} records */
export function asText(records) {
  return records.map(lineOf).join("");
}

/** @param {Utterance} record */
function lineOf({ extras, words, source }) {
  const before = extras?.line?.before || extras?.cue?.label || "";
  const texts = (words ?? []).map(({ text }) => (extras?.cue ? untagged(text) : text));
  const text = join(texts).replace(/\r?\n/g, " ");
  // A line that corrections emptied goes, unless it opens a turn or answers a source line.
  const isNeeded = words?.length || before.trim() || source;
  const end = isNeeded || !extras?.review.edited ? "\n" : "";
  return before + text + end + (extras?.line?.after ?? "");
}
