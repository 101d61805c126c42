import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { editorOf, fixed, gap, select, textOf, word } from "./samples.js";

function queued({ queue, transcript }) {
  return queue.doubts.map(({ run }) => transcript.textOfRun(run));
}

function mixed() {
  const costly = (text, confidence, severity) => ({ ...word(text, confidence), severity });
  return editorOf(
    [word("so", 0.2), word("the", 0.3), word("fair", 0.6), word("beens", 0.05)],
    [costly("Ash", 0.1, "name")],
    [costly("15", 0.3, "number")],
    [costly("not", 0.35, "negation")],
  );
}

test("doubts that change the meaning come first, and neighbours are joined", () => {
  deepEqual(queued(mixed()), ["not", "15", "Ash", "beens", "so the"]);
});

test("the order of time starts from the first open doubt", () => {
  const editor = mixed();
  editor.arrange(null, "time");
  deepEqual(queued(editor), ["so the", "beens", "Ash", "15", "not"]);
  equal(editor.text, "so the");
});

test("the threshold moves both ways, and decisions outlive it", () => {
  const editor = mixed();
  editor.confirm();
  editor.arrange(0.15, "meaning");
  deepEqual(queued(editor), ["not", "15", "Ash", "beens"]);
  editor.arrange(0.7, "meaning");
  deepEqual(queued(editor), ["not", "15", "Ash", "so the fair beens"]);
  equal(editor.queue.isSettled(editor.queue.doubts[0]), true);
});

test("a higher threshold goes first to the doubts that change the meaning", () => {
  const editor = editorOf([
    word("so", 0.1),
    "it is",
    { ...word("not", 0.5), severity: "negation" },
  ]);
  editor.arrange(0.6, "meaning");
  equal(editor.text, "not");
});

test("a decision moves on from the queue, but not from a word that was picked", () => {
  const editor = mixed();
  editor.confirm();
  equal(editor.text, "15");
  select(editor, "fair");
  editor.confirm();
  equal(editor.text, "fair");
  editor.stepQueue(1);
  equal(editor.text, "15");
});

test("expected errors count words, gaps and changes until each is checked", () => {
  const editor = editorOf([word("a", 0.25), gap("b", 0.5), fixed("c", "d"), word("e", 0.8)]);
  const expected = () => Object.values(editor.queue.expectedErrors()).map((sum) => sum.toFixed(2));
  const seen = [expected()];
  for (const _ of editor.queue.doubts) {
    editor.confirm();
    seen.push(expected());
  }
  deepEqual(
    seen,
    ["1.55", "0.80", "0.30", "0.20"].map((all) => [all, "0.20"]),
  );
});

test("checking a word outside the queue lowers the errors that the queue would leave", () => {
  const editor = editorOf([word("a", 0.25), word("b", 0.5), word("c", 0.75)]);
  select(editor, "b");
  editor.confirm();
  deepEqual(editor.queue.expectedErrors(), { all: 1, unqueued: 0.25 });
  editor.undo();
  deepEqual(editor.queue.expectedErrors(), { all: 1.5, unqueued: 0.75 });
});

test("each word's own flag holds, and a higher threshold only adds to the flags", () => {
  const dose = { word: { ...word("15", 0.8).word, flagged: true }, severity: "number" };
  const editor = editorOf([word("a", 0.1), "x", word("b", 0.555), "x", dose]);
  deepEqual([queued(editor), editor.queue.shownThreshold()], [["15", "a"], 0.55]);
  editor.arrange(0.6, "meaning");
  deepEqual(queued(editor), ["15", "a", "b"]);
});

test("a word that could not be checked is never queued", () => {
  const editor = editorOf([{ word: { ...word("so", 0.1).word, unchecked: "cross-talk" } }]);
  deepEqual([queued(editor), editor.queue.expectedErrors().all], [[], 0]);
  editor.arrange(1, "meaning");
  deepEqual(queued(editor), []);
});

test("a doubt in a figure takes in the whole figure, and offers to change only itself", () => {
  const rest = [word("hundred", 0.9, "hunted"), word("fifteen", 0.2, "fifty")];
  const editor = editorOf(["Pay four", ...rest.map((slot) => ({ ...slot, goesOnFigure: true }))]);
  deepEqual([queued(editor), editor.choices[0]], [["four hundred fifteen"], "four hundred fifty"]);
});

test("a doubt of several words is first offered what was proposed for it as a whole", () => {
  const slots = ["Tired.", word("But", 0.1, "fat"), word("you", 0.1), word("do?", 0.1, "or")];
  const proposals = [
    { before: 0, length: 2, text: "outside", probability: 0.9 },
    { before: 3, length: 1, text: "too", probability: 0.3 },
    { before: 1, length: 3, text: "fatigued", probability: 0.7 },
  ];
  deepEqual(editorOf({ slots, proposals }).choices.slice(0, 2), ["Fatigued?", "Fat you or?"]);
});

test("a gap and a word that stand for the same speech are one doubt", () => {
  const slots = ["Did you", gap("pick up", 0.6), word("fix", 0.3, "pick up"), gap("it", 0.6)];
  const editor = editorOf(slots);
  deepEqual(queued(editor), ["fix", ""]);
  editor.choose(0);
  editor.choose(0);
  equal(textOf(editor), "Did you pick up it");
});
