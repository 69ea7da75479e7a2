// Plays a logged day. The slider is the position, and the scene and the address follow it.

import { RETRY_MS, filter, get, releaseLog, setAddress, show } from "./page.js";

const TICK_MS = 2000;
const SHORTEST_STEP_MS = 100;
// Browsers refuse an address that changes many times a second.
const ADDRESS_MS = 400;
// A paused replay asks this often whether its server is still there.
const PING_MS = 2000;

const byId = (id) => document.getElementById(id);
const [play, days, slider, speed] = ["play", "days", "slider", "speed"].map(byId);
const tickMinutes = Number(slider.dataset.minutes);
let timer, addressTimer, filtered, tableToReveal;
let loading = false;

async function ask(path) {
  const answer = await get(path);
  show({ offline: !answer });
  return answer;
}

async function keepAsking(path) {
  for (;;) {
    const answer = await ask(path);
    if (answer) return answer;
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

/** One request at a time: a dragged slider skips the ticks that it has already passed. */
async function load() {
  addressTimer ??= setTimeout(writeAddress, ADDRESS_MS);
  if (loading) return;
  loading = true;
  const wanted = () => `days/${days.value}/${slider.value}?${filtered}`;
  for (let shown; shown !== wanted(); ) show(await keepAsking((shown = wanted())));
  loading = false;
  requestAnimationFrame(revealTable);
}

function revealTable() {
  const names = [...document.querySelectorAll(".dealer button")];
  const name = names.find(({ dataset }) => dataset.table === tableToReveal);
  name?.closest(".table").scrollIntoView({ block: "nearest" });
  if (!loading) tableToReveal = null;
}

function timeOf(tick) {
  const minutes = tick * tickMinutes;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
}

function writeAddress(method = "replaceState") {
  addressTimer = clearTimeout(addressTimer);
  setAddress({ day: days.value, time: timeOf(slider.value) }, method);
}

/** A change of filter keeps the position, even when it comes from Back. */
function readAddress() {
  const before = filtered;
  filtered = filter();
  if (before !== undefined && before !== filtered) return load();
  const query = new URLSearchParams(location.search);
  const [hours, minutes = 0] = (query.get("time") ?? "0").split(":").map(Number);
  const tick = Math.floor((60 * hours + minutes) / tickMinutes);
  const day = query.has("day") ? dayNumbered(query.get("day")) : logged.at(-1);
  goTo(day ?? logged.at(-1), tick || 0);
  const asked = ["day", "time"].filter((key) => query.has(key));
  const moment = asked.map((key) => `${key}=${query.get(key)}`).join("&");
  if (!day || tick !== slider.valueAsNumber) show({ noMoment: moment });
}

function dayNumbered(number) {
  return logged.find(({ day }) => day === Number(number));
}

/** Marks of one shape may overlap, so each is told how far it is from the one before. */
function marksOf({ day, last, marks }) {
  const previous = { line: -1, dot: -1 };
  return marks.map(([tick, kind, table]) => {
    const shape = kind === "lie_told" ? "line" : "dot";
    const place = tick / (last || 1);
    const gap = place - previous[shape];
    previous[shape] = place;
    return { kind, day, tick, table, time: timeOf(tick), place, gap };
  });
}

function goTo(day, tick) {
  days.value = day.day;
  slider.max = day.last;
  slider.value = tick;
  show({ marks: marksOf(day) });
  slider.oninput();
}

/** To a moment that was picked out: the replay stops there, and Back returns. */
function leapTo({ day, tick, table }) {
  if (!dayNumbered(day)) return show({ noMoment: `day=${day}&time=${timeOf(tick)}` });
  setPlaying(false);
  writeAddress();
  tableToReveal = table;
  goTo(dayNumbered(day), tick);
  writeAddress("pushState");
}

/** To the nearest mark in that direction, on any day. With a tile chosen, only to its kind. */
function jump(direction) {
  const chosen = document.querySelector(".incident[aria-pressed=true]")?.dataset.kind;
  const order = (one, other) => direction * (one.day - other.day || one.tick - other.tick);
  const here = { day: days.value, tick: slider.value };
  const marks = logged.flatMap(marksOf).filter(({ kind }) => kind === (chosen ?? kind));
  const [next] = marks.filter((mark) => order(mark, here) > 0).sort(order);
  if (next) leapTo(next);
}

/** One tick, and from the end of a day into the next. */
function step(direction) {
  const tick = slider.valueAsNumber + direction;
  const day = logged[days.selectedIndex];
  const neighbour = (tick < 0 || tick > day.last) && logged[days.selectedIndex + direction];
  setPlaying(false);
  if (neighbour) goTo(neighbour, tick < 0 ? neighbour.last : 0);
  else goTo(day, tick);
}

function setPlaying(playing) {
  const tickMs = TICK_MS / speed.value;
  const ticks = Math.ceil(SHORTEST_STEP_MS / tickMs);
  clearInterval(timer);
  show({ noMoment: null });
  timer = playing ? setInterval(() => advance(ticks), ticks * tickMs) : null;
  play.textContent = playing ? play.dataset.pause : play.dataset.play;
  play.classList.toggle("playing", playing);
  document.body.classList.toggle("unhurried", playing && tickMs >= 1000);
}

function advance(ticks) {
  slider.valueAsNumber += ticks;
  if (slider.value === slider.max) setPlaying(false);
  load();
}

const logged = await keepAsking("days");
days.append(...logged.map(({ name, day }) => new Option(name, day)));
days.hidden = logged.length === 1;

days.onchange = () => goTo(logged[days.selectedIndex], 0);
slider.oninput = () => {
  show({ noMoment: null });
  releaseLog();
  load();
};
speed.onchange = () => setPlaying(Boolean(timer));
play.onclick = () => {
  // From the end of a day it plays the next, or else the same one again.
  const next = logged[days.selectedIndex + 1] ?? logged.at(-1);
  if (!timer && slider.value === slider.max) goTo(next, 0);
  setPlaying(!timer);
};
byId("step-back").onclick = () => step(-1);
byId("step-on").onclick = () => step(1);
byId("jump-back").onclick = () => jump(-1);
byId("jump-on").onclick = () => jump(1);
addEventListener("address", readAddress);
addEventListener("click", ({ target }) => {
  const moment = target.closest("[data-tick]");
  if (moment && getSelection().isCollapsed) leapTo({ ...moment.dataset, table: moment.dataset.at });
});
// Whatever has the focus: Enter still presses a button.
addEventListener("keydown", (event) => {
  if (event.key !== " ") return;
  event.preventDefault();
  if (!event.repeat) play.click();
});
setInterval(() => document.hidden || ask("ping"), PING_MS);
readAddress();
