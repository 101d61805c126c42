// Playing a passage of the audio that the page holds.

const audio = document.body.appendChild(new Audio());
const trackOf = (slot) => document.getElementById(`track-${data.tracks[slot.line]}`);
let loaded = null;
let stopAt = 0;

function load(track) {
  const binary = atob(track.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  URL.revokeObjectURL(audio.src);
  audio.src = URL.createObjectURL(new Blob([bytes], { type: "audio/mpeg" }));
  loaded = track;
}

function play(run, margin) {
  const track = trackOf(run[0]);
  if (!track) return;
  if (track !== loaded) load(track);
  const utterance = data.utterances[run[0].line];
  const offset = data.trackStarts[data.tracks[run[0].line]];
  const start = Math.max((run[0].start ?? utterance.start) - margin - offset, 0);
  stopAt = (run.at(-1).end ?? utterance.end ?? Infinity) + margin - offset;
  audio.onloadedmetadata = () => {
    audio.currentTime = start;
    audio.play().catch(() => {}); // it is refused when the next passage interrupts it
  };
  if (audio.readyState) audio.onloadedmetadata();
}

audio.addEventListener("timeupdate", () => audio.currentTime >= stopAt && audio.pause());
