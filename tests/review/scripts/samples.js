// Small transcripts for tests of the editing state.

import { exportFile, haveTimes } from "../../../asrconf/review/scripts/export/files.js";
import { Editor } from "../../../asrconf/review/scripts/state/editor.js";
import { readProgress } from "../../../asrconf/review/scripts/state/progress.js";
import { Store } from "../../../asrconf/review/scripts/state/storage.js";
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

/** Words that are heard one a second, from this time on. */
export function timed(text, start = 0) {
  return text.split(" ").map((each, index) => {
    const slot = word(each);
    return { word: { ...slot.word, start: start + index, end: start + index + 1 } };
  });
}

/**
 * Each line is a string, a list of strings and slots, or an object with such `slots` and any of a
 * `recording`, a `cue`, `proposals` and fields of its record.
 */
export function transcriptOf(...lines) {
  const slotsOf = (part) => (typeof part === "string" ? part.split(" ").map((w) => word(w)) : part);
  const contents = lines.map((line, index) => {
    const {
      slots,
      recording = "talk",
      cue,
      proposals = [],
      ...fields
    } = line.slots ? line : { slots: line };
    const extras = cue && { cue: { format: "srt", text: "old", name: String(index + 1), ...cue } };
    const usual = { id: `talk-${index}`, start: index, end: index + 1, calibrated: true, extras };
    return {
      record: { ...usual, recording, words: [], ...fields },
      recording,
      source: `id-of-${recording}`,
      track: null,
      slots: [slots].flat().flatMap(slotsOf),
      proposals,
      omissions: [],
      changes: [0.9],
      margins: cue ? ["", ""] : null,
    };
  });
  const names = [...new Set(contents.map(({ recording }) => recording))];
  const sources = names.map((name) => ({ id: `id-of-${name}`, name, hasAudio: true }));
  const key = JSON.stringify(contents.map(({ slots }) => slots.map((s) => s.word?.text ?? "")));
  const page = { title: names[0], key, firstKey: "first", sources, scoreNames: [] };
  return new Transcript({ ...page, trackStarts: [], lines: contents });
}

/** As in a browser, its own properties are its items. */
export class Storage {
  getItem(name) {
    return this[name] ?? null;
  }

  setItem(name, value) {
    this[name] = value;
  }

  removeItem(name) {
    delete this[name];
  }
}

/** An editor whose edits a browser stores. */
export function openTab(lines, local = new Storage(), session = new Storage()) {
  const transcript = transcriptOf(...lines);
  const store = new Store(
    transcript,
    () => local,
    () => session,
  );
  return Object.assign(new Editor(transcript), { store });
}

export function correct(editor, words, text) {
  select(editor, words);
  type(editor, text);
}

/** Loads a file's text, and returns the counts of what became of its edits. */
export function load(editor, text) {
  return editor.load(readProgress(editor.transcript, text).edits, "theirs.json");
}

export function editorOf(...lines) {
  return new Editor(transcriptOf(...lines));
}

/** The transcript's text, with a bar between its segments. */
export function textOf({ transcript }) {
  return transcript.segments.all.map(({ slots }) => transcript.textOfRun(slots)).join("|");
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
