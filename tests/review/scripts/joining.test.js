import { deepEqual, equal, throws } from "node:assert/strict";
import { test } from "node:test";
import { pendingOf } from "../../../asrconf/review/scripts/state/merging.js";
import { writeProgress } from "../../../asrconf/review/scripts/state/progress.js";
import { correct, editorOf, exportsOf, load, openTab, Storage, select, textOf } from "./samples.js";

const LINE = "We so the beens to day";

test("one person's undone slip leaves the other's correction", () => {
  const [one, other] = [editorOf(LINE), editorOf(LINE)];
  correct(one, "so", "sow");
  correct(other, "so", "slip");
  other.undo();
  correct(other, "beens", "beans");
  deepEqual(load(one, writeProgress(other.transcript)), { added: 1, conflicts: 0, lost: 0 });
  equal(textOf(one), "We sow the beans to day");
  one.undo();
  equal(textOf(one), "We sow the beens to day");
});

for (const [isTaken, expected] of [
  [false, "We so the beens two day"],
  [true, "We so the beens today"],
]) {
  test(`a conflict waits for a choice, whole and over a reload, and gives ${expected}`, () => {
    const local = new Storage();
    const [one, other] = [openTab([LINE], local), editorOf(LINE)];
    correct(one, "to", "two");
    correct(other, "to day", "today");
    deepEqual(load(one, writeProgress(other.transcript)), { added: 0, conflicts: 1, lost: 0 });
    const again = openTab([LINE], local);
    equal(textOf(again), "We so the beens two day");
    again.settle(pendingOf(again.transcript), isTaken);
    const last = openTab([LINE], local);
    deepEqual([textOf(last), pendingOf(last.transcript)], [expected, []]);
  });
}

test("speakers and times conflict too", () => {
  const [one, other] = [editorOf(LINE), editorOf(LINE)];
  for (const [editor, name, end] of [
    [one, "Host", 2],
    [other, "Guest", 3],
  ]) {
    editor.give(name, editor.segment.slots);
    editor.retime({ end });
  }
  equal(load(one, writeProgress(other.transcript)).conflicts, 2);
  one.settle(pendingOf(one.transcript), true);
  deepEqual([one.segment.speaker, one.segment.end], ["Guest", 3]);
});

test("a native export loads as its progress file would", () => {
  const lines = [
    { slots: LINE, speaker: "A" },
    { slots: "Good.", speaker: "B" },
  ];
  const [one, other] = [editorOf(...lines), editorOf(...lines)];
  correct(other, "so", "sow");
  select(other, "to day");
  other.give("B");
  other.rename("A", "Host");
  load(one, exportsOf(other.transcript).jsonl);
  deepEqual(exportsOf(one.transcript), exportsOf(other.transcript));
});

test("of a folder's progress, a page takes its own recording's edits", () => {
  const folder = editorOf({ slots: "So long", recording: "other" }, LINE);
  correct(folder, "long", "wrong");
  correct(folder, "so", "sow");
  const single = editorOf(LINE);
  load(single, writeProgress(folder.transcript));
  equal(textOf(single), "We sow the beens to day");
});

for (const [change, reason] of [
  [() => "We sow", /no progress file/],
  [(file) => file.slice(0, -9), /for “talk”, but it is damaged/],
  [(file) => file.replace('"sow"', "7"), /for “talk”, but it is damaged/],
  [(file) => file.replace('"index":1', '"index":"1"'), /for “talk”, but it is damaged/],
  [(file) => file.replaceAll("talk", "call"), /another recording, “call”/],
  [(file) => file.replaceAll("id-of-talk", "x"), /another recording that is also called “talk”/],
  [(file) => file.replace('"version":2', '"version":3'), /newer/],
  [(_, editor) => exportsOf(editor.transcript).jsonl.slice(0, -9), /for “talk”, but it is damaged/],
]) {
  test(`a file is refused: ${change}`, () => {
    const [away, home] = [editorOf(LINE), editorOf(LINE)];
    correct(away, "beens", "beans");
    correct(away, "so", "sow");
    throws(() => load(home, change(writeProgress(away.transcript), away)), reason);
    deepEqual(home.edits.all(), []);
  });
}
