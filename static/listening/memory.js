// What this device remembers for one link. A browser that forbids storage remembers until reload.
import { page } from "./page.js";

const prefix = `earpanel:${location.pathname}:${page.recruiterId}:`;
const untilReload = {};

function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return use(untilReload);
  }
}

export function remember(name, value) {
  stored((storage) => (storage[prefix + name] = JSON.stringify(value)));
}

export function recall(name) {
  const text = stored((storage) => storage[prefix + name]) ?? untilReload[prefix + name];
  return JSON.parse(text ?? "null");
}

export function forget(name) {
  stored((storage) => delete storage[prefix + name]);
  delete untilReload[prefix + name];
}

export function recallAll(start) {
  return names(start).map(recall).filter(Boolean);
}

export function forgetAll() {
  for (const name of names("")) forget(name);
}

function names(start) {
  return [...stored(Object.keys), ...Object.keys(untilReload)]
    .filter((key) => key.startsWith(prefix + start))
    .map((key) => key.slice(prefix.length));
}
