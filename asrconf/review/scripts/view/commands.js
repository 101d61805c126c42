// Everything that a key or a button can do. Both name it from this table.

/** @import { App } from "./app.js" */

import { misplacedCues } from "../state/readability.js";
import { spanOfSegment } from "../state/segments.js";
import { lastOf } from "../state/slots.js";
import { find } from "./dom.js";
import { tell } from "./status.js";

const NUDGE_SECONDS = 0.1;
// These commands leave the audio playing on. Any other stops it at the selection.
export const WHILE_PLAYING = [
  "listen",
  "playOn",
  "back",
  "slower",
  "faster",
  "saveProgress",
  "showTranscript",
  "showQueue",
];

/**
 * @param {App} app
 * @returns {Record<string, () => void>}
 */
export function commandsOf(app) {
  const { editor, player, card, text } = app;
  const { slots } = editor.transcript;

  /** The step that goes to the right on the screen. */
  function rightward() {
    return text.directionAt(editor.run[0]) === "rtl" ? -1 : 1;
  }

  function leftward() {
    return rightward() > 0 ? -1 : 1;
  }

  /** @param {-1 | 1} step */
  function stepParagraph(step) {
    const starts = text.paragraphs.flat().map((paragraph) => paragraph.slots[0]);
    const next = starts.find((slot) => slot.id > lastOf(editor.run).id);
    const start = step > 0 ? next : starts.findLast((slot) => slot.id < editor.run[0].id);
    if (start) editor.select([start]);
  }

  /** @param {-1 | 1} step */
  function stepSpeed(step) {
    const speed = find("#speed", HTMLSelectElement);
    speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + step, 0), speed.length - 1);
    player.speed = Number(speed.value);
  }

  /** @param {() => void} action that needs what was typed to be saved */
  function afterSaving(action) {
    return () => {
      editor.saveDraft();
      action();
    };
  }

  /** @param {"start" | "end"} edge @param {-1 | 1} step */
  function nudge(edge, step) {
    const span = spanOfSegment(editor.segment);
    if (span) editor.retime({ [edge]: span[edge === "start" ? 0 : 1] + step * NUDGE_SECONDS });
  }

  return {
    listen: () => (player.isPlaying ? player.pause() : player.listen(editor.run)),
    playOn: () => (player.isPlaying ? player.pause() : player.playFrom(editor.run[0])),
    back: () => player.back(editor.run[0]),
    slower: () => stepSpeed(-1),
    faster: () => stepSpeed(1),

    next: () => editor.stepQueue(1),
    previous: () => editor.stepQueue(-1),
    left: () => editor.stepWord(leftward()),
    right: () => editor.stepWord(rightward()),
    widenLeft: () => editor.widen(leftward()),
    widenRight: () => editor.widen(rightward()),
    widenBack: () => editor.widen(-1),
    widenOn: () => editor.widen(1),
    nextParagraph: () => stepParagraph(1),
    previousParagraph: () => stepParagraph(-1),
    first: () => editor.select([slots[0]]),
    last: () => editor.select([lastOf(slots)]),

    confirm: () => editor.confirm(),
    choose1: () => editor.choose(0),
    choose2: () => editor.choose(1),
    choose3: () => editor.choose(2),
    remove: () => editor.remove(),
    revert: () => editor.revert(),
    type: () => card.startTyping(),
    insertBefore: () => card.startInserting(-1),
    insertAfter: () => card.startInserting(1),
    everywhere: () => card.every.click(),
    cancel: () => {
      editor.draft = null;
      editor.finding = null;
      card.root.focus();
    },
    undo: () => editor.undo(),
    redo: () => editor.redo(),

    split: () => editor.split(),
    join: () => editor.join(),
    row: () => editor.toggleRow(),
    give: afterSaving(() => app.giver.open()),
    startEarlier: () => nudge("start", -1),
    startLater: () => nudge("start", 1),
    endEarlier: () => nudge("end", -1),
    endLater: () => nudge("end", 1),
    fit: () => editor.fitToSpeech(),
    fitAll: () => editor.fitToSpeech(misplacedCues(editor.transcript)),
    nextFault: () =>
      editor.visitFaultyCue() || tell("No cue is too fast, too wide or out of step."),
    video: () => app.video.toggle(),

    pending: afterSaving(() => app.pending.open()),
    find: afterSaving(() => app.finder.open()),
    rename: afterSaving(() => app.renamer.open(editor.segment.speaker)),
    export: afterSaving(() => app.exporter.open()),
    saveProgress: afterSaving(() => app.exporter.saveProgress()),
    help: () => find("#help", HTMLDialogElement).showModal(),
    showTranscript: () => app.showPane("transcript"),
    showQueue: () => app.showPane("queue"),
  };
}
