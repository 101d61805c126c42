// Bringing stored edits into a page. One that has no place there, or that contradicts an edit that
// is there, is kept as pending until a person settles it.

/** @import { Anchored } from "./anchors.js" */
/** @import { Edits, Write } from "./edits.js" */
/** @import { Slot, Transcript } from "./transcript.js" */

import { identityOf, isAnchored } from "./anchors.js";
import { areSame } from "./edits.js";

/**
 * Pending edits that are settled together.
 * @typedef {object} Pending
 * @property {string[]} ids
 * @property {Anchored[]} edits
 * @property {Write[] | null} writes what taking them would do, or null if their place is gone
 */

/**
 * Adds stored edits to others, and returns the cells that each one went to.
 * @param {Transcript} transcript
 * @param {Edits} edits
 * @param {Anchored[]} stored
 * @param {string} origin where they come from
 * @returns {Write[][]}
 */
export function merge(transcript, edits, stored, origin) {
  const { anchors, lines } = transcript;
  // A page that was made from an export has that export's edits in its words.
  const exported = lines.flatMap(({ record }) => record.extras?.review?.edits ?? []);
  const builtIn = new Set(exported.filter(isAnchored).map(identityOf));
  const resolved = stored.map((edit) =>
    builtIn.has(identityOf(edit)) ? [] : anchors.resolve(edit),
  );
  const disputed = disputedWords(
    transcript,
    edits,
    resolved.flatMap((writes) => writes ?? []),
  );
  const placed = stored.map((edit, index) => {
    let writes = resolved[index];
    const isRival = writes?.some((write) => disputed.has(write) || contradicts(edits, write));
    if (!writes || isRival || (edit.rival && writes.length)) {
      const value = writes ? { ...edit, rival: edit.rival ?? origin } : edit;
      const id = identityOf(edit);
      writes = [{ kind: "pending", id, value: edits.of("pending").get(id) ?? value }];
    }
    for (const { kind, id, value } of writes) edits.set(kind, id, value);
    return writes;
  });
  return placed.map((writes, index) => {
    const reverts = anchors.reverts(stored[index], writes);
    const rest = reverts.filter(({ id }) => !edits.of("word").has(id));
    for (const { id, value } of rest) edits.set("word", id, value);
    return [...writes, ...rest];
  });
}

/**
 * The pending edits: first the conflicts in the order of the text, then those with no place.
 * @param {Transcript} transcript
 * @returns {Pending[]}
 */
export function pendingOf({ edits, anchors }) {
  const all = [...edits.of("pending")].map(([id, edit]) => {
    return { ids: [String(id)], edits: [edit], writes: anchors.resolve(edit) };
  });
  /** @param {Write} write */
  const isNew = ({ kind, id, value }) => !areSame(edits.of(kind).get(id), value);
  /** @param {Pending} pending */
  const position = ({ writes }) => Number(writes?.[0].id) || 0;
  const conflicts = all.filter(({ writes }) => writes?.some(isNew));
  /** @type {Pending[]} */
  const joined = [];
  for (const next of conflicts.sort((a, b) => position(a) - position(b))) {
    const last = joined[joined.length - 1];
    if (last && goesOn(last, next)) {
      last.ids.push(...next.ids);
      last.edits.push(...next.edits);
      last.writes?.push(...(next.writes ?? []));
    } else joined.push(next);
  }
  /** @param {Pending} pending */
  const index = ({ edits: [edit] }) => edit.place?.index ?? 0;
  return [...joined, ...all.filter(({ writes }) => !writes).sort((a, b) => index(a) - index(b))];
}

/**
 * Takes pending edits in place of those that are there, or else forgets them.
 * @param {Transcript} transcript
 * @param {Pending} pending
 * @param {boolean} isTaken
 */
export function settle({ edits }, { ids, writes }, isTaken) {
  for (const id of ids) edits.set("pending", id, undefined);
  for (const { kind, id, value } of (isTaken && writes) || []) edits.set(kind, id, value);
}

/**
 * The slots that pending edits are about.
 * @param {Transcript} transcript
 * @param {Pending} pending
 * @returns {Slot[]}
 */
export function runOf({ slots }, { writes }) {
  return (writes ?? []).flatMap(({ kind, id }) => (kind === "name" ? [] : slots[Number(id)]));
}

/**
 * @param {Edits} edits
 * @param {Write} write
 */
function contradicts(edits, { kind, id, value }) {
  return edits.of(kind).has(id) && !areSame(edits.of(kind).get(id), value);
}

/**
 * The changes of words that contradict an edit, or that stand beside one that does. Taking the rest
 * of a correction of several words would leave a text that nobody wrote.
 * @param {Transcript} transcript
 * @param {Edits} edits
 * @param {Write[]} writes
 */
function disputedWords({ slots }, edits, writes) {
  const words = writes.filter(({ kind }) => kind === "word");
  const changes = words.filter(({ id, value }) => value.text !== slots[Number(id)].original);
  const byId = new Map(changes.map((write) => [write.id, write]));
  const disputed = new Set(words.filter((write) => contradicts(edits, write)));
  for (const { id } of disputed) {
    for (const near of [byId.get(Number(id) - 1), byId.get(Number(id) + 1)]) {
      if (near && !edits.of("word").has(near.id)) disputed.add(near);
    }
  }
  return disputed;
}

/**
 * Whether one person's changes of words follow each other.
 * @param {Pending} one
 * @param {Pending} next
 */
function goesOn(one, next) {
  const [last, first] = [one.writes?.at(-1), next.writes?.[0]];
  const areWords = last?.kind === "word" && first?.kind === "word";
  return areWords && Number(last.id) + 1 === first.id && one.edits[0].rival === next.edits[0].rival;
}
