// Writing a speaker's new name wherever the user's file had the old one.

/** @import { Utterance } from "../state/content.js" */
/** @import { Transcript } from "../state/transcript.js" */
/** @import { Written } from "./words.js" */

import { escapeFor, escapeMarkup } from "./cues.js";

const VOICE = /(<v(?:\.[^\s<>]+)?\s+)([^<>]{1,80})>/g;
const AGENT_NAME = /(<(?:[\w.-]+:)?name\b[^<>]*>)([^<>]*)/g;
const LETTER = /[\p{L}\p{N}]/u;

/**
 * A word whose WebVTT voice tag has its speaker's new name.
 * @param {Transcript} transcript
 * @param {Written} written
 * @returns {Written}
 */
export function withVoiceRenamed(transcript, written) {
  const old = [...written.word.text.matchAll(VOICE)][0]?.[2].trim();
  if (!old || transcript.nameOf(old) === old) return written;
  const name = transcript.nameOf(old).replace(/[<>]/g, "");
  const text = written.word.text.replace(VOICE, (_, tag) => `${tag}${name}>`);
  const spelling = written.spelling.replace(VOICE, (_, tag) => `${tag}${escapeMarkup(name)}>`);
  return { ...written, word: { ...written.word, text }, spelling };
}

/**
 * Gives a record its speaker's new name, also in the layout that it keeps of the user's file.
 * @param {Transcript} transcript
 * @param {Utterance} record
 */
export function renameSpeaker(transcript, record) {
  const { cue, line, row, fields, nemo, lhotse } = record.extras ?? {};
  if (cue?.format === "ttml" && cue.before) cue.before = withAgentsRenamed(transcript, cue.before);
  const old = record.speaker;
  if (!old || transcript.nameOf(old) === old) return;
  const name = transcript.nameOf(old);
  record.speaker = name;
  if (line?.before) line.before = replaceLast(line.before, old, name);
  if (cue?.label) {
    const spelled = cue.label.includes(old) ? old : escapeMarkup(old);
    cue.label = replaceLast(
      cue.label,
      spelled,
      escapeFor(name, cue.format === "vtt" ? "vtt" : "srt", false),
    );
  }
  // Webex names a cue after its speaker.
  if (cue?.name?.includes(`"${old}"`)) cue.name = replaceLast(cue.name, old, escapeMarkup(name));
  if (cue?.format === "ass" && cue.settings) {
    const [style, actor, ...rest] = cue.settings.split(",");
    cue.settings = [style, actor.trim() === old ? name.replaceAll(",", "") : actor, ...rest].join();
  }
  for (const columns of [row, fields, nemo, lhotse?.supervision].filter(Boolean)) {
    for (const [title, value] of Object.entries(columns)) {
      if (/speaker|spk|client|name/i.test(title) && String(value) === old) columns[title] = name;
    }
  }
}

/**
 * Whether there are speakers that a text export would not name, as an engine's JSON has.
 * @param {Utterance[]} records
 */
export function hasUnnamedTurns(records) {
  const isNamed = records.some(({ extras }) => extras?.line?.before?.trim() || extras?.cue);
  return !isNamed && records.some((record) => record.speaker);
}

/**
 * Opens each turn's first line with its speaker's name.
 * @param {Utterance[]} records
 */
export function nameTurns(records) {
  let speaker = "";
  for (const record of records) {
    if (!record.speaker || record.speaker === speaker || !record.words?.length) continue;
    speaker = record.speaker;
    const before = `${/^\d+$/.test(speaker) ? "Speaker " : ""}${speaker}: `;
    record.extras = { ...record.extras, line: { ...record.extras?.line, before } };
  }
}

/**
 * @param {Transcript} transcript
 * @param {string} head of a TTML file
 */
function withAgentsRenamed(transcript, head) {
  const speakers = [...new Set(transcript.lines.flatMap(({ record }) => record.speaker ?? []))];
  return head.replace(AGENT_NAME, (all, tag, spelled) => {
    const old = speakers.find((speaker) => escapeMarkup(speaker) === spelled);
    return old ? tag + escapeMarkup(transcript.nameOf(old)) : all;
  });
}

/**
 * Text with another name for the last whole mention of one.
 * @param {string} text
 * @param {string} old
 * @param {string} name
 */
function replaceLast(text, old, name) {
  for (let start = text.length - old.length; start >= 0; start--) {
    const [before, after] = [text.slice(0, start), text.slice(start + old.length)];
    const isWhole = !LETTER.test(before.slice(-1) + after.slice(0, 1));
    if (isWhole && text.startsWith(old, start)) return before + name + after;
  }
  return text;
}
