// Plays a screen's sounds, one at a time, through one audio element: phones grant sound per element.
import { download, nearest } from "./downloads.js";
import { element } from "./page.js";

const END_TOLERANCE_SECONDS = 0.15;
const audio = element("audio");

class Player {
  #urls = [];
  #covered = [];
  #whole = [];
  #time = 0;
  #until = Infinity;
  #onChange = () => {};
  index = null;
  plays = 0;
  heardSeconds = 0;

  constructor() {
    for (const event of ["play", "pause", "ended", "timeupdate", "error"]) {
      audio.addEventListener(event, () => {
        this.#count();
        this.#onChange(event);
      });
    }
  }

  prepare(urls) {
    for (const url of urls) if (url !== this.#urls[this.index]) download(url);
  }

  load(urls, onChange, { loop = false } = {}) {
    audio.pause();
    audio.loop = loop;
    [this.#urls, this.#covered, this.#whole, this.#onChange] = [urls, [], [], onChange];
    this.index = null;
    this.plays = this.heardSeconds = 0;
  }

  play(index, from, until = Infinity) {
    this.#count();
    if (index !== this.index || audio.error) audio.src = nearest(this.#urls[index]);
    if (from !== undefined || audio.ended) audio.currentTime = from ?? 0;
    if (from !== undefined || !audio.currentTime) this.plays += 1;
    [this.index, this.#time, this.#until] = [index, audio.currentTime, until];
    // A browser that refuses leaves the play button showing, which is all that is needed.
    audio.play().catch(() => {});
  }

  pause() {
    audio.pause();
  }

  get playing() {
    return this.index !== null && !audio.paused && !audio.error;
  }

  get fault() {
    return this.index !== null && audio.error ? `error ${audio.error.code} ${audio.error.message}` : "";
  }

  get position() {
    if (audio.currentTime >= this.#until) audio.pause();
    return audio.currentTime / audio.duration || 0;
  }

  // Whether that many different seconds of a sound were played; null asks for all of it.
  hasHeard(index, seconds) {
    return this.#whole[index] || (seconds !== null && (this.#covered[index] ?? 0) >= seconds);
  }

  #count() {
    if (this.index === null) return;
    const { played, duration, currentTime } = audio;
    let covered = 0;
    for (let part = 0; part < played.length; part++) covered += played.end(part) - played.start(part);
    this.#covered[this.index] = Math.max(this.#covered[this.index] ?? 0, covered);
    this.#whole[this.index] ||= covered > 0 && covered >= duration - END_TOLERANCE_SECONDS;
    this.heardSeconds += Math.max(currentTime - this.#time, 0);
    this.#time = currentTime;
  }
}

export const player = new Player();
