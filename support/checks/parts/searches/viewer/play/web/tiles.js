// The eight puzzle. A board is nine digits, row by row, with 0 for the blank.

const SCRAMBLE_SLIDES = 24;
const MILLISECONDS_PER_MOVE = 350;
const tiles = [..."12345678"].map((tile) => add($("#tiles"), "button", {}, tile));
let board = null; // until this view is first opened
let solution = []; // the boards of the student's path, if it is a real one
let solving = null;

const rowAndColumn = (square) => [Math.floor(square / 3), square % 3];
const swapped = (digits, one, other) => [...digits].map((tile) => ({ [one]: other, [other]: one })[tile] ?? tile).join("");

// The tile that can slide in that direction, if there is one.
function tileThatSlides(digits, [down, right]) {
  const [row, column] = rowAndColumn(digits.indexOf("0"));
  return digits.match(/.../g)[row - down]?.[column - right];
}

const movableTiles = (digits) => Object.values(ARROWS).flatMap((arrow) => tileThatSlides(digits, arrow) ?? []);
const inWords = (digits) => digits.match(/.../g).map((row) => [...row].join(" ")).join(", ").replace("0", "blank");

function showBoard(digits) {
  board = digits;
  $("#tiles").ariaLabel = `The board: ${inWords(board)}`;
  for (const button of tiles) {
    const square = board.indexOf(button.textContent);
    const [row, column] = rowAndColumn(square);
    button.style.translate = `${column * 111.1}% ${row * 111.1}%`;
    button.ariaLabel = `Tile ${button.textContent}, row ${row}, column ${column}`;
    button.classList.toggle("home", data.goalBoard[square] === button.textContent);
  }
}

function setSolution(boards) {
  clearTimeout(solving);
  solution = boards;
  $("#solve").ariaDisabled = solution.length < 2;
}

function changeBoard(digits) {
  setSolution([]);
  showBoard(digits);
  refreshBoard();
}

const slide = (tile) => movableTiles(board).includes(tile) && changeBoard(swapped(board, tile, "0"));

// Slides at random from the goal, so that there is always a way back.
function scramble() {
  let [digits, last] = [data.goalBoard, null];
  for (let slides = 0; slides < SCRAMBLE_SLIDES; slides++) {
    const choices = movableTiles(digits).filter((tile) => tile !== last);
    last = choices[Math.floor(Math.random() * choices.length)];
    digits = swapped(digits, last, "0");
  }
  changeBoard(digits);
}

function playSolution(move) {
  clearTimeout(solving);
  if (move >= solution.length) return;
  showBoard(solution[move]);
  document.querySelectorAll("#solution .whole-path .board").forEach((each, index) => each.classList.toggle("current", index === move));
  if (move === solution.length - 1) speak(`Solved in ${counted(move, "move")}.`);
  solving = setTimeout(playSolution, MILLISECONDS_PER_MOVE, move + 1);
}

function showSolution({ unsolvable, run, names }, isLatest, request) {
  if (!isLatest || $("#board").hidden) return;
  const [outcome, scene] = [$("#solution .outcome"), $("#solution .scene")];
  say(outcome, unsolvable ?? `${complaintOf(run)}\n${run.result}`.trim());
  outcome.classList.toggle("wrong", Boolean(run?.isWrong));
  speak(`${inWords(request.board)}. ${outcome.textContent}`);
  scene.replaceChildren();
  setSolution(run?.cost ? run.path.map((state) => names[state]) : []);
  if (!run?.path.length) return;
  data.names = names;
  SCENES.boards(run, scene)({ onlyPath: true, path: run.path });
}

function openPuzzle() {
  data.names = [data.goalBoard];
  drawBoard($("#goal"), 0, "goal", ["goal"]);
  $("#goal").ariaLabel = `The goal: ${inWords(data.goalBoard)}`;
  scramble();
}

const refreshBoard = refresher("board", () => ({ board }), showSolution);

for (const button of tiles) button.onclick = () => slide(button.textContent);
$("#board").onkeydown = (event) => {
  if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
  event.preventDefault();
  slide(tileThatSlides(board, ARROWS[event.key]));
};
$("#scramble").onclick = scramble;
$("#swap").onclick = () => changeBoard(swapped(board, "1", "2"));
$("#solve").onclick = () => playSolution(0);
