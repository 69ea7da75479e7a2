"""Finds the text that a reader cannot read whole."""

WIDTHS = (1280, 390, 360, 320)

_FAULTS = r"""(root) => {
  const faults = [], range = new Range(), slack = 1.5;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const parent = node.parentElement;
    if (!node.data.trim() || !parent.checkVisibility({ visibilityProperty: true })) continue;
    // These are out of sight by design, and there for those who cannot see.
    if (parent.closest(".skip, .cheater, option")) continue;
    range.selectNodeContents(node);
    const text = range.getBoundingClientRect();
    const frames = [{ left: 0, right: innerWidth }];
    for (let box = parent; box; box = box.parentElement) {
      const clips = getComputedStyle(box).overflowX !== "visible";
      if (clips || box.matches("td, dl div, section, .seat, .table, .card")) {
        frames.push(box.getBoundingClientRect());
      }
    }
    if (frames.some(({ left, right }) => text.left < left - slack || text.right > right + slack)) {
      faults.push(`cut: ${node.data}`);
    }
    if (parent.closest("code, .alert, #health")) continue; // A port's number is no figure.
    for (const figure of node.data.matchAll(/[-+]?\$?\d+([,.]\d{2,3}|\s\d{3})*(\s\$|%)?/g)) {
      range.setStart(node, figure.index);
      range.setEnd(node, figure.index + figure[0].length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) {
        faults.push(`broken: ${figure[0]}`);
      }
    }
  }
  return faults;
}"""


_PARTED_MARGINS = r"""(root) => {
  const letters = [], range = new Range();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (!node.parentElement.closest("p, h1, td, dd")?.textContent.includes("±")) continue;
    for (const letter of node.data.matchAll(/\S/g)) {
      range.setStart(node, letter.index);
      range.setEnd(node, letter.index + 1);
      letters.push({ text: letter[0], box: range.getBoundingClientRect(), node });
    }
  }
  const isBelow = (one, other) => one && other && one.box.top >= other.box.bottom - 4;
  // In a legend, the sign follows a word.
  const followsFigure = (at) => /[\d$%]/.test(letters[at - 1]?.text ?? "");
  return letters
    .filter((sign, at) => sign.text === "±" && (
      (followsFigure(at) && isBelow(sign, letters[at - 1])) || isBelow(letters[at + 1], sign)
    ))
    .map((sign) => `parted: ${sign.node.data}`);
}"""

_SMALLEST_LABEL = """(texts) => Math.min(...texts.map((text) => {
  const { a, b } = text.getScreenCTM();
  return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
}))"""


def smallest_chart_label(page, width):
    """Its font's size, in pixels on the screen."""
    page.set_viewport_size({"width": width, "height": 800})
    return page.locator("svg text").evaluate_all(_SMALLEST_LABEL)


def faults_at_every_width(page, parts="body"):
    """Text that leaves its box or the window, and figures that break or lose their ±."""
    faults = {}
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 800})
        check = f"parts => [...parts.flatMap({_FAULTS}), ...parts.flatMap({_PARTED_MARGINS})]"
        if found := page.locator(parts).evaluate_all(check):
            faults[width] = found
    return faults
