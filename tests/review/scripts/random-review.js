// Reads pages' data from standard input, makes random decisions in each, and prints its exports.
// Its arguments are the number of decisions, and a title to put before each speaker's name.

import { readFileSync } from "node:fs";
import { Editor } from "../../../asrconf/review/scripts/state/editor.js";
import { Transcript } from "../../../asrconf/review/scripts/state/transcript.js";
import { exportsOf, type } from "./samples.js";

const TEXTS = [
  "sow",
  "Acme Inc.",
  "$15, R&D",
  "a <b -->",
  "&amp; <br>",
  "<i>so</i>",
  "豆子。",
  "🌱",
];
const DECISIONS = [
  (editor) => type(editor, any(TEXTS)),
  (editor) => type(editor, `${editor.text} ${any(TEXTS)}`),
  (editor) => type(editor, `${any(TEXTS)} ${editor.text}`),
  (editor) => editor.confirm(),
  (editor) => editor.choose(0),
  (editor) => editor.remove(),
  (editor) => editor.revert(),
  (editor) => editor.undo(),
  (editor) => editor.rename(editor.run[0].line.record.speaker ?? "", "R&D Chair"),
  (editor) => editor.split(),
  (editor) => editor.join(),
  (editor) => editor.toggleRow(),
  (editor) => editor.give(any(["Host", "R&D <Chair>"])),
  (editor) => editor.retime(any([{ start: 1.25 }, { end: 9.5 }])),
  (editor) => {
    editor.select(editor.segment.slots);
    editor.remove();
  },
];

const [decisions, title] = process.argv.slice(2);
let seed = 1;

function any(options) {
  seed = (seed * 48271) % 2147483647;
  return options[seed % options.length];
}

function review(content) {
  const transcript = new Transcript(content);
  const editor = new Editor(transcript);
  for (const { speaker } of transcript.lines.map((line) => line.record)) {
    if (speaker) editor.rename(speaker, title + speaker);
  }
  for (let count = Number(decisions); count > 0; count--) {
    editor.pick(any(transcript.slots));
    if (any([true, false, false])) editor.widen(1);
    any(DECISIONS)(editor);
  }
  return exportsOf(transcript);
}

process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(review)));
