// Everything that a key or a button can do. Both name it from this table.

/** @import { App } from "./app.js" */

import { lastOf } from "../state/transcript.js";
import { find } from "./dom.js";

// A click on a word plays on from it. For this long, keys are still meant for that word.
const LINGER_SECONDS = 4;

/**
 * @param {App} app
 * @returns {Record<string, () => void>}
 */
export function commandsOf(app) {
  const { editor, player, card, text } = app;
  const { slots } = editor.transcript;

  /** Pauses. After playing on, the word that was being heard is the one to work on. */
  function pause() {
    const heard = player.isPlayingOn && player.slot;
    player.pause();
    if (heard && editor.draft === null && !editor.run.includes(heard)) editor.pick(heard);
  }

  /** The step that goes to the right on the screen. */
  function rightward() {
    return text.directionAt(editor.run[0]) === "rtl" ? -1 : 1;
  }

  function leftward() {
    return rightward() > 0 ? -1 : 1;
  }

  /** @param {-1 | 1} step */
  function stepParagraph(step) {
    const starts = text.paragraphs.map((paragraph) => paragraph.slots[0]);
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

  /** @param {() => void} action on the word being heard, if that has left the selection behind */
  function caughtUp(action) {
    return () => {
      const { span, line } = lastOf(editor.run);
      const isBehind =
        player.track !== line.track || player.time > (span?.[1] ?? 0) + LINGER_SECONDS;
      if (player.isPlayingOn && isBehind) app.perform(pause);
      action();
    };
  }

  return {
    listen: () => (player.isPlaying ? pause() : player.listen(editor.run)),
    playOn: () => (player.isPlaying ? pause() : player.playFrom(editor.run[0])),
    back: () => player.back(editor.run[0]),
    slower: () => stepSpeed(-1),
    faster: () => stepSpeed(1),

    next: () => editor.stepQueue(1),
    previous: () => editor.stepQueue(-1),
    left: caughtUp(() => editor.stepWord(leftward())),
    right: caughtUp(() => editor.stepWord(rightward())),
    widenLeft: caughtUp(() => editor.widen(leftward())),
    widenRight: caughtUp(() => editor.widen(rightward())),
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
    type: caughtUp(() => card.startTyping()),
    insertBefore: caughtUp(() => card.startInserting(-1)),
    insertAfter: caughtUp(() => card.startInserting(1)),
    everywhere: () => card.every.click(),
    cancel: () => {
      editor.draft = null;
      card.root.focus();
    },
    undo: () => editor.undo(),
    redo: () => editor.redo(),

    find: afterSaving(() => app.finder.open()),
    rename: afterSaving(() => app.renamer.open(editor.run[0].line.record.speaker)),
    export: afterSaving(() => app.exporter.open()),
    saveProgress: afterSaving(() => app.exporter.saveProgress()),
    help: () => find("#help", HTMLDialogElement).showModal(),
    showTranscript: () => app.showPane("transcript"),
    showQueue: () => app.showPane("queue"),
  };
}
