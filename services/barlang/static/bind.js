// Shows data in the page. An element's data-bind holds pairs of target=path:
//   text=name    its text; without a value, the element is hidden
//   if=referee   hidden without a value
//   each=seats   a copy of its <template> for each item, bound to that item
//   --place=x    a variable of its style
//   title=name   any other target is an attribute
// Nothing is ever parsed as HTML, and elements are reused.

/** Returns a function that shows its argument in `root`, touching only what has changed. */
export function bind(root) {
  const updates = [root, ...root.querySelectorAll("[data-bind]")].flatMap((element) =>
    (element.dataset.bind?.split(/\s+/) ?? []).map((pair) => updater(element, ...pair.split("="))),
  );
  return (data) => updates.forEach((update) => update(data));
}

function updater(element, target, path) {
  const keys = path.split(".");
  const set = setter(element, target);
  let shown;
  return (data) => {
    const found = keys.reduce((part, key) => part?.[key], data);
    const value = found === false ? null : (found ?? null);
    if (value !== shown) set((shown = value));
  };
}

function setter(element, target) {
  if (target === "each") return repeater(element);
  return (value) => {
    if (target === "text") element.textContent = value;
    if (target === "text" || target === "if") element.hidden = value === null;
    else if (target.startsWith("--")) element.style.setProperty(target, value);
    else if (value === null) element.removeAttribute(target);
    else element.setAttribute(target, value);
  };
}

function repeater(parent) {
  const template = parent.querySelector("template");
  const copies = [];
  template.remove();
  return (value) => {
    const items = value ?? [];
    while (copies.length > items.length) copies.pop().element.remove();
    while (copies.length < items.length) {
      const element = document.importNode(template.content.firstElementChild, true);
      copies.push({ element, show: bind(element) });
      parent.append(element);
    }
    items.forEach((item, place) => copies[place].show(item));
  };
}
