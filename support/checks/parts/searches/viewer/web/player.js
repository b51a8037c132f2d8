// The controls. The position is a number of steps. Within a step, the student can move line by line.

const END = Math.max(...data.runs.map((run) => run.steps.length)) + 1; // the last step returns
const panels = data.runs.map(makePanel);
let position = 0;
let moment = null; // of the program on show, while it is being followed line by line
let alone = null; // the panel that has the page to itself, with its program
let playing = null;

const momentAt = (run, step) => run.program.atStep[Math.min(step, run.steps.length + 1)] ?? null;

function showProgram() {
  const { run } = alone;
  if (moment !== null) return alone.showProgram(moment, moment ? moment - 1 : null, moment === run.program.moments.length - 1);
  const earlier = run.program.atStep.slice(0, Math.min(position, run.steps.length + 1)).findLast((index) => index !== null);
  alone.showProgram(momentAt(run, position), earlier ?? null, position > run.steps.length);
}

function show(wanted, resized = false) {
  position = Math.max(0, Math.min(END, wanted));
  $("#scrub").value = position;
  $("#position").textContent = position === END ? "finished" : `step ${count(position)} of ${count(END - 1)}`;
  for (const panel of alone ? [alone] : panels) panel.update(position, resized);
  if (alone) showProgram();
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  $("#play").textContent = "Play";
}

function jump(wanted) {
  pause();
  moment = null;
  show(wanted);
}

// Moves by one line of the student's program. The picture follows the calls that it has made.
function stepLine(by) {
  const { moments, atStep, callsMade } = alone?.run.program ?? {};
  if (!moments?.length) return;
  pause();
  const from = moment ?? momentAt(alone.run, position) ?? atStep.slice(0, position).findLast((index) => index !== null) ?? 0;
  moment = Math.max(0, Math.min(moments.length - 1, from + by));
  const step = callsMade.findIndex((made) => made >= moments[moment][1]);
  show(moment >= (atStep.at(-1) ?? Infinity) || step < 0 ? END : step);
}

function toggle() {
  if (playing !== null) return pause();
  jump(position === END ? 0 : position);
  let [exact, before] = [position, performance.now()];
  const perSecond = Math.max(1.5, END / 15); // so that no run takes more than about 15 seconds
  const tick = (now) => {
    exact += (Math.max(0, now - before) / 1000) * perSecond * $("#speed").value;
    before = now;
    if (Math.floor(exact) > position) show(Math.floor(exact));
    if (position === END) pause();
    else playing = requestAnimationFrame(tick);
  };
  playing = requestAnimationFrame(tick);
  $("#play").textContent = "Pause";
}

function goToMisstep(panel) {
  if (!panel) return;
  jump(panel.run.misstep.step);
  $(".details", panel.section).scrollIntoView({ block: "nearest" });
}

// Gives the page to one panel and its program, or with null shares it among all the pictures.
function single(panel) {
  alone = panel;
  moment = null;
  $("main").dataset.panels = alone ? 1 : panels.length;
  for (const { section } of panels) {
    section.hidden = alone && section !== alone.section;
    section.classList.toggle("alone", section === alone?.section);
    $(".code", section).textContent = !alone ? "Code" : panels.length > 1 ? "All searches" : "Hide code";
  }
  show(position, true);
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  $("#theme").textContent = dark ? "Light" : "Dark";
  show(position, true);
}

function onKey(event) {
  const stride = event.shiftKey ? 10 : 1;
  const action = {
    " ": toggle,
    arrowleft: () => jump(position - stride),
    arrowright: () => jump(position + stride),
    home: () => jump(0),
    end: () => jump(END),
    n: () => stepLine(1),
    p: () => stepLine(-1),
    x: () => goToMisstep((alone ? [alone] : panels).find(({ run }) => run.misstep)),
  }[event.key.toLowerCase()];
  const isTheControls = event.target.matches?.(event.key === " " ? "button, summary, select" : "select");
  if (!action || isTheControls || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

document.title = $("h1").textContent = data.title;
say($("#about"), data.about);
$("#scrub").max = END;
$("#waiting-key").hidden = data.runs.every((run) => run.deepens);
$("#h-key").hidden = !data.runs.some((run) => run.h);
$("#better-key").hidden = !data.runs.some((run) => run.better.length);
$("#illegal-key").hidden = !data.runs.some((run) => run.misstep);
for (const panel of panels) {
  $(".code", panel.section).onclick = () => single(alone ? null : panel);
  $(".illegal", panel.section).onclick = () => goToMisstep(panel);
  $(".line-back", panel.section).onclick = () => stepLine(-1);
  $(".line-forward", panel.section).onclick = () => stepLine(1);
  if (panel.run.misstep) add($("#track"), "b", {}, CROSS).style.left = `${(100 * panel.run.misstep.step) / END}%`;
  new ResizeObserver(() => panel.section.hidden || panel.update(position, true)).observe($(".scene", panel.section));
}
$("#play").onclick = toggle;
$("#back").onclick = () => jump(position - 1);
$("#forward").onclick = () => jump(position + 1);
$("#scrub").oninput = () => jump(Number($("#scrub").value));
$("#theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");
addEventListener("keydown", onKey);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setTheme(prefersDark.matches);
single(panels.length === 1 ? panels[0] : null);
setTheme(prefersDark.matches);
