// The profile, the user's choices, and helpers for every panel. Names from the
// profiled program reach the page as text nodes or attributes, never as markup.

const byId = (id) => document.getElementById(id);

// PageData.cpp describes this object.
const profile = JSON.parse(byId("profile").textContent);

const FRAME_KINDS = ["own", "library", "cut", "lost"];

function framesOf(tree) {
  return tree.frames.map(([caller, name, file, line, kind]) => ({
    caller,
    name: profile.strings[name],
    place: profile.strings[file] && profile.strings[file] + (line ? `:${line}` : ""),
    kind: FRAME_KINDS[kind],
  }));
}

// In the order of a sample's figures.
const METRICS = [
  { key: "peak", label: "At peak", format: formatBytes },
  { key: "live", label: profile.finished ? "At exit" : "Live", format: formatBytes },
  { key: "bytes", label: "Allocated", format: formatBytes },
  { key: "calls", label: "Calls", format: formatCount },
  { key: "temporaries", label: "Temporaries", format: formatCount },
];

const state = {
  allocator: 0,
  type: null,
  metric: METRICS[0],
  libraryFrames: false,
  scan: profile.scans[profile.firstScan],
};
const painters = [];

/** Applies the user's choice, and repaints every panel. */
function choose(change) {
  Object.assign(state, change);
  for (const paint of painters) paint();
}

function toggleType(type) {
  choose({ type: state.type === type ? null : type });
}

const chosenAllocator = () => profile.allocators[state.allocator];

/** What goes before one of an allocator's figures, if that is not exact. */
function markOf(allocator, key) {
  if (key === "peak" && allocator.peakedWithHeap) return "\u2265 ";
  return profile.estimated ? "\u2248 " : "";
}

function typesOfAllocator() {
  return profile.types.filter((type) => type.allocator === state.allocator);
}

const isChosen = (type) => (state.type ? type === state.type : type.allocator === state.allocator);

/** Visits the chosen metric of each (stack, type) pair that the choices keep. */
function forEachSample(tree, visit) {
  const column = 2 + METRICS.indexOf(state.metric);
  for (const sample of tree.samples) {
    const type = profile.types[sample[1]];
    if (isChosen(type) && sample[column] > 0) visit(sample[0], type, sample[column]);
  }
}

function addTo(map, key, value) {
  map.set(key, (map.get(key) ?? 0) + value);
}

const OTHER_COLOR = "var(--type-other)";
const colorOf = (type) => (type.color === undefined ? OTHER_COLOR : `var(--type-${type.color})`);

/** Fills in a new element. Children that are strings become text. */
function decorate(node, { style = {}, on = {}, ...attributes }, children) {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) node.setAttribute(name, value);
  for (const [name, value] of Object.entries(style)) node.style.setProperty(name, value);
  for (const [event, handler] of Object.entries(on)) node.addEventListener(event, handler);
  node.append(...children);
  return node;
}

function html(tag, options = {}, ...children) {
  return decorate(document.createElement(tag), options, children);
}

function svg(tag, options = {}, ...children) {
  return decorate(document.createElementNS("http://www.w3.org/2000/svg", tag), options, children);
}

function swatch(color) {
  return html("span", { class: "swatch", style: { background: color } });
}

/** A name that loses its middle when room is short: C++ types differ at the end. */
function squeezed(color, name, suffix = "") {
  const letters = [...name];
  const tail = letters.splice(-10).join("") + suffix;
  const head = html("span", { class: "head" }, letters.join(""));
  return html("span", { class: "squeezed" }, swatch(color), head, html("span", {}, tail));
}

function typeButton(type) {
  const options = {
    type: "button",
    class: "plain name",
    title: type.fullName,
    "data-key": type.id,
    "aria-pressed": state.type === type,
    on: {
      click(event) {
        event.stopPropagation();
        toggleType(type);
      },
    },
  };
  return html("button", options, squeezed(colorOf(type), type.name));
}

/** The items of a list of messages. */
function messagesOf({ warnings, notes }) {
  return [
    ...warnings.map((text) => html("li", { class: "warning" }, `Warning: ${text}`)),
    ...notes.map((text) => html("li", {}, text)),
  ];
}

/** Replaces children, and keeps the keyboard's focus on the same `data-key`. */
function refill(parent, children) {
  const focused = document.activeElement;
  const key = parent.contains(focused) ? focused.dataset.key : undefined;
  parent.replaceChildren(...children);
  if (key !== undefined)
    parent.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

function formatCount(count) {
  return Math.round(count).toLocaleString("en-US");
}

/** Three digits, as the command line prints them. */
function formatScaled(value, step, units) {
  let unit = 0;
  for (; value >= step && unit < units.length - 1; ++unit) value /= step;
  const decimals = unit === 0 ? 0 : (value < 99.95) + (value < 9.995);
  return `${value.toFixed(decimals)} ${units[unit]}`;
}

function formatBytes(bytes) {
  return formatScaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]);
}

function formatMicros(micros) {
  return formatScaled(micros, 1000, ["\u00b5s", "ms", "s"]);
}

function formatPlural(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function formatShare(part, whole) {
  return `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;
}
