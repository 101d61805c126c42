// After any run of edits, undos, reloads and loads, the export equals that of a plain model.

import { deepEqual, ok } from "node:assert/strict";
import { test } from "node:test";
import { pendingOf } from "../../../asrconf/review/scripts/state/merging.js";
import { writeProgress } from "../../../asrconf/review/scripts/state/progress.js";
import { editorOf, exportsOf, gap, load, openTab, Storage, timed, type } from "./samples.js";

const RUNS = 150;
const STEPS = 30;
// The words repeat, so that an edit could go to the wrong one.
const LINES = ["so so we sow", "we sow so", "no no no no no", "so"];
const WORDS = LINES.flatMap((line) => line.split(" "));

/** The page, perhaps as another scoring would make it: with gaps, and a little later. */
function page(isRescored = false) {
  let start = 0;
  return LINES.map((text, index) => {
    const slots = timed(text, start + (isRescored ? 0.1 : 0));
    const line = { speaker: "AB"[index % 2], start, end: start + slots.length };
    start += slots.length;
    return { ...line, slots: isRescored ? [gap("uh"), ...slots, gap("um")] : slots };
  });
}

/** The model is a list with an entry for each word. */
function original() {
  return LINES.flatMap((line, index) =>
    line.split(" ").map((text, place) => ({ text, speaker: "AB"[index % 2], opens: !place })),
  );
}

function segmentsOf(model) {
  const segments = [];
  for (const entry of model) {
    if (entry.opens) segments.push([]);
    segments.at(-1).push(entry);
  }
  return segments;
}

function expected(model) {
  return segmentsOf(model).map((entries) => ({
    speaker: entries[0].speaker,
    words: entries.flatMap(({ text }) => (text ? text.split(" ") : [])),
    start: entries[0].start ?? model.indexOf(entries[0]),
  }));
}

function exported({ transcript }) {
  const records = exportsOf(transcript).jsonl.trim().split("\n").map(JSON.parse);
  return records.flatMap(({ recording, speaker, words, start }) =>
    recording === "talk" ? { speaker, words: words.map(({ text }) => text), start } : [],
  );
}

/** Each takes one step in the editor and in the model, at the words from `first` to `last`. */
const STEP_KINDS = {
  type(editor, model, first, _, any) {
    const text = any(["bean", "so", "no", "green bean"]);
    editor.select([editor.run[0]]);
    type(editor, text);
    Object.assign(model[first], { text, isDecided: true });
  },
  remove(editor, model, first, last) {
    editor.remove();
    for (const entry of model.slice(first, last + 1))
      Object.assign(entry, { text: "", isDecided: true });
  },
  keep(editor, model, first, last) {
    editor.confirm();
    for (const entry of model.slice(first, last + 1)) entry.isDecided = true;
  },
  reset(editor, model, first, last) {
    editor.revert();
    for (let id = first; id <= last; id++)
      Object.assign(model[id], { text: WORDS[id], isDecided: false });
  },
  split(editor, model, first) {
    editor.split();
    model[first].opens = true;
  },
  join(editor, model, first) {
    editor.select([editor.run[0]]);
    editor.join();
    const segments = segmentsOf(model);
    const index = segments.findIndex((entries) => entries.includes(model[first]));
    for (const entry of index ? segments[index] : []) {
      Object.assign(entry, {
        opens: false,
        start: undefined,
        speaker: segments[index - 1][0].speaker,
      });
    }
  },
  give(editor, model, first, last, any) {
    const [speaker, run] = [any(["A", "B", "C"]), model.slice(first, last + 1)];
    editor.give(speaker);
    if (run.every((entry) => entry.speaker === speaker)) return;
    for (const entry of run) entry.speaker = speaker;
    for (const entry of [model[first], model[last + 1] ?? {}]) entry.opens = true;
  },
  retime(editor, model, first) {
    const id = model.findLastIndex((entry, index) => entry.opens && index <= first);
    editor.retime({ start: id + 0.25 });
    model[id].start = id + 0.25;
  },
  load(editor, model, first, _, any) {
    const [other, text] = [editorOf(...page()), any(["pea", "bean"])];
    other.select([other.transcript.slots[first]]);
    type(other, text);
    const { length } = editor.edits.past;
    load(editor, any([writeProgress(other.transcript), exportsOf(other.transcript).jsonl]));
    const pending = pendingOf(editor.transcript);
    deepEqual(
      pending.length,
      Number(Boolean(model[first].isDecided) && model[first].text !== text),
    );
    if (!pending.length) Object.assign(model[first], { text, isDecided: true });
    else if (any([true, false])) editor.undo();
    else {
      editor.settle(pending, true);
      model[first].text = text;
      // The model takes the load and the choice for one step.
      const [loading, choosing] = editor.edits.past.splice(length);
      editor.edits.past.push({ ...loading, writes: [...loading.writes, ...choosing.writes] });
    }
  },
};

test("the export equals a plain model's, and undoing everything gives the original", () => {
  let seed = 1;
  const any = (options) => {
    seed = (seed * 48271) % 2147483647;
    return options[seed % options.length];
  };
  for (let run = 0; run < RUNS; run++) {
    const [local, session, taken] = [new Storage(), new Storage(), []];
    let [editor, model, past, future] = [openTab(page(), local, session), original(), [], []];
    const untouched = exportsOf(editor.transcript);
    for (let step = 0; step < STEPS; step++) {
      const kind = any([...Object.keys(STEP_KINDS), "undo", "undo", "redo", "reload"]);
      const first = any([...WORDS.keys()]);
      const last = Math.min(first + any([0, 0, 1, 4]), WORDS.length - 1);
      taken.push(`${kind} ${first}-${last}`);
      if (kind === "reload") {
        editor.store.saveHistory();
        editor = openTab(page(), local, session);
      } else if (kind === "undo" || kind === "redo") {
        const [from, to] = kind === "undo" ? [past, future] : [future, past];
        if (!from.length) continue;
        editor[kind]();
        to.push(model);
        model = from.pop();
      } else {
        const [before, { length }, redoable] = [
          structuredClone(model),
          editor.edits.past,
          editor.edits.future,
        ];
        editor.select(editor.transcript.slots.slice(first, last + 1));
        STEP_KINDS[kind](editor, model, first, last, any);
        if (editor.edits.past.length > length) past.push(before);
        if (editor.edits.future !== redoable) future = [];
      }
      deepEqual(exported(editor), expected(model), `run ${run}: ${taken.join(", ")}`);
    }
    // The page is made anew by another scoring, in a folder that has grown.
    const grown = openTab([{ slots: timed(LINES[0]), recording: "new" }, ...page(true)], local);
    const wording = (segments) => segments.map(({ speaker, words }) => [speaker, words]);
    deepEqual(
      wording(exported(grown)),
      wording(expected(model)),
      `run ${run}: ${taken.join(", ")}`,
    );
    deepEqual(pendingOf(grown.transcript), []);

    while (editor.edits.past.length) editor.undo();
    deepEqual(exportsOf(editor.transcript), untouched);
    ok(!Object.keys(local).some((name) => editor.store.isEdit(name)));
  }
});
