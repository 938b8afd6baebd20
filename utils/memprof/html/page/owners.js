// Who holds a scan's blocks, as a flame graph: variables above their members.

const OWNER_METRICS = [
  { key: "bytes", label: "Bytes", format: formatBytes },
  { key: "blocks", label: "Blocks", format: formatCount },
  { key: "unused", label: "Unused capacity", format: formatBytes },
];

function buildOwnerTree(scan) {
  const nodes = [];
  addNode(nodes, null, "all", "library");
  for (const [parent, name, kind] of scan.owners.slice(1)) {
    const isLost = nodes[parent].kind === "lost" && FRAME_KINDS[kind] !== "cut";
    addNode(nodes, nodes[parent], profile.strings[name], isLost ? "lost" : FRAME_KINDS[kind]);
  }
  return nodes;
}

function setUpOwners() {
  const MAIN_TYPES = 3;
  let metric = OWNER_METRICS[0];
  let scan = null;
  let nodes = [];

  /** The samples that make up a frame: a type's, a group's or an owner's. */
  function heldUnder(frame) {
    const all = heldIn(scan);
    if (frame.type) return all.filter((h) => h.owner === frame.parent.id && h.type === frame.type);
    const tops = new Set(frame.members ?? [frame]);
    const isUnder = [];
    for (const node of nodes) isUnder.push(tops.has(node) || isUnder[node.parent?.id]);
    const tips = new Set([...tops].map((top) => top.type));
    return all.filter((h) => isUnder[h.owner] || (h.owner === frame.parent?.id && tips.has(h.type)));
  }

  function mainTypes(held) {
    const values = new Map();
    for (const each of held) if (each[metric.key]) addTo(values, each.type, each[metric.key]);
    const sorted = [...values].sort((a, b) => b[1] - a[1]);
    const shown = sorted
      .slice(0, MAIN_TYPES)
      .map(([type, value]) => squeezed(colorOf(type), type.name, ` ${metric.format(value)}`));
    const rest = sorted.length - shown.length;
    return rest ? [...shown, html("span", {}, `and ${formatPlural(rest, "more type")}`)] : shown;
  }

  function describe(frame) {
    const held = heldUnder(frame);
    const total = sumHeld(held);
    const figures = [formatHeld(total)];
    if (total.unused) figures.push(`${formatBytes(total.unused)} unused`);
    if (total.shared) figures.push(`${formatBytes(total.shared)} shared with other owners`);
    const types = frame.type ? [] : mainTypes(held);
    return [html("span", {}, html("span", {}, figures.join(", ")), ...types)];
  }

  const show = flameGraph({
    graph: byId("owners"),
    detail: byId("owner-detail"),
    search: byId("owner-search"),
    nodeNoun: "a variable or a member",
    whyEmpty: () => `Nothing here under "${metric.label}".`,
    describe,
  });

  function paint(chosen) {
    if (scan !== chosen) nodes = buildOwnerTree((scan = chosen));
    weighTree(nodes, (add) => {
      for (const held of heldIn(scan)) add(nodes[held.owner], held.type, held[metric.key]);
    });
    show(nodes, metric);
  }

  offerMetrics(byId("owner-metrics"), OWNER_METRICS, (chosen) => {
    metric = chosen;
    paint(scan);
  });
  return paint;
}
