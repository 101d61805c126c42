// The scorers' alternatives for a run, written in the style of its sentence.

/** @import { Slot, Transcript } from "./transcript.js" */

import { capitalised, hasCapital, sentenceParts } from "../text/sentences.js";
import { join } from "../text/words.js";

const MOST_CHOICES = 3;
const LONGEST_RUN = 16;
// A proposed correction is offered from this probability on.
const LEAST_PROBABILITY = 0.2;
// How many slots on either side show whether a passage is written all in capitals, or with none.
const STYLE_SLOTS = 12;

/**
 * What a run might be instead, likeliest first.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
export function choicesFor(transcript, run) {
  const { gap, word } = run[0];
  if (word?.invented || run.length > LONGEST_RUN) return [];
  const choices =
    gap && run.length === 1
      ? [styled(transcript, run[0], gap.heard)]
      : [proposed(transcript, run), ...swaps(transcript, run)];
  const current = transcript.textOfRun(run);
  return [...new Set(choices)].filter((text) => text && text !== current).slice(0, MOST_CHOICES);
}

/**
 * Lower-case words, with the capitals that they would have in a slot.
 * @param {Transcript} transcript
 * @param {Slot} slot
 * @param {string} words
 */
export function styled(transcript, slot, words) {
  const near = transcript.slots.slice(Math.max(slot.id - STYLE_SLOTS, 0), slot.id + STYLE_SLOTS);
  const passage = near.map((other) => other.original).join(" ");
  if (!/\p{Lu}/u.test(passage)) return words;
  if (!/\p{Ll}/u.test(passage) && /\p{Lu}{2}/u.test(passage)) return words.toUpperCase();
  const isEnglish = (slot.line.record.language ?? "en") === "en";
  const text = isEnglish ? words.replace(/(?<!\S)i(?=['’ ]|$)/g, "I") : words;
  return takesCapital(transcript, slot) ? capitalised(text) : text;
}

/**
 * @param {Transcript} transcript
 * @param {Slot} slot
 */
function takesCapital(transcript, slot) {
  const { core } = sentenceParts(slot.original);
  // A number, an acronym and "I" look the same anywhere in a sentence.
  const showsCase = /^\p{Ll}|^\p{Lu}(?:\p{Ll}|$)/u.test(core) && core !== "I";
  return showsCase ? hasCapital(core) : transcript.startsSentence(slot);
}

/**
 * A run of several words with the likeliest corrections that were proposed within it. Those were
 * judged as wholes, so they can be right where no word's own alternative is: "fatigued" for "but
 * didn't you do".
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
function proposed(transcript, run) {
  const { line } = run[0];
  // A glossary's terms have capitals, and they come first.
  const hasTerm = run.some((slot) => hasCapital(slot.word?.alternatives[0] ?? ""));
  if (run.length < 2 || hasTerm || !line.proposals.length) return "";
  const words = line.slots.filter((slot) => slot.word);
  const texts = new Map(run.map((slot) => [slot, transcript.textOf(slot)]));
  const open = new Set(run.filter((slot) => !transcript.isChecked(slot)));
  const likely = line.proposals.filter((each) => each.probability >= LEAST_PROBABILITY);
  for (const { before, length, text } of likely.sort((a, b) => b.probability - a.probability)) {
    const own = words.slice(before, before + length);
    if (!own.length || !own.every((slot) => open.has(slot))) continue;
    const { lead, trail } = sentenceParts(transcript.textOfRun(own));
    if (!text && (lead || trail)) continue;
    for (const slot of own) {
      open.delete(slot);
      texts.set(slot, "");
    }
    texts.set(own[0], text && lead + styled(transcript, own[0], text) + trail);
  }
  return join([...texts.values()]);
}

/**
 * The run with its doubtful words swapped for an alternative, and with each of the weakest alone.
 * @param {Transcript} transcript
 * @param {Slot[]} run
 */
function swaps(transcript, run) {
  // A word that is decided stays so, unless all of them are.
  const open = run.filter((slot) => slot.word && !transcript.isChecked(slot));
  const words = open.length ? open : run.filter((slot) => slot.word);
  const flagged = words.filter((slot) => slot.word?.flagged);
  const weakest = [...words].sort((a, b) => (a.word?.confidence ?? 1) - (b.word?.confidence ?? 1));
  const groups = [
    flagged.length ? flagged : words,
    ...weakest.slice(0, MOST_CHOICES).map((slot) => [slot]),
  ];
  return [0, 1, 2].flatMap((rank) => groups.map((group) => swapped(transcript, run, group, rank)));
}

/**
 * @param {Transcript} transcript
 * @param {Slot[]} run
 * @param {Slot[]} chosen
 * @param {number} rank
 */
function swapped(transcript, run, chosen, rank) {
  const others = run.map((slot) => chosen.includes(slot) && slot.word?.alternatives[rank]);
  const texts = run.map((slot, index) => {
    const other = others[index];
    if (!other) return transcript.textOf(slot);
    // Two words may both stand for one, which is then written once.
    if (other === others[index + 1]) return "";
    const first = run[others.indexOf(other)];
    // The comma of ",000" is part of the number.
    const lead = sentenceParts(transcript.textOf(first)).lead.replace(/[.,]$/, "");
    return lead + styled(transcript, first, other) + sentenceParts(transcript.textOf(slot)).trail;
  });
  return join(texts);
}
