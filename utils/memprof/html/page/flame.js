// A flame graph: parents above children, and the types at the tips. A tree may
// be of any depth, so nothing here recurses.

/** Adds a node to a tree, which is a list with each parent before its children. */
function addNode(nodes, parent, name, kind) {
  const node = { id: nodes.length, name, kind, parent, children: [] };
  parent?.children.push(node);
  nodes.push(node);
  return node;
}

/** Gives each node its value, and its own types'. `forEach` visits (node, type, value). */
function weighTree(nodes, forEach) {
  for (const node of nodes) Object.assign(node, { value: 0, types: null });
  forEach((node, type, value) => {
    node.value += value;
    addTo((node.types ??= new Map()), type, value);
  });
  for (let i = nodes.length - 1; i > 0; --i) nodes[i].parent.value += nodes[i].value;
}

/** Gathers frames too narrow to draw into groups of at least `size`, to zoom into. */
function groupNodes(nodes, size) {
  const groups = [];
  for (const node of nodes) {
    const { id, parent } = node;
    if (!groups.length || groups.at(-1).value >= size)
      groups.push({ id: `group-${id}`, kind: "cut", parent, value: 0, members: [] });
    const group = groups.at(-1);
    group.members.push(node);
    group.value += node.value;
    group.name = `(${group.members.length} narrow frames)`;
  }
  return groups;
}

/** A name that loses its scope first when room is short. */
function labelOf(name) {
  const [, scope, last] = name.match(/^(.+::)([^:<>()]+)$/) ?? [];
  if (!scope) return name;
  return html("span", { class: "scoped" }, html("span", {}, scope), html("span", {}, last));
}

/**
 * Returns a function that shows a weighed tree. `nodeNoun` says what can be clicked,
 * and `describe` adds to what is said of the node under the pointer or the focus.
 */
function flameGraph({ graph, detail, search, nodeNoun, whyEmpty, describe = () => [] }) {
  const MAX_BOXES = 4000;
  const MIN_SHARE = 0.002;
  const GROUP_SHARE = 0.1;
  const LEGIBLE_SHARE = 0.02;
  const MAX_OUTER_ROWS = 3;
  let root = null;
  let format = null;
  let zoom = null;
  let boxes = [];
  let hint = "";

  function childrenOf(node) {
    if (node.type) return [];
    if (node.members) return node === zoom ? node.members : [];
    const tips = [...(node.types ?? [])].map(([type, value]) => ({
      id: `${node.id}-${type.id}`,
      name: type.name,
      kind: "type",
      parent: node,
      type,
      value,
    }));
    return [...node.children, ...tips].filter((child) => child.value > 0);
  }

  function drawnChildrenOf(node) {
    const isWide = (child) => child.value >= zoom.value * MIN_SHARE;
    const children = childrenOf(node).sort((a, b) => b.value - a.value);
    const narrow = children.filter((child) => !isWide(child));
    return [...children, ...groupNodes(narrow, zoom.value * GROUP_SHARE)].filter(isWide);
  }

  /** Places the root, the zoomed node's nearest callers, and then row by row. */
  function arrange() {
    const spine = [zoom];
    while (spine[0].parent && spine.length < MAX_OUTER_ROWS) spine.unshift(spine[0].parent);
    if (spine[0] !== root) spine.unshift(root);
    const placed = spine.map((node, row) => ({ node, row, left: 0, width: 1 }));
    placed.forEach((box, row) => (box.above = placed[row - 1]));
    for (let i = spine.length - 1; i < placed.length && placed.length < MAX_BOXES; ++i) {
      const above = placed[i];
      let left = above.left;
      for (const node of drawnChildrenOf(above.node)) {
        const width = node.value / zoom.value;
        placed.push({ node, above, row: above.row + 1, left, width });
        left += width;
      }
    }
    return placed;
  }

  function summarize(node) {
    const share = formatShare(node.value, root.value);
    return `${format(node.value)} (${share}) ${node.name}`;
  }

  function zoomTo(node) {
    zoom = node;
    draw();
    boxes.find((box) => box.node === node).element.focus();
  }

  function makeElement(box, zoomRow) {
    const { node } = box;
    const query = search.value.trim().toLowerCase();
    const matches = query && !node.type && node.name.toLowerCase().includes(query);
    const style = { "--row": box.row, left: `${100 * box.left}%`, width: `${100 * box.width}%` };
    if (node.type) style.background = colorOf(node.type);
    const traits = { outer: box.row < zoomRow, match: matches, narrow: box.width < LEGIBLE_SHARE };
    const show = () => detail.replaceChildren(summarize(node), ...describe(node));
    const options = {
      type: "button",
      class: ["frame", node.kind, ...Object.keys(traits).filter((name) => traits[name])].join(" "),
      tabindex: node === zoom ? 0 : -1,
      title: summarize(node),
      "data-key": node.id,
      style,
      on: {
        click: () => (node.type ? toggleType(node.type) : zoomTo(node)),
        keydown: (event) => move(event, box),
        pointerenter: show,
        focus: show,
      },
    };
    return html("button", options, node.type ? node.name : labelOf(node.name));
  }

  function move(event, box) {
    const beside = (step) => {
      const neighbor = boxes[boxes.indexOf(box) + step];
      return neighbor?.row === box.row ? neighbor : box;
    };
    const actions = {
      ArrowUp: () => box.above?.element.focus(),
      ArrowDown: () => boxes.find((other) => other.above === box)?.element.focus(),
      ArrowLeft: () => beside(-1).element.focus(),
      ArrowRight: () => beside(1).element.focus(),
      Escape: () => zoomTo(root),
    };
    if (!(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  }

  function draw() {
    boxes = zoom.value > 0 ? arrange() : [];
    const zoomRow = boxes.findIndex((box) => box.node === zoom);
    for (const box of boxes) box.element = makeElement(box, zoomRow);
    graph.style.setProperty("--rows", (boxes.at(-1)?.row ?? -1) + 1);
    if (!boxes.length) hint = whyEmpty();
    else if (boxes.length >= MAX_BOXES) hint = "The graph goes deeper. Zoom in to see more.";
    else hint = `Click ${nodeNoun} to zoom, or a type to choose it.`;
    detail.textContent = hint;
    refill(graph, boxes.map((box) => box.element));
  }

  search.oninput = draw;
  graph.onpointerleave = () => (detail.textContent = hint);

  return function show(nodes, metric) {
    format = metric.format;
    if (root !== nodes[0]) zoom = root = nodes[0];
    if (zoom.members) zoom = zoom.parent;
    if (zoom.value === 0) zoom = root;
    draw();
  };
}

/** Fills a radio group, with the first metric chosen. */
function offerMetrics(group, metrics, onChange) {
  const switches = metrics.map((metric, index) => {
    const on = { change: () => onChange(metric) };
    const input = html("input", { type: "radio", name: group.id, value: metric.key, on });
    input.checked = index === 0;
    return html("label", {}, input, metric.label);
  });
  group.append(...switches);
}
