import { deepEqual, equal, throws } from "node:assert/strict";
import { test } from "node:test";
import { loadProgress, writeProgress } from "../../../asrconf/review/scripts/state/progress.js";
import { Store } from "../../../asrconf/review/scripts/state/storage.js";
import { editorOf, select, textOf, type } from "./samples.js";

/** As in a browser, its own properties are its items. */
class Storage {
  getItem(name) {
    return this[name] ?? null;
  }

  setItem(name, value) {
    this[name] = value;
  }
}

function openTab(local, session = new Storage()) {
  const editor = editorOf("We so the beens");
  const store = new Store(
    editor.transcript,
    () => local,
    () => session,
  );
  return Object.assign(editor, { store });
}

function correct(editor, words, text) {
  select(editor, words);
  type(editor, text);
}

test("two tabs that never hear of each other both keep their work", () => {
  const local = new Storage();
  const [one, other] = [openTab(local), openTab(local)];
  correct(one, "so", "sow");
  correct(other, "beens", "beans");
  correct(other, "We", "They");
  other.undo();
  equal(textOf(openTab(local)), "We sow the beans");
});

test("undo leaves what another tab has decided since", () => {
  const local = new Storage();
  const [one, other] = [openTab(local), openTab(local)];
  correct(one, "so", "sew");
  other.store.refresh();
  correct(other, "so", "sow");
  one.store.refresh();
  one.undo();
  equal(textOf(one), "We sow the beens");
});

test("a step can be undone after a reload", () => {
  const [local, session] = [new Storage(), new Storage()];
  const before = openTab(local, session);
  correct(before, "so", "sow");
  before.store.saveHistory();
  const after = openTab(local, session);
  equal(textOf(after), "We sow the beens");
  after.undo();
  equal(textOf(openTab(local)), "We so the beens");
});

test("edits that a full storage refused are stored once there is room", () => {
  const local = new Storage();
  const editor = openTab(local);
  local.setItem = () => {
    throw new Error("full");
  };
  correct(editor, "so", "sow");
  equal(editor.store.unsaved.size, 1);
  delete local.setItem;
  correct(editor, "beens", "beans");
  equal(editor.store.unsaved.size, 0);
  equal(textOf(openTab(local)), "We sow the beans");
});

test("a damaged item costs only its own edit", () => {
  const local = new Storage();
  correct(openTab(local), "so", "sow");
  local["asrconf-review-2-key:0"] = "{";
  local["asrconf-review-2-key:2"] = '{"text": 7, "checked": true, "time": 1}';
  local["asrconf-review-1-first"] = '{"decisions": [7, [99, "x"], [3, null]]}';
  equal(textOf(openTab(local)), "We sow the beens");
});

test("a decision of the first release's page can be taken back for good", () => {
  const local = new Storage();
  local["asrconf-review-1-first"] = JSON.stringify({ decisions: [[1, "sew</i>,"]] });
  const editor = openTab(local);
  equal(textOf(editor), "We sew, the beens");
  select(editor, "so");
  editor.revert();
  equal(textOf(openTab(local)), "We so the beens");
});

test("a progress file is merged, and undoes no later edit", () => {
  const local = new Storage();
  const [away, home] = [openTab(new Storage()), openTab(local)];
  correct(away, "so", "sew");
  const early = writeProgress(away.transcript);
  correct(home, "beens", "beans");
  equal(loadProgress(home.transcript, early), 1);
  equal(textOf(openTab(local)), "We sew the beans");
  correct(home, "so", "sow");
  equal(loadProgress(home.transcript, early), 0);
  equal(textOf(home), "We sow the beans");
});

for (const [change, reason] of [
  [() => "We sow", /not a progress file/],
  [(file) => file.slice(0, -9), /not a progress file/],
  [(file) => file.replace('"key":"key"', '"key":"other"'), /another transcript/],
  [(file) => file.replace('"version":1', '"version":2'), /newer/],
  [(file) => file.replace('"sow"', "7"), /damaged/],
]) {
  test(`a progress file is refused: ${change}`, () => {
    const [away, home] = [openTab(new Storage()), openTab(new Storage())];
    correct(away, "so", "sow");
    throws(() => loadProgress(home.transcript, change(writeProgress(away.transcript))), reason);
    deepEqual([...home.edits.all], []);
  });
}
