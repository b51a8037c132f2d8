// The searches side by side in the maze, and the challenges below them.

const NO_FRAME = { expanded: [], waiting: new Map(), path: [], better: [], marks: [] };
const panels = data.searches.slice(0, data.panels).map(makePanel);
const cards = data.challenges.map(makeCard);
let position = Infinity; // the number of steps on show, which is less only during a race
let racing = null;
let wantsRace = !matchMedia("(prefers-reduced-motion: reduce)").matches; // once, as the page opens

function makePanel(search) {
  const section = $("#panels").appendChild($("section", $("template").content).cloneNode(true));
  const panel = { section, search, scene: $(".scene", section), run: null };
  if (data.searches.length <= data.panels) say($(".label", section), search);
  else {
    const menu = add($(".label", section), "select", { "aria-label": "Search" });
    for (const name of data.searches) menu.add(new Option(name, name, false, name === search));
    menu.onchange = () => {
      panel.search = menu.value;
      resetPanels();
    };
  }
  makeEditable(panel.scene, (event) => panel.draw.placeOf(event));
  new ResizeObserver(() => drawPanels(true)).observe(panel.scene);
  return panel;
}

function makeCard({ title, task }) {
  const card = add($("#challenges"), "li");
  add(card, "h2", {}, `\u2606 ${title}`);
  add(card, "p", {}, task);
  add(card, "p", { class: "counts" });
  return card;
}

// A finished run keeps the cross on its wrong step.
function frameOf(run) {
  if (!run?.expanded && !run?.path.length) return NO_FRAME;
  const frame = frameAt(run, position, 0);
  if (!frame.ended) return frame;
  const crossed = run.missteps.filter(({ state }) => state !== null);
  return { ...frame, marks: crossed.map(({ state }) => [state, CROSS, "wrong"]) };
}

function drawPanels(groundChanged = false) {
  if ($("#maze").hidden) return;
  const most = Math.max(1, ...panels.map(({ run }) => run?.expanded ?? 0));
  for (const { section, scene, run, draw } of panels) {
    const frame = frameOf(run);
    draw({ ...frame, current: scene.matches(":focus-visible") ? maze.cursor : null }, groundChanged);
    const expanded = Math.min(position, run?.expanded ?? 0);
    say($(".expansions", section), run ? count(expanded) : "\u2013");
    say($(".cost", section), frame.ended && run.cost !== null ? figure(run.cost) : "\u2013");
    $(".bar", section).style.setProperty("--share", `${(100 * expanded) / most}%`);
  }
}

function race() {
  cancelAnimationFrame(racing);
  const [began, last] = [performance.now(), Math.max(...panels.map(({ run }) => run?.steps.length ?? 0))];
  const perSecond = Math.max(20, last / 3);
  const tick = () => {
    position = Math.floor(((performance.now() - began) / 1000) * perSecond);
    if (position > last) position = Infinity;
    else racing = requestAnimationFrame(tick);
    drawPanels();
  };
  tick();
}

// The edit shows at once, over the last answer, until the next one comes.
function mazeChanged() {
  cancelAnimationFrame(racing);
  position = Infinity;
  $("#undo").ariaDisabled = !maze.earlier.length;
  updateData();
  drawPanels(true);
  refreshMaze();
}

// For another maze or another search, about which the last answer says nothing.
function resetPanels() {
  updateData();
  $("#panels").style.setProperty("--shape", `${maze.columns + 1} / ${data.grid.length + 1}`);
  for (const panel of panels) {
    panel.scene.replaceChildren();
    say($(".outcome", panel.section), "");
    Object.assign(panel, { run: null, draw: SCENES.maze({}, panel.scene) });
  }
  mazeChanged();
}

function showChallenge({ isMet, status }, index) {
  const [card, { title }] = [cards[index], data.challenges[index]];
  say($(".counts", card), status);
  if (!isMet || card.matches(".done")) return;
  card.classList.add("done");
  say($("h2", card), `\u2605 ${title}: done!`);
  $("#spoken").append(` Challenge done: ${title}.`);
}

// In the middle of a stroke, an answer that is a few cells behind is still worth showing.
function showRuns({ runs, challenges }, isLatest) {
  if (!isLatest && !(stroke && panels[0].run)) return;
  runs.forEach((run, index) => {
    const { section } = Object.assign(panels[index], { run });
    say($(".order", section), run.order.replace("*", "\u00d7"));
    say($(".outcome", section), complaintOf(run) || (run.cost === null ? run.result : ""));
    $(".outcome", section).classList.toggle("wrong", run.isWrong);
    $("canvas", section).ariaLabel = `${run.label}: ${run.result}`;
  });
  $("#panels").classList.toggle("with-complaints", runs.some((run) => run.complaints.length));
  $("#better-key").hidden = !runs.some((run) => run.better.length);
  drawPanels();
  if (!isLatest) return;
  speak(runs.map((run) => `${run.label}: ${complaintOf(run) || run.result}`).join(" "));
  challenges.forEach(showChallenge);
  if (wantsRace && !maze.earlier.length) race();
  wantsRace = false;
}

const refreshMaze = refresher("maze", () => ({ maze: drawing(), searches: panels.map(({ search }) => search) }), showRuns);

$("#race").onclick = race;
$("#undo").onclick = () => maze.earlier.length && loadMaze(maze.earlier.pop());
for (const name of ["New maze\u2026", ...Object.keys(data.presets)]) $("#preset").add(new Option(name));
$("#preset").onchange = ({ target }) => {
  if (!target.selectedIndex) return;
  maze.earlier.push(drawing());
  loadMaze(data.presets[target.value]);
};
$("#preset").onblur = ({ target }) => (target.selectedIndex = 0);
$("#save").onclick = () => post("save", { maze: drawing() }).then(
  ({ file }) => say($("#saved"), `Saved as ${file}. A test can use Maze.load("${file}"), and you can run: python lab.py watch ${panels[0].search} ${file}`),
  (error) => say($("#trouble"), `The maze was not saved. ${error.message}`),
);
