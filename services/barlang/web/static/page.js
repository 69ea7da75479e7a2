// What the live page and the replay share: drawing, and the log's filter.

import { bind } from "./bind.js";

/** A server that has been silent for this long counts as lost. */
export const PATIENCE_MS = 10_000;
export const RETRY_MS = 1000;

const FIELDS = ["player", "table", "type"];
const NAMED = FIELDS.map((field) => `[data-${field}]`).join();

const draw = bind(document.body);
const lines = document.querySelector("#lines");
const noSignal = document.querySelector("#state").dataset.offline;
const scene = {};
let drawnLog;
let frame;

/** Takes any parts of the scene. However fast they come, only the latest are drawn. */
export function show(parts) {
  Object.assign(scene, parts);
  frame ??= requestAnimationFrame(() => {
    frame = null;
    // The log holds still for a reader who has scrolled back.
    const held = lines.scrollTop < -20;
    if (!held) drawnLog = scene.log;
    const [field, value] = filter();
    const state = scene.offline ? noSignal : (scene.crew?.state ?? scene.room?.state);
    const tile = field === "type" && scene.room?.incidents.find(({ kind }) => same(kind, value));
    keepingFocus(() => draw({ ...scene, log: drawnLog, held, state, filter: tile?.title ?? value }));
    for (const element of document.querySelectorAll(NAMED)) {
      const pressed = String(same(element.dataset[field], value));
      if (element.ariaPressed !== pressed) element.ariaPressed = pressed;
    }
  });
}

/** The field and the value that the address filters by, or nothing. */
export function filter() {
  return [...new URLSearchParams(location.search)].find(([key]) => FIELDS.includes(key)) ?? [];
}

/** Sets keys of the address, and drops those that are null. Back undoes a "pushState". */
export function setAddress(changes, method) {
  const query = { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes };
  const kept = Object.entries(query).filter(([, value]) => value !== null);
  const search = `${new URLSearchParams(kept)}`.replaceAll("%3A", ":");
  history[method](null, "", search ? `?${search}` : "./");
}

export function releaseLog() {
  lines.scrollTop = 0;
}

function same(one, other) {
  return one !== undefined && one.toLowerCase() === other.toLowerCase();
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
  show();
}

addEventListener("click", ({ target }) => {
  const place = target.closest(".seat:not([data-state=free]), .table");
  const named = target.closest(NAMED) ?? place?.querySelector(NAMED);
  if (target.id === "latest") releaseLog();
  else if (target.id === "show-all" || named?.ariaPressed === "true") filterBy();
  else if (named) filterBy(named);
  if (target.parentElement?.id === "plan") {
    const index = [...target.parentElement.children].indexOf(target);
    document.querySelector("#tables").children[index].scrollIntoView();
  }
});
addEventListener("keydown", ({ key }) => key === "Escape" && filter().length && filterBy());
addEventListener("popstate", followAddress);
lines.addEventListener("scroll", () => show());
