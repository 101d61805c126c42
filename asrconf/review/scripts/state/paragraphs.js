// The transcript cut into paragraphs, and those gathered into pages.

/** @import { Line, Slot, Transcript } from "./transcript.js" */

import { endsSentence } from "../text/sentences.js";
import { lastOf } from "./transcript.js";

// A long utterance is cut where a sentence ends, if one does in time.
const SHORTEST_PARAGRAPH = 45;
const LONGEST_PARAGRAPH = 120;
const SHORTEST_PAGE = 40;

/**
 * @typedef {object} Paragraph
 * @property {Slot[]} slots
 * @property {string} recording its name, if it opens one of several recordings
 * @property {string} speaker as the original transcript names them, if it opens a turn
 */

/** @param {Transcript} transcript */
export function paragraphsOf({ lines, isFolder }) {
  /** @type {Paragraph[]} */
  const paragraphs = [];
  lines.forEach((line, index) => {
    const { speaker } = line.record;
    const isNewRecording = line.recording !== lines[index - 1]?.recording;
    const isNewTurn = isNewRecording || speaker !== lines[index - 1].record.speaker;
    const [first, ...others] = cut(line);
    const recording = (isFolder && isNewRecording && line.recording) || "";
    paragraphs.push({ slots: first, recording, speaker: (isNewTurn && speaker) || "" });
    for (const slots of others) paragraphs.push({ slots, recording: "", speaker: "" });
  });
  return paragraphs;
}

/** @param {Paragraph[]} paragraphs */
export function pagesOf(paragraphs) {
  /** @type {Paragraph[][]} */
  const pages = [];
  let start = -Infinity;
  for (const paragraph of paragraphs) {
    const { id } = paragraph.slots[0];
    if (id - start >= SHORTEST_PAGE) {
      start = id;
      pages.push([]);
    }
    pages[pages.length - 1].push(paragraph);
  }
  return pages;
}

/** @param {Line} line */
function cut(line) {
  /** @type {Slot[][]} */
  const runs = [[]];
  for (const slot of line.slots) {
    const run = runs[runs.length - 1];
    const mayEnd = run.length >= SHORTEST_PARAGRAPH && endsSentence(lastOf(run).original);
    if (mayEnd || run.length >= LONGEST_PARAGRAPH) runs.push([slot]);
    else run.push(slot);
  }
  return runs;
}
