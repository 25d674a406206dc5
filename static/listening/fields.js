// The ways of answering. Each has a `value`, which is undefined until there is an answer to send.
import { all, copyOf, letterOf, message, page } from "./page.js";

// A row of buttons, of which one or several are pressed.
export class Options {
  constructor(row, changed, { several = false, required = true } = {}) {
    Object.assign(this, { row, several, required });
    row.addEventListener("click", ({ target }) => {
      const button = target.closest("button");
      if (!button || button.matches(":disabled")) return;
      const undo = button.getAttribute("aria-pressed") === "true" && (several || !required);
      if (!several) this.value = undefined;
      button.setAttribute("aria-pressed", !undo);
      changed(this);
    });
  }

  get buttons() {
    return all("button", this.row);
  }

  get value() {
    const pressed = all('[aria-pressed="true"]', this.row).map((button) => this.read(button));
    return this.several && (pressed.length || !this.required) ? pressed : pressed[0];
  }

  set value(value) {
    for (const button of this.buttons) {
      button.setAttribute("aria-pressed", [value].flat().includes(this.read(button)));
    }
  }

  read(button) {
    return button.value;
  }

  words(value) {
    const chosen = this.buttons.filter((button) => [value].flat().includes(this.read(button)));
    return chosen.map((button) => button.firstElementChild.textContent).join(", ");
  }
}

// One of a trial's clips, by its position from 1.
export class Positions extends Options {
  begin({ clips }) {
    const offered = page.comparedBy === "abx" ? clips.slice(0, 2) : clips;
    const buttons = offered.map((clip, index) => {
      const button = copyOf("position-button");
      button.value = button.dataset.key = button.querySelector("kbd").textContent = index + 1;
      button.firstElementChild.textContent = message(this.row, "each", letterOf(index));
      return button;
    });
    this.row.replaceChildren(...buttons);
  }

  read(button) {
    return Number(button.value);
  }
}

export class BestWorst {
  constructor(set, changed, options) {
    const pressed = (row) => {
      const other = this.rows.find((each) => each !== row);
      if (other.value === row.value) other.value = undefined;
      changed(this);
    };
    this.rows = all(".options", set).map((row) => new Positions(row, pressed, options));
  }

  begin(trial) {
    for (const row of this.rows) row.begin(trial);
  }

  get buttons() {
    return (this.rows.find((row) => !row.value) ?? this.rows[1]).buttons;
  }

  get value() {
    const [best, worst] = this.rows.map((row) => row.value);
    return best && worst ? { best, worst } : undefined;
  }

  set value(value) {
    [this.rows[0].value, this.rows[1].value] = [value?.best, value?.worst];
  }

  words(value) {
    return this.rows[0].words(value);
  }
}

// It shows no handle until it is touched, since a starting value would pull answers toward it.
export class Slider {
  constructor(box, changed) {
    this.box = box;
    const input = (this.input = box.querySelector("input"));
    let moved = false;
    const set = () => {
      this.value = input.valueAsNumber;
      moved = true;
      changed(this);
    };
    input.addEventListener("input", set);
    input.addEventListener("pointerdown", () => (moved = false));
    // Safari ignores a tap on the track, and no browser reports one on the hidden handle.
    input.addEventListener("pointerup", ({ clientX, button }) => {
      if (moved || button || input.matches(":disabled")) return;
      const { left, width } = input.getBoundingClientRect();
      input.value = Number(input.min) + ((clientX - left) / width) * (input.max - input.min);
      set();
    });
    for (const caption of all("[data-at]", box)) caption.style.setProperty("--at", caption.dataset.at);
  }

  get value() {
    return this.box.classList.contains("unset") ? undefined : this.input.valueAsNumber;
  }

  set value(value) {
    const { box, input } = this;
    box.classList.toggle("unset", value === undefined);
    input.value = value ?? (Number(input.min) + Number(input.max)) / 2;
    input.setAttribute("aria-valuetext", value ?? message(box, "unset"));
    box.querySelector(".reading").textContent = value ?? "–";
  }

  words(value) {
    return value;
  }
}

// MUSHRA: a row for each version, with its play button and its slider.
export class Scores {
  constructor(set, changed) {
    Object.assign(this, { list: set.querySelector(".versions"), changed, sliders: [] });
  }

  begin(trial, deck) {
    const rows = trial.clips.map(() => copyOf("version-row"));
    this.sliders = rows.map((row, index) => {
      row.prepend(deck.buttons[index]);
      row.querySelector("input").setAttribute("aria-label", message(row, "name", letterOf(index)));
      return new Slider(row.querySelector(".slider"), () => this.changed(this));
    });
    this.list.replaceChildren(...rows);
  }

  openEach(isOpen) {
    this.sliders.forEach(({ input }, index) => (input.disabled = !isOpen(index)));
  }

  get value() {
    const scores = this.sliders.map((slider) => slider.value);
    return scores.includes(undefined) ? undefined : scores;
  }

  set value(scores) {
    this.sliders.forEach((slider, index) => (slider.value = scores?.[index]));
  }
}

export class Text {
  constructor(set, changed) {
    this.input = set.querySelector("textarea");
    this.input.addEventListener("input", () => changed(this));
  }

  get value() {
    return this.input.value.trim() || undefined;
  }

  set value(value) {
    this.input.value = value ?? "";
  }
}
