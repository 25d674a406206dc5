// The screen of one trial: its sounds, its image and its questions, and the feedback on practice.
import { Deck } from "./deck.js";
import { download, keepOnly } from "./downloads.js";
import { element, letterOf, message, onClick, page, say, showScreen } from "./page.js";
import { Questions } from "./questions.js";

// Long enough that a double tap cannot answer the trial after the one that it was meant for.
const SHORTEST_ANSWER_MS = 350;
const BETWEEN_CLIPS_MS = 400;

const soundsOf = ({ clips, reference }) => [...clips, reference ?? []].flat().map(({ url }) => url);

export class TrialScreen {
  trial = null;
  earlier = null; // the answer that is being changed
  #reviewing = false;
  #shownAt = 0;
  #timer;

  // `listener` is told each `answer`, when the screen is `done`, and when the rater `plays`.
  constructor(player, Passages, listener) {
    Object.assign(this, { player, listener });
    this.questions = new Questions((answers) => this.#answer({ answers }), Passages);
    onClick("#continue", () => performance.now() - this.#shownAt > SHORTEST_ANSWER_MS && this.#finish());
    onClick("#skip", () => {
      element("unheard-dialog").close();
      const cause = player.fault || `nothing heard after ${player.heardSeconds.toFixed(1)} s of play`;
      if (this.trial) this.#answer({ fault: `${cause.slice(0, 200)}; ${navigator.userAgent.slice(0, 250)}` });
    });
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  // Fetches what these trials need, and lets go of the rest.
  prepare(trials) {
    const needed = [this.trial ?? [], trials].flat();
    const images = needed.flatMap(({ image }) => image?.url ?? []);
    keepOnly([...needed.flatMap(soundsOf), ...images]);
    this.player.prepare(needed.flatMap(soundsOf));
    images.forEach(download);
  }

  begin(trial, earlier = null) {
    [this.trial, this.earlier, this.#reviewing, this.#shownAt] = [trial, earlier, false, performance.now()];
    const several = trial.clips.length > 1;
    const names = trial.clips.map((clip, index) => (several ? letterOf(index) : ""));
    if (trial.reference) names.push(message(element("deck"), "reference"));
    if (trial.reference && !several) names[0] = message(element("deck"), "clip");
    const sounds = soundsOf(trial).map((url, index) => ({ url, name: names[index], caption: names[index] }));
    const deck = (this.deck = new Deck(this.player, sounds, (event) => this.#changed(event)));
    const first = page.comparedBy === "mushra" ? trial.clips.length : 0;
    const mayStart = navigator.userActivation?.hasBeenActive !== false && !document.hidden;
    if (mayStart && !earlier && !document.querySelector("dialog[open]")) this.player.play(first);

    deck.buttons[trial.clips.length]?.classList.add("reference");
    element("deck").replaceChildren(...deck.buttons.slice(trial.clips.length), ...deck.buttons.slice(0, trial.clips.length));
    this.questions.begin(trial, deck, earlier?.answers);
    element("image").hidden = !trial.image;
    if (trial.image) element("image").firstElementChild.src = trial.image.url;
    this.#draw();
    setTimeout(() => this.#draw(), SHORTEST_ANSWER_MS + 10);
    showScreen("trial");
    deck.buttons[first].focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  // Whether dropping the trial now would waste the rater's effort.
  get begun() {
    return Boolean(this.earlier) || this.#reviewing || this.player.heardSeconds >= 1;
  }

  get reviewing() {
    return this.#reviewing || Boolean(this.earlier);
  }

  drop() {
    clearTimeout(this.#timer);
    this.trial = this.earlier = null;
    this.player.pause();
  }

  #changed(event) {
    if (!this.trial) return;
    if (event === "play") {
      clearTimeout(this.#timer);
      this.listener.plays();
    }
    // The clips of a comparison follow one another the first time through.
    const next = this.player.index + 1;
    if (event === "ended" && next < this.trial.clips.length && !this.player.hasHeard(next, null) && !this.reviewing) {
      this.#timer = setTimeout(() => this.player.play(next), BETWEEN_CLIPS_MS);
    }
    this.#draw();
  }

  #draw() {
    if (!this.trial) return;
    const { player, trial } = this;
    const heard = (index) => Boolean(this.earlier) || player.hasHeard(index, page.listenSeconds);
    const answering = !this.#reviewing && performance.now() - this.#shownAt > SHORTEST_ANSWER_MS;
    this.questions.setOpen(trial.clips, (index) => answering && heard(index), { finished: this.#reviewing });
    const unheard = trial.clips.flatMap((clip, index) => (heard(index) ? [] : letterOf(index)));
    const waiting = trial.clips[1] ? "each" : player.playing ? "listen" : "start";
    const hint = player.fault ? "failed" : this.#reviewing ? "" : unheard.length ? waiting : "answer";
    say("hint", hint, unheard.join(", "));
    // A screen reader must not talk over the music, so it is told only of these two.
    const spoken = hint === "failed" || (hint === "answer" && !player.playing);
    if (spoken || hint !== "answer") announce(spoken ? element("hint").textContent : "");
    element("feedback").hidden = !this.#reviewing;
    element("unheard").hidden = this.reviewing;
  }

  #answer(given) {
    const { trial, earlier, player } = this;
    const seconds = Math.round(performance.now() - this.#shownAt) / 1000;
    const heard = Math.round(player.heardSeconds * 1000) / 1000;
    const measures = { revision: 0, seconds, heard_seconds: heard, plays: player.plays };
    this.listener.answer(trial, earlier ? { ...earlier, ...given, revision: earlier.revision + 1 } : { ...measures, ...given });
    if (trial.training && given.answers) this.#review(trial.training);
    else this.#finish();
  }

  #review({ answers, feedback }) {
    const verdicts = this.questions.verdicts(answers);
    const lines = verdicts.map(({ words }) => Object.assign(document.createElement("p"), { textContent: words }));
    element("expected").replaceChildren(...lines);
    element("explanation").textContent = feedback;
    const verdict = verdicts.length ? (verdicts.every(({ met }) => met) ? "right" : "wrong") : "neither";
    element("feedback").dataset.verdict = verdict;
    say("verdict", verdict);
    [this.#reviewing, this.#shownAt] = [true, performance.now()];
    this.player.pause();
    this.#draw();
    element("continue").focus();
  }

  #finish() {
    this.drop();
    this.listener.done();
  }

  #press(event) {
    const elsewhere = event.target.closest("dialog, textarea, input:not([type=range])");
    if (!this.trial || elsewhere || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === " " && !event.target.closest("button, summary, a")) {
      event.preventDefault();
      this.deck.toggle();
    }
    if (!element("shortcuts").checked) return;
    const lettered = this.trial.clips.findIndex((clip, index) => letterOf(index) === event.key.toUpperCase());
    if (lettered >= 0 && this.trial.clips[1]) this.deck.toggle(lettered);
    // By position too, because some keyboards need Shift for digits.
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] ?? event.key;
    if (/^\d$/.test(digit)) {
      event.preventDefault();
      this.questions.pressKey(digit);
    }
  }
}

function announce(text) {
  if (element("announcement").textContent !== text) element("announcement").textContent = text;
}
