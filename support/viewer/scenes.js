"use strict";
// A scene takes (data, run, box), sets itself up in the box, and returns a function that draws
// one frame. Names reach the page only through textContent and fillText, so they stay text.

const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

function add(parent, tag, attributes = {}, text = "") {
  const space = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  const element = parent.appendChild(document.createElementNS(space, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

function maze(data, run, box) {
  const canvas = add(box, "canvas", { role: "img", "aria-label": "The states, as a grid" });
  const pen = canvas.getContext("2d");
  const [rows, columns] = [data.grid.length, data.grid[0].length];
  const [ink, wall, blue, orange, pale, red] =
    ["ink", "wall", "expanded", "waiting", "pale", "wrong"].map(colour);
  const follows = data.cells.map(([row, column], state) => `${data.cells[state - 1]}` === `${[row, column - 1]}`);
  let size, left, top, walls;

  function fit() {
    canvas.width = Math.max(1, box.clientWidth * devicePixelRatio);
    canvas.height = Math.max(1, box.clientHeight * devicePixelRatio);
    const margin = 20 * devicePixelRatio; // for a badge in a corner
    size = Math.min((canvas.width - margin) / columns, (canvas.height - margin) / rows, 90 * devicePixelRatio);
    if (size > 4) size = Math.floor(size);
    left = Math.floor((canvas.width - size * columns) / 2);
    top = Math.floor((canvas.height - size * rows) / 2);
    walls = Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height });
    const still = walls.getContext("2d");
    Object.assign(still, { font: `${size * 0.6}px system-ui`, textAlign: "center", textBaseline: "middle" });
    data.grid.forEach((line, row) => line.forEach((cost, column) => {
      const [x, y] = [left + column * size, top + row * size];
      still.fillStyle = cost ? `rgb(70 50 20 / ${Math.min(cost - 1, 4) * 0.06})` : wall;
      if (cost !== 1) still.fillRect(x, y, size, size);
      still.fillStyle = ink;
      if (cost > 1 && size > 9) still.fillText(cost, x + size / 2, y + size * 0.55);
    }));
    still.strokeStyle = wall;
    still.strokeRect(left, top, columns * size, rows * size);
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
    const radius = Math.max(size * 0.42, 10 * devicePixelRatio);
    disc(state, radius, fill, "white", 2);
    Object.assign(pen, { font: `bold ${radius * 1.3}px system-ui`, fillStyle: "white" });
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    pen.fillText(text, x(state), y(state) + radius * 0.08);
  }

  return (frame, resized) => {
    if (resized || !walls) fit();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    const gap = size > 7 ? 1 : 0;
    pen.fillStyle = blue;
    for (let state = 0; state < data.cells.length; state++) {
      if (!frame.expanded[state]) continue;
      const first = state;
      // Small cells have no gaps, so a stretch of them in one row is a single rectangle.
      while (!gap && frame.expanded[state + 1] && follows[state + 1]) state++;
      pen.fillRect(x(first) - size / 2, y(first) - size / 2, (state - first + 1) * size - gap, size - gap);
    }
    for (const state of frame.waiting.keys()) {
      disc(state, Math.max(size * 0.34, 1.5), pale, orange, Math.max(size * 0.14, 1.2));
    }
    pen.drawImage(walls, 0, 0);
    Object.assign(pen, { lineJoin: "round", lineCap: "round", strokeStyle: ink });
    pen.lineWidth = Math.max(size * 0.2, 2.5);
    pen.beginPath();
    for (const state of frame.path) pen.lineTo(x(state), y(state));
    pen.stroke();
    if (frame.current !== null) {
      pen.lineWidth = Math.max(size * 0.12, 2);
      pen.strokeRect(x(frame.current) - size / 2, y(frame.current) - size / 2, size, size);
    }
    badge(data.start, "S", ink);
    for (const goal of data.goals) badge(goal, "G", ink);
    if (frame.wrong !== null) badge(frame.wrong, "\u2715", red);
  };
}

// One layer for each depth, with each state placed near those that lead to it.
function layOut(data, along, across) {
  const places = [];
  for (let depth = 0; depth <= Math.max(...data.depths); depth++) {
    const height = (state) => {
      const parents = data.edges.filter(([from, to]) => to === state && data.depths[from] < depth);
      return parents.reduce((sum, [from]) => sum + places[from][1], 0) / (parents.length || 1);
    };
    const column = [...data.names.keys()].filter((state) => data.depths[state] === depth);
    column.sort((one, other) => height(one) - height(other)).forEach((state, index) => {
      places[state] = [depth * along, (index - (column.length - 1) / 2) * across];
    });
  }
  return places;
}

function graph(data, run, box) {
  const halves = data.names.map((name) => Math.max(19, 4.6 * Math.min(name.length, 20) + 10));
  const widest = Math.max(...halves);
  const downwards = widest > 40; // long names leave no room for many layers side by side
  const places = downwards
    ? layOut(data, 76, 2 * widest + 50).map(([y, x]) => [x, y])
    : layOut(data, 2 * widest + 65, 105);
  const [xs, ys] = [0, 1].map((axis) => places.map((place) => place[axis]));
  const [[left, width], [top, height]] = [[xs, 2 * widest + 60], [ys, downwards ? 80 : 170]].map(([all, margin]) => {
    const [low, high] = [Math.min(...all), Math.max(...all)];
    const span = Math.max(high - low + margin, 340);
    return [(low + high - span) / 2, span];
  });
  const svg = add(box, "svg", { viewBox: `${left} ${top} ${width} ${height}`, role: "img" });
  const marker = { id: "arrow", viewBox: "0 0 10 10", refX: 8, refY: 5, orient: "auto", markerUnits: "userSpaceOnUse" };
  add(add(svg, "marker", { ...marker, markerWidth: 13, markerHeight: 13 }), "path", { d: "M0 0L10 5L0 10z", fill: colour("soft") });

  const border = (state, [x, y]) => {
    const [dx, dy] = [x - xs[state], y - ys[state]];
    const share = 1 / Math.max(Math.abs(dx) / (halves[state] + 3), Math.abs(dy) / 20);
    return [xs[state] + dx * share, ys[state] + dy * share];
  };
  const lines = new Map();
  for (const [from, to, cost] of data.edges) {
    const back = from !== to && data.edges.find(([one, other]) => one === to && other === from);
    const road = back && back[2] === cost; // drawn once, without an arrow
    if (road && lines.has(`${to} ${from}`)) {
      lines.set(`${from} ${to}`, lines.get(`${to} ${from}`));
      continue;
    }
    const [dx, dy] = [xs[to] - xs[from], ys[to] - ys[from]];
    const between = (state) => (xs[state] - xs[from]) * (xs[state] - xs[to]) + (ys[state] - ys[from]) * (ys[state] - ys[to]) < 0;
    const offLine = (state) => Math.abs((xs[state] - xs[from]) * dy - (ys[state] - ys[from]) * dx) / Math.hypot(dx, dy);
    const blocked = places.some((_, state) => between(state) && offLine(state) < 20);
    const bend = blocked ? 0.42 : back && !road ? 0.22 : 0;
    const via = [xs[from] + dx / 2 + dy * bend, ys[from] + dy / 2 - dx * bend];
    const [x, y] = places[from];
    const d = from === to ? `M${x - 9} ${y - 19}c-22 -42 40 -42 18 0` : `M${border(from, via)}Q${via} ${border(to, via)}`;
    const line = add(svg, "path", { class: "edge", d, "marker-end": road ? "" : "url(#arrow)" });
    const at = line.getPointAtLength(line.getTotalLength() * (dx && dy ? 0.3 : 0.45));
    add(svg, "text", { class: "cost", x: at.x, y: at.y }, +cost.toFixed(4));
    lines.set(`${from} ${to}`, line);
  }
  const nodes = data.names.map((name, state) => {
    const node = add(svg, "g", { transform: `translate(${places[state]})` });
    add(node, "rect", { x: -halves[state], y: -17, width: 2 * halves[state], height: 34 });
    add(node, "text", {}, name.length > 20 ? `${name.slice(0, 19)}\u2026` : name);
    const roles = [state === data.start && "start", data.goals.includes(state) && "goal"];
    add(node, "text", { class: "role", x: downwards ? -halves[state] : 0, y: downwards ? -26 : 29 }, roles.filter(Boolean).join(", "));
    return node;
  });
  const cross = add(svg, "text", { class: "cross" });

  return (frame) => {
    nodes.forEach((node, state) => {
      node.setAttribute("class", "node");
      node.classList.toggle("expanded", Boolean(frame.expanded[state]));
      node.classList.toggle("waiting", frame.waiting.has(state));
      node.classList.toggle("current", frame.current === state);
      node.classList.toggle("path", frame.path.includes(state));
    });
    for (const line of lines.values()) line.classList.remove("path");
    frame.path.forEach((state, index) => lines.get(`${frame.path[index - 1]} ${state}`)?.classList.add("path"));
    cross.textContent = frame.wrong === null ? "" : "\u2715";
    if (frame.wrong !== null) {
      cross.setAttribute("x", xs[frame.wrong] + halves[frame.wrong]);
      cross.setAttribute("y", ys[frame.wrong] - 18);
    }
  };
}

function boards(data, run, box) {
  const shelf = add(box, "div", { class: "boards" });

  function row(title, states, kind) {
    if (!states.length) return;
    add(shelf, "h3", {}, title);
    const line = add(shelf, "div");
    for (const state of states) {
      const board = add(line, "div", { class: `board ${kind}` });
      for (const tile of data.names[state].slice(0, 9)) add(board, "span", {}, tile === "0" ? "" : tile);
    }
  }

  return (frame) => {
    shelf.replaceChildren();
    if (frame.path.length) return row("The path", frame.path.slice(0, 200), "path");
    const wrong = frame.current !== null && frame.wrong === frame.current;
    row(wrong ? "\u2715 Expanded against the rules" : "Expanded", frame.current === null ? [] : [frame.current], wrong ? "current wrong" : "current");
    row("At the head of the frontier", frame.head.slice(0, data.runs.length > 1 ? 4 : 14).map((entry) => entry[0]), "waiting");
  };
}

const SCENES = { maze, graph, boards };
