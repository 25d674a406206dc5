// A clip's page: its drawing, and switching between the recording and its contour as a tone.
import { passageButtons, pitchView } from "./view.js";

function start() {
  const data = document.getElementById("drawing");
  if (!data) return;
  const drawing = JSON.parse(data.textContent);
  const audio = document.getElementById("clip-audio");
  const view = pitchView(document.getElementById("pitch"), audio);
  view.show(drawing);
  document.getElementById("passages").append(...passageButtons(drawing.passages, view));
  document.getElementById("with-contour")?.addEventListener("change", ({ target }) => {
    const { currentTime, paused } = audio;
    audio.src = target.checked ? target.value : target.dataset.plain;
    audio.currentTime = currentTime;
    if (!paused) audio.play().catch(() => {});
  });
}

start();
// The drawing may arrive after the page, once its job has finished.
document.addEventListener("htmx:afterSettle", ({ target }) => target.id === "inspector" && start());
