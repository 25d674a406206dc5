// Passages marked on the waveform: by dragging across it, or by typing their times.
import { download } from "./downloads.js";
import { all, copyOf } from "./page.js";

const BARS = 240;
const SHORTEST_DRAG_PIXELS = 8;
const SAMPLE_RATE = 22050;
const MOST_PASSAGES = 100;

const hundredths = (seconds) => Math.round(seconds * 100) / 100;

export class Passages {
  #seconds = 0;
  #url;

  constructor(set, changed, { required }) {
    const [wave, list, add] = [".wave", "ol", ".add"].map((part) => set.querySelector(part));
    Object.assign(this, { set, wave, list, add, required, changed });
    add.addEventListener("click", () => {
      const now = (this.player.position % 1) * this.#seconds;
      this.#add([now - 0.5, Math.max(now + 0.5, 1)])?.querySelector("input").focus();
      this.#update();
    });
    list.addEventListener("input", () => this.#update());
    wave.addEventListener("pointerdown", (event) => set.disabled || this.#drag(event));
  }

  begin({ clips }, { player }) {
    [this.player, this.#url, this.#seconds] = [player, clips[0].url, 0];
    this.wave.querySelector("path").removeAttribute("d");
    this.add.disabled = true;
    this.#drawWave(this.#url);
  }

  async #drawWave(url) {
    let sound;
    try {
      const bytes = await (await download(url)).arrayBuffer();
      sound = await new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(bytes);
    } catch {
      return setTimeout(() => url === this.#url && this.#drawWave(url), 2000);
    }
    if (url !== this.#url) return;
    const peaks = new Array(BARS).fill(0);
    for (let channel = 0; channel < sound.numberOfChannels; channel++) {
      sound.getChannelData(channel).forEach((sample, index) => {
        const bar = Math.floor((index / sound.length) * BARS);
        peaks[bar] = Math.max(peaks[bar], Math.abs(sample));
      });
    }
    const top = Math.max(...peaks) || 1;
    const bars = peaks.map((peak, bar) => `M${bar + 0.5} ${-peak / top - 0.02}V${peak / top + 0.02}`);
    this.wave.querySelector("path").setAttribute("d", bars.join(""));
    this.#seconds = Math.floor(sound.duration * 100) / 100;
    this.add.disabled = false;
    this.#update();
  }

  moved() {
    const here = this.player.index === 0;
    this.wave.style.setProperty("--position", here ? this.player.position : 0);
  }

  #drag(down) {
    if (!this.#seconds) return;
    const { wave } = this;
    const { left, width } = wave.getBoundingClientRect();
    const timeAt = ({ clientX }) => ((clientX - left) / width) * this.#seconds;
    let row;
    wave.setPointerCapture(down.pointerId);
    wave.onpointermove = (move) => {
      if (!row && Math.abs(move.clientX - down.clientX) < SHORTEST_DRAG_PIXELS) return;
      row?.remove();
      row = this.#add([timeAt(down), timeAt(move)].sort((one, other) => one - other));
      this.#update();
    };
    wave.onpointerup = () => row || this.player.play(0, timeAt(down));
    wave.onlostpointercapture = () => (wave.onpointermove = wave.onpointerup = null);
  }

  #add(times) {
    if (this.list.children.length >= MOST_PASSAGES) return null;
    const row = copyOf("passage-row");
    all("input", row).forEach((input, end) => {
      input.value = hundredths(Math.min(Math.max(times[end], 0), this.#seconds || Infinity));
    });
    row.querySelector(".hear").onclick = () => this.#times(row) && this.player.play(0, ...this.#times(row));
    row.querySelector(".remove").onclick = () => {
      row.remove();
      this.add.focus();
      this.#update();
    };
    return this.list.appendChild(row);
  }

  #times(row) {
    const [start, end] = all("input", row).map((input) => input.valueAsNumber);
    return start >= 0 && start < end && end <= (this.#seconds || Infinity) ? [start, end] : null;
  }

  #update() {
    const marks = [...this.list.children].flatMap((row) => {
      const times = this.#times(row);
      row.querySelector(".problem").hidden = Boolean(times);
      if (!times) return [];
      const mark = document.createElement("i");
      mark.style.left = `${(100 * times[0]) / this.#seconds}%`;
      mark.style.right = `${100 - (100 * times[1]) / this.#seconds}%`;
      return mark;
    });
    this.wave.querySelector(".marks").replaceChildren(...marks);
    this.changed(this);
  }

  get faulty() {
    return [...this.list.children].some((row) => !this.#times(row));
  }

  get value() {
    const passages = [...this.list.children].map((row) => this.#times(row));
    return passages.length || !this.required ? passages : undefined;
  }

  set value(passages) {
    this.list.replaceChildren();
    this.wave.querySelector(".marks").replaceChildren();
    for (const times of passages ?? []) this.#add(times);
  }
}
