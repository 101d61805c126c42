// What deleted words leave to their neighbours: a full stop, a capital, a quote or a dash.

import { capitalised, endsSentence, followedBy, hasCapital, sentenceParts } from "./sentences.js";

const OPENING = /[\p{Ps}\p{Pi}"„¿¡]/gu;
const CLOSING = /[\p{Pe}\p{Pf}"“]/gu;
// Subtitles mark a change of speaker with a dash, which some join to the word.
const TURN_DASH = /^[-–—](?=\p{Lu})/u;
const PAUSE = /[,;:،、，]+$/;

/**
 * The words on either side of some deleted ones, with the marks that those leave behind.
 * @param {string} previous empty if the deleted words opened a turn
 * @param {string[]} deleted
 * @param {string} next
 * @param {boolean} isSameRow whether the next word is on the deleted words' line of a cue
 */
export function closeUp(previous, deleted, next, isSameRow) {
  let [isFirst, opening, takesCapital] = [!previous || endsSentence(previous), "", false];
  let before = previous;
  deleted.forEach((word, index) => {
    const { lead, core, trail } = sentenceParts(word);
    opening += (lead.match(OPENING) ?? []).join("");
    takesCapital ||= isFirst && hasCapital(core);
    // Brackets and quotes around nothing go with it.
    const isEnclosed = Boolean(opening && trail.match(CLOSING));
    const left = isEnclosed ? trail.replace(CLOSING, "") : trail;
    const closing = (left.match(CLOSING) ?? []).join("");
    if (!isFirst && (closing || endsSentence(word))) {
      before = followedBy(before.replace(PAUSE, ""), left);
    } else if (isFirst) before += closing;
    else if (index === deleted.length - 1 && PAUSE.test(left) && !PAUSE.test(before))
      before += left;
    if (isEnclosed) opening = "";
    if (endsSentence(word)) [isFirst, takesCapital, opening] = [true, false, unasked(opening)];
  });
  const dash = (isSameRow && !TURN_DASH.test(next) && TURN_DASH.exec(deleted[0])?.[0]) || "";
  return { before, after: dash + opening + (takesCapital ? capitalised(next) : next) };
}

/**
 * Opening marks without those of Spanish, which end with their sentence.
 * @param {string} marks
 */
function unasked(marks) {
  return marks.replace(/[¿¡]/g, "");
}
