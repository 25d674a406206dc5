// The steps that are not trials: questionnaires, setting the volume, and the headphone check.
import { Deck } from "./deck.js";
import { all, element, onClick, say, showScreen } from "./page.js";
import { player } from "./player.js";

const BURST_SHARES = [[0, 0.25], [0.375, 0.625], [0.75, 1]];

export class Steps {
  #step = null;
  #answers = null;

  constructor(send) {
    this.send = (name, body) => {
      this.leave();
      send(`steps/${name}/`, body);
    };
    for (const form of all("form[data-step]")) {
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        this.send(form.dataset.step, { answers: Object.fromEntries(new FormData(form)) });
      });
    }
    onClick("#volume-set", () => this.send("volume", {}));
    onClick("#check-start", () => this.#ask([]));
    onClick("#bursts button", (button) => this.#ask([...this.#answers, Number(button.value)]));
  }

  show(step) {
    if (JSON.stringify(step) === JSON.stringify(this.#step)) return;
    this.#step = step;
    if (step.name === "volume") this.#offer("volume-deck", step, () => {}, { loop: true });
    if (step.name === "headphones") {
      element("check-again").hidden = step.attempt === 1;
      this.#offer("example-deck", step.example, () => this.#light("example-bursts"));
      player.prepare(step.sounds.map(({ url }) => url));
    }
    showScreen(step.name);
  }

  leave() {
    if (this.#step) player.pause();
    this.#step = null;
  }

  #offer(id, { url }, onChange, options) {
    element(id).replaceChildren(...new Deck(player, [{ url }], onChange, options).buttons);
  }

  #ask(answers) {
    const { sounds, attempt } = this.#step;
    this.#answers = answers;
    if (answers.length === sounds.length) return this.send("headphones", { attempt, answers });
    const changed = () => {
      this.#light("bursts");
      element("check-question").disabled = !player.hasHeard(0, null);
      say("check-hint", player.fault ? "failed" : "");
    };
    this.#offer("check-deck", sounds[answers.length], changed);
    say("check-count", "count", answers.length + 1);
    changed();
    showScreen("headphone-trial");
    element("check-deck").firstElementChild.focus();
    player.play(0);
  }

  // Shows which of the three noises is sounding.
  #light(id) {
    const { position, playing } = player;
    BURST_SHARES.forEach(([from, to], burst) => {
      element(id).children[burst].classList.toggle("sounding", playing && position >= from && position < to);
    });
  }
}
