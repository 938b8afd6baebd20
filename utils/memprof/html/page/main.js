// Starts the page. The scripts are joined into one, and this comes last.

profile.types.forEach((type, id) => (type.id = id));
painters.push(
  setUpSummary(),
  setUpAllocators(),
  setUpTimeline(),
  setUpTypes(),
  setUpLayout(),
  setUpScans(),
  setUpStacks(),
  setUpSites(),
);
choose({});
