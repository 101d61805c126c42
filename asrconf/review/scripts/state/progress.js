// The progress file, which carries edits to another machine or another person.

/** @import { Anchored } from "./anchors.js" */
/** @import { Source, Utterance } from "./content.js" */
/** @import { Transcript } from "./transcript.js" */

import { isAnchored } from "./anchors.js";
import { fromExport, fromSlotEdits, isSlotEdit } from "./earlier.js";

const FORMAT = "asrconf-review-progress";
const VERSION = 2;

/** @typedef {{edits: Anchored[], sources: Source[]}} Progress */

/** @param {Transcript} transcript */
export function writeProgress({ content, anchors, edits }) {
  const { title, sources } = content;
  const file = { format: FORMAT, version: VERSION, title, sources };
  return `${JSON.stringify({ ...file, edits: anchors.anchorAll(edits) })}\n`;
}

/**
 * The edits that a progress file or a native export has for this page, and the names of the other
 * recordings that it has edits for. It throws an error that says why, if it is of no use here.
 * @param {Transcript} transcript
 * @param {string} text
 */
export function readProgress(transcript, text) {
  const { edits, sources } = parse(transcript, text.trim());
  if (!edits.every(isAnchored)) throw damaged(sources[0]?.name);
  const ids = new Map(sources.map((source) => [source.id, idHere(transcript, source)]));
  if (![...ids.values()].some(Boolean)) throw foreign(transcript, sources[0]?.name ?? "");
  const absent = sources.filter(({ id }) => !ids.get(id) && edits.some((e) => e.recording === id));
  return {
    edits: edits.flatMap((edit) => {
      const recording = ids.get(edit.recording);
      return recording ? { ...edit, recording } : [];
    }),
    others: absent.map(({ name }) => name),
  };
}

/**
 * @param {Transcript} transcript
 * @param {string} text
 * @returns {Progress}
 */
function parse(transcript, text) {
  const file = parsed(text);
  if (file?.format !== FORMAT) {
    if (text.slice(0, 100).includes(FORMAT)) throw damaged(fieldIn(text, "title"));
    return parseExport(text);
  }
  if (file.version > VERSION) throw new Error(`a newer asrconf wrote it, for “${file.title}”`);
  if (file.version === 1) {
    const { key, sources } = transcript.content;
    if (!file.edits || !Object.values(file.edits).every(isSlotEdit)) throw damaged(file.title);
    if (file.key === key) return { edits: fromSlotEdits(transcript, file.edits), sources };
    const remedy = "open it in a page made from the same native file, and save it there";
    throw new Error(`an earlier asrconf wrote it for another page, of “${file.title}”; ${remedy}`);
  }
  const { edits, sources } = file;
  const areSources = Array.isArray(sources) && sources.every((source) => source?.id);
  if (!Array.isArray(edits) || !areSources) throw damaged(file.title);
  return { edits, sources };
}

/**
 * @param {string} text
 * @returns {Progress}
 */
function parseExport(text) {
  if (!text.includes('"review"')) throw new Error("it is no progress file and no native export");
  /** @type {Utterance[]} */
  const records = text
    .split(/\r?\n/)
    .filter((line) => line.trim())
    .map(parsed);
  const areWords = (/** @type {any} */ list) =>
    Array.isArray(list) && list.every((word) => typeof word?.text === "string");
  if (
    !records.every((each) => areWords(each?.extras?.review?.words) && areWords(each.words ?? []))
  ) {
    const source = /"source": ?\{[^{}]*/.exec(text)?.[0];
    throw damaged(source ? fieldIn(source, "name") : fieldIn(text, "recording"));
  }
  /** @type {Map<string, {source: Source, records: Utterance[]}>} */
  const recordings = new Map();
  for (const record of records) {
    const name = record.recording ?? record.audio?.replace(/^.*[\\/]|\.[^.]*$/g, "") ?? "";
    const source = record.extras?.review.source ?? { id: `named-${name}`, name, hasAudio: false };
    if (!recordings.has(source.id)) recordings.set(source.id, { source, records: [] });
    recordings.get(source.id)?.records.push(record);
  }
  const all = [...recordings.values()];
  const edits = all.flatMap(({ source, records: own }) => {
    if (!own[0].extras?.review.source) return fromExport(own, source.id);
    // The edits of an earlier review may know the recording by another id.
    const listed = own.flatMap((record) => record.extras?.review.edits ?? []);
    return listed.map((edit) => ({ ...edit, recording: source.id }));
  });
  return { edits, sources: all.map(({ source }) => source) };
}

/**
 * A recording's id in this page. Where either side lacks the audio, its name has to do.
 * @param {Transcript} transcript
 * @param {Source} source
 */
function idHere({ content }, { id, name, hasAudio }) {
  const named = content.sources.filter((own) => own.name === name && !(own.hasAudio && hasAudio));
  return (content.sources.find((own) => own.id === id) ?? named[0])?.id;
}

/**
 * @param {Transcript} transcript
 * @param {string} name
 */
function foreign({ content }, name) {
  const isNamesake = content.sources.some((own) => own.name === name);
  return new Error(
    `it is for another recording${isNamesake ? " that is also called" : ","} “${name}”`,
  );
}

/** @param {string | undefined} name of its recording */
function damaged(name) {
  return new Error(name ? `it is for “${name}”, but it is damaged` : "it is damaged");
}

/**
 * A field of JSON that may be cut off.
 * @param {string} text
 * @param {string} key
 */
function fieldIn(text, key) {
  return (
    parsed(new RegExp(`"${key}": ?("(?:[^"\\\\]|\\\\.)*")`).exec(text)?.[1] ?? "") ?? undefined
  );
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
