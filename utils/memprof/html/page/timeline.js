// The chosen allocator's live bytes over time, stacked by type.

function setUpTimeline() {
  if (profile.merged) {
    byId("chart").closest("section").hidden = true;
    return () => {};
  }

  const HEIGHT = 170;
  const FEW_POINTS = 20;
  const MARGIN = { left: 62, right: 8, top: 16, bottom: 20 };
  const chart = byId("chart");
  const detail = byId("timeline-detail");
  let bands = [];
  let xOf = null;
  let cursor = null;
  let allocator, micros, peak, series, colored, rest, point;

  function follow(chosen) {
    allocator = chosen;
    const timeline = allocator.timeline ?? { micros: [], bytes: [], series: [] };
    ({ micros, peak } = timeline);
    series = timeline.series.map((s) => ({ ...s, type: profile.types[s.type] }));
    colored = series.filter((s) => s.type.color !== undefined);
    rest = timeline.bytes.map((total, i) =>
      Math.max(0, colored.reduce((left, s) => left - s.bytes[i], total)),
    );
    point = peak;
  }

  const bandColor = (band) => (band.type ? colorOf(band.type) : OTHER_COLOR);
  const bandName = (band) => band.type?.name ?? "other";

  function chosenBands() {
    if (!allocator.timeline) return [];
    if (state.type) return series.filter((s) => s.type === state.type);
    return rest.some(Boolean) || !colored.length ? [...colored, { bytes: rest }] : colored;
  }

  /** Round values from 0 to `limit`, at most `count` steps apart. */
  function ticks(limit, count, base) {
    const rough = Math.max(1, limit / count);
    const power = base ** Math.floor(Math.log(rough) / Math.log(base));
    const step = [1, 2, 5, 10].map((n) => n * power).find((n) => n >= rough);
    return Array.from({ length: Math.floor(limit / step) + 1 }, (_, i) => i * step);
  }

  function showPoint(index) {
    point = Math.min(Math.max(index, 0), micros.length - 1);
    const x = xOf(micros[point]);
    decorate(cursor, { x1: x, x2: x, visibility: point === peak ? "hidden" : "visible" }, []);
    const total = bands.reduce((sum, band) => sum + band.bytes[point], 0);
    const owner = state.allocator === 0 || allocator.peakedWithHeap ? "heap" : "allocator";
    const when = formatMicros(micros[point]) + (point === peak ? ` (the ${owner}'s peak)` : "");
    const describe = (band) => `${bandName(band)} ${formatBytes(band.bytes[point])}`;
    const parts = bands
      .filter((band) => bands.length > 1 && band.bytes[point] > 0)
      .sort((a, b) => b.bytes[point] - a.bytes[point])
      .map((band) => squeezed(bandColor(band), describe(band)));
    const known = !state.type || bands[0].bytes[point] !== null;
    const amount = known ? formatBytes(total) : "Not among the largest types";
    detail.replaceChildren(`${amount} at ${when}`, ...parts);
  }

  function draw() {
    const right = chart.clientWidth - MARGIN.right;
    const bottom = HEIGHT - MARGIN.bottom;
    const end = Math.max(1, micros.at(-1));
    const totals = micros.map((_, i) => bands.reduce((sum, band) => sum + band.bytes[i], 0));
    const most = totals.reduce((a, b) => Math.max(a, b), 1);
    xOf = (time) => MARGIN.left + (time / end) * (right - MARGIN.left);
    const yOf = (size) => bottom - (size / most) * (bottom - MARGIN.top);
    const label = (x, y, anchor, text) =>
      svg("text", { x, y, "text-anchor": anchor }, text.replace(/\.0+ /, " "));
    const anchorAt = (x) => (x > right - 30 ? "end" : "middle");
    const upright = (name, x) =>
      svg("line", { class: name, x1: x, x2: x, y1: MARGIN.top - 3, y2: bottom });
    const picture = svg("svg", { height: HEIGHT, "aria-hidden": true });

    for (const size of ticks(most, 4, 2)) {
      const y = yOf(size);
      picture.append(
        svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: y, y2: y }),
        label(MARGIN.left - 6, y + 4, "end", formatBytes(size)),
      );
    }
    for (const time of ticks(end, Math.max(2, right / 110), 10))
      picture.append(label(xOf(time), HEIGHT - 5, anchorAt(xOf(time)), formatMicros(time)));

    const outline = (sizes) => sizes.map((size, i) => `${xOf(micros[i])},${yOf(size)}`);
    let floor = micros.map(() => 0);
    for (const band of bands) {
      const ceiling = floor.map((size, i) => size + band.bytes[i]);
      const area = {
        class: "band",
        points: [...outline(ceiling), ...outline(floor).reverse()].join(" "),
        "data-type": band.type?.id,
        style: { fill: bandColor(band) },
        on: band.type && { click: () => toggleType(band.type) },
      };
      picture.append(svg("polygon", area, svg("title", {}, bandName(band))));
      floor = ceiling;
    }

    // Lines between few points would pass for measurements.
    const dot = (time, i) => svg("circle", { cx: xOf(time), cy: yOf(totals[i]), r: 2 });
    if (micros.length < FEW_POINTS) picture.append(...micros.map(dot));

    const peakX = xOf(micros[peak]);
    const mark = allocator.peakedWithHeap ? "heap's peak" : "peak";
    cursor = upright("cursor", peakX);
    picture.append(upright("peak", peakX), label(peakX, 9, anchorAt(peakX), mark), cursor);
    chart.replaceChildren(picture);
    showPoint(point);
  }

  function paint() {
    if (allocator !== chosenAllocator()) follow(chosenAllocator());
    bands = chosenBands();
    const keys = colored.map((s) => typeButton(s.type));
    if (rest.some(Boolean)) {
      const title = "Blocks with no type, and each type while it is not among the largest";
      keys.push(html("span", { class: "name", title }, swatch(OTHER_COLOR), "other"));
    }
    refill(byId("legend"), keys);
    chart.hidden = bands.length === 0;
    if (!chart.hidden) draw();
    else if (!allocator.timeline) detail.textContent = "Only the largest allocators have a timeline.";
    else detail.textContent = "The timeline follows the largest known types, and not this one.";
  }

  chart.onpointermove = (event) => {
    const x = event.clientX - chart.getBoundingClientRect().left;
    const distance = (i) => Math.abs(xOf(micros[i]) - x);
    showPoint(micros.reduce((best, _, i) => (distance(i) < distance(best) ? i : best), peak));
  };
  chart.onpointerleave = () => showPoint(peak);
  chart.onkeydown = (event) => {
    const targets = { ArrowLeft: point - 1, ArrowRight: point + 1, Home: 0, End: Infinity };
    if (!(event.key in targets)) return;
    event.preventDefault();
    showPoint(targets[event.key]);
  };
  window.addEventListener("resize", paint);
  return paint;
}
