// A screen's play buttons, one for each sound. The ring around each shows the position.
import { copyOf, message } from "./page.js";

export class Deck {
  #frame;

  // Each sound is {url, name, caption}: the name is spoken, and the caption is shown.
  constructor(player, sounds, onChange, options) {
    this.player = player;
    this.sounds = sounds;
    this.buttons = sounds.map(({ caption }, index) => {
      const button = copyOf("play-button");
      button.querySelector("b").textContent = caption ?? "";
      button.addEventListener("click", () => this.toggle(index));
      return button;
    });
    const changed = (event) => {
      this.#draw();
      onChange(event);
    };
    player.load(sounds.map(({ url }) => url), changed, options);
    this.#draw();
  }

  toggle(index = this.player.index ?? 0) {
    if (this.player.playing && index === this.player.index) this.player.pause();
    else this.player.play(index);
  }

  #draw() {
    const { player } = this;
    this.buttons.forEach((button, index) => {
      const playing = player.playing && index === player.index;
      const label = message(button, playing ? "pause" : "play", this.sounds[index].name ?? "").trim();
      if (button.getAttribute("aria-label") !== label) button.setAttribute("aria-label", label);
      button.classList.toggle("playing", playing);
      button.style.setProperty("--position", index === player.index ? player.position : 0);
    });
    cancelAnimationFrame(this.#frame);
    if (player.playing && this.buttons[0].isConnected) {
      this.#frame = requestAnimationFrame(() => this.#draw());
    }
  }
}
