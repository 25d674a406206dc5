// Sends dropped or chosen files in small batches, so that thousands of them survive a poor line.
const BATCH_FILES = 50;
const BATCH_BYTES = 16 * 2 ** 20;
const RETRY_SECONDS = [1, 3, 10, 30];
const WORTH_RETRYING = [0, 429, 502, 503, 504];

const form = document.querySelector("form[data-uploads]");
const panel = form.querySelector(".sending");
const [words, bar] = panel.children;
const trouble = form.querySelector("[role=alert]");
let queue = Promise.resolve();
let pending = 0;

async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ file, path: entry.fullPath }];
  }
  const [reader, found] = [entry.createReader(), []];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found;
    found.push(...(await Promise.all(entries.map(filesUnder))).flat());
  }
}

async function dropped({ items }) {
  const found = [...items].filter(({ kind }) => kind === "file").map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesUnder(entry) : [{ file, path: file.name }];
  });
  return (await Promise.all(found)).flat();
}

const bytesOf = (files) => files.reduce((sum, { file }) => sum + file.size, 0);

function inBatches(files) {
  const batches = [[]];
  for (const each of files) {
    const last = batches.at(-1);
    const fits = last.length < BATCH_FILES && bytesOf([...last, each]) <= BATCH_BYTES;
    if (fits || !last.length) last.push(each);
    else batches.push([each]);
  }
  return batches;
}

function post(body, onProgress) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest(); // fetch tells nothing of an upload's progress
    request.open("POST", form.action);
    request.responseType = "json";
    request.setRequestHeader("Accept", "application/json");
    request.setRequestHeader("X-CSRFToken", form.elements.csrfmiddlewaretoken.value);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => resolve(request);
    request.send(body);
  });
}

async function postPatiently(body, onProgress) {
  let request = await post(body, onProgress);
  for (const seconds of RETRY_SECONDS) {
    if (!WORTH_RETRYING.includes(request.status)) break;
    words.textContent = "The site does not answer. Trying again…";
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    request = await post(body, onProgress);
  }
  if (request.response?.upload) return request.response;
  throw new Error(request.response?.detail ?? "Check your connection, reload the page, and try again.");
}

async function send(role, found) {
  const files = found.filter(({ path }) => !/(^|\/)\.[^./]/.test(path));
  if (!files.length) throw new Error("There were no files in that.");
  Object.assign(bar, { max: bytesOf(files) || 1, value: 0 });
  let [upload, sentFiles, sentBytes] = ["", 0, 0];
  for (const batch of inBatches(files)) {
    const body = new FormData();
    for (const { file, path } of batch) {
      body.append(role, file);
      if (role === "files") body.append("paths", path);
    }
    body.append("upload", upload);
    body.append("more", "true");
    words.textContent = `Sending: ${sentFiles.toLocaleString("en")} of ${files.length.toLocaleString("en")} files. Keep this page open.`;
    ({ upload } = await postPatiently(body, (share) => (bar.value = sentBytes + share * bytesOf(batch))));
    sentFiles += batch.length;
    sentBytes += bytesOf(batch);
  }
  return (await postPatiently(new URLSearchParams({ upload }), () => {})).onward;
}

// One upload at a time, so that votes arrive after the clips that were dropped before them.
function enqueue(role, finding) {
  pending += 1;
  trouble.hidden = true;
  queue = queue.then(async () => {
    let onward;
    panel.hidden = false;
    panel.scrollIntoView({ block: "nearest" });
    words.textContent = "Reading the files…";
    try {
      onward = await send(role, await finding);
    } catch (error) {
      trouble.textContent = `These files were not added. ${error.message}`;
      trouble.hidden = false;
    }
    pending -= 1;
    panel.hidden = true;
    if (onward) location.assign(onward);
    else document.getElementById("live")?.dispatchEvent(new Event("refresh"));
  });
}

for (const zone of form.querySelectorAll(".drop")) {
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", ({ dataTransfer }) => {
    zone.classList.remove("over");
    enqueue(zone.dataset.role, dropped(dataTransfer));
  });
  zone.addEventListener("change", ({ target }) => {
    const chosen = [...target.files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));
    target.value = "";
    if (chosen.length) enqueue(zone.dataset.role, chosen);
  });
}

// A file that is dropped beside a zone must not replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
addEventListener("beforeunload", (event) => pending && event.preventDefault());
