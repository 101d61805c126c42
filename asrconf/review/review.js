// The page: one decision at a time, and the keys that make it.

const CONTEXT_WORDS = 10;
const QUEUE_ROWS = 8;
const NEAR = 0.8; // seconds played around a passage
const FAR = 4;
const REASONS = { unheard: "no speech was heard for this", loop: "repeats, with no speech for it" };

const byId = (id) => document.getElementById(id);
const queue = buildQueue();
const calibrated = data.utterances.every((utterance) => utterance.calibrated);
let place = 0;
let run = []; // the current item, with any neighbours taken in
let hasPlayed = false;

// Users' words only ever become text nodes.
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function where(run) {
  if (run[0].start === null) return data.utterances[run[0].line].id;
  return new Date(1000 * run[0].start).toISOString().slice(11, 19).replace(/^00:0?|^0/, "");
}

function verdict(run) {
  if (run.every((slot) => slot.gap)) return "speech with no words";
  const rank = rankOf(run.filter((slot) => slot.word));
  if (!calibrated) return `score ${rank.toFixed(2)}`;
  return `${rank < 0.01 ? "under 1" : Math.min(Math.round(100 * rank), 99)}% likely right`;
}

function context(first, last) {
  const near = slots.slice(Math.max(first, 0), Math.max(last, 0));
  return joined(near.filter((slot) => data.tracks[slot.line] === data.tracks[run[0].line]));
}

function showCard() {
  const [first, last] = [run[0].id, run.at(-1).id + 1];
  const { id, speaker } = data.utterances[run[0].line];
  const facts = [`${place + 1} of ${queue.length}`, data.trackStarts.length > 1 && id];
  facts.push(where(run), speaker);
  facts.push(REASONS[run[0].word?.invented] ?? verdict(run), isDecided(run) && "decided");
  byId("where").textContent = facts.filter(Boolean).join(" · ");
  byId("passage").replaceChildren(
    context(first - CONTEXT_WORDS, first) + run[0].space,
    element("mark", joined(run) || (run[0].gap ? "missing?" : "deleted")),
    (slots[last]?.space ?? "") + context(last, last + CONTEXT_WORDS),
  );
  const original = joined(run, (slot) => slot.text);
  const keep = original ? `Keep “${shorten(original)}”` : "Nothing is missing";
  byId("accept").lastChild.textContent = keep;
  byId("play").disabled = !trackOf(run[0]);
  byId("choices").replaceChildren(
    ...choicesFor(run).map((choice, index) => {
      const label = shorten(choice) || "Delete it";
      const button = element("button", element("kbd", index + 1), ` ${label}`);
      button.onclick = () => settle(choice);
      return button;
    }),
  );
  byId("typed").value = joined(run) || (isDecided(run) ? "" : (run[0].gap?.heard ?? ""));
  const others = occurrencesOf(run).length;
  byId("every").checked = false;
  byId("every-label").hidden = !others;
  byId("every-label").lastChild.textContent = `Fix every occurrence (${others} more)`;
}

function shorten(text) {
  return text.length > 80 ? `${text.slice(0, 77)}…` : text;
}

// Only a few rows exist at a time, however long the queue is.
function showQueue() {
  const first = Math.max(Math.min(place - 2, queue.length - QUEUE_ROWS), 0);
  const rows = queue.slice(first, first + QUEUE_ROWS).map((each, offset) => {
    const before = joined(each, (slot) => slot.text) || "(missing)";
    const label = each.some(isChanged) ? `${before} → ${joined(each) || "(deleted)"}` : before;
    const row = element("li", element("span", isDecided(each) ? "✓" : ""));
    row.append(element("span", where(each)), element("span", label), element("small", verdict(each)));
    if (first + offset === place) row.setAttribute("aria-current", "step");
    row.onclick = () => go(first + offset);
    return row;
  });
  byId("queue").replaceChildren(...rows);
}

function showStatus() {
  const done = queue.filter(isDecided).length;
  const errors = expectedErrors();
  const left = ` · about ${errors.toFixed(errors < 20 ? 1 : 0)} wrong words expected to remain`;
  byId("status").textContent = `${done} of ${queue.length} decided${calibrated ? left : ""}`;
  Object.assign(byId("progress"), { max: queue.length || 1, value: queue.length ? done : 1 });
  byId("finished").hidden = done < queue.length;
  byId("finished").textContent = queue.length
    ? "All decided. Export the corrected transcript above."
    : "No word was flagged. A --budget such as 5% queues the least certain ones.";
  byId("undo").disabled = !past.length;
}

function go(wanted, quietly = false) {
  showStatus();
  byId("card").hidden = !queue.length;
  if (!queue.length) return;
  place = Math.min(Math.max(wanted, 0), queue.length - 1);
  run = queue[place];
  showCard();
  showQueue();
  byId("card").focus({ preventScroll: true });
  audio.pause();
  if (hasPlayed && byId("autoplay").checked && !quietly) play(run, NEAR);
}

function remembering(action) {
  try {
    action();
  } catch {
    byId("notice").textContent = "This browser is not keeping your edits. Export before you leave.";
  }
}

function settle(text) {
  decide(run, text, byId("every").checked ? occurrencesOf(run) : [], place);
  remembering(save);
  const later = queue.findIndex((each, index) => index > place && !isDecided(each));
  const next = later < 0 ? queue.findIndex((each) => !isDecided(each)) : later;
  go(next < 0 ? place : next, next < 0);
}

function widen(step) {
  const neighbour = slots[(step < 0 ? run[0] : run.at(-1)).id + step];
  if (neighbour?.line !== run[0].line) return;
  run = step < 0 ? [neighbour, ...run] : [...run, neighbour];
  showCard();
}

function listen(margin) {
  hasPlayed = true;
  play(run, margin);
}

function takeBack() {
  const earlier = undo();
  remembering(save);
  go(earlier ?? place);
}

const KEYS = {
  " ": () => listen(NEAR),
  p: () => listen(FAR),
  enter: () => settle(null),
  d: () => settle(""),
  delete: () => settle(""),
  e: () => (byId("typed").focus(), byId("typed").select()),
  a: () => byId("every").click(),
  u: takeBack,
  arrowdown: () => go(place + 1),
  arrowup: () => go(place - 1),
  arrowleft: () => widen(-1),
  arrowright: () => widen(1),
  escape: () => go(place, true),
};
for (const number of [1, 2, 3]) KEYS[number] = () => byId("choices").children[number - 1]?.click();

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTyping = event.target === byId("typed") && key !== "escape";
  const isPressing = event.target.matches("button, input") && (key === " " || key === "enter");
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  if (!Object.hasOwn(KEYS, key) || !queue.length || isTyping || isPressing || isShortcut) return;
  event.preventDefault();
  KEYS[key]();
});
// After a click, Enter and Space must be the page's keys again.
document.addEventListener("click", (event) => {
  if (event.detail && event.target.closest("button, [type=checkbox]")) byId("card").focus();
});
byId("play").onclick = KEYS[" "];
byId("accept").onclick = KEYS.enter;
byId("undo").onclick = takeBack;
byId("typing").onsubmit = (event) => {
  event.preventDefault();
  settle(byId("typed").value.trim());
};
for (const button of document.querySelectorAll("[data-export]")) {
  button.hidden = data.cues[button.dataset.export] === null;
  button.onclick = () => download(button.dataset.export);
}

remembering(restore);
go(queue.findIndex((each) => !isDecided(each)));
