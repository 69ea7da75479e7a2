// What the live page and the replay share: drawing, asking the server, and the log's panel.

import { bind } from "../common/bind.js";

/** A server that has been silent for this long counts as lost. */
export const PATIENCE_MS = 10_000;
export const RETRY_MS = 1000;

const FIELDS = ["player", "table", "type"];
const NAMED = FIELDS.map((field) => `[data-${field}]`).join();

const draw = bind(document.body);
const lines = document.querySelector("#lines");
const noSignal = document.querySelector("#state").dataset.offline;
const scene = {};
let drawnLog, frame;
let hasEarlierLines = false;

/** Takes any parts of the scene. However fast they come, only the latest are drawn. */
export function show(parts) {
  const wentBack = parts?.room?.seq < scene.room?.seq;
  Object.assign(scene, parts);
  if (wentBack) releaseLog();
  frame ??= requestAnimationFrame(() => {
    frame = null;
    // The log holds still for a reader who has gone back in it.
    const held = hasEarlierLines || lines.scrollTop < -20;
    if (!held) drawnLog = scene.log;
    const note = drawnLog?.lines.length ? drawnLog.note : drawnLog?.none;
    const state = scene.offline ? noSignal : (scene.health?.state ?? scene.room?.state);
    keepingFocus(() => draw({ ...scene, log: drawnLog, note, held, state }));
    for (const element of document.querySelectorAll(NAMED)) {
      const pressed = String(FIELDS.some((field) => isChosen(field, element.dataset[field])));
      if (element.ariaPressed !== pressed) element.ariaPressed = pressed;
    }
  });
}

/** A request names the server that sent the page. Any other refuses it, and the page reloads. */
export function urlOf(path) {
  const url = new URL(path, location);
  url.searchParams.set("server", document.documentElement.dataset.server);
  return url;
}

/** The server's answer, or null. */
export async function get(path) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(urlOf(path), { signal }).catch(() => null);
  if (response?.status === 410) location.reload();
  return response?.ok ? response.json().catch(() => null) : null;
}

/** The address's filters, as a query. */
export function filter() {
  const pairs = [...new URLSearchParams(location.search)];
  return `${new URLSearchParams(pairs.filter(([key]) => FIELDS.includes(key)))}`;
}

/** Sets keys of the address, and drops those that are null. Back undoes a "pushState". */
export function setAddress(changes, method) {
  const query = new URLSearchParams(location.search);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) query.delete(key);
    else query.set(key, value);
  }
  const search = `${query}`.replaceAll("%3A", ":");
  history[method](null, "", search ? `?${search}` : "./");
}

export function releaseLog() {
  hasEarlierLines = false;
  lines.scrollTop = 0;
  show();
}

/** The server searches a stretch of the log at a time, so this asks until it finds something. */
async function showEarlierLines() {
  const shown = drawnLog;
  hasEarlierLines = true;
  let page = shown;
  do {
    page = await get(page.earlier);
    if (!page || !hasEarlierLines || drawnLog !== shown) return;
  } while (page.earlier && !page.lines.length);
  const { label, chosen } = shown;
  drawnLog = { ...page, label, chosen, lines: page.lines.concat(shown.lines) };
  show();
}

function isChosen(field, name) {
  return drawnLog?.chosen[field]?.some((chosen) => chosen.toLowerCase() === name?.toLowerCase());
}

/** A list's elements stay in place while its people move up, so the focus must follow them. */
function keepingFocus(redraw) {
  const focused = document.activeElement;
  const list = focused.closest("section");
  const key = [...FIELDS, "line"].find((name) => name in focused.dataset);
  const twin = key && `button[data-${key}="${CSS.escape(focused.dataset[key])}"]`;
  redraw();
  if (!twin || (focused.isConnected && focused.matches(twin))) return;
  focused.blur();
  (list?.querySelector(twin) ?? document.querySelector(twin))?.focus({ preventScroll: true });
}

function filterBy(element) {
  const changes = FIELDS.map((field) => [field, element?.dataset[field] ?? null]);
  setAddress(Object.fromEntries(changes), "pushState");
  followAddress();
}

function followAddress() {
  releaseLog();
  dispatchEvent(new Event("address"));
}

addEventListener("click", ({ target }) => {
  const place = target.closest(".seat:not([data-state=free]), .table");
  const named = target.closest(NAMED) ?? place?.querySelector(NAMED);
  if (target.id === "latest") releaseLog();
  else if (target.id === "earlier") showEarlierLines();
  else if (target.id === "show-all" || named?.ariaPressed === "true") filterBy();
  else if (named) filterBy(named);
  if (target.parentElement?.id === "plan") {
    const index = [...target.parentElement.children].indexOf(target);
    document.querySelector("#tables").children[index].scrollIntoView();
  }
});
addEventListener("keydown", ({ key }) => key === "Escape" && filter() && filterBy());
addEventListener("popstate", followAddress);
lines.addEventListener("scroll", () => show());
