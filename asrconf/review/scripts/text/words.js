// Splitting text into words and joining them, as asrconf/text/splitting.py does.

// The most characters that a line of a cue should have.
export const LINE_LETTERS = 42;
// Scripts written without spaces, whose unit is the character with its marks.
const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"]
  .map((script) => `\\p{sc=${script}}`)
  .join("")
  .concat("ー");
const SPOKEN = String.raw`\p{L}\p{N}\p{M}\p{Sc}%&`;
const CHARACTER = String.raw`[^\s${SPOKEN}]*[${UNSPACED}]\p{M}*[^\s${SPOKEN}\p{Ps}\p{Pi}]*`;
const UNIT = new RegExp(String.raw`${CHARACTER}|[^\s${UNSPACED}]+`, "gu");
const CORE = new RegExp(String.raw`[\p{L}\p{N}\p{Sc}%&](?:.*[${SPOKEN}])?`, "su");
const TIGHT = new RegExp(`[${UNSPACED}\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]`, "u");
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g;

/** @param {string} text */
export function split(text) {
  return [...(text.match(UNIT) ?? [])];
}

/**
 * Whether text is of a script that is written without spaces.
 * @param {string} text
 */
export function isUnspaced(text) {
  return TIGHT.test(text);
}

/**
 * What goes between two words: a space, unless their script has none.
 * @param {string} previous
 * @param {string} word
 */
export function separator(previous, word) {
  // Whisper lists "well-versed" as "well" and "-versed".
  const isSuffix = /^-\p{L}{2}/u.test(word) && /[\p{L}\p{N}]$/u.test(previous);
  const isTight = isSuffix || (isUnspaced(previous) && isUnspaced(word));
  return previous && word && !isTight ? " " : "";
}

/**
 * A line of words, and where each starts in it.
 * @param {string[]} words
 */
export function layOut(words) {
  let text = "";
  let previous = "";
  const starts = words.map((word) => {
    text += separator(previous, word) + word;
    previous = word || previous;
    return text.length - word.length;
  });
  return { text, starts };
}

/** @param {string[]} words */
export function join(words) {
  return layOut(words).text;
}

/**
 * Text cut into its words and the punctuation before and after them.
 * @param {string} text
 */
export function parts(text) {
  const found = CORE.exec(text);
  if (!found) return { lead: "", core: "", trail: text };
  const [core] = found;
  return { lead: text.slice(0, found.index), core, trail: text.slice(found.index + core.length) };
}

/**
 * What two spellings of one word have in common.
 * @param {string} word
 */
export function keyOf(word) {
  return parts(word).core.toLowerCase();
}

/**
 * Text's length in characters, as Python counts them.
 * @param {string} text
 */
export function lengthOf(text) {
  return [...text].length;
}

/**
 * The direction of most of the letters. A browser would go by the first, which may be a name's.
 * @param {string} text
 */
export function directionOf(text) {
  const backward = text.match(RIGHT_TO_LEFT)?.length ?? 0;
  return backward && 2 * backward > (text.match(/\p{L}/gu)?.length ?? 0) ? "rtl" : "ltr";
}
