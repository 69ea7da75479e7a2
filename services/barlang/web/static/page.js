// What the live page and the replay share: drawing, and the log's filter.

import { bind } from "./bind.js";

const FIELDS = ["player", "table", "type"];
const NAMED = FIELDS.map((field) => `[data-${field}]`).join();

const draw = bind(document.body);
const lines = document.querySelector("#lines");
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
    draw({ ...scene, log: drawnLog, held, filter: filterName() });
    const query = new URLSearchParams(location.search);
    for (const element of document.querySelectorAll(NAMED)) {
      const [field, value] = filterOf(element);
      const pressed = String(query.get(field) === value);
      if (element.ariaPressed !== pressed) element.ariaPressed = pressed;
    }
  });
}

function filterOf(element) {
  const field = FIELDS.find((name) => name in element.dataset);
  return [field, element.dataset[field]];
}

function filterName() {
  const query = new URLSearchParams(location.search);
  const value = query.get(FIELDS.find((field) => query.has(field)));
  const incident = query.has("type") && scene.room?.incidents.find(({ kind }) => kind === value);
  return incident ? incident.title : value;
}

/** The filter lives in the address, so it survives a reload and can be passed on. */
function filterBy(...pairs) {
  history.replaceState(null, "", pairs.length ? `?${new URLSearchParams(pairs)}` : "./");
  lines.scrollTop = 0;
  dispatchEvent(new Event("filter"));
  show();
}

addEventListener("click", ({ target }) => {
  const place = target.closest(".seat:not([data-state=free]), .table");
  const named = target.closest(NAMED) ?? place?.querySelector(NAMED);
  if (target.id === "latest") lines.scrollTop = 0;
  else if (target.id === "show-all" || named?.ariaPressed === "true") filterBy();
  else if (named) filterBy(filterOf(named));
  if (target.parentElement?.id === "plan") {
    const index = [...target.parentElement.children].indexOf(target);
    document.querySelector("#tables").children[index].scrollIntoView();
  }
});
addEventListener("keydown", ({ key }) => key === "Escape" && location.search && filterBy());
lines.addEventListener("scroll", () => show());
