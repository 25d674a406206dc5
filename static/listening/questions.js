// The questions under a clip. A lone, required question is answered by one press.
export class Questions {
  constructor(element, onAnswer) {
    this.sets = [...element.querySelectorAll("fieldset")];
    this.next = element.querySelector("#next");
    this.onePress = this.sets.length === 1 && "required" in this.sets[0].dataset;
    this.next.hidden = this.onePress;
    this.next.addEventListener("click", () => onAnswer(this.answers));
    for (const set of this.sets) {
      set.addEventListener("click", ({ target }) => {
        const option = target.closest("button");
        if (!option || set.disabled) return;
        const { name } = set.dataset;
        const undo = !("required" in set.dataset) && this.answers[name] === option.value;
        this.show({ ...this.answers, [name]: option.value });
        if (undo) this.show(Object.fromEntries(Object.entries(this.answers).filter(([n]) => n !== name)));
        if (this.onePress) onAnswer(this.answers);
      });
    }
    this.show({});
  }

  show(answers) {
    this.answers = answers;
    for (const set of this.sets) {
      for (const option of set.querySelectorAll("button")) {
        option.setAttribute("aria-pressed", answers[set.dataset.name] === option.value);
      }
    }
    this.setOpen(!this.sets[0].disabled);
  }

  setOpen(open) {
    for (const set of this.sets) set.disabled = !open;
    this.next.disabled = !open || this.#unanswered.some((set) => "required" in set.dataset);
  }

  get #unanswered() {
    return this.sets.filter((set) => !Object.hasOwn(this.answers, set.dataset.name));
  }

  // A digit answers the first question that has no answer yet, or else the last.
  pressKey(key) {
    const set = this.#unanswered[0] ?? this.sets.at(-1);
    [...set.querySelectorAll("button")].find((option) => option.dataset.key === key)?.click();
    if (!this.next.disabled && !this.onePress && !this.#unanswered.length) this.next.focus();
  }
}
