// MUSHRA's player: versions of one recording loop, and switching between them keeps the position.
import { download } from "./downloads.js";

const FADE_SECONDS = 0.005;
const LEAD_SECONDS = 0.01;
const TICK_MS = 100;

// Otherwise an iPhone's silent switch mutes Web Audio.
if (navigator.audioSession) navigator.audioSession.type = "playback";
const context = new AudioContext();

class Switcher {
  #decoded = new Map();
  #urls = [];
  #heard = [];
  #lengths = [];
  #voice = null;
  #offset = 0;
  #countedTo = 0;
  #request = 0;
  #onChange = () => {};
  index = null;
  plays = 0;
  fault = "";

  constructor() {
    setInterval(() => this.#voice && this.#onChange("timeupdate"), TICK_MS);
  }

  prepare(urls) {
    for (const url of this.#decoded.keys()) if (!urls.includes(url)) this.#decoded.delete(url);
    for (const url of urls) this.#decode(url);
  }

  #decode(url) {
    if (!this.#decoded.has(url)) {
      const sound = download(url).then(async (blob) => context.decodeAudioData(await blob.arrayBuffer()));
      sound.catch(() => this.#decoded.delete(url));
      this.#decoded.set(url, sound);
    }
    return this.#decoded.get(url);
  }

  load(urls, onChange) {
    this.pause();
    [this.#urls, this.#heard, this.#lengths, this.#onChange] = [urls, urls.map(() => 0), [], onChange];
    [this.index, this.fault] = [null, ""];
    this.plays = this.#offset = 0;
  }

  async play(index) {
    const request = ++this.#request;
    context.resume();
    const buffer = await this.#decode(this.#urls[index]).catch((error) => void (this.fault = `${error}`));
    if (request !== this.#request) return;
    if (buffer) this.#start(index, buffer);
    this.#onChange(buffer ? "play" : "error");
  }

  // One fades out before the next fades in: a cross-fade would itself be heard, as comb filtering.
  #start(index, buffer) {
    const at = this.#stop();
    const source = new AudioBufferSourceNode(context, { buffer, loop: true });
    const gain = new GainNode(context, { gain: 0 });
    gain.gain.setValueAtTime(0, at).linearRampToValueAtTime(1, at + FADE_SECONDS);
    source.connect(gain).connect(context.destination);
    this.#offset %= buffer.duration;
    source.start(at, this.#offset);
    this.#voice = { source, gain, at };
    [this.index, this.fault, this.#countedTo, this.#lengths[index]] = [index, "", at, buffer.duration];
    this.plays += 1;
  }

  // Returns the moment at which it is silent.
  #stop() {
    const from = context.currentTime + LEAD_SECONDS;
    const silent = from + FADE_SECONDS;
    if (this.#voice) {
      const { source, gain, at } = this.#voice;
      this.#count();
      gain.gain.setValueAtTime(1, from).linearRampToValueAtTime(0, silent);
      source.stop(silent);
      this.#offset = (this.#offset + silent - at) % source.buffer.duration;
      this.#voice = null;
    }
    return silent;
  }

  pause() {
    this.#request += 1;
    if (!this.#voice) return;
    this.#stop();
    this.#onChange("pause");
  }

  get playing() {
    return Boolean(this.#voice) && context.state === "running";
  }

  get position() {
    const running = this.#voice ? Math.max(context.currentTime - this.#voice.at, 0) : 0;
    return ((this.#offset + running) / this.#lengths[this.index]) % 1 || 0;
  }

  get heardSeconds() {
    this.#count();
    return this.#heard.reduce((sum, seconds) => sum + seconds, 0);
  }

  hasHeard(index, seconds) {
    this.#count();
    return this.#heard[index] >= Math.min(seconds, this.#lengths[index] ?? Infinity);
  }

  #count() {
    if (!this.#voice || context.currentTime <= this.#countedTo) return;
    this.#heard[this.index] += context.currentTime - this.#countedTo;
    this.#countedTo = context.currentTime;
  }
}

export const player = new Switcher();
