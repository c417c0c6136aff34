// Making elements. Text only ever enters the page as text nodes, so a word can never be markup.

const SVG = "http://www.w3.org/2000/svg";

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value == null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
  return element;
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

// As `fill`, but if an arc's button had the focus, its successor gets it.
function refill(element, ...children) {
  const focused = element.querySelector("[data-arc]:focus")?.dataset.arc;
  fill(element, ...children);
  if (focused) element.querySelector(`[data-arc="${focused}"]`)?.focus({ preventScroll: true });
}

const html = (tag, attributes = {}, ...children) =>
  fill(set(document.createElement(tag), attributes), ...children);
const svg = (tag, attributes = {}, ...children) =>
  fill(set(document.createElementNS(SVG, tag), attributes), ...children);

const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);
const swatch = (colour) => html("i", { class: "swatch", style: `background:${colour}` });
const bdi = (text) => html("bdi", {}, text);

// A method's colour, moved towards the text's own until it can be read in either theme.
const legible = (colour) => `color-mix(in oklab, ${colour} 62%, var(--ink))`;

// The twin of `figures.arcs.percent`.
function percent(share) {
  const whole = Math.floor(100 * share + 0.5 + 1e-9);
  return whole === 0 && share > 0 ? "<1%" : whole === 100 && share < 1 ? ">99%" : `${whole}%`;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// Arrow keys, Home and End move among `items`, and choose the one that they reach.
function arrows(event, items, choose, mirrored = false) {
  const at = items.indexOf(event.target);
  const right = mirrored ? -1 : 1;
  const moves = { ArrowRight: right, ArrowLeft: -right, ArrowDown: 1, ArrowUp: -1 };
  Object.assign(moves, { Home: -at, End: items.length, Enter: 0, " ": 0 });
  if (at < 0 || !(event.key in moves) || event.altKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  const next = Math.max(0, Math.min(items.length - 1, at + moves[event.key]));
  items[next].focus();
  choose(next);
}

// Calls `build` only when what `depends` gives has changed, so that the focus stays where it is.
// `build` returns what to do on every update.
function rebuilt(depends, build) {
  let before, update;
  return (...values) => {
    const now = depends(...values);
    if (!before || now.some((value, i) => value !== before[i])) update = build(...values);
    before = now;
    update?.(...values);
  };
}
