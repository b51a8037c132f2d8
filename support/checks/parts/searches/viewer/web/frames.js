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

// At a wrong choice, the picture is the one that the choice was made in, unless the student has
// followed their program, line by line, `pastTheChoice`.
function frameAt(run, position, mostRows, pastTheChoice) {
  const ended = position > run.steps.length;
  const step = Math.min(position, run.steps.length + 1);
  const marked = run.missteps.find((each) => each.step === step);
  const misstep = marked?.isChoice && pastTheChoice && !ended ? undefined : marked;
  const last = Math.min(position, run.steps.length);
  const taken = misstep?.isChoice ? step - 1 : last;
  const frame = (run.deepens ? roundAfter : frontierAfter)(run, taken);
  if (ended && !run.deepens && data.goals.includes(run.path.at(-1))) { // the goal has been taken
    frame.waiting.delete(run.path.at(-1));
    if (!misstep) frame.held = frame.held.filter(([state]) => state !== run.path.at(-1));
  }
  const expandedEntry = last && !ended ? run.steps[last - 1][0] : null;
  const next = misstep || run.deepens ? undefined : run.steps[taken]?.[0][0];

  const right = misstep && !run.deepens ? frame.held.filter(([state]) => misstep.right.includes(state)) : [];
  const chosen = frame.held.find(([state]) => state === (misstep?.state ?? next)) ?? (misstep?.isChoice && expandedEntry);
  const wanted = new Set([chosen, right[0], ...frame.held.slice(0, mostRows)].filter(Boolean));
  const shown = new Set([...wanted].slice(0, mostRows)); // the choice, however far down it stands
  const rows = [...frame.held.filter((entry) => shown.delete(entry)), ...shown];

  const marks = (misstep?.right ?? []).slice(0, 20).map((state) => [state, TICK, "right"]);
  if (misstep && misstep.state !== null) marks.push([misstep.state, CROSS, "wrong"]);
  return {
    ...frame, taken, ended, misstep, expandedEntry, next, rows, marks,
    current: expandedEntry ? expandedEntry[0] : null,
    path: ended ? run.path : frame.path,
    onlyPath: data.scene === "boards" && ended && run.path.length > 0,
    better: ended ? run.better : [],
  };
}
