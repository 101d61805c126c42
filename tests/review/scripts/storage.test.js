import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { pendingOf } from "../../../asrconf/review/scripts/state/merging.js";
import {
  correct,
  exportsOf,
  fixed,
  gap,
  openTab,
  Storage,
  select,
  textOf,
  timed,
} from "./samples.js";

const PAGE = ["We so the beens"];

test("two tabs that never hear of each other both keep their work", () => {
  const local = new Storage();
  const [one, other] = [openTab(PAGE, local), openTab(PAGE, local)];
  correct(one, "so", "sow");
  correct(other, "beens", "beans");
  correct(other, "We", "They");
  other.undo();
  correct(other, "so", "sew");
  const third = openTab(PAGE, local);
  const [conflict] = pendingOf(third.transcript);
  const versions = [
    third.transcript.textOf(third.transcript.slots[1]),
    conflict.edits[0].value.text,
  ];
  deepEqual(versions.sort(), ["sew", "sow"]);
  equal(textOf(third).replace("sew", "sow"), "We sow the beans");
});

test("undo leaves what another tab has decided since", () => {
  const local = new Storage();
  const [one, other] = [openTab(PAGE, local), openTab(PAGE, local)];
  correct(one, "so", "sew");
  other.store.refresh();
  correct(other, "so", "sow");
  one.store.refresh();
  one.undo();
  equal(textOf(one), "We sow the beens");
});

test("edits that a full storage refused are stored once there is room", () => {
  const local = new Storage();
  const editor = openTab(PAGE, local);
  local.setItem = () => {
    throw new Error("full");
  };
  correct(editor, "so", "sow");
  editor.store.refresh();
  equal(editor.store.unsaved.size, 1);
  delete local.setItem;
  correct(editor, "beens", "beans");
  equal(editor.store.unsaved.size, 0);
  equal(textOf(openTab(PAGE, local)), "We sow the beans");
});

test("an open page stores its edits again when the storage is cleared", () => {
  const local = new Storage();
  const editor = openTab(PAGE, local);
  correct(editor, "so", "sow");
  for (const name of Object.keys(local)) local.removeItem(name);
  editor.store.refresh();
  deepEqual([editor, openTab(PAGE, local)].map(textOf), ["We sow the beens", "We sow the beens"]);
});

test("a damaged item costs only its own edit", () => {
  const local = new Storage();
  local["asrconf-review-1-first"] = '{"decisions": [7, [99, "x"], [3, null]]}';
  correct(openTab(PAGE, local), "so", "sow");
  local["asrconf-review-3:id-of-talk:1"] = "{";
  local["asrconf-review-3:id-of-talk:2"] = '{"recording": "id-of-talk", "kind": "word"}';
  equal(textOf(openTab(PAGE, local)), "We sow the beens");
});

test("a decision of the first release's page can be taken back for good", () => {
  const local = new Storage();
  local["asrconf-review-1-first"] = JSON.stringify({ decisions: [[1, "sew</i>,"]] });
  const editor = openTab(PAGE, local);
  equal(textOf(editor), "We sew, the beens");
  select(editor, "so");
  editor.revert();
  equal(textOf(openTab(PAGE, local)), "We so the beens");
});

const fillGap = (editor) => editor.choose(0);
const leaveGapOut = (editor) => editor.confirm();
const WITH_GAP = ["We sow", gap("all the", 0.9), "beans in May"];
const FILLED_BY_FIX = ["We sow", fixed("", "all"), fixed("", "our"), "beans in May"];
const JOINED_BY_FIX = ["Take a", fixed("note", "notebook"), fixed("book", ""), "with you"];
const toSow = (editor) => correct(editor, "so", "sow");

// A line, an edit of it, the line in a page that is made anew, and what that page then says.
for (const [name, first, edit, second, expected] of [
  [
    "fix changed the word",
    "We so the beans",
    toSow,
    ["We", fixed("so", "saw"), "the beans"],
    "We sow the beans",
  ],
  [
    "fix changed its neighbour",
    "We so the beens",
    toSow,
    ["We so the", fixed("beens", "beans")],
    "We sow the beans",
  ],
  [
    "words came before it",
    "We so the beans",
    toSow,
    "Well so then We so the beans",
    "Well so then We sow the beans",
  ],
  [
    "the words around it changed",
    timed("We so the beans"),
    toSow,
    timed("They so a bean"),
    "They sow a bean",
  ],
  [
    "fix joined it to another",
    "Take a note book with you",
    (e) => correct(e, "note", "note"),
    JOINED_BY_FIX,
    "Take a note book with you",
  ],
  [
    "its change by fix is gone",
    JOINED_BY_FIX,
    (e) => e.confirm(),
    "Take a note book with you",
    "Take a notebook with you",
  ],
  ["its gap is gone", WITH_GAP, fillGap, "We sow beans in May", "We sow all the beans in May"],
  ["fix filled its gap", WITH_GAP, fillGap, FILLED_BY_FIX, "We sow all the beans in May"],
  ["fix filled the gap it left out", WITH_GAP, leaveGapOut, FILLED_BY_FIX, "We sow beans in May"],
  [
    "the text has the filled gap",
    WITH_GAP,
    fillGap,
    "We sow all the beans in May",
    "We sow all the beans in May",
  ],
  [
    "the text has the added word",
    "It is cold out there",
    (e) => correct(e, "cold", "very cold"),
    "It is very cold out there",
    "It is very cold out there",
  ],
  [
    "the text has the deletion",
    "We sow uh the beans",
    (e) => correct(e, "uh", ""),
    "We sow the beans",
    "We sow the beans",
  ],
]) {
  test(`an edit holds in a page where ${name}`, () => {
    const local = new Storage();
    const before = openTab([first], local);
    edit(before);
    const after = openTab([second], local);
    equal(textOf(after), expected);
    equal(exportsOf(after.transcript).txt, `${expected}\n`);
    deepEqual(pendingOf(after.transcript), []);
    equal(textOf(openTab([first], local)), textOf(before));
  });
}

test("words that lost their gap leave their neighbour unchecked", () => {
  const local = new Storage();
  fillGap(openTab([WITH_GAP], local));
  const [record] = exportsOf(openTab(["We sow beans in May"], local).transcript).jsonl.split("\n");
  deepEqual(JSON.parse(record).extras.review.checked, []);
});

test("an edit whose word is gone is listed and kept, and touches no other word", () => {
  const local = new Storage();
  toSow(openTab([timed("We so the beans and it is so")], local));
  const other = [timed("We saw the beans and it is so")];
  const editor = openTab(other, local);
  equal(textOf(editor), "We saw the beans and it is so");
  deepEqual(
    pendingOf(editor.transcript).map(({ edits }) => edits[0].value),
    [{ text: "sow" }],
  );
  correct(editor, "beans", "peas");
  equal(
    textOf(openTab([timed("We so the beans and it is so")], local)),
    "We sow the peas and it is so",
  );
  editor.settle(pendingOf(editor.transcript), false);
  deepEqual(pendingOf(openTab(other, local).transcript), []);
});
