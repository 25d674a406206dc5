// The rater's way through a study: consent, instructions, then one clip at a time.
import { Connection } from "./connection.js";
import { recall, remember } from "./memory.js";
import { Player } from "./player.js";
import { Questions } from "./questions.js";

// Long enough that a double tap cannot answer the clip after the one that it was meant for.
const SHORTEST_ANSWER_MS = 350;

const element = (id) => document.getElementById(id);
const page = JSON.parse(element("page").textContent);
const player = new Player(element("audio"), drawPlayer);
const questions = new Questions(element("questions"), answer);
const connection = new Connection(page, { standing: follow, saving: drawSaving, revoked });

let standing = null; // the server's last word
let current = null; // the trial on screen: {trial, shownAt, earlier?}
let last = null; // the answer that can still be changed: {trial, body}
let started = recall("started");
const answered = new Set(connection.unsent.map(({ trialId }) => trialId));

function showScreen(name) {
  for (const screen of document.querySelectorAll("[data-screen]")) {
    const arriving = screen.hidden && screen.dataset.screen === name;
    screen.hidden = screen.dataset.screen !== name;
    if (arriving) screen.querySelector("h1").focus();
  }
  if (name !== "rating") player.audio.pause();
  element("change").hidden = !last || Boolean(current?.earlier) || !["rating", "waiting", "done"].includes(name);
}

// Sets an element's text to one of the messages that it carries as data attributes.
function say(id, message, number) {
  const text = element(id).dataset[message].replace("#", number);
  if (element(id).textContent !== text) element(id).textContent = text;
}

function upcoming() {
  return standing.trials.filter((trial) => !answered.has(trial.id));
}

function follow(latest) {
  standing = latest;
  const stillWanted = upcoming().some((trial) => trial.id === current?.trial.id);
  // Somebody who is already listening may finish: a late answer is always stored.
  if (current && !stillWanted && !current.earlier && player.heardSeconds < 1) current = null;
  advance();
}

function advance() {
  const next = upcoming()[0];
  if (next && !started && !standing.answered) showScreen("instructions");
  else if (current || next) showTrial(current ?? begin(next));
  else if (connection.unsent.length) showScreen("connecting");
  else showScreen(standing.state === "rating" ? "connecting" : standing.state);
  player.preload(upcoming().map((trial) => trial.clips[0].url));
}

function begin(trial, earlier) {
  current = { trial, earlier, shownAt: performance.now() };
  player.load(trial.clips[0].url);
  questions.show(earlier?.answers ?? {});
  if (!earlier && navigator.userActivation?.hasBeenActive !== false) player.play();
  setTimeout(drawPlayer, SHORTEST_ANSWER_MS + 10);
  showScreen("rating");
  element("play").focus({ preventScroll: true });
  scrollTo(0, 0);
  return current;
}

function showTrial({ earlier }) {
  const unconfirmed = standing.trials.length - upcoming().length;
  const done = standing.answered + unconfirmed;
  say("count", earlier ? "changing" : "clip", done + 1);
  element("progress").value = done;
  showScreen("rating");
  drawPlayer();
}

function drawPlayer() {
  if (!current) return;
  const heard = Boolean(current.earlier) || player.hasHeard(page.listenSeconds);
  const { error, ended } = player.audio;
  questions.setOpen(heard && performance.now() - current.shownAt > SHORTEST_ANSWER_MS);
  element("play").dataset.playing = player.playing;
  say("play-label", player.playing ? "pause" : ended ? "again" : "play");
  say("hint", error ? "failed" : heard ? "answer" : player.playing ? "listen" : "start");
}

function drawPosition() {
  element("play").style.setProperty("--position", player.position);
  requestAnimationFrame(drawPosition);
}

function answer(answers) {
  const { trial, earlier, shownAt } = current;
  const body = earlier
    ? { ...earlier, answers, revision: earlier.revision + 1 }
    : {
        answers,
        revision: 0,
        seconds: (performance.now() - shownAt) / 1000,
        heard_seconds: player.heardSeconds,
        plays: player.plays,
      };
  answered.add(trial.id);
  last = { trial, body };
  current = null;
  connection.send(trial.id, body);
  advance();
}

function drawSaving(state, refusedTrialId) {
  answered.delete(refusedTrialId);
  const waiting = connection.unsent.length;
  element("saving").dataset.state = state;
  say("saving", state === "stuck" && !waiting ? "offline" : state, waiting);
}

function revoked() {
  current = null;
  if (connection.unsent.length) drawSaving("refused");
  showScreen("revoked");
}

element("agree").addEventListener("click", async () => {
  element("agree").disabled = true;
  element("saving").textContent = "";
  await connection.join().then(
    () => standing?.retry_after && connection.sync(),
    () => say("saving", "unreachable"),
  );
  element("agree").disabled = false;
});
element("start").addEventListener("click", () => {
  remember("started", (started = true));
  advance();
  connection.sync(); // the holds may have run out while the instructions were read
});
element("play").addEventListener("click", () => player.toggle());
element("change").addEventListener("click", () => showTrial(begin(last.trial, last.body)));

document.addEventListener("keydown", (event) => {
  if (!current || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " " && !event.target.closest("button, summary")) {
    event.preventDefault();
    player.toggle();
  }
  // By position too, because some keyboards need Shift for digits.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] ?? event.key;
  if (/^\d$/.test(digit)) questions.pressKey(digit);
});
addEventListener("beforeunload", (event) => {
  if (element("saving").dataset.state === "stuck" && connection.unsent.length) event.preventDefault();
});

showScreen(connection.key ? "connecting" : "consent");
connection.sync();
drawPosition();
