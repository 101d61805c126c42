// Starting the page: `state/` holds the editing, `export/` writes files, and `view/` draws.

/** @import { Content } from "./state/content.js" */

import { Editor } from "./state/editor.js";
import { Store } from "./state/storage.js";
import { Transcript } from "./state/transcript.js";
import { App } from "./view/app.js";
import { listenToControls } from "./view/controls.js";
import { element, find } from "./view/dom.js";
import { listenToKeys } from "./view/keyboard.js";
import { listenToPointer } from "./view/pointer.js";
import { keepWork, restoreView } from "./view/saving.js";

/** @param {Content} content */
async function start(content) {
  const transcript = new Transcript(content);
  const store = new Store(
    transcript,
    () => localStorage,
    () => sessionStorage,
  );
  const app = new App(new Editor(transcript), store);
  restoreView(app);
  keepWork(app);
  listenToKeys(app);
  listenToPointer(app);
  listenToControls(app);
  app.draw();
  app.card.focus();

  await app.player.sounds.ready;
  app.draw();
  // Decoding hours of audio takes a moment, which should be over before the first key.
  const { track } = app.editor.run[0].line;
  if (track !== null) app.player.sounds.url(track);
}

/** @type {Content} */
const content = JSON.parse(find("#data", HTMLScriptElement).text);
if (content.lines.length) start(content);
else document.body.replaceChildren(element("p", {}, "This transcript has no utterances."));
