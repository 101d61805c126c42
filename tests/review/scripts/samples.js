// Small transcripts for tests of the editing state.

import { exportFile, haveTimes } from "../../../asrconf/review/scripts/export/files.js";
import { Editor } from "../../../asrconf/review/scripts/state/editor.js";
import { Transcript } from "../../../asrconf/review/scripts/state/transcript.js";

/** A slot with a word, which is flagged if its confidence is under 0.4. */
export function word(text, confidence = 1, ...alternatives) {
  const flagged = confidence < 0.4;
  return { word: { text, start: null, end: null, confidence, flagged, scores: [], alternatives } };
}

export function gap(heard, probability) {
  return { gap: { start: 0, end: 1, heard, before: 0, probability } };
}

/** A slot of a line's first change by `asrconf fix`. Either word may be empty. */
export function fixed(was, now) {
  return { ...(now && word(now)), ...(was && { was: word(was, 0.1).word }), change: 0 };
}

/** Each line is a string, or a list of strings and slots. */
export function transcriptOf(...lines) {
  const slotsOf = (part) => (typeof part === "string" ? part.split(" ").map((w) => word(w)) : part);
  const contents = lines.map((line, index) => ({
    record: { id: `talk-${index}`, start: index, end: index + 1, words: [], calibrated: true },
    recording: "talk",
    track: null,
    slots: [line].flat().flatMap(slotsOf),
    proposals: [],
    changes: [0.9],
    margins: null,
  }));
  const page = { title: "talk", key: "key", firstKey: "first", threshold: 0.4, scoreNames: [] };
  return new Transcript({ ...page, trackStarts: [], lines: contents });
}

export function editorOf(...lines) {
  return new Editor(transcriptOf(...lines));
}

/** The transcript's text, with a bar between its lines. */
export function textOf({ transcript }) {
  return transcript.lines.map((line) => transcript.textOfRun(line.slots)).join("|");
}

/** Each file that the page can export, by its suffix. */
export function exportsOf(transcript) {
  const formats = haveTimes(transcript.lines) ? ["jsonl", "txt", "srt", "vtt"] : ["jsonl", "txt"];
  const whole = { name: "all", lines: transcript.lines };
  return Object.fromEntries(formats.map((f) => [f, exportFile(transcript, whole, f, false).text]));
}

/** Selects the first slots that began with these words. */
export function select(editor, words) {
  const { slots } = editor.transcript;
  const wanted = words.split(" ");
  const first = slots.findIndex((_, id) => wanted.every((w, i) => slots[id + i]?.original === w));
  editor.select(slots.slice(first, first + wanted.length));
}

export function type(editor, text) {
  editor.draft = text;
  editor.confirm();
}
