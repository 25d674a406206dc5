// The rater's way through a study. The server says where they stand, and this shows it.
import { offerChoices, showWayBack, takeKeyFromLink } from "./choices.js";
import { Connection } from "./connection.js";
import { recall, remember } from "./memory.js";
import { element, onClick, page, say, showScreen } from "./page.js";
import { Steps } from "./steps.js";
import { TrialScreen } from "./trial.js";

// Only what this study needs is loaded, but all of it now, while there is a connection.
const [{ player }, { Passages }] = await Promise.all([
  import(page.comparedBy === "mushra" ? "./switcher.js" : "./player.js"),
  page.hasPassages ? import("./passages.js") : {},
]);

takeKeyFromLink();
const connection = new Connection({ standing: follow, saving: drawSaving, revoked });
const screen = new TrialScreen(player, Passages, { answer, done: advance, plays: () => connection.freshen() });
const steps = new Steps(send);
const pathOf = (trial) => `trials/${trial.id}/`;
const answered = new Set(connection.unsent.map(({ path }) => path));

let standing = null; // the server's last word
let number = 0; // of the trial on screen
let pause = null; // the screen of words that is being read

function upcoming() {
  return standing.trials.filter((trial) => !answered.has(pathOf(trial)));
}

function answeredSoFar() {
  const unconfirmed = standing.trials.filter((trial) => !trial.training && answered.has(pathOf(trial)));
  return standing.answered + unconfirmed.length;
}

function follow(latest) {
  standing = latest;
  if (!connection.unsent.length) say("trouble", "");
  if (screen.trial && !screen.reviewing && !upcoming().some(({ id }) => id === screen.trial.id)) {
    // Somebody who is already listening may finish, since a late answer is always stored;
    // but not if the trial was answered in another tab.
    if (!screen.begun || standing.answered >= number) screen.drop();
  }
  // The study was edited, so this page may ask the wrong questions.
  const idle = !(screen.trial && screen.begun) && !connection.unsent.length && !standing.step;
  if (idle && standing.trials.length && standing.edition !== page.edition) location.reload();
  else advance();
}

function advance() {
  const next = upcoming()[0];
  const unsent = connection.unsent.length > 0;
  pause = next && !screen.trial ? pauseBefore(next) : null;
  if (next || !standing.step) steps.leave();
  if (pause) showScreen(pause.screen);
  else if (screen.trial || next) showTrial(next);
  else if (unsent || standing.trials.length) showScreen("connecting");
  else if (standing.step) steps.show(standing.step);
  else showScreen(standing.state === "done" ? standing.outcome : standing.state);
  if (!standing.step) screen.prepare(upcoming());
  showWayBack(connection.key, unsent || screen.trial ? {} : standing);
  element("change").hidden = !canChange();
  element("stop-early")?.toggleAttribute("hidden", !next || !standing.answered || unsent);
  if (standing.outcome === "withdrew") say("saving", "");
  element("help").hidden = !connection.key || standing.outcome === "withdrew";
}

// The screen of words that comes before a trial, if it has not been read yet.
function pauseBefore(trial) {
  const done = answeredSoFar();
  const breaking = page.breakEvery && done && done % page.breakEvery === 0;
  const pauses = [
    !done && { screen: "instructions", mark: true },
    !done && !trial.training && recall("practised") && { screen: "ready", mark: true },
    breaking && { screen: "break", mark: done },
  ];
  say("rated", "count", done);
  return pauses.find((each) => each && recall(each.screen) !== each.mark);
}

function showTrial(next) {
  if (!screen.trial) {
    number = answeredSoFar() + 1;
    screen.begin(next);
  }
  const { earlier, trial } = screen;
  say("count", earlier ? "changing" : trial.training ? "practice" : "trial", number);
  element("total").hidden = Boolean(earlier || trial.training) || number > element("progress").max;
  element("progress").value = answeredSoFar();
}

function canChange() {
  const last = recall("last");
  const ended = standing.outcome && (standing.state !== "done" || page.recruited || standing.outcome !== "completed");
  return last?.key === connection.key && !screen.earlier && !standing.step && !ended;
}

function answer(trial, body) {
  answered.add(pathOf(trial));
  if (trial.training) remember("practised", true);
  remember("last", trial.training || body.fault ? null : { trial, body, key: connection.key });
  connection.send(pathOf(trial), { ...body, edition: page.edition });
}

function send(path, body) {
  connection.send(path, body);
  advance();
}

function drawSaving(state, refusedPath) {
  answered.delete(refusedPath);
  const waiting = connection.unsent.length;
  say("saving", waiting ? (state === "stuck" ? "" : "sending") : state);
  if (state === "stuck") say("trouble", waiting ? "stuck" : "offline", waiting);
  if (state === "refused" || state === "sending") say("refusal", state);
}

function revoked() {
  screen.drop();
  if (connection.unsent.length) say("refusal", "refused");
  say("saving", "");
  element("change").hidden = element("help").hidden = true;
  showScreen("revoked");
}

// A whole class may arrive at once, and be asked by the server to wait.
async function join(waitMs = 1000) {
  try {
    if (await connection.join(element("recruiter-id")?.value ?? page.recruiterId)) say("trouble", "id");
  } catch {
    say("trouble", "offline");
    await new Promise((resolve) => setTimeout(resolve, waitMs * (1 + Math.random())));
    await join(Math.min(2 * waitMs, 8000));
  }
}

element("consent").addEventListener("submit", async (event) => {
  event.preventDefault();
  element("agree").disabled = true;
  await join();
  element("agree").disabled = false;
});
onClick(".read", () => {
  remember(pause.screen, pause.mark);
  advance();
});
onClick("#change", () => {
  const { trial, body } = recall("last");
  screen.drop();
  screen.begin(trial, body);
  advance();
});
onClick("#skip-step", () => {
  screen.drop();
  send("skip/", {});
});
offerChoices(connection, {
  interrupt: () => player.pause(),
  leave() {
    screen.drop();
    advance();
  },
});
addEventListener("hashchange", () => location.reload());
addEventListener("beforeunload", (event) => {
  if (connection.unsent.length && element("trouble").textContent) event.preventDefault();
});

// Whoever has a link of their own may still need to get in, for their code or to withdraw.
showScreen(connection.key ? "connecting" : page.closed && !page.personal ? "closed" : "consent");
connection.sync();
