// Draws a maze on a canvas, so that ten thousand cells cost no more elements than ten.

const MOST_BADGES = 12; // with more goals than this, each gets only a dot

// Draws what never changes: walls, costs and h. Where a cell has no room for h, it is contours.
function drawGround(run, pen, { size, left, top }) {
  const [rows, columns] = [data.grid.length, data.grid[0].length];
  const [ink, wall, estimate] = ["ink", "wall", "estimate"].map(colour);
  const hFits = run.h && size >= 19 * devicePixelRatio;
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", font: `${size * (hFits ? 0.4 : 0.6)}px system-ui` });
  data.grid.forEach((line, row) => line.forEach((cost, column) => {
    const [x, y] = [left + column * size, top + row * size];
    pen.fillStyle = cost ? `rgb(140 100 40 / ${Math.min(cost - 1, 4) * 0.09})` : wall;
    if (cost !== 1) pen.fillRect(x, y, size, size);
    pen.fillStyle = ink;
    if (cost > 1 && size > 9) pen.fillText(cost, x + size * (hFits ? 0.75 : 0.5), y + size * (hFits ? 0.75 : 0.55));
  }));
  pen.strokeStyle = wall;
  pen.strokeRect(left, top, columns * size, rows * size);
  if (!run.h) return;
  const font = Math.max(10 * devicePixelRatio, hFits ? size * 0.26 : 0);
  Object.assign(pen, { fillStyle: estimate, font: `italic ${font}px system-ui`, textAlign: "left", textBaseline: "top" });
  const write = (value, [row, column]) => pen.fillText(+value.toFixed(1), left + column * size + 2, top + row * size + 2);
  if (hFits) return data.cells.forEach((cell, state) => write(run.h[state], cell));

  const gap = 5 * Math.ceil((10 * devicePixelRatio) / size); // between contours
  const levels = data.grid.map(() => []);
  data.cells.forEach(([row, column], state) => (levels[row][column] = Math.floor(run.h[state] / gap)));
  const nearestMiddle = new Map(); // a cell on each contour, at which to write its value
  for (const [row, column] of data.cells) {
    const level = levels[row][column];
    const [x, y] = [left + column * size, top + row * size];
    const [west, north] = [levels[row][column - 1] ?? level, levels[row - 1]?.[column] ?? level];
    if (west !== level) pen.fillRect(x, y, 1, size);
    if (north !== level) pen.fillRect(x, y, size, 1);
    const [value, best] = [Math.max(west, level) * gap, nearestMiddle.get(Math.max(west, level) * gap)];
    if (west !== level && (!best || Math.abs(row - rows / 4) < Math.abs(best[0] - rows / 4))) nearestMiddle.set(value, [row, column]);
  }
  nearestMiddle.forEach((cell, value) => write(value, cell));
}

SCENES.maze = (run, box) => {
  const canvas = add(box, "canvas", { role: "img", "aria-label": "The states, as a grid" });
  const pen = canvas.getContext("2d");
  const [rows, columns] = [data.grid.length, data.grid[0].length];
  const follows = data.cells.map(([row, column], state) => `${data.cells[state - 1]}` === `${[row, column - 1]}`);
  let size, left, top, ground, colours;

  function fit() {
    canvas.width = Math.max(1, box.clientWidth * devicePixelRatio);
    canvas.height = Math.max(1, box.clientHeight * devicePixelRatio);
    const margin = 20 * devicePixelRatio; // for a badge in a corner
    size = Math.max(0.001, Math.min((canvas.width - margin) / columns, (canvas.height - margin) / rows, 90 * devicePixelRatio));
    if (size > 4) size = Math.floor(size);
    left = Math.floor((canvas.width - size * columns) / 2);
    top = Math.floor((canvas.height - size * rows) / 2);
    ground = Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height });
    drawGround(run, ground.getContext("2d"), { size, left, top });
    colours = Object.fromEntries(["ink", "card", "expanded", "waiting", "pale", "wrong", "right"].map((name) => [name, colour(name)]));
  }

  const x = (state) => left + (data.cells[state][1] + 0.5) * size;
  const y = (state) => top + (data.cells[state][0] + 0.5) * size;

  function disc(state, radius, fill, stroke, width) {
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    pen.beginPath();
    pen.arc(x(state), y(state), radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  function badge(state, text, fill) {
    const radius = Math.max(size * 0.3, 10 * devicePixelRatio);
    disc(state, radius, fill, colours.card, 2);
    Object.assign(pen, { font: `bold ${radius * 1.3}px system-ui`, fillStyle: colours.card });
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    pen.fillText(text, x(state), y(state) + radius * 0.08);
  }

  function line(states, stroke, dashed) {
    const width = Math.max(size * 0.14, 2.5);
    Object.assign(pen, { lineJoin: "round", strokeStyle: stroke, lineWidth: width });
    pen.setLineDash(dashed ? [width * 1.5, width] : []);
    pen.beginPath();
    for (const state of states) pen.lineTo(x(state), y(state));
    pen.stroke();
  }

  // The row and column under a pointer, which may be outside the maze.
  function placeOf({ clientX, clientY }) {
    const corner = canvas.getBoundingClientRect();
    const along = (pixels, margin) => Math.floor((pixels * devicePixelRatio - margin) / size);
    return [along(clientY - corner.top, top), along(clientX - corner.left, left)];
  }

  function draw(frame, resized) {
    if (resized || !ground) fit();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    const gap = size > 7 ? 1 : 0;
    pen.fillStyle = colours.expanded;
    for (let state = 0; state < data.cells.length; state++) {
      if (!frame.expanded[state]) continue;
      const first = state;
      // Small cells have no gaps, so a stretch of them in one row is a single rectangle.
      while (!gap && frame.expanded[state + 1] && follows[state + 1]) state++;
      pen.fillRect(x(first) - size / 2, y(first) - size / 2, (state - first + 1) * size - gap, size - gap);
    }
    for (const state of frame.waiting.keys()) {
      disc(state, Math.max(size * 0.3, 1.5), colours.pale, colours.waiting, Math.max(size * 0.1, 1.2));
    }
    pen.drawImage(ground, 0, 0);
    line(frame.better, colours.right, true);
    line(frame.path, colours.ink, false);
    if (frame.current !== null) {
      pen.lineWidth = Math.max(size * 0.1, 2);
      pen.strokeRect(x(frame.current) - size / 2, y(frame.current) - size / 2, size, size);
    }
    for (const goal of data.goals) {
      if (data.goals.length <= MOST_BADGES || size >= 20 * devicePixelRatio) badge(goal, "G", colours.ink);
      else Object.assign(pen, { fillStyle: colours.ink }).fillRect(x(goal) - size / 4, y(goal) - size / 4, size / 2, size / 2);
    }
    badge(data.start, "S", colours.ink);
    for (const [state, sign, kind] of frame.marks) badge(state, sign, colours[kind]);
  }

  return Object.assign(draw, { placeOf });
};
