// The table of types, which sorts, searches and chooses.

function setUpTypes() {
  const PAGE = 100;
  const orBlank = (format) => (value) => (value ? format(value) : "");
  const widths = { calls: "broad", temporaries: "broad" };
  const columns = [
    { key: "name", label: "Type" },
    { key: "size", label: "Size", format: orBlank(formatCount), width: "narrow" },
    ...METRICS.map((metric) => ({ ...metric, width: widths[metric.key] })),
    {
      key: "lifetime",
      label: "Lifetime",
      format: formatMicros,
      hint: "The mean, in wall time. It is an estimate for code that allocates often.",
    },
  ];
  const table = byId("types");
  const search = byId("type-search");
  let order = { key: "peak", descending: true };
  let limit = PAGE;

  const classOf = (column) => column.format && `number ${column.width ?? ""}`;

  function compare(a, b) {
    const { key, descending } = order;
    const valueOf = (type) => (key === "size" && type.meanSize) || type[key];
    const difference = key === "name" ? a.name.localeCompare(b.name) : valueOf(a) - valueOf(b);
    return (descending ? -difference : difference) || a.id - b.id;
  }

  function heading(column) {
    const sorted = column.key === order.key;
    const click = () => {
      order = { key: column.key, descending: sorted ? !order.descending : column.key !== "name" };
      paint();
    };
    const button = { type: "button", class: "plain", "data-key": column.key, on: { click } };
    const direction = order.descending ? "descending" : "ascending";
    return html(
      "th",
      { class: classOf(column), title: column.hint, "aria-sort": sorted ? direction : undefined },
      html("button", button, column.label),
    );
  }

  function row(type) {
    const cells = columns.map((column) => {
      if (!column.format) return html("td", {}, typeButton(type));
      if (column.key === "size" && type.meanSize) {
        const title = `The mean, with what follows the type's ${formatBytes(type.size)}`;
        return html("td", { class: classOf(column), title }, `~${formatCount(type.meanSize)}`);
      }
      const value = type[column.key];
      const options = { class: classOf(column), title: formatCount(value) };
      return html("td", options, column.format(value));
    });
    const click = () => toggleType(type);
    return html("tr", { class: state.type === type ? "chosen" : "", on: { click } }, ...cells);
  }

  function paint() {
    const words = search.value.toLowerCase().split(/\s+/);
    const all = typesOfAllocator();
    const found = all.filter((type) => {
      const names = `${type.name} ${type.fullName}`.toLowerCase();
      return words.every((word) => names.includes(word));
    });
    const shown = found.sort(compare).slice(0, limit);
    refill(table.tHead, [html("tr", {}, ...columns.map(heading))]);
    refill(table.tBodies[0], shown.map(row));
    const count = `${formatCount(shown.length)} of ${formatCount(all.length)} shown.`;
    byId("type-count").textContent = `${count} Choose a type to filter the page.`;
    byId("more-types").hidden = shown.length === found.length;
  }

  search.oninput = () => {
    limit = PAGE;
    paint();
  };
  byId("more-types").onclick = () => {
    limit += 5 * PAGE;
    paint();
  };
  return paint;
}
