// The text of cues, as asrconf/io/formats/subtitles/cues.py writes it.

/** @import { Utterance, Word } from "../state/content.js" */
/** @import { Segment } from "../state/segments.js" */
/** @import { Transcript } from "../state/transcript.js" */
/** @import { Written } from "./words.js" */

import { closesLine, opensLine } from "../state/segments.js";
import { lastOf } from "../state/slots.js";
import { ENTITY, LINE_BREAK, splitTagged, TAG, untagged } from "../text/markup.js";
import { spanOf, timesOf } from "../text/timing.js";
import { LINE_LETTERS, layOut, lengthOf, separator } from "../text/words.js";

/** @typedef {"srt" | "vtt"} Kind */

// For cues of our own making.
const LONGEST_SECONDS = 7;
const PAUSE_SECONDS = 1;

const VTT_ONLY = /<\/?(?:[cv]|lang)(?:[.\s][^<>]{0,80})?>|<[\d:.]+>/g;
const MISREAD = new RegExp(`(?=${ENTITY.source})&|(?!${TAG.source})<(?=[\\w/])`, "g");
// SRT has few escapes, so use few.
const RISKY = {
  srt: String.raw`<(?=[\p{L}\p{N}_/!?])|(?<=--)>|&(?=#?[\p{L}\p{N}_]+;)`,
  vtt: "[&<]|(?<=--)>",
};
const IN_WORD = { srt: riskyPattern("srt", [TAG]), vtt: riskyPattern("vtt", [TAG]) };
const IN_CUE = {
  srt: riskyPattern("srt", [TAG, ENTITY, LINE_BREAK]),
  vtt: riskyPattern("vtt", [TAG, ENTITY, LINE_BREAK]),
};

/** @param {string} text */
export function escapeMarkup(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/**
 * Escapes whatever a player could take for markup, other than subtitle tags.
 * @param {string} text
 * @param {Kind} kind
 * @param {boolean} isCue whether it is a cue's own text, with character references and breaks
 */
export function escapeFor(text, kind, isCue) {
  const known = kind === "srt" ? text.replace(VTT_ONLY, "") : text;
  return known.replace((isCue ? IN_CUE : IN_WORD)[kind], (all, kept) => kept ?? escapeMarkup(all));
}

/**
 * A word as a cue holds it, so that it is read back the same.
 * @param {string} word
 */
export function spelledInCue(word) {
  return word.replace(MISREAD, escapeMarkup);
}

/**
 * Whether words hold at most punctuation.
 * @param {Word[]} words
 */
export function areBlank(words) {
  return !words.some((word) => /[^\p{P}\s]/u.test(untagged(word.text)));
}

/**
 * A cue's own text with its corrected words. A line break outlives the word after it.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @param {Written[]} written
 */
export function ownText(transcript, { slots }, written) {
  const [first, last] = [slots[0], lastOf(slots)];
  const before = (opensLine(first) && first.line.margins?.[0]) || "";
  const after = (closesLine(last) && last.line.margins?.[1]) || "";
  const spaced = written.map(
    (each, index) =>
      (index ? spaceBetween(transcript, written[index - 1], each) : "") + each.spelling,
  );
  return before + spaced.join("") + after;
}

/**
 * Breaks an utterance that came from no cue into runs of words that fit on two lines.
 * @param {Utterance} record
 */
export function newCues(record) {
  const words = record.words ?? [];
  const times = words.length ? timesOf(neededSpan(record), words) : [];
  const cues = [];
  // `top` counts the letters that fit on the first line.
  let [first, letters, top] = [0, 0, 0];
  for (const [index, word] of words.entries()) {
    letters += lengthOf(word.text) + 1;
    if (letters <= LINE_LETTERS + 1 || !top) top = letters;
    const [start] = times[first];
    const next = words[index + 1];
    if (next) {
      const isWide = letters - top + lengthOf(next.text) > LINE_LETTERS;
      const isFull = isWide || times[index + 1][1] - start > LONGEST_SECONDS;
      if (!isFull && !(letters > LINE_LETTERS && endsPhrase(word, next))) continue;
    }
    cues.push({
      words: words.slice(first, index + 1),
      start,
      end: Math.max(start, times[index][1]),
    });
    [first, letters, top] = [index + 1, 0, 0];
  }
  return cues;
}

/**
 * Words on one line, or on two of about the same length.
 * @param {Word[]} words
 * @param {(word: string) => string} spell
 */
export function wrapped(words, spell) {
  const texts = words.map((word) => word.text);
  const { text, starts } = layOut(texts);
  const widths = starts.map((start) =>
    Math.max(lengthOf(text.slice(0, start)) - 1, lengthOf(text.slice(start))),
  );
  const isLong = lengthOf(text) > LINE_LETTERS;
  const middle = isLong ? widths.indexOf(Math.min(...widths.slice(1)), 1) : -1;
  const spaces = texts.map((word, i) =>
    i === middle ? "\n" : separator(texts[i - 1] ?? "", word),
  );
  return texts.map((word, i) => spaces[i] + spell(word.trim().replace(/\s+/g, " "))).join("");
}

/**
 * An utterance's start and end. It throws if there are none.
 * @param {Utterance} record
 */
export function neededSpan(record) {
  const span = spanOf(record, record.words ?? []);
  if (!span) throw new Error(`subtitles need times, and ${record.id} has none`);
  return span;
}

/**
 * @param {Transcript} transcript
 * @param {Written} previous
 * @param {Written} next
 */
function spaceBetween(transcript, previous, next) {
  const passed = transcript.slots.slice(previous.slot.id + 1, next.slot.id + 1);
  const broken = passed.find((slot) => transcript.opensRow(slot));
  if (broken) return broken.space && LINE_BREAK.test(broken.space) ? broken.space : "\n";
  const spaces = passed.flatMap((slot) => slot.space ?? []);
  if (spaces.some((space) => LINE_BREAK.test(space)))
    return separator(previous.word.text, next.word.text);
  const staysApart = spaces[0] || splitTagged(previous.spelling + next.spelling).length > 1;
  if (spaces.length === 1 && next.slot.space !== undefined && staysApart) return spaces[0];
  return separator(previous.word.text, next.word.text);
}

/**
 * @param {Word} word
 * @param {Word} next
 */
function endsPhrase(word, next) {
  const isPause = word.end !== null && (next.start ?? 0) - word.end >= PAUSE_SECONDS;
  return isPause || /[.?!。？！।]$/.test(word.text);
}

/**
 * @param {Kind} kind
 * @param {RegExp[]} kept
 */
function riskyPattern(kind, kept) {
  return new RegExp(`(${kept.map((each) => each.source).join("|")})|${RISKY[kind]}`, "gu");
}
