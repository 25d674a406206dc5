// A take's pitch against the performer's own semitones, with a cursor that follows the sound.
const NAMES = ["C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B"];
const HEIGHT = 320;
const AXIS = 24;
const MARKS = 14;
const LEAST_PIXELS_A_SECOND = 60;

function add(parent, name, attributes, text) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}

// By the notes, so that a slip of the tracker does not flatten the picture.
function pitchRange(drawing) {
  const notes = [...drawing.notes, ...drawing.score].map((note) => note.midi);
  const pitches = notes.length ? notes : drawing.contour.midi.filter((midi) => midi !== null);
  if (!pitches.length) return [55, 67];
  const [low, high] = [Math.min(...pitches), Math.max(...pitches)];
  const room = Math.max(1.5, (8 - (high - low)) / 2);
  return [low - room, high + room];
}

function contourPath({ step, midi }, x, y) {
  const joined = (at) => at > 0 && midi[at - 1] !== null && Math.abs(midi[at] - midi[at - 1]) < 3;
  const point = (pitch, at) => `${joined(at) ? "L" : "M"}${x(at * step).toFixed(1)} ${y(pitch).toFixed(1)}`;
  return midi.map((pitch, at) => (pitch === null ? "" : point(pitch, at))).join("");
}

function drawGrid(names, plot, drawing, [low, high], width, y) {
  const offset = (drawing.tuning_cents ?? 0) / 100;
  const crowded = high - low > 24;
  for (let note = Math.ceil(low - offset); note + offset < high; note++) {
    const [name, at] = [NAMES[((note % 12) + 12) % 12], y(note + offset)];
    add(plot, "path", { class: "semitone", d: `M0 ${at}H${width}` });
    if (at > 8 && (!crowded || name === "C" || name === "G")) {
      add(names, "text", { x: 34, y: at + 4, "text-anchor": "end" }, name + (Math.floor(note / 12) - 1));
    }
  }
}

function draw(root, drawing) {
  const scroller = Object.assign(document.createElement("div"), { tabIndex: 0 });
  root.replaceChildren();
  const names = add(root, "svg", { width: 40, height: HEIGHT + AXIS, "aria-hidden": "true" });
  root.append(scroller);
  const width = Math.floor(Math.max(scroller.clientWidth, drawing.duration * LEAST_PIXELS_A_SECOND));
  const plot = add(scroller, "svg", { width, height: HEIGHT + AXIS, role: "img", "aria-label": root.dataset.label });
  const range = pitchRange(drawing);
  const semitone = HEIGHT / (range[1] - range[0]);
  const x = (seconds) => (seconds / drawing.duration) * width;
  const y = (midi) => Math.min(HEIGHT, Math.max(0, (range[1] - midi) * semitone));
  const box = (kind, start, end, top, height) =>
    add(plot, "rect", { class: kind, x: x(start), y: top, width: Math.max(2, x(end - start)), height });

  for (const { start, end } of drawing.passages) box("passage", start, end, 0, HEIGHT);
  drawGrid(names, plot, drawing, range, width, y);
  const targets = drawing.against_score
    ? drawing.score
    : drawing.notes.filter((note) => note.target !== null).map((note) => ({ ...note, midi: note.target }));
  const tolerance = (semitone * drawing.off_cents) / 100;
  for (const note of targets) {
    box(note.dropped ? "dropped" : "target", note.onset, note.offset, y(note.midi) - tolerance, 2 * tolerance);
  }
  for (const mark of drawing.marks ?? []) {
    add(box("mark", mark.start, mark.end, HEIGHT - MARKS, MARKS), "title", {}, `Marked by ${mark.rater}`);
  }
  add(plot, "path", { class: "contour", d: contourPath(drawing.contour, x, y) });
  for (let second = 0; x(second) < width - 24; second++) {
    add(plot, "text", { x: x(second) + 2, y: HEIGHT + 17 }, `${second} s`);
  }
  return { scroller, plot, width, cursor: add(plot, "path", { class: "cursor", d: `M0 0V${HEIGHT}` }) };
}

/** Returns `show(drawing)`, and `playPassage(start, end)` for the audio element's sound. */
export function pitchView(root, audio) {
  let drawing, parts;
  let stopAt = Infinity;

  function follow() {
    if (!parts) return;
    const { scroller, cursor, width } = parts;
    const at = (audio.currentTime / drawing.duration) * width;
    cursor.setAttribute("transform", `translate(${at} 0)`);
    if (audio.paused) return;
    if (at < scroller.scrollLeft || at > scroller.scrollLeft + 0.9 * scroller.clientWidth) {
      scroller.scrollLeft = at - 0.1 * scroller.clientWidth;
    }
    if (audio.currentTime >= stopAt) audio.pause();
    else requestAnimationFrame(follow);
  }

  function playPassage(start, end = Infinity) {
    audio.currentTime = Math.max(0, start);
    stopAt = end;
    audio.play().catch(() => {});
  }

  function show(next = drawing) {
    if (!(drawing = next)) return;
    parts = draw(root, drawing);
    if (audio.paused) follow();
    parts.plot.addEventListener("click", ({ clientX }) => {
      playPassage(((clientX - parts.plot.getBoundingClientRect().left) / parts.width) * drawing.duration);
    });
  }

  audio.addEventListener("play", follow);
  audio.addEventListener("seeked", () => audio.paused && follow());
  audio.addEventListener("pause", () => (stopAt = Infinity));
  let shownWidth = innerWidth;
  addEventListener("resize", () => shownWidth !== (shownWidth = innerWidth) && show());
  return { show, playPassage };
}

const LEAD_IN = 0.4;

/** A button for each passage that is off, which plays it with a little of what comes before. */
export function passageButtons(passages, view) {
  return passages.map(({ start, end, cents, direction }) => {
    const button = document.createElement("button");
    button.type = "button";
    button.textContent = `▶\ufe0e ${start.toFixed(1)}–${end.toFixed(1)} s: ${Math.round(Math.abs(cents))} cents ${direction}`;
    button.addEventListener("click", () => view.playPassage(start - LEAD_IN, end + LEAD_IN / 2));
    return button;
  });
}
