// The stacks as a flame graph: callers above callees.

/** Merges the frames by function. A caller comes before its callees. */
function buildCallTree(showLibraryFrames) {
  const nodes = [];
  const nodeOf = [addNode(nodes, null, "all", "library")];
  for (const { caller, name, kind } of framesOf(profile.stacks).slice(1)) {
    const parent = nodeOf[caller];
    const folds = !showLibraryFrames && kind === "library" && parent.kind === "own";
    const callees = (parent.callees ??= new Map());
    if (!folds && !callees.has(name)) callees.set(name, addNode(nodes, parent, name, kind));
    nodeOf.push(folds ? parent : callees.get(name));
  }
  return { nodes, nodeOf, showLibraryFrames };
}

function setUpStacks() {
  const show = flameGraph({
    graph: byId("flame"),
    detail: byId("flame-detail"),
    search: byId("frame-search"),
    nodeNoun: "a function",
    whyEmpty: () => `Nothing here under "${state.metric.label}". Try another metric.`,
  });
  let tree = null;

  offerMetrics(byId("metrics"), METRICS, (metric) => choose({ metric }));
  byId("library-frames").onchange = (event) => choose({ libraryFrames: event.target.checked });

  return function paint() {
    if (tree?.showLibraryFrames !== state.libraryFrames) tree = buildCallTree(state.libraryFrames);
    weighTree(tree.nodes, (add) =>
      forEachSample(profile.stacks, (frame, type, value) => add(tree.nodeOf[frame], type, value)),
    );
    show(tree.nodes, state.metric);
  };
}
