// Draws eight-puzzle boards: the goal, the board just expanded, the next in line, or the path.

const MOST_BOARDS = 200;
const PATH_SIZES = [13, 12, 11, 9, 7]; // in pixels; below 11 there are no captions

// Draws a board with lines of text beside it. The tile that moved from `before` is marked.
function drawBoard(parent, state, kind, captions, before) {
  const whole = add(parent, "figure");
  const board = add(whole, "div", { class: `board ${kind}` });
  const moved = before === undefined ? -1 : data.names[before].indexOf("0");
  [...data.names[state].slice(0, 9)].forEach((tile, square) => {
    add(board, "span", square === moved ? { class: "moved" } : {}, tile === "0" ? "" : tile);
  });
  add(whole, "figcaption", {}, captions.join("\n"));
}

SCENES.boards = (run, box) => {
  const shelf = add(box, "div", { class: "boards" });
  const parents = new Map(); // the board from which each entry was first reached
  const parentKey = (entry) => `${entry[0]} ${entry[1]}`;
  for (const [[state], ...reached] of run.steps) {
    for (const entry of reached) {
      if (!parents.has(parentKey(entry))) parents.set(parentKey(entry), state);
    }
  }

  function group(title) {
    const whole = add(shelf, "div");
    add(whole, "h3", {}, title);
    return add(whole, "div");
  }

  function drawPath(path) {
    const cut = path.length > MOST_BOARDS ? ` (only the first ${MOST_BOARDS - 1} are drawn)` : "";
    const row = group(`Your path: ${counted(path.length - 1, "move")}${cut}`);
    run.pathEntries.slice(0, MOST_BOARDS).forEach((entry, move) => {
      const captions = [move ? `move ${move}` : "start", ...scoresOf(run, entry)];
      drawBoard(row, entry[0], "path", captions, path[move - 1]);
    });
    const fits = PATH_SIZES.some((size) => {
      shelf.style.fontSize = `${size}px`;
      shelf.classList.toggle("tight", size < 11);
      return shelf.scrollHeight <= shelf.clientHeight;
    });
    if (!fits) $("h3", shelf).append(". Scroll down for the rest.");
  }

  return (frame) => {
    shelf.replaceChildren();
    shelf.classList.toggle("whole-path", frame.onlyPath);
    if (frame.onlyPath) return drawPath(frame.path);
    const draw = (row, entry, kind) => {
      const mark = frame.marks.find(([state]) => state === entry[0]);
      const captions = [...(mark ? [mark[1]] : []), ...scoresOf(run, entry)];
      drawBoard(row, entry[0], `${kind} ${mark?.[2] ?? ""}`, captions, parents.get(parentKey(entry)));
    };
    drawBoard(group("Goal"), data.goals[0], "goal", []);
    if (frame.expandedEntry) draw(group("Expanded"), frame.expandedEntry, "current");
    if (frame.rows.length) {
      const row = group(run.deepens ? "The end of the current path" : `Next on the ${run.store}`);
      for (const entry of frame.rows) draw(row, entry, "waiting");
    }
  };
};
