// The page's settings, its screens and its messages, all of which the server wrote into it.
export const element = (id) => document.getElementById(id);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const page = JSON.parse(element("page").textContent);

export function onClick(selector, act) {
  for (const button of all(selector)) button.addEventListener("click", () => act(button));
}

export function showScreen(name) {
  if (document.body.dataset.showing === name) return;
  document.body.dataset.showing = name;
  for (const screen of all("[data-screen]")) screen.hidden = screen.dataset.screen !== name;
  document.querySelector(`[data-screen="${name}"] h1`).focus();
  scrollTo(0, 0);
}

// One of the messages that an element carries as data attributes, with # filled in.
export function message(carrier, name, filling) {
  return (carrier.dataset[name] ?? "").replace("#", () => filling);
}

export function say(id, name, filling) {
  const text = message(element(id), name, filling);
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function copyOf(templateId) {
  return element(templateId).content.firstElementChild.cloneNode(true);
}

export function letterOf(index) {
  return page.comparedBy === "abx" && index === 2 ? "X" : String.fromCharCode(65 + index);
}
