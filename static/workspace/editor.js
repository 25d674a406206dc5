// The design's forms: rows that are added, moved and removed, and settings that apply only sometimes.
const form = document.querySelector("form.editor");
let unsaved = form.hasAttribute("data-unsaved");

function showWhatApplies() {
  for (const setting of form.querySelectorAll("[data-when]")) {
    const { value } = form.elements.namedItem(setting.dataset.when);
    setting.hidden = !setting.dataset.is.split(" ").includes(value);
  }
  for (const more of form.querySelectorAll("details.more")) {
    more.hidden = !more.querySelector(":scope > .settings > :not([hidden])");
  }
}

function addRow(rows) {
  const key = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  const list = rows.querySelector(":scope > ol");
  const blank = rows.querySelector(":scope > template").innerHTML;
  list.insertAdjacentHTML("beforeend", blank.replaceAll("__new__", `new-${key}`));
  list.lastElementChild.querySelector("input[type=text]").focus();
}

form.addEventListener("click", ({ target }) => {
  const action = target.dataset.row;
  if (!action) return;
  const [rows, row] = [target.closest("[data-rows]"), target.closest("li")];
  if (action === "add") addRow(rows);
  if (action === "up") row.previousElementSibling?.before(row);
  if (action === "down") row.nextElementSibling?.after(row);
  if (action === "remove") row.remove();
  if (action !== "add") (target.isConnected ? target : rows.lastElementChild).focus();
  changed();
});

function changed() {
  unsaved = true;
  form.setAttribute("data-unsaved", "");
  showWhatApplies();
}

form.addEventListener("input", changed);
form.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
addEventListener("pageshow", showWhatApplies);
showWhatApplies();
form.querySelector(".errorlist")?.scrollIntoView({ block: "center" });
