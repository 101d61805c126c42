// SRT and WebVTT, as asrconf/io/formats/subtitles/srt_vtt.py writes them.

/** @import { Utterance } from "../state/content.js" */
/** @import { Kind } from "./cues.js" */

import { splitTagged } from "../text/markup.js";
import { exactClock } from "../text/timing.js";
import { areBlank, escapeFor, escapeMarkup, neededSpan, newCues, wrapped } from "./cues.js";

/**
 * @param {Utterance[]} records
 * @param {Kind} kind
 */
export function asSubtitles(records, kind) {
  const blocks = [];
  let [number, renumber] = [0, false];
  for (const record of records) {
    const own = record.extras?.cue?.format === kind ? record.extras.cue : {};
    // After a cue that went or came, the file's own numbers would skip or repeat.
    renumber ||= isEmptied(record) || !own.name;
    blocks.push(own.before);
    for (const { start, end, text } of cuesOf(record, kind)) {
      number += 1;
      const name = renumber && kind === "srt" ? number : own.name;
      const timing = `${clock(start, kind)} --> ${clock(end, kind)} ${own.settings ?? ""}`;
      blocks.push([name, timing.trim(), labelOf(record, kind) + text].filter(Boolean).join("\n"));
    }
    blocks.push(own.after);
  }
  const file = blocks.flatMap((block) => (block ? `${block}\n\n` : [])).join("");
  if (kind === "srt" || file.startsWith("WEBVTT")) return file;
  return file ? `WEBVTT\n\n${file}` : "WEBVTT\n";
}

/**
 * @param {Utterance} record
 * @param {Kind} kind
 */
function cuesOf(record, kind) {
  const cue = record.extras?.cue;
  if (isEmptied(record)) return [];
  if (cue) {
    const [start, end] = neededSpan(record);
    const rows = [cue.text ?? "", ...(cue.below ? [cue.below] : [])];
    return [{ start, end, text: escapeFor(rows.join("\n"), kind, true) }];
  }
  return newCues(record).map(({ words, start, end }) => {
    return { start, end, text: wrapped(words, (word) => escapeFor(word, kind, false)) };
  });
}

/** @param {Utterance} record */
function isEmptied({ extras, words }) {
  if (!extras?.cue || !extras.review.edited || !areBlank(words ?? [])) return false;
  return splitTagged(extras.cue.text ?? "").join() !== (words ?? []).map(({ text }) => text).join();
}

/**
 * How a cue names its speaker: as its file did, or else with WebVTT's voice tag.
 * @param {Utterance} record
 * @param {Kind} kind
 */
function labelOf({ extras, speaker, words }, kind) {
  const { format, label = "" } = extras?.cue ?? {};
  if (label || format === "srt" || format === "vtt") return label;
  if (kind !== "vtt" || !speaker || !words?.length) return "";
  return `<v ${escapeMarkup(speaker.trim().replace(/\s+/g, " "))}>`;
}

/**
 * @param {number} seconds
 * @param {Kind} kind
 */
function clock(seconds, kind) {
  return exactClock(seconds).replace(".", kind === "srt" ? "," : ".");
}
