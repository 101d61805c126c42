// Naming each segment's speaker in the way that the user's file names speakers.

/** @import { Utterance } from "../state/content.js" */
/** @import { Segment } from "../state/segments.js" */
/** @import { Line, Transcript } from "../state/transcript.js" */
/** @import { Written } from "./words.js" */

import { opensLine } from "../state/segments.js";
import { VOICE, voiceIn } from "../text/markup.js";
import { escapeFor, escapeMarkup } from "./cues.js";
import { headingAndLabel, mentions, patternOfName, restamped } from "./layout.js";

const VOICE_END = /<\/v>/g;

/**
 * Gives the WebVTT voice tags of a segment's words their speakers' present names.
 * @param {Transcript} transcript
 * @param {Segment} segment
 * @param {Written[]} written
 */
export function nameVoices(transcript, { slots, line, speaker }, written) {
  const isOthers = slots.some((slot) => slot.line.record.speaker !== speaker);
  const isJoined = slots.slice(1).some(opensLine);
  /** @param {Written} each @param {(text: string, spell: (name: string) => string) => string} change */
  const rewrite = (each, change) => {
    each.word.text = change(each.word.text, (name) => name.replace(/[<>]/g, ""));
    each.spelling = change(each.spelling, (name) => escapeMarkup(name.replace(/[<>]/g, "")));
  };
  if (line.record.extras?.cue?.format === "vtt" && (isOthers || isJoined)) {
    // One voice now speaks the whole cue.
    const hadVoice = slots.some((slot) =>
      voiceIn(slot.line.slots.find((s) => s.word)?.word?.text ?? ""),
    );
    for (const each of written)
      rewrite(each, (text) => text.replace(VOICE, "").replace(VOICE_END, ""));
    const isLabelled = () => transcript.lines.some((each) => each.record.extras?.cue?.label);
    if (speaker && written.length && (hadVoice || (isOthers && !isLabelled()))) {
      rewrite(written[0], (text, spell) => `<v ${spell(transcript.nameOf(speaker))}>${text}`);
    }
    return;
  }
  for (const each of written) {
    const old = each.word.text.includes("<v") && voiceIn(each.word.text);
    if (!old || transcript.nameOf(old) === old) continue;
    rewrite(each, (text, spell) =>
      text.replace(VOICE, (_, tag) => `${tag}${spell(transcript.nameOf(old))}>`),
    );
  }
}

/** Writes the speakers of one recording's records, which it is given in order. */
export class Speakers {
  /** @type {string | undefined} The name that the labels so far leave a reader with. */
  #current;

  /**
   * @param {Transcript} transcript
   * @param {Line[]} lines
   */
  constructor(transcript, lines) {
    this.transcript = transcript;
    /** The line whose label is the pattern for new ones. */
    this.model = lines.findLast(labelOf);
    this.labelsAll = lines.every(labelOf);
  }

  /**
   * @param {Segment} segment
   * @param {Utterance} record
   */
  write(segment, record) {
    const { line, speaker } = segment;
    const name = speaker ? this.transcript.nameOf(speaker) : undefined;
    record.speaker = name;
    this.#label(segment, record);
    const { cue, row, fields, nemo, lhotse } = record.extras ?? {};
    const old = line.record.speaker;
    if (!name || name === old) return;
    // Webex names a cue after its speaker.
    if (old && cue?.name?.includes(`"${old}"`))
      cue.name = cue.name.replace(`"${old}"`, () => `"${escapeMarkup(name)}"`);
    for (const columns of [row, fields, nemo, lhotse?.supervision].filter(Boolean)) {
      for (const [title, value] of Object.entries(columns)) {
        if (/speaker|spk|client|name/i.test(title) && String(value) === old) columns[title] = name;
      }
    }
  }

  /**
   * Keeps a line's own label, or makes one where the speaker changes.
   * @param {Segment} segment
   * @param {Utterance} record
   */
  #label(segment, record) {
    const { slots, line, speaker } = segment;
    const hasOwn = opensLine(slots[0]) && labelOf(line);
    const previous = this.transcript.segments.beside(segment, -1);
    // A file may resume a turn with no label, as after an interruption.
    const followsAsWritten = previous?.speaker === previous?.slots.at(-1)?.line.record.speaker;
    if (opensLine(slots[0]) && followsAsWritten && speaker === line.record.speaker)
      this.#current = record.speaker;
    const isNewTurn = record.speaker !== this.#current && Boolean(this.model?.record.speaker);
    const isNeeded = record.speaker
      ? isNewTurn || this.labelsAll
      : this.labelsAll && !this.model?.record.speaker;
    const model = hasOwn ? line : isNeeded && record.words?.length && this.model;
    if (!model) return;
    this.#current = record.speaker;
    const { cue } = record.extras ?? {};
    const name = record.speaker ?? model.record.speaker ?? "";
    const spelled = cue ? escapeFor(name, cue.format === "vtt" ? "vtt" : "srt", false) : name;
    let label = labelOf(model);
    if (name !== model.record.speaker) label = withName(label, model.record.speaker, spelled);
    if (cue) cue.label = label;
    else {
      const heading = opensLine(slots[0]) ? headingAndLabel(line).heading : "";
      label = restamped(label, model.record, record);
      record.extras = {
        ...record.extras,
        line: { ...record.extras?.line, before: heading + label },
      };
    }
  }
}

/**
 * Whether there are speakers that a text or an SRT file would not name, as an engine's JSON has.
 * @param {Transcript} transcript
 */
export function hasUnnamedTurns(transcript) {
  const isNamed = transcript.lines.some((line) => {
    const { speaker, extras } = line.record;
    return extras?.cue
      ? extras.cue.label || extras.cue.format !== "srt"
      : mentions(labelOf(line), speaker);
  });
  return !isNamed && transcript.segments.all.some(({ speaker }) => speaker);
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
    const label = `${/^\d+$/.test(speaker) ? "Speaker " : ""}${speaker}: `;
    const { cue, line } = record.extras ?? {};
    if (cue) cue.label = escapeFor(label, "srt", false);
    else
      record.extras = { ...record.extras, line: { ...line, before: (line?.before ?? "") + label } };
  }
}

/**
 * @param {Line} line
 * @returns {string}
 */
function labelOf(line) {
  return line.record.extras?.cue?.label ?? headingAndLabel(line).label;
}

/**
 * @param {string} label
 * @param {string | undefined} old
 * @param {string} name
 */
function withName(label, old, name) {
  if (!old) return label;
  return label.replace(patternOfName(mentions(label, old) ? old : escapeMarkup(old)), () => name);
}
