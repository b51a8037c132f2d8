// The maze that is being drawn. A cell is known by its number, counted row by row.

const CELL_NAMES = { "#": "wall", 5: "mud", ".": "open", S: "start", G: "goal" };
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const maze = { marks: [], columns: 0, cursor: 0, earlier: [] }; // marks are as in a maze file
let stroke = null; // while drawing: the mark, the latest cell, and what a dragged S or G covers

const rowsOfMaze = () => maze.marks.join("").match(new RegExp(`.{${maze.columns}}`, "g"));
const drawing = () => rowsOfMaze().join("\n");
const goalCells = () => [...maze.marks.keys()].filter((cell) => maze.marks[cell] === "G");
const isEnd = (mark) => mark === "S" || mark === "G";

// Describes the maze as the drawing code of `watch` expects it.
function updateData() {
  data.grid = rowsOfMaze().map((row) => [...row].map((mark) => (mark === "#" ? 0 : Number(mark) || 1)));
  data.cells = maze.marks.map((_, cell) => [Math.floor(cell / maze.columns), cell % maze.columns]);
  Object.assign(data, { names: maze.marks, start: maze.marks.indexOf("S"), goals: goalCells() });
}

function loadMaze(text) {
  Object.assign(maze, { marks: [...text.replaceAll("\n", "")], columns: text.indexOf("\n") });
  maze.cursor = maze.marks.indexOf("S");
  stroke = null;
  resetPanels();
}

// The cell that is so many rows and columns away, or the nearest to it inside the maze.
function cellFrom(cell, [down, right]) {
  const within = (value, size) => Math.max(0, Math.min(size - 1, value));
  const [row, column] = data.cells[cell];
  return within(row + down, data.grid.length) * maze.columns + within(column + right, maze.columns);
}

// A stroke drags the S or G that it begins on. Begun on the pen's own mark, it erases.
function beginStroke(cell) {
  const [pen, mark, goals] = [chosen("pen"), maze.marks[cell], goalCells().length];
  const removesGoal = mark === "G" && pen === "." && goals > 1;
  if (isEnd(mark) && !removesGoal) stroke = { mark, cell, covered: "." };
  else if (pen !== "G") stroke = { mark: mark === pen ? "." : pen, cell };
  else if (goals < data.mostGoals) stroke = { mark: pen, cell, covered: mark };
  else return say($("#trouble"), `A maze may have at most ${data.mostGoals} goals.`);
  maze.earlier.push(drawing());
  maze.marks[cell] = stroke.mark;
  mazeChanged();
}

function extendStroke(cell) {
  if (!stroke || cell === stroke.cell) return;
  if (isEnd(stroke.mark)) {
    if (isEnd(maze.marks[cell])) return;
    maze.marks[stroke.cell] = stroke.covered;
    stroke.covered = maze.marks[cell];
    maze.marks[cell] = stroke.mark;
  } else { // a quick pointer skips cells, so fill in the line
    const gaps = data.cells[cell].map((value, axis) => value - data.cells[stroke.cell][axis]);
    const length = Math.max(...gaps.map(Math.abs));
    for (let step = 1; step <= length; step++) {
      const passed = cellFrom(stroke.cell, gaps.map((gap) => Math.round((gap * step) / length)));
      if (!isEnd(maze.marks[passed])) maze.marks[passed] = stroke.mark;
    }
  }
  stroke.cell = cell;
  mazeChanged();
}

function onMazeKey(event) {
  const arrow = ARROWS[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || [" ", "Enter"].includes(event.key))) return;
  event.preventDefault();
  if (!arrow || (event.shiftKey && !stroke)) beginStroke(maze.cursor);
  if (!arrow || !event.shiftKey) stroke = null;
  if (arrow) extendStroke((maze.cursor = cellFrom(maze.cursor, arrow)));
  const [row, column] = data.cells[maze.cursor];
  speak(`Row ${row}, column ${column}: ${CELL_NAMES[maze.marks[maze.cursor]]}`);
  drawPanels();
}

// `placeOf` gives the row and column under a pointer, which may be outside the maze.
function makeEditable(scene, placeOf) {
  const cellOf = (event) => (maze.cursor = cellFrom(0, placeOf(event)));
  scene.onpointerdown = (event) => {
    const [row, column] = placeOf(event);
    if (event.button || !event.isPrimary || data.grid[row]?.[column] === undefined) return;
    scene.setPointerCapture(event.pointerId);
    beginStroke(cellOf(event));
  };
  scene.onpointermove = (event) => scene.hasPointerCapture(event.pointerId) && extendStroke(cellOf(event));
  scene.onpointerup = scene.onpointercancel = () => (stroke = null);
  scene.onkeydown = onMazeKey;
  scene.onkeyup = (event) => event.key === "Shift" && (stroke = null);
  scene.onfocus = scene.onblur = () => drawPanels();
}
