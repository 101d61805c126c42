// Playing the audio: a passage and no further, or on from some time.

/** @import { Slot, Transcript } from "../state/transcript.js" */

import { lastOf } from "../state/slots.js";
import { Timeline } from "../state/timeline.js";
import { Sounds } from "./sounds.js";
import { tell } from "./status.js";

const AROUND_SECONDS = 0.8;
// Word times can be late by about this much.
const LEAD_SECONDS = 0.1;
const BACK_SECONDS = 3;

export class Player {
  audio = document.body.appendChild(new Audio());
  sounds = new Sounds();
  /** @type {number | null} */
  track = null;
  isPlaying = false;
  /** Browsers let a page play only after someone has asked it to. */
  hasPlayed = false;
  /** Called when it starts or stops, and for each frame in between. */
  onChange = () => {};
  #stopAt = Infinity;
  /** @type {number | null} Where it will play from, once the track has loaded. */
  #wanted = null;
  #requests = 0;
  #frame = 0;

  /** @param {Transcript} transcript */
  constructor(transcript) {
    this.transcript = transcript;
    this.timeline = new Timeline(transcript.slots);
    // A tab in the background gets no frames, and must stop all the same.
    this.audio.addEventListener("timeupdate", () => this.#stopInTime());
    this.audio.addEventListener("ended", () => this.#playNextRecording());
    // The keyboard's media keys and a headset's buttons go straight to the element.
    this.audio.addEventListener("pause", () => this.#followElement());
    this.audio.addEventListener("play", () => this.#followElement());
  }

  /** The time in the recording. */
  get time() {
    return this.#wanted ?? this.audio.currentTime + this.#offset();
  }

  get isPlayingOn() {
    return this.isPlaying && this.#stopAt === Infinity;
  }

  /** The slot that is being heard. */
  get slot() {
    if (!this.isPlaying || this.track === null) return null;
    return this.timeline.at(this.track, this.time + LEAD_SECONDS + 0.001);
  }

  /** @param {number} speed */
  set speed(speed) {
    this.audio.defaultPlaybackRate = speed;
    this.audio.playbackRate = speed;
  }

  /**
   * Plays a run, with a little before and after it.
   * @param {Slot[]} run
   */
  listen(run) {
    const start = (run[0].span?.[0] ?? 0) - AROUND_SECONDS;
    this.play(run[0].line.track, start, (lastOf(run).span?.[1] ?? Infinity) + AROUND_SECONDS);
  }

  /** @param {Slot} slot */
  playFrom(slot) {
    this.play(slot.line.track, (slot.span?.[0] ?? 0) - LEAD_SECONDS);
  }

  /**
   * Steps back from what is playing, or else from this slot.
   * @param {Slot} slot
   */
  back(slot) {
    if (this.isPlaying) this.play(this.track, this.time - BACK_SECONDS, this.#stopAt);
    else this.play(slot.line.track, (slot.span?.[0] ?? 0) - BACK_SECONDS);
  }

  /**
   * @param {number | null} track
   * @param {number} start
   */
  async play(track, start, stopAt = Infinity) {
    if (track === null) return;
    const request = ++this.#requests;
    this.track = track;
    this.#wanted = Math.max(start, this.#offset());
    this.#stopAt = stopAt;
    this.hasPlayed = true;
    this.#setPlaying(true);
    try {
      const url = await this.sounds.url(track);
      if (request !== this.#requests) return;
      if (!url) throw new Error("the page does not hold it");
      await this.#load(url);
      if (request !== this.#requests) return;
      this.audio.currentTime = this.time - this.#offset();
      this.#wanted = null;
      await this.audio.play();
    } catch (error) {
      // An earlier request is refused when a later one interrupts it.
      if (request !== this.#requests) return;
      this.pause();
      tell(`This recording cannot be played: ${error instanceof Error ? error.message : error}`);
    }
  }

  pause() {
    if (!this.isPlaying) return;
    this.#requests++;
    this.#wanted = null;
    this.audio.pause();
    this.#setPlaying(false);
  }

  /**
   * Makes a track ready to seek in.
   * @param {string} url
   */
  async #load(url) {
    const { audio } = this;
    if (audio.src !== url || audio.error) audio.src = url;
    if (audio.readyState >= audio.HAVE_METADATA) return;
    await new Promise((resolve, reject) => {
      audio.onloadedmetadata = resolve;
      audio.onerror = () => reject(new Error("this browser does not decode it"));
    });
  }

  #offset() {
    return this.track === null ? 0 : this.transcript.content.trackStarts[this.track];
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    cancelAnimationFrame(this.#frame);
    const tick = () => {
      this.#frame = requestAnimationFrame(tick);
      this.#stopInTime();
      this.onChange();
    };
    if (isPlaying) this.#frame = requestAnimationFrame(tick);
    else this.onChange();
  }

  #stopInTime() {
    if (this.time >= this.#stopAt) this.pause();
  }

  #followElement() {
    const { paused, ended } = this.audio;
    if (ended || this.#wanted !== null || paused !== this.isPlaying) return;
    this.#stopAt = Infinity;
    this.#setPlaying(!paused);
  }

  #playNextRecording() {
    const { lines } = this.transcript;
    const last = lines.findLastIndex((line) => line.track === this.track);
    const next = lines.slice(last + 1).find((line) => line.recording !== lines[last].recording);
    if (this.isPlayingOn && next && next.track !== null) this.playFrom(next.slots[0]);
    else this.pause();
  }
}
