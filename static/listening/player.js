// Plays one clip at a time through one audio element, since phones grant sound per element.
const END_TOLERANCE_SECONDS = 0.15;

export class Player {
  #loaded = new Map();
  #url;
  #heardBefore = 0;
  plays = 0;

  constructor(audio, onChange) {
    this.audio = audio;
    for (const event of ["play", "pause", "ended", "timeupdate", "durationchange", "error"]) {
      audio.addEventListener(event, onChange);
    }
  }

  // Fetches these sounds ahead, and lets go of all others but the one that is playing.
  preload(urls) {
    for (const [url, copy] of this.#loaded) {
      if (urls.includes(url) || url === this.#url) continue;
      if (copy) URL.revokeObjectURL(copy);
      this.#loaded.delete(url);
    }
    for (const url of urls) {
      if (!this.#loaded.has(url) && url !== this.#url) this.#fetch(url);
    }
  }

  async #fetch(url) {
    this.#loaded.set(url, null);
    try {
      const response = await fetch(url);
      if (!response.ok) throw new Error(response.statusText);
      const sound = await response.blob();
      if (this.#loaded.has(url)) this.#loaded.set(url, URL.createObjectURL(sound));
    } catch {
      this.#loaded.delete(url); // it will be streamed when its turn comes
    }
  }

  load(url) {
    this.#url = url;
    this.plays = this.#heardBefore = 0;
    this.audio.src = this.#loaded.get(url) ?? url;
  }

  play() {
    if (this.audio.error) this.audio.src = this.#url;
    if (this.audio.ended) this.#heardBefore += this.audio.duration;
    if (this.audio.ended || !this.audio.currentTime) this.plays += 1;
    // A browser that refuses leaves the play button showing, which is all that is needed.
    this.audio.play().catch(() => {});
  }

  toggle() {
    if (this.playing) this.audio.pause();
    else this.play();
  }

  get playing() {
    return !this.audio.paused && !this.audio.error;
  }

  get position() {
    return this.audio.currentTime / this.audio.duration || 0;
  }

  // Counts replays too.
  get heardSeconds() {
    return this.#heardBefore + this.audio.currentTime;
  }

  // Whether that many different seconds were played; null asks for the whole clip.
  hasHeard(seconds) {
    const { played, duration } = this.audio;
    let covered = 0;
    for (let part = 0; part < played.length; part++) covered += played.end(part) - played.start(part);
    const whole = covered > 0 && covered >= duration - END_TOLERANCE_SECONDS;
    return whole || (seconds !== null && covered >= seconds);
  }
}
