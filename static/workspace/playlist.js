// Plays clips one after another in a bar: a single row's, or all those of a cell or a point.
const bar = document.getElementById("playlist");
const audio = bar.querySelector("audio");
const part = (name) => bar.querySelector(`[data-part="${name}"]`);
let clips = [];
let place = 0;
let total = 0;
let runsOn = false;

const clipsIn = (root) =>
  [...root.querySelectorAll("[data-play]")].map((button) => ({
    sound: button.dataset.play,
    name: button.nextElementSibling.textContent,
    page: button.nextElementSibling.getAttribute("href"),
  }));

function play(at) {
  place = at;
  const clip = clips[place];
  bar.hidden = false;
  part("name").textContent = clip.name;
  part("name").href = clip.page;
  part("place").textContent = total > 1 ? `${place + 1} of ${total}` : "";
  part("previous").disabled = place === 0;
  part("next").disabled = place === clips.length - 1;
  audio.src = clip.sound;
  // A phone may refuse sound that does not follow a tap at once; its controls are then there.
  audio.play().catch(() => {});
}

async function playListed(address) {
  const response = await fetch(`${address}&now=1`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  clips = clipsIn(page);
  if (!clips.length) return location.assign(address);
  total = Number(page.querySelector("[data-total]").dataset.total);
  runsOn = true;
  Object.assign(part("all"), { href: address, hidden: false });
  play(0);
}

document.addEventListener("click", (event) => {
  const list = event.target.closest("[data-playlist]");
  const button = event.target.closest("[data-play]");
  if (list && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    playListed(list.getAttribute("href"));
  } else if (button) {
    const table = button.closest("table");
    clips = clipsIn(table);
    total = clips.length;
    runsOn = false;
    part("all").hidden = true;
    play([...table.querySelectorAll("[data-play]")].indexOf(button));
  }
});
audio.addEventListener("ended", () => runsOn && place + 1 < clips.length && play(place + 1));
audio.addEventListener("error", () => (part("place").textContent = "cannot be played"));
part("previous").addEventListener("click", () => play(place - 1));
part("next").addEventListener("click", () => play(place + 1));
part("close").addEventListener("click", () => {
  audio.pause();
  bar.hidden = true;
});
