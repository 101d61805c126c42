// The tags in subtitles, as asrconf/io/formats/subtitles/refitting.py knows them.

import { parts, split } from "./words.js";

export const TAG =
  /<\/?(?:[ibuscv]|font|lang|ruby|rt)(?:[.\s][^<>]{0,80})?>|<[\d:.]+>|\{\\[^{}]{0,80}\}/g;
export const ENTITY = /&(?:[a-zA-Z][a-zA-Z0-9]{1,31}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});/g;
export const LINE_BREAK = /\n|<[bB][rR] ?\/?>|\\N/;
export const VOICE = /(<v(?:\.[^\s<>]+)?\s+)([^<>]{1,80})>/g;
// It has no width, and after "<" or "{" it keeps a player from seeing a tag.
const WORD_JOINER = "\u2060";
const EMPTY_PAIR = /<(\w+)[^<>]*><\/\1>/;
const CLOSING_TAGS = /^(?:<\/[^<>]*>|\{\\[a-z]+0\})*/;

/** @param {string} text */
export function untagged(text) {
  return text.replace(TAG, "");
}

/** @param {string} text */
export function tagsOf(text) {
  return (text.match(TAG) ?? []).join("");
}

/**
 * The speaker that a WebVTT voice tag names.
 * @param {string} text
 * @returns {string | undefined}
 */
export function voiceIn(text) {
  return [...text.matchAll(VOICE)][0]?.[2].trim();
}

/**
 * Typed text that nothing takes for markup. SRT has no escapes that players agree on.
 * @param {string} text
 * @param {boolean} isCue whether a player shows it, which also hides tags that it does not know
 */
export function asLiteral(text, isCue) {
  const risky = new RegExp(
    `(?=${TAG.source})[<{]${isCue ? String.raw`|<(?=[\p{L}\p{N}_/!?])|\\(?=[Nnh])` : ""}`,
    "gu",
  );
  return text.replace(risky, `$&${WORD_JOINER}`);
}

/**
 * The tags that are still open after some words, each with its name.
 * @param {string[]} words
 */
export function openTags(words) {
  /** @type {Map<string, string>} */
  const open = new Map();
  for (const tag of words.join(" ").match(TAG) ?? []) {
    const [, slash, name] = /^<(\/?)([a-z]+)/.exec(tag) ?? /^\{()\\([a-z]*)/.exec(tag) ?? [];
    if (slash || /^\{\\[a-z]0\}$/.test(tag)) open.delete(name);
    else if (name) open.set(name, tag);
  }
  return open;
}

/**
 * The words of a text. A tag stays with its word, even if it holds a space.
 * @param {string} text
 */
export function splitTagged(text) {
  const masked = text.replace(TAG, (tag) => "\0".repeat(tag.length));
  let end = 0;
  return split(masked).map((word) => {
    const start = masked.indexOf(word, end);
    end = start + word.length;
    return text.slice(start, end);
  });
}

/**
 * New text in the tags of an old word. Punctuation that stood outside a tag stays outside.
 * @param {string} old
 * @param {string} text
 */
export function retagged(old, text) {
  if (untagged(old) === text) return old;
  const { lead, core } = parts(old.replace(TAG, (tag) => " ".repeat(tag.length)));
  const before = old.slice(0, lead.length);
  const inside = old.slice(lead.length, lead.length + core.length);
  const after = old.slice(lead.length + core.length);
  let [opening, closing, rest] = [tagsOf(before), tagsOf(after), text];
  if (rest.startsWith(untagged(before))) {
    [opening, rest] = [before, rest.slice(untagged(before).length)];
  }
  if (rest.endsWith(untagged(after))) {
    [closing, rest] = [after, rest.slice(0, rest.length - untagged(after).length)];
  }
  return opening + rest + tagsOf(inside) + closing;
}

/**
 * Shares the tags of deleted words between the word before them and the word after.
 * @param {string} tags
 */
export function shareTags(tags) {
  let left = tags;
  while (EMPTY_PAIR.test(left)) left = left.replace(EMPTY_PAIR, "");
  const closing = CLOSING_TAGS.exec(left)?.[0] ?? "";
  return { closing, opening: left.slice(closing.length) };
}

/**
 * For each word of a cue, which of the styles "i", "b" and "u" it is in.
 * @param {string[]} words
 */
export function stylesOf(words) {
  if (!words.some((word) => /[<{]/.test(word))) return words.map(() => []);
  /** @type {Set<string>} */
  const open = new Set();
  return words.map((word) => {
    const styles = new Set(open);
    for (const [, slash, tag, code, state] of word.matchAll(
      /<(\/?)([ibu])>|\{\\([ibu])([01])\}/g,
    )) {
      if (slash || state === "0") open.delete(tag ?? code);
      else {
        open.add(tag ?? code);
        styles.add(tag ?? code);
      }
    }
    return [...styles];
  });
}
