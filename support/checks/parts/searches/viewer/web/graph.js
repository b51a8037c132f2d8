// Draws a graph at the size of its box, so that the text is never scaled down.

// One column for each depth, with each state placed near those that lead to it.
function layers() {
  const places = [];
  for (let depth = 0; depth <= Math.max(...data.depths); depth++) {
    const height = (state) => {
      const parents = data.edges.filter(([from, to]) => to === state && data.depths[from] < depth);
      return parents.reduce((sum, [from]) => sum + places[from][1], 0) / (parents.length || 1);
    };
    const column = [...data.names.keys()].filter((state) => data.depths[state] === depth);
    column.sort((one, other) => height(one) - height(other)).forEach((state, index) => {
      places[state] = [depth, index - (column.length - 1) / 2];
    });
  }
  return places;
}

// Stretches places over the box, but no further than `most` pixels to a unit.
function stretch(places, size, margins, most) {
  const scaled = [0, 1].map((axis) => {
    const all = places.map((place) => place[axis]);
    const [low, high] = [Math.min(...all), Math.max(...all)];
    const scale = Math.min((size[axis] - 2 * margins[axis]) / (high - low || 1), most[axis]);
    return all.map((value) => size[axis] / 2 + (value - (low + high) / 2) * scale);
  });
  return places.map((_, state) => [scaled[0][state], scaled[1][state]]);
}

// The points of an edge, which bends round any state in its way, and away from its opposite.
function edgePoints(places, from, to, radius, hasOpposite) {
  const [[x, y], [dx, dy]] = [places[from], [0, 1].map((axis) => places[to][axis] - places[from][axis])];
  const shares = Array.from({ length: 41 }, (_, index) => index / 40);
  if (from === to) return shares.map((t) => [x + 11 * Math.sin(5 * t - 2.5), y - radius - 8 - 11 * Math.cos(5 * t - 2.5)]);
  const clear = ([px, py], state, gap) => Math.hypot(px - places[state][0], py - places[state][1]) > radius + gap;
  const curve = (bend) => shares.map((t) => [x + dx * t + dy * bend * t * (1 - t), y + dy * t - dx * bend * t * (1 - t)]);
  const isFree = (points) => places.every((_, state) => state === from || state === to || points.every((point) => clear(point, state, 4)));
  const curves = (hasOpposite ? [0.45, 0.8] : [0, 0.5, -0.5, 0.8, -0.8]).map(curve);
  const points = curves.find(isFree) ?? curves[0];
  const outside = points.filter((point) => clear(point, from, 0) && clear(point, to, 1));
  return outside.length > 1 ? outside : points;
}

// Returns the places of the states, each with `room` as [width, height]. A graph that is too deep for
// the width of its box runs downwards, and the box grows as tall as it must be.
function arrange(box, room, radius) {
  const places = layers();
  const extent = (axis) => Math.max(...places.map((place) => place[axis])) - Math.min(...places.map((place) => place[axis])) + 1;
  const [deep, broad] = [extent(0), extent(1)];
  const downwards = deep * room[0] > box.clientWidth && deep > broad;
  const [columns, rows] = downwards ? [broad, deep] : [deep, broad];
  box.style.setProperty("--needed", `${rows * room[1] + 20}px`);
  const turned = downwards ? places.map(([depth, offset]) => [offset, depth]) : places;
  const margin = Math.min(44, box.clientWidth / columns / 2 + 4);
  return stretch(turned, [box.clientWidth, box.clientHeight], [margin, radius + 22], [170, 120]);
}

function drawGraph(run, box) {
  const roomy = box.clientWidth > 560 && box.clientHeight > 330;
  const namesInside = data.labels.every((name) => name.length <= 3);
  const isCrowded = !data.places && data.labels.length > 12;
  const radius = namesInside ? (box.clientHeight > 200 && !isCrowded ? 16 : 13) : roomy ? 9 : 5;
  const places = data.places
    ? stretch(data.places, [box.clientWidth, box.clientHeight], [roomy ? 60 : 26, roomy ? 26 : 14], [12, 12])
    : arrange(box, namesInside ? [run.h ? 56 : 38, 32] : [run.h ? 64 : 56, 40], radius);
  const size = [box.clientWidth, box.clientHeight];
  const showsCosts = !isCrowded || data.edges.some(([, , cost]) => cost !== "1");
  const svg = add(box, "svg", { role: "group", "aria-label": "The graph", class: roomy || namesInside ? "roomy" : "" });
  const marker = { id: "arrow", viewBox: "0 0 10 10", refX: 8, refY: 5, orient: "auto", markerUnits: "userSpaceOnUse" };
  add(add(svg, "marker", { ...marker, markerWidth: 11, markerHeight: 11 }), "path", { d: "M0 0L10 5L0 10z" });
  const [edgeLayer, nodeLayer, textLayer, markLayer] = [0, 1, 2, 3].map(() => add(svg, "g"));
  const [lines, routes, labels] = [new Map(), [], []];
  const label = (text, spotsFor, line) => {
    const box = { width: text.getComputedTextLength() + 2, height: parseFloat(getComputedStyle(text).fontSize) + 2 };
    labels.push({ ...box, text, line, spots: spotsFor(box) });
  };

  const nodes = data.labels.map((name, state) => {
    const node = add(nodeLayer, "g", { transform: `translate(${places[state]})` });
    const isGoal = data.goals.includes(state);
    if (isGoal) add(node, "circle", { r: radius + 4, class: "goal" });
    add(node, "circle", { r: radius });
    if (namesInside) add(node, "text", isCrowded ? { class: "small" } : {}, name);
    revealsState(node, state);
    const text = add(textLayer, "text", { class: isGoal || state === data.start ? "name end" : "name" });
    const role = [state === data.start && "start", isGoal && "goal"].filter(Boolean).join(", ");
    add(text, "tspan", {}, namesInside ? role : name);
    if (!namesInside) text.onmouseenter = text.onmouseleave = ({ type }) => node.dispatchEvent(new Event(type));
    if (run.h) add(text, "tspan", { class: "h" }, ` ${roomy || namesInside ? "h=" : ""}${figure(run.h[state])}`);
    if (text.textContent) label(text, (box) => spotsAround(places[state], radius + 1 + 3 * isGoal, box));
    return node;
  });
  for (const [from, to, cost] of data.edges) {
    const back = from !== to && data.edges.find(([one, other]) => one === to && other === from);
    const isRoad = back && back[2] === cost; // drawn once, without an arrow
    if (isRoad && lines.has(`${to} ${from}`)) {
      lines.set(`${from} ${to}`, lines.get(`${to} ${from}`));
      continue;
    }
    const points = edgePoints(places, from, to, radius, back && !isRoad);
    lines.set(`${from} ${to}`, add(edgeLayer, "polyline", { class: "edge", points, "marker-end": isRoad ? "none" : "url(#arrow)" }));
    routes.push(points);
    if (showsCosts) label(add(textLayer, "text", { class: "cost" }, cost), (box) => spotsAlong(points, box), points);
  }
  const solids = places.map(([x, y]) => ({ x, y, width: 1.6 * radius + 2, height: 1.6 * radius + 2 }));
  placeLabels(labels, solids, routes, ...size);
  for (const { text, x, y } of labels) text.setAttribute("transform", `translate(${x} ${y})`);
  return { nodes, lines, markLayer, beside: (state) => places[state].map((value, axis) => value + (namesInside ? (axis ? -radius : radius) : 0)) };
}

SCENES.graph = (run, box) => {
  let drawn;
  return (frame, resized) => {
    if (resized || !drawn) {
      box.replaceChildren();
      drawn = drawGraph(run, box);
    }
    drawn.nodes.forEach((node, state) => {
      node.setAttribute("class", "node");
      node.classList.toggle("expanded", Boolean(frame.expanded[state]));
      node.classList.toggle("waiting", frame.waiting.has(state));
      node.classList.toggle("current", frame.current === state);
      node.classList.toggle("path", frame.path.includes(state));
    });
    for (const line of drawn.lines.values()) line.setAttribute("class", "edge");
    for (const kind of ["better", "path"]) {
      frame[kind].forEach((state, index) => drawn.lines.get(`${frame[kind][index - 1]} ${state}`)?.classList.add(kind));
    }
    drawn.markLayer.replaceChildren();
    for (const [state, sign, kind] of frame.marks) {
      const [x, y] = drawn.beside(state);
      add(drawn.markLayer, "text", { class: `mark ${kind}`, x, y }, sign);
    }
  };
};
