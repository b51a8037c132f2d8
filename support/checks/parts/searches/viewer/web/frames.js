// What a run looks like at a position: the number of steps taken, or one more once it has ended.
// A step is the entry that it expands, followed by the entries that it reaches.

// The states that have been expanded, and those that are waiting, best first.
function frontierAfter(run, taken) {
  const expanded = new Uint8Array(data.names.length);
  const isStack = run.store === "stack";
  const waiting = new Map([[run.first[0], run.first]]);
  for (let index = 0; index < taken; index++) {
    const step = run.steps[index];
    expanded[step[0][0]] = 1;
    waiting.delete(step[0][0]);
    for (let child = 1; child < step.length; child++) {
      if (isStack) waiting.delete(step[child][0]); // so that a state that is pushed again goes on top
      waiting.set(step[child][0], step[child]);
    }
  }
  const held = [...waiting.values()];
  if (isStack) held.reverse();
  else held.sort((one, other) => one.at(-1) - other.at(-1));
  return { expanded, waiting, held, path: [] };
}

// A search that deepens has no frontier. It holds a path, and each round starts from nothing.
// run.rounds has [number, bound, states kept on the path] for each step.
function roundAfter(run, taken) {
  const expanded = new Uint8Array(data.names.length);
  const [round, bound] = run.rounds[taken - 1] ?? [1, run.first.at(-1)];
  const held = [];
  for (let index = 0; index < taken; index++) {
    if (run.rounds[index][0] !== round) continue;
    expanded[run.steps[index][0][0]] = 1;
    held.splice(run.rounds[index][2], Infinity, run.steps[index][0]);
  }
  return { expanded, waiting: new Map(), path: held.map(([state]) => state), held: held.reverse(), round, bound };
}

// At a wrong choice, the picture is the one that the choice was made in.
function frameAt(run, position, mostRows) {
  const ended = position > run.steps.length;
  const taken = Math.min(position, run.steps.length);
  const misstep = run.misstep?.step === (ended ? taken + 1 : position) ? run.misstep : null;
  const frame = (run.deepens ? roundAfter : frontierAfter)(run, misstep && !ended ? taken - 1 : taken);
  const expandedEntry = taken && !ended ? run.steps[taken - 1][0] : null;
  const next = misstep || run.deepens ? undefined : run.steps[taken]?.[0][0];

  const right = misstep && !run.deepens ? frame.held.filter(([state]) => misstep.right.includes(state)) : [];
  const chosen = frame.held.find(([state]) => state === (misstep?.taken ?? next)) ?? (misstep && expandedEntry);
  const wanted = new Set([chosen, right[0], ...frame.held.slice(0, mostRows)].filter(Boolean));
  const shown = new Set([...wanted].slice(0, mostRows)); // the choice, however far down it stands
  const rows = [...frame.held.filter((entry) => shown.delete(entry)), ...shown];

  const marks = (misstep?.right ?? []).slice(0, 20).map((state) => [state, TICK, "right"]);
  if (misstep && misstep.taken !== null) marks.push([misstep.taken, CROSS, "wrong"]);
  return {
    ...frame, taken, ended, misstep, expandedEntry, next, rows, marks,
    current: expandedEntry ? expandedEntry[0] : null,
    path: ended ? run.path : frame.path,
    better: ended ? run.better : [],
  };
}
