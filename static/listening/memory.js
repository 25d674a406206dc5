// What this device remembers for one link. A browser that forbids storage remembers until reload.
const prefix = `earpanel:${location.pathname}:`;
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
  return [...stored(Object.keys), ...Object.keys(untilReload)]
    .filter((key) => key.startsWith(prefix + start))
    .map((key) => recall(key.slice(prefix.length)));
}
