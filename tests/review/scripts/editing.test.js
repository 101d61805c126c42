import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { correct, editorOf, fixed, gap, select, textOf, type, word } from "./samples.js";

const DECISIONS = {
  typing: [(editor) => type(editor, "sow"), "We sow it"],
  "an alternative": [(editor) => editor.choose(0), "We sew it"],
  deleting: [(editor) => editor.remove(), "We it"],
};
for (const [name, [decide, expected]] of Object.entries(DECISIONS)) {
  test(`a correction by ${name} stays when it is confirmed again`, () => {
    const editor = editorOf(["We", word("so", 0.1, "sew"), word("it")]);
    decide(editor);
    editor.visit(editor.queue.doubts[0]);
    editor.confirm();
    equal(textOf(editor), expected);
  });
}

const LEAVINGS = {
  "another doubt": (editor) => editor.visit(editor.queue.doubts[1]),
  "the next doubt": (editor) => editor.stepQueue(1),
  "another word": (editor) => editor.pick(editor.transcript.slots[0]),
  "the next word": (editor) => editor.stepWord(1),
  "a wider selection": (editor) => editor.widen(1),
  "another threshold": (editor) => editor.arrange(0.01, "meaning"),
  "another order": (editor) => editor.arrange(null, "time"),
};
for (const [name, leave] of Object.entries(LEAVINGS)) {
  test(`typed text is saved on going to ${name}`, () => {
    const editor = editorOf(["We", word("so", 0.1), "the", word("beans", 0.2)]);
    editor.draft = "sow";
    leave(editor);
    equal(textOf(editor), "We sow the beans");
  });
}

for (const [line, deleted, expected] of [
  ["We sow uh.", "uh.", "We sow."],
  ["Do we sow, uh?", "uh?", "Do we sow?"],
  ["We sow, uh, beans.", "uh,", "We sow, beans."],
  ["Well uh, we sow.", "uh,", "Well, we sow."],
  ["Uh, we sow.", "Uh,", "We sow."],
  ["Uh, iPhones ring.", "Uh,", "iPhones ring."],
  ["We sow uh. Um, they reap.", "uh. Um,", "We sow. They reap."],
  ["We sow. Thank you. They reap.", "Thank you.", "We sow. They reap."],
  ["She said “uh we sow.”", "“uh", "She said “we sow.”"],
  ["She said “we sow uh.”", "uh.”", "She said “we sow.”"],
  ["We (uh) sow [music].", "(uh)", "We sow [music]."],
  ["We sow [music].", "[music].", "We sow."],
  ["¿Eh sembramos?", "¿Eh", "¿Sembramos?"],
  ["-Uh, we sow.", "-Uh,", "-We sow."],
  ["-Uh. We sow.", "-Uh.", "-We sow."],
  ["-Uh.|We sow.", "-Uh.", "|We sow."],
  ["We are well -versed here", "-versed", "We are well here"],
  ["Ask Mr. Ash", "Mr.", "Ask Ash"],
  ["Ask Acme Inc. uh.", "uh.", "Ask Acme Inc."],
  ["We sow|uh.|They reap.", "uh.", "We sow.||They reap."],
  ["种 豆 啊。", "啊。", "种豆。"],
  ["هل نزرع اه؟", "اه؟", "هل نزرع؟"],
]) {
  test(`deleting ${deleted} from ${line} leaves the punctuation`, () => {
    const editor = editorOf(...line.split("|"));
    select(editor, deleted);
    editor.remove();
    equal(textOf(editor), expected);
  });
}

test("a full stop does not pass to another speaker", () => {
  const editor = editorOf("We sow", { slots: "uh.", speaker: "Guest" });
  select(editor, "uh.");
  editor.remove();
  equal(textOf(editor), "We sow|");
});

test("a word that only took over a full stop stays in the queue, and gives it back", () => {
  const editor = editorOf([word("so", 0.1), word("uh.")]);
  select(editor, "uh.");
  editor.remove();
  equal(editor.queue.isSettled(editor.queue.doubts[0]), false);
  editor.revert();
  equal(textOf(editor), "so uh.");
});

for (const [line, typed, expected] of [
  ["akme, and akme. Akme? (akme)", "Acme Inc.,", "Acme Inc., and Acme Inc. Acme Inc.? (Acme Inc.)"],
  ["akme. Ask akme now", "Acme Inc.", "Acme Inc. Ask Acme Inc. now"],
  ["fifty, or fifty. Fifty", "$15,", "$15, or $15. $15"],
  ["$50 or $50.", "$15", "$15 or $15."],
  ["ten or ten,", "-10%", "-10% or -10%,"],
  ["sea or sea.", "C++", "C++ or C++."],
  ["us or us.", "U.S.", "U.S. or U.S."],
  ["jon. Ask jon now", "John.", "John. Ask John now"],
  ["“jon” or jon", "“John”", "“John” or John"],
  ["so it. So it", "sow", "sow it. Sow it"],
  ["phone. Phone", "iPhone.", "iPhone. iPhone"],
]) {
  test(`${typed} goes to every occurrence in ${line} as it was typed`, () => {
    const editor = editorOf(line);
    editor.everywhere = true;
    type(editor, typed);
    equal(textOf(editor), expected);
    editor.undo();
    equal(textOf(editor), line);
  });
}

test("every occurrence leaves out those that were checked", () => {
  const editor = editorOf("so so so");
  editor.confirm();
  editor.stepWord(1);
  editor.everywhere = true;
  type(editor, "sow");
  equal(textOf(editor), "so sow sow");
});

test("an alternative's capital does not spread from the start of a sentence", () => {
  const editor = editorOf([word("Whether", 0.1, "weather"), "is whether."]);
  editor.everywhere = true;
  editor.choose(0);
  equal(textOf(editor), "Weather is weather.");
});

for (const [before, doubt, alternative, expected] of [
  ["We sow", "15,", "fifty", "fifty,"],
  ["We sow", "$15.", "fifty dollars", "fifty dollars."],
  ["We sow 3", ",000", "thousand", "thousand"],
  ["We sow.", "15", "fifty", "Fifty"],
  ["WE SOW", "15", "fifty", "FIFTY"],
  ["we sow.", "15", "fifty", "fifty"],
  ["We ask", "NASA", "now sir", "now sir"],
  ["We ask", "Q3", "cue three", "cue three"],
  ["We ask", "Jon", "john", "John"],
  ["Then", "I", "a", "a"],
  ["Then", "aisle", "i'll", "I'll"],
]) {
  test(`an alternative for ${doubt} after ${before} is in the sentence's style`, () => {
    deepEqual(editorOf([before, word(doubt, 0.1, alternative)]).choices, [expected]);
  });
}

test("two words with one alternative become it once", () => {
  const editor = editorOf(["Ask", word("“note", 0.1, "notebook"), word("book.”", 0.2, "notebook")]);
  equal(editor.choices[0], "“notebook.”");
});

test("words that stay keep their slots when a run is typed over", () => {
  const editor = editorOf("We so the beans today");
  select(editor, "We so the beans today");
  type(editor, "We all sow beans today");
  const { transcript } = editor;
  const texts = transcript.slots.map((slot) => transcript.textOf(slot));
  deepEqual(texts, ["We", "all", "sow", "beans", "today"]);
});

test("punctuation that is typed beside the one that stayed is written once", () => {
  const editor = editorOf("Jon, wait.");
  type(editor, "Joan,,");
  select(editor, "wait.");
  type(editor, "wait...");
  equal(textOf(editor), "Joan, wait...");
});

test("a change by fix is accepted or reverted as a whole", () => {
  const lines = [[fixed("Uh,", ""), fixed("we", "We"), "sow"]];
  const [accepting, reverting] = [editorOf(...lines), editorOf(...lines)];
  accepting.confirm();
  reverting.select([reverting.transcript.slots[1]]);
  reverting.revert();
  deepEqual([textOf(accepting), textOf(reverting)], ["We sow", "Uh, we sow"]);
  for (const { queue } of [accepting, reverting]) equal(queue.isSettled(queue.doubts[0]), true);
});

test("a gap is filled in its sentence's style, or left out", () => {
  const editor = editorOf(["We sow.", gap("then i", 0.9), "reap", gap("uh", 0.5)]);
  editor.choose(0);
  editor.confirm();
  equal(textOf(editor), "We sow. Then I reap");
  equal(editor.queue.openAfter(null), undefined);
});

test("undo and redo go through every kind of step, and show its place", () => {
  const editor = editorOf(["We", word("so", 0.1, "sow"), "the beens uh."]);
  const states = [];
  const remember = () => states.push([textOf(editor), editor.transcript.nameOf("Host")]);
  const options = { matchCase: false, wholeWords: true };
  for (const step of [
    () => editor.choose(0),
    () => editor.replace(editor.search.find("beens", options), "beans", options),
    () => editor.rename("Host", "Chair"),
    () => editor.replace(editor.search.find("uh", options), "", options),
  ]) {
    remember();
    step();
  }
  for (const [text, name] of [...states].reverse()) {
    editor.undo();
    deepEqual([textOf(editor), editor.transcript.nameOf("Host")], [text, name]);
  }
  equal(editor.text, "so");
  for (const _ of states) editor.redo();
  deepEqual([textOf(editor), editor.transcript.nameOf("Host")], ["We sow the beans.", "Chair"]);
});

test("a new decision ends what could be redone", () => {
  const editor = editorOf("a");
  type(editor, "b");
  editor.undo();
  type(editor, "c");
  editor.redo();
  equal(textOf(editor), "c");
});

test("a glossary's term keeps its own capitals in every occurrence", () => {
  const editor = editorOf([word("Teamview", 0.1, "TeamViewer"), "is teamview."]);
  editor.everywhere = true;
  editor.choose(0);
  equal(textOf(editor), "TeamViewer is TeamViewer.");
});

test("a selection crosses cues, and stops at its recording's end", () => {
  const editor = editorOf("We sow beans", "and peas.", { slots: "Hello.", recording: "other" });
  select(editor, "beans");
  editor.extendTo(editor.transcript.slots[5]);
  equal(editor.text, "beans and peas.");
  editor.remove();
  equal(textOf(editor), "We sow.||Hello.");
});

const reset = (editor) => editor.revert();
for (const [line, deleted, then, expected] of [
  ["We are seeing here. Yes.", "here.", reset, "We are seeing here. Yes."],
  ["We are seeing here. Yes.", "here.", (e) => type(e, "there"), "We are seeing there. Yes."],
  ["We are seeing here. Yes.", "here.", (e) => type(e, "there?"), "We are seeing there? Yes."],
  ["Yes, maybe so.", "Yes,", reset, "Yes, maybe so."],
  ["Yes, maybe so.", "Yes,", (e) => type(e, "no"), "No, maybe so."],
]) {
  test(`after deleting ${deleted}, ${then} gives ${expected}`, () => {
    const editor = editorOf(line);
    select(editor, deleted);
    editor.remove();
    then(editor);
    equal(textOf(editor), expected);
  });
}

for (const [typed, between, expected] of [
  ["sew.", "We sew.", "We sew uh."],
  ["sow.", "We sow.", "We sow uh."],
  ["sow", "We sow", "We sow uh."],
  ["sow?.", "We sow?", "We sow? uh."],
]) {
  test(`a word that took a full stop and became ${typed} gives back only that`, () => {
    const editor = editorOf("We sow uh.");
    select(editor, "uh.");
    editor.remove();
    correct(editor, "sow", typed);
    equal(textOf(editor), between);
    select(editor, "uh.");
    editor.revert();
    equal(textOf(editor), expected);
  });
}

for (const [line, words, draft, expected] of [
  ["Is it here.", "here.", "here?.", "Is it here?"],
  ["He said “here.”", "“here.”", "“here!.”", "He said “here!”"],
  ["Ask Jon, then.", "Jon,", "Acme Inc.,", "Ask Acme Inc., then."],
  ["For years. So", "years.", "years. now", "For years now. So"],
  ["For years. So", "years.", "years. now?", "For years now? So"],
  ["For years. So", "years.", "years. It grew.", "For years. It grew. So"],
  ["Well, we sow.", "Well,", "Well, then", "Well, then we sow."],
  ["The cat ate the rat.", "The", "so The", "So the cat ate the rat."],
  ["Jon left.", "Jon", "so Jon", "So Jon left."],
  ["Well uh, we sow.", "uh, we", "we", "Well we sow."],
]) {
  test(`${draft} in the field for ${words} gives ${expected}`, () => {
    const editor = editorOf(line);
    correct(editor, words, draft);
    equal(textOf(editor), expected);
  });
}

test("what was heard in a gap goes in only if it is confirmed or typed over", () => {
  for (const [leave, expected] of [
    [(editor) => editor.stepWord(1), "We sow"],
    [(editor) => editor.confirm(), "We all sow"],
  ]) {
    const editor = editorOf(["We", gap("all", 0.9), "sow"]);
    Object.assign(editor, { draft: "all", isSuggested: true });
    leave(editor);
    equal(textOf(editor), expected);
    equal(editor.queue.isSettled(editor.queue.doubts[0]), expected !== "We sow");
  }
});

test("a correction stays when its neighbour is queued and gets an alternative", () => {
  const editor = editorOf([word("so", 0.1, "sew"), word("beens", 0.6, "beans")]);
  type(editor, "sow");
  editor.arrange(0.7, "meaning");
  equal(editor.text, "beens");
  editor.widen(-1);
  editor.choose(0);
  equal(textOf(editor), "sow beans");
});

test("reverting and resetting reach the other places too", () => {
  const editor = editorOf(["A", fixed("bean", "been")], ["No", fixed("bean", "been")], "I been");
  equal(editor.occurrences.length, 1);
  editor.everywhere = true;
  editor.revert();
  equal(textOf(editor), "A bean|No bean|I been");

  const other = editorOf("so so so");
  other.everywhere = true;
  type(other, "sow");
  other.everywhere = true;
  other.revert();
  equal(textOf(other), "so so so");
});
