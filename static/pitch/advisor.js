// The singer's page: records or picks a take, sends it, and shows what comes back.
import { passageButtons, pitchView } from "./view.js";

const byId = (id) => document.getElementById(id);
const [form, record, status, audio] = ["take-form", "record", "status", "take-audio"].map(byId);
const view = pitchView(byId("pitch"), audio);
const RETRIES = 10;
let recorder, lastTake;

async function send(take, retries = RETRIES) {
  lastTake = take;
  byId("advice").hidden = true;
  status.textContent = "Listening to your take…";
  const body = new FormData(form);
  body.set("take", take, take.name);
  if (!body.get("score")?.size) body.delete("score");
  const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
  if (take !== lastTake) return;
  const pause = Number(response?.headers.get("Retry-After"));
  if (response?.status === 429 && pause <= 5 && retries) {
    return setTimeout(() => send(take, retries - 1), 1000 * pause);
  }
  const reply = await response?.json().catch(() => null);
  byId("again").hidden = Boolean(response?.ok);
  if (response?.ok) return show(reply, take);
  const fault = reply?.detail ?? Object.values(reply ?? {}).flat()[0];
  status.textContent = fault ?? "The take could not be sent. Check your connection.";
}

function show(advice, take) {
  status.textContent = "";
  URL.revokeObjectURL(audio.src);
  audio.src = URL.createObjectURL(take);
  const chance = advice.probability ? `probability ${Math.min(advice.probability, 0.99).toFixed(2)}` : "";
  byId("verdict").textContent = advice.verdict ?? "Your tuning";
  byId("chance").textContent = chance;
  byId("sentences").textContent = advice.sentences.join(" ");
  byId("passages").replaceChildren(...passageButtons(advice.passages, view));
  byId("advice").hidden = false;
  view.show(advice.drawing);
  byId("verdict").focus();
}

async function startRecording() {
  // Processing that is meant for speech takes a held note for noise.
  const raw = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio: raw }).catch(() => null);
  if (!stream) return (status.textContent = "The microphone is not available. Allow it, or choose a file.");
  const pieces = [];
  const began = Date.now();
  const clock = setInterval(() => {
    const seconds = Math.floor((Date.now() - began) / 1000);
    record.textContent = `Stop (${seconds} s)`;
    if (seconds >= form.dataset.maxSeconds - 2) recorder.stop();
  }, 250);
  recorder = new MediaRecorder(stream);
  recorder.ondataavailable = ({ data }) => pieces.push(data);
  recorder.onstop = () => {
    clearInterval(clock);
    for (const track of stream.getTracks()) track.stop();
    record.textContent = "Record another take";
    send(new File(pieces, "Your take", { type: pieces[0]?.type }));
  };
  recorder.start();
  audio.pause();
  status.textContent = "Recording. Sing, then press Stop.";
}

record.addEventListener("click", () => (recorder?.state === "recording" ? recorder.stop() : startRecording()));
byId("again").addEventListener("click", () => send(lastTake));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", ({ target }) => {
  const take = target.id === "take" ? target.files[0] : lastTake;
  if (take) send(take);
});
if (!navigator.mediaDevices || !window.MediaRecorder) {
  record.hidden = true;
  status.textContent = "Recording here needs an https address. Record with another app, and choose the file.";
}
