// The header: what was profiled, its totals, and what the reader should know.

function setUpSummary() {
  document.title = `MemProf: ${profile.command}`;
  decorate(byId("command"), { title: profile.command }, [profile.command]);
  byId("messages").append(...messagesOf(profile));

  const allocator = byId("allocator");
  allocator.append(...profile.allocators.map(({ name }) => html("option", {}, name)));
  allocator.onchange = () => choose({ allocator: allocator.selectedIndex, type: null });
  byId("allocator-choice").hidden = profile.allocators.length === 1;

  byId("resident").hidden = profile.resident === 0;
  decorate(byId("resident-bytes"), { title: formatCount(profile.resident) }, [
    formatBytes(profile.resident),
  ]);
  if (profile.merged) byId("resident").firstElementChild.append(" of one process");

  byId("show-all").onclick = () => choose({ type: null });

  const themes = ["system", "light", "dark"];
  let theme = 0;
  byId("theme").onclick = () => {
    theme = (theme + 1) % themes.length;
    document.documentElement.dataset.theme = themes[theme];
    byId("theme").textContent = `Theme: ${themes[theme]}`;
  };

  return function paint() {
    allocator.selectedIndex = state.allocator;
    const everything = state.allocator ? chosenAllocator().name : "The whole heap";
    byId("scope").textContent = state.type?.name ?? everything;
    byId("scope").title = state.type?.fullName ?? everything;
    byId("show-all").hidden = !state.type;

    const types = state.type ? [state.type] : typesOfAllocator();
    const tiles = METRICS.map(({ key, label, format }) => {
      const sumOf = (some) => some.reduce((sum, type) => sum + type[key], 0);
      const total = sumOf(types);
      const shares = ["named", "raw"].map((kind) => {
        return `${formatShare(sumOf(types.filter((type) => type.kind === kind)), total)} ${kind}`;
      });
      const title = "The shares that have a named type, and that are raw bytes such as char";
      const text = markOf(chosenAllocator(), key) + format(total);
      return html(
        "div",
        { class: "card" },
        html("dt", { class: "caption" }, label),
        html("dd", { title: formatCount(total) }, text),
        ...(total && !state.type ? [html("small", { class: "typed", title }, shares.join(", "))] : []),
      );
    });
    byId("totals").replaceChildren(...tiles);
  };
}
