import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { editorOf, textOf, type } from "./samples.js";

const USUAL = { matchCase: false, wholeWords: true };

for (const [line, query, replacement, options, expected] of [
  ["so, also. So", "so", "sow", {}, "sow, also. Sow"],
  ["so, also. So", "so", "sow", { wholeWords: false }, "sow, alsow. Sow"],
  ["so, also. So", "so", "sow", { matchCase: true }, "sow, also. So"],
  ["Ask ak me, or ak me.", "ak  me", "Acme Inc.", {}, "Ask Acme Inc., or Acme Inc."],
  ["It is $50 (or so).", "$50 (or", "$& $1 (and", {}, "It is $& $1 (and so)."],
  ["We don’t", "don't", "do", {}, "We do"],
  ["Uh, we sow uh.", "uh", "", {}, "We sow."],
  ["well-well-well", "well", "so", {}, "so-so-so"],
  ["café cafés", "café", "bar", {}, "bar cafés"],
  ["我 们 中 豆 子。", "中豆", "种豆", {}, "我们种豆子。"],
]) {
  test(`replacing ${query} by ${replacement} in ${line} with ${JSON.stringify(options)}`, () => {
    const editor = editorOf(line);
    const chosen = { ...USUAL, ...options };
    editor.replace(editor.search.find(query, chosen), replacement, chosen);
    equal(textOf(editor), expected);
  });
}

test("a search sees corrections, and not the words that they replaced", () => {
  const editor = editorOf("so and so");
  const counts = () => ["so", "sow"].map((query) => editor.search.find(query, USUAL).length);
  deepEqual(counts(), [2, 0]);
  type(editor, "sow");
  deepEqual(counts(), [1, 1]);
});

test("a preview changes nothing, and only the chosen matches are replaced", () => {
  const editor = editorOf("“so” and so.");
  const matches = editor.search.find("so", USUAL);
  const preview = editor.search.preview(matches[0], "sow", USUAL);
  deepEqual(preview, { before: "“", written: "sow", after: "”" });
  editor.replace(matches.slice(1), "sow", USUAL);
  equal(textOf(editor), "“so” and sow.");
});

test("a match lies across cues, but not across speakers", () => {
  const editor = editorOf("Ask ak", "me, or ak", { slots: "me too.", speaker: "Guest" });
  editor.replace(editor.search.find("ak me", USUAL), "Acme", USUAL);
  equal(textOf(editor), "Ask Acme,|or ak|me too.");
});

test("Enter goes from match to match, and checks none", () => {
  const editor = editorOf("We so and so");
  editor.findNext("so", USUAL);
  const visited = [1, 2, 3].map(() => {
    editor.confirm();
    return editor.run[0].id;
  });
  deepEqual([visited, editor.edits.all()], [[3, 1, 3], []]);
});
