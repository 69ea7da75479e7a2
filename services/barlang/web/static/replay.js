// Plays a logged day. The slider is the position, and the scene follows it.

import { show } from "./page.js";

const TICK_MS = 2000;
const SHORTEST_STEP_MS = 100;
const RETRY_MS = 1000;

const [play, days, slider, speed] = ["play", "days", "slider", "speed"].map((id) =>
  document.getElementById(id),
);
let timer;
let loading = false;

async function get(path) {
  for (;;) {
    const answer = await fetch(path)
      .then((response) => response.json())
      .catch(() => null);
    show({ offline: !answer });
    if (answer) return answer;
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

/** One request at a time: a dragged slider skips the ticks that it has already passed. */
async function load() {
  if (loading) return;
  loading = true;
  const wanted = () => `days/${days.value}/${slider.value}${location.search}`;
  for (let shown; shown !== wanted(); ) show(await get((shown = wanted())));
  loading = false;
}

function setPlaying(playing) {
  const tickMs = TICK_MS / speed.value;
  const ticks = Math.ceil(SHORTEST_STEP_MS / tickMs);
  clearInterval(timer);
  timer = playing ? setInterval(() => step(ticks), ticks * tickMs) : null;
  play.textContent = playing ? play.dataset.pause : play.dataset.play;
  play.classList.toggle("playing", playing);
  document.body.classList.toggle("unhurried", playing && tickMs >= 1000);
}

function step(ticks) {
  slider.valueAsNumber += ticks;
  if (slider.value === slider.max) setPlaying(false);
  load();
}

function chooseDay() {
  slider.max = logged[days.selectedIndex].last;
  slider.value = 0;
  load();
}

const logged = await get("days");
days.append(...logged.map(({ name, day }) => new Option(name, day)));
days.selectedIndex = logged.length - 1;
days.hidden = logged.length === 1;
chooseDay();

days.onchange = chooseDay;
slider.oninput = load;
speed.onchange = () => setPlaying(Boolean(timer));
play.onclick = () => {
  if (!timer && slider.value === slider.max) chooseDay();
  setPlaying(!timer);
};
addEventListener("filter", load);
addEventListener("keydown", (event) => {
  if (event.key !== " " || event.target.closest("button, select")) return;
  event.preventDefault();
  play.click();
});
