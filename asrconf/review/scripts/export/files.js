// The files of an export, and their names.

/** @import { Line, Transcript } from "../state/transcript.js" */

import { spanOf } from "../text/timing.js";
import { asNative, recordsOf } from "./native.js";
import { hasUnnamedTurns, nameTurns } from "./speakers.js";
import { asSubtitles } from "./subtitles.js";
import { asText } from "./text.js";

/**
 * @typedef {"txt" | "srt" | "vtt" | "jsonl"} Format
 * @typedef {{name: string, lines: Line[]}} Recording
 * @typedef {{name: string, text: string}} TextFile
 */

/**
 * The transcript's recordings, each with a file name of its own.
 * @param {Transcript} transcript
 */
export function recordingsOf({ lines, content }) {
  /** @type {Map<string, Recording>} */
  const recordings = new Map();
  const taken = new Set();
  for (const line of lines) {
    const identity = line.source;
    if (!recordings.has(identity)) {
      const wanted = safeName(line.recording ?? content.title);
      let name = wanted;
      for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${wanted}-${copy}`;
      taken.add(name.toLowerCase());
      recordings.set(identity, { name, lines: [] });
    }
    recordings.get(identity)?.lines.push(line);
  }
  return [...recordings.values()];
}

/**
 * @param {Transcript} transcript
 * @param {Recording} recording
 * @param {Format} format
 * @param {boolean} namesTurns whether to name speakers that the user's file did not
 * @returns {TextFile}
 */
export function exportFile(transcript, recording, format, namesTurns) {
  const records = recordsOf(transcript, recording.lines);
  if (namesTurns && hasUnnamedTurns(transcript)) nameTurns(records);
  const name = `${recording.name}.corrected.${format}`;
  if (format === "jsonl") return { name, text: asNative(records) };
  return { name, text: format === "txt" ? asText(records) : asSubtitles(records, format) };
}

/**
 * Whether lines have the times that subtitles need.
 * @param {Line[]} lines
 */
export function haveTimes(lines) {
  return lines.every(({ record, slots }) => {
    const words = slots.flatMap((slot) => slot.word ?? []);
    return !words.length || spanOf(record, words);
  });
}

/**
 * A name that any system takes for one file in the folder that it is saved to.
 * @param {string} name
 */
export function safeName(name) {
  return name.replace(/[\\/:*?"<>|\p{Cc}]/gu, "_").replace(/^\.+/, "") || "transcript";
}
