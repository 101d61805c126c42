// Reads a page's data and some steps from standard input, takes them, and prints the exports.
// A step names some words, or "…" for the first open gap, and then a method of the editor with
// its arguments. "type" stands for typing.

import { readFileSync } from "node:fs";
import { Editor } from "../../../asrconf/review/scripts/state/editor.js";
import { Transcript } from "../../../asrconf/review/scripts/state/transcript.js";
import { exportsOf, select, type } from "./samples.js";

const { content, steps } = JSON.parse(readFileSync(0, "utf8"));
const transcript = new Transcript(content);
const editor = new Editor(transcript);
for (const [words, method, ...values] of steps) {
  if (words === "…")
    editor.select([transcript.slots.find((s) => s.gap && !transcript.isChecked(s))]);
  else select(editor, words);
  if (method === "type") type(editor, ...values);
  else editor[method](...values);
}
process.stdout.write(JSON.stringify(exportsOf(transcript)));
