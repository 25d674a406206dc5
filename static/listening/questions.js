// The questions of a trial. A lone, required choice is answered by one press.
import { BestWorst, Options, Positions, Scores, Slider, Text } from "./fields.js";
import { all, element, message, say } from "./page.js";

const ONE_PRESS = ["choice", "scale", "ab", "abx"];

function fieldFor(set, changed, Passages) {
  const { kind } = set.dataset;
  const options = { required: "required" in set.dataset, several: kind === "several" };
  if (kind === "slider") return new Slider(set.querySelector(".slider"), changed);
  const Whole = { text: Text, passage: Passages, "best-worst": BestWorst, mushra: Scores }[kind];
  if (Whole) return new Whole(set, changed, options);
  const Row = kind === "ab" || kind === "abx" ? Positions : Options;
  return new Row(set.querySelector(".options"), changed, options);
}

export class Questions {
  #open = false;
  #next = element("next");

  constructor(onAnswer, Passages) {
    const changed = () => {
      this.#drawNext();
      if (this.onePress && this.#open) onAnswer(this.answers);
    };
    this.questions = all("#questions > fieldset").map((set) => ({
      set,
      ...set.dataset,
      required: "required" in set.dataset,
      field: fieldFor(set, changed, Passages),
    }));
    const [first, second] = this.questions;
    this.onePress = !second && first.required && ONE_PRESS.includes(first.kind);
    this.#next.addEventListener("click", () => {
      if (this.#open && !this.#missing) return onAnswer(this.answers);
      say("missing", this.#open ? "unanswered" : "unheard");
      if (this.#open) this.#missing.set.querySelector("button:enabled, input, textarea").focus();
    });
  }

  begin(trial, deck, answers) {
    say("missing", "");
    for (const { field, name } of this.questions) {
      field.begin?.(trial, deck);
      field.value = answers && Object.hasOwn(answers, name) ? answers[name] : undefined;
    }
  }

  get answers() {
    return Object.fromEntries(this.questions.map(({ name, field }) => [name, field.value]));
  }

  get #missing() {
    return this.questions.find(({ required, field }) => field.faulty || (required && field.value === undefined));
  }

  // `isOpen` says of each clip whether it may be judged now.
  setOpen(clips, isOpen, { finished }) {
    this.#open = clips.every((clip, index) => isOpen(index));
    this.#next.hidden = this.onePress || finished;
    for (const { set, field } of this.questions) {
      if (field.openEach) field.openEach(isOpen);
      else set.disabled = !this.#open;
      field.moved?.();
    }
    this.#drawNext();
  }

  // It stays pressable, so that it can say what is still missing.
  #drawNext() {
    const ready = this.#open && !this.#missing;
    this.#next.classList.toggle("primary", ready);
    if (ready) say("missing", "");
  }

  // A digit answers the question that has the focus, or else the first that has no answer yet.
  pressKey(key) {
    const keyed = this.questions.filter(({ field }) => field.buttons);
    const question =
      keyed.find(({ set }) => set.contains(document.activeElement)) ??
      keyed.find(({ field }) => field.several || field.value === undefined) ??
      keyed.at(-1);
    const button = question?.field.buttons.find((each) => each.dataset.key === key);
    if (!this.#open || !button) return;
    button.click();
    if (this.onePress) return;
    const following = this.questions[this.questions.indexOf(question) + 1];
    if (question.field.several || question.field.value === undefined) button.focus();
    else (following?.set.querySelector("button:enabled, input, textarea") ?? this.#next).focus();
  }

  // For each question of a practice trial whose answer is known: whether it was met, and its words.
  verdicts(expected) {
    const known = this.questions.filter(({ name }) => Object.hasOwn(expected, name));
    return known.map(({ set, name, field, tolerance }) => {
      const right = field.several ? JSON.parse(expected[name]) : expected[name];
      const given = field.value?.best ?? field.value;
      const met = tolerance ? Math.abs(given - right) <= tolerance : `${given}` === `${right}`;
      const prompt = this.questions[1] ? set.querySelector("legend").textContent : "";
      return { met, words: `${prompt} ${message(element("expected"), "answer", field.words(right))}` };
    });
  }
}
