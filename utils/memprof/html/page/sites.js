// The source lines that allocated, by the flame graph's metric.

function setUpSites() {
  const MAX_ROWS = 15;
  const table = byId("sites");
  const frames = framesOf(profile.sites);

  function collect() {
    const sites = new Map();
    forEachSample(profile.sites, (index, type, value) => {
      // Only a frame in a library or a wrapper has a caller here, which is the site.
      const frame = frames[(!state.libraryFrames && frames[index].caller) || index];
      const key = `${frame.name}\n${frame.place}`;
      if (!sites.has(key)) sites.set(key, { frame, value: 0, types: new Map() });
      sites.get(key).value += value;
      addTo(sites.get(key).types, type, value);
    });
    return [...sites.values()].sort((a, b) => b.value - a.value);
  }

  function row({ frame, value, types }, total) {
    const [type] = [...types].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
    const typeText = type.name + (types.size > 1 ? ` and ${types.size - 1} more` : "");
    const share = formatShare(value, total);
    const name = (title, ...content) => html("td", { class: "name", title }, ...content);
    const bar = html("div", { class: "share", style: { width: share, background: colorOf(type) } });
    return html(
      "tr",
      {},
      html("td", { class: "number", title: formatCount(value) }, state.metric.format(value)),
      html("td", { title: share }, bar),
      name(frame.name, frame.name),
      name(frame.place, frame.place.split("/").at(-1)),
      name(typeText, squeezed(colorOf(type), typeText)),
    );
  }

  return function paint() {
    const sites = collect();
    const total = sites.reduce((sum, site) => sum + site.value, 0);
    const shown = sites.slice(0, MAX_ROWS);
    const headings = [
      html("th", { class: "number broad" }, state.metric.label),
      html("th", { style: { width: "10%" } }, "Share"),
      html("th", {}, "Function"),
      html("th", { style: { width: "16%" } }, "Line"),
      html("th", { style: { width: "36%" } }, "Type"),
    ];
    table.tHead.replaceChildren(html("tr", {}, ...headings));
    table.tBodies[0].replaceChildren(...shown.map((site) => row(site, total)));
    byId("site-count").textContent = `${shown.length} of ${formatCount(sites.length)} shown.`;
  };
}
