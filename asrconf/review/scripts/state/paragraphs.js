// The transcript cut into paragraphs, and those gathered into pages.

/** @import { Segment } from "./segments.js" */
/** @import { Slot, Transcript } from "./transcript.js" */

import { endsSentence } from "../text/sentences.js";
import { lastOf } from "./slots.js";

// A long segment is cut where a sentence ends, if one does in time.
const SHORTEST_PARAGRAPH = 45;
const LONGEST_PARAGRAPH = 120;
const SLOTS_PER_PAGE = 50;

/**
 * @typedef {object} Paragraph
 * @property {Slot[]} slots
 * @property {Segment} segment
 * @property {string} recording its name, if it opens one of several recordings
 * @property {string} speaker as the original transcript names them, if it opens a turn
 */

/**
 * The paragraphs of each page. However segments are split and joined, the number of pages stays,
 * since a page has the paragraphs that start among its slots.
 * @param {Transcript} transcript
 */
export function pagesOf({ slots: all, segments, isFolder }) {
  /** @type {Paragraph[][]} */
  const pages = Array.from({ length: Math.ceil(all.length / SLOTS_PER_PAGE) }, () => []);
  segments.all.forEach((segment, index) => {
    const { line, speaker } = segment;
    const previous = segments.all[index - 1];
    const isNewRecording = line.source !== previous?.line.source;
    const isNewTurn = isNewRecording || speaker !== previous.speaker;
    cut(segment).forEach((slots, part) => {
      pages[pageOf(slots[0])].push({
        slots,
        segment,
        recording: (!part && isFolder && isNewRecording && line.recording) || "",
        speaker: (!part && isNewTurn && speaker) || "",
      });
    });
  });
  return pages;
}

/**
 * The paragraph that holds a slot.
 * @param {Paragraph[][]} pages
 * @param {Slot} slot
 */
export function paragraphAt(pages, slot) {
  for (let page = pageOf(slot); ; page--) {
    const paragraph = pages[page].findLast(({ slots }) => slots[0].id <= slot.id);
    if (paragraph) return paragraph;
  }
}

/** @param {Slot} first the first slot of a paragraph */
export function pageOf({ id }) {
  return Math.floor(id / SLOTS_PER_PAGE);
}

/** @param {Segment} segment */
function cut({ slots }) {
  if (slots.length <= SHORTEST_PARAGRAPH) return [slots];
  /** @type {Slot[][]} */
  const runs = [[]];
  for (const slot of slots) {
    const run = runs[runs.length - 1];
    const mayEnd = run.length >= SHORTEST_PARAGRAPH && endsSentence(lastOf(run).original);
    if (mayEnd || run.length >= LONGEST_PARAGRAPH) runs.push([slot]);
    else run.push(slot);
  }
  return runs;
}
