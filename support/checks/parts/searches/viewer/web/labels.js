// Places the labels of a drawing so that they keep clear of each other and of what is drawn.
// A box is {x, y, width, height} around its centre. A label is a box with `spots`: the centres
// that it could have, best first.

const LABEL_PASSES = 10;

function overlap(one, other) {
  const across = (one.width + other.width) / 2 - Math.abs(one.x - other.x);
  const down = (one.height + other.height) / 2 - Math.abs(one.y - other.y);
  return across > 0 && down > 0 ? 20 + Math.min(across, one.width) * Math.min(down, one.height) : 0;
}

// `solids` are boxes to keep off. `lines` are lists of points, which are better not covered.
function placeLabels(labels, solids, lines, width, height) {
  const fixedCost = (label, [x, y], rank) => {
    const box = { ...label, x, y };
    const inside = ([px, py]) => Math.abs(px - x) < box.width / 2 && Math.abs(py - y) < box.height / 2;
    const outside = Math.max(0, box.width / 2 - Math.min(x, width - x)) + Math.max(0, box.height / 2 - Math.min(y, height - y));
    const crossed = lines.filter((points) => points !== label.line && points.some(inside)).length;
    return rank + 20 * crossed + 200 * outside + 4 * solids.reduce((sum, solid) => sum + overlap(box, solid), 0);
  };
  const fixed = labels.map((label) => label.spots.map((spot, rank) => fixedCost(label, spot, rank)));
  // Each pass makes an overlap dearer, so that early on a label may push another out of its spot.
  for (let pass = 0; pass < LABEL_PASSES; pass++) {
    labels.forEach((label, index) => {
      const others = labels.filter((other) => other !== label && other.x !== undefined);
      const costs = label.spots.map(([x, y], rank) => {
        const box = { x, y, width: label.width, height: label.height };
        return fixed[index][rank] + 0.03 * 2 ** pass * others.reduce((sum, other) => sum + overlap(box, other), 0);
      });
      [label.x, label.y] = label.spots[costs.indexOf(Math.min(...costs))];
    });
  }
}

// The centres at which a label touches a circle from outside.
function spotsAround([x, y], radius, { width, height }) {
  const sides = [[0, -1], [0, 1], [1, 0], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1]];
  const slid = [[0.5, -1], [-0.5, -1], [0.5, 1], [-0.5, 1], [1, -0.5], [-1, -0.5], [1, 0.5], [-1, 0.5]];
  return [...sides, ...slid].map(([right, down]) => {
    const gap = Math.abs(right * down) === 1 ? radius * 0.8 : radius + 1;
    return [x + right * (gap + width / 2), y + down * (gap + height / 2)];
  });
}

// The centres at which a label lies on a line or just beside it, from the middle outwards.
function spotsAlong(points, { width, height }) {
  const at = (share) => points[Math.round(share * (points.length - 1))];
  const on = [0.5, 0.4, 0.6, 0.3, 0.7].map(at);
  const beside = [[0, -1], [0, 1], [1, 0], [-1, 0]].flatMap(([right, down]) =>
    on.slice(0, 3).map(([x, y]) => [x + right * (width / 2 + 2), y + down * (height / 2 + 1)]));
  return [...on, ...beside];
}
