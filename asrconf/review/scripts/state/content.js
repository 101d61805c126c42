// The types of what asrconf/review/content.py puts in the page.

/**
 * A word of the native file. In the page's data its scores are a list, in the order of their names.
 * @typedef {object} Word
 * @property {string} text
 * @property {number | null} start
 * @property {number | null} end
 * @property {number | null} confidence
 * @property {boolean} flagged
 * @property {(number | null)[] | Record<string, number>} scores
 * @property {string[]} alternatives
 * @property {string} [invented]
 * @property {"cross-talk" | "outside" | null} [unchecked] why it could not be checked
 * @property {[number, number]} [aligned] where the scorer found it, if its transcript says otherwise
 * @property {boolean} [spoken]
 * @property {string} [spelling] as its cue spells it, if that differs
 */

/**
 * @typedef {object} Gap
 * @property {number} start
 * @property {number} end
 * @property {string} heard
 * @property {number} before
 * @property {number} [probability] that something is missing
 */

/**
 * A line of the native file. It may have other fields, which are written back as they are.
 * @typedef {object} Utterance
 * @property {string} id
 * @property {string | null} audio
 * @property {number | null} start
 * @property {number | null} end
 * @property {Word[] | null} words
 * @property {Gap[]} [gaps]
 * @property {Gap[]} [omissions]
 * @property {number | null} [confidence]
 * @property {boolean} [calibrated]
 * @property {string} [speaker]
 * @property {string} [recording]
 * @property {string} [language]
 * @property {Word[]} [source] of a translation
 * @property {object} [links]
 * @property {number} [expected_errors]
 * @property {Proposal[]} [proposed_corrections]
 * @property {object[]} [applied_corrections]
 * @property {Record<string, any>} [extras]
 */

/**
 * A correction that `asrconf fix` may make, to `length` words from the one of index `before` on.
 * @typedef {{ before: number, length: number, text: string, probability: number }} Proposal
 */

/** @typedef {"negation" | "opposite" | "number" | "name"} Severity */

/**
 * A place for text: a word, a gap, a word that `asrconf fix` took out, or an empty utterance.
 * @typedef {object} SlotContent
 * @property {Word} [word]
 * @property {Gap} [gap]
 * @property {Word} [was] the word that stood here before `asrconf fix`
 * @property {number} [change] which of its line's changes it is part of
 * @property {Severity | null} [severity] how an error here would change the meaning
 * @property {string} [space] what stands before it in its cue
 * @property {boolean} [goesOnFigure] whether it and the slot before are words of one figure
 * @property {number} [firstScored] in an export, the index of the first scored word that it stands for
 */

/**
 * @typedef {object} LineContent
 * @property {Utterance} record without its words
 * @property {string | null} recording its name
 * @property {string} source its id
 * @property {number | null} track
 * @property {SlotContent[]} slots
 * @property {Proposal[]} proposals
 * @property {Gap[]} omissions the speech that a condensed cue leaves out on purpose
 * @property {(number | null)[]} changes the probability that each is right
 * @property {[number, number] | null} [belongs] the times that `asrconf retime` would give a cue
 *   that is out of step, or null if the recording lacks its scene
 * @property {string} [shift] in a recording's first line, how all its cues are out of step
 * @property {[string, string] | null} margins what stands before and after a cue's words
 */

/**
 * A recording. Its id comes from its audio, or from its words if the audio is not at hand.
 * @typedef {{id: string, name: string, hasAudio: boolean}} Source
 */

/**
 * @typedef {object} Content
 * @property {string} title
 * @property {string} key which tells this page from one with other slots
 * @property {string} firstKey the same for the first release's page
 * @property {Source[]} sources
 * @property {number[]} trackStarts where in its recording each track starts
 * @property {string[]} scoreNames
 * @property {LineContent[]} lines
 */

export {};
