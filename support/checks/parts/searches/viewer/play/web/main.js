// Starts the page, and switches between its two views.

function refreshView() {
  if (chosen("view") === "maze") mazeChanged();
  else if (board) changeBoard(solution[0] ?? board);
  else openPuzzle();
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  $("#theme").textContent = dark ? "Light" : "Dark";
  drawPanels(true);
}

$("nav").hidden = !data.goalBoard;
$("nav").onchange = () => {
  for (const view of document.querySelectorAll("main")) view.hidden = view.id !== chosen("view");
  refreshView();
};
$("#theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setTheme(prefersDark.matches);
loadMaze(Object.values(data.presets)[0]);
setTheme(prefersDark.matches);
watchFiles(refreshView);
