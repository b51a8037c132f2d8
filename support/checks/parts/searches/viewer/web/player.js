// The controls. The position is a number of steps. Within a step, the student can move line by line.

const END = Math.max(...data.runs.map((run) => run.steps.length)) + 1; // the last step returns
const panels = data.runs.map((run, index) => makePanel(run, (step, fault) => goTo(panels[index], step, fault)));
let position = 0;
let moment = null; // of the program on show, while it is being followed line by line
let alone = null; // the panel that has the page to itself, with its program
let playing = null;

const choiceAt = (run, step) => run.missteps.find((each) => each.step === step && each.isChoice && step <= run.steps.length);

// The step whose end is on show. As in the picture, a wrong choice has not been made yet.
const stepShown = (run) => (choiceAt(run, position) ? position - 1 : Math.min(position, run.steps.length + 1));
const lastRecorded = (run, before) => run.program.atStep.slice(0, before).findLast((index) => index !== null) ?? null;

const momentShown = (run) => moment ?? run.program.atStep[stepShown(run)] ?? null;

// Says whether the line after the one on show was recorded, or with -1 the line before it.
function hasLine(run, by) {
  const from = momentShown(run);
  return from !== null && Boolean(run.program.moments[Math.max(from, from + by)]?.[FOLLOWS]);
}

function showLineButtons({ run, section }) {
  const [from, [back, forward]] = [momentShown(run), [-1, 1].map((by) => hasLine(run, by))];
  $(".line-back", section).ariaDisabled = !back;
  $(".line-forward", section).ariaDisabled = !forward;
  const isGap = from !== null && ((!back && from > 0) || (!forward && from < run.program.moments.length - 1));
  say($(".no-lines", section), isGap ? "In a long run, you can go line by line only near the start, the wrong steps and the end." : "");
}

function showProgram() {
  const { run } = alone;
  showLineButtons(alone);
  if (moment !== null) return alone.showProgram(moment, moment ? moment - 1 : null, moment === run.program.moments.length - 1);
  alone.showProgram(momentShown(run), lastRecorded(run, stepShown(run)), position > run.steps.length);
}

function update(panel, resized) {
  const { moments, callsMade } = panel.run.program;
  panel.update(position, resized, moment !== null && moments[moment][1] >= callsMade[position]);
}

function show(wanted, resized = false) {
  position = Math.max(0, Math.min(END, wanted));
  $("#scrub").value = position;
  say($("#whole-state"), ""); // its row of the table is about to be replaced
  $("#position").textContent = position === END ? "finished" : `step ${count(position)} of ${count(END - 1)}`;
  for (const panel of alone ? [alone] : panels) update(panel, resized);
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
  if (!alone || !hasLine(alone.run, by)) return;
  const { moments, atStep, callsMade } = alone.run.program;
  pause();
  moment = momentShown(alone.run) + by;
  const step = callsMade.findIndex((made) => made >= moments[moment][1]);
  const isChoosing = choiceAt(alone.run, step + 1) && moment >= atStep[step];
  show(moment >= (atStep.at(-1) ?? Infinity) || step < 0 ? END : isChoosing ? step + 1 : step);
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

function goTo(panel, step, fault = panel.run.faults.find((each) => each.step === step)) {
  jump(step > panel.run.steps.length ? END : step);
  if (fault?.places.length) panel.reveal(fault.places[0]);
  $(".details", panel.section).scrollIntoView({ block: "nearest" });
}

function nextMisstep() {
  const all = (alone ? [alone] : panels).flatMap((panel) => panel.run.missteps.map(({ step }) => [panel, step]));
  all.sort((one, other) => one[1] - other[1]);
  if (all.length) goTo(...(all.find(([, step]) => step > position) ?? all[0]));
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

// The focused element keeps only the keys that it cannot do without.
function needsKey(element, key) {
  if (key === " ") return element.matches?.("button, summary");
  return key.startsWith("Arrow") && element.matches?.("main [tabindex]") && element.scrollWidth > element.clientWidth;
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
    x: nextMisstep,
  }[event.key.toLowerCase()];
  if (!action || needsKey(event.target, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

document.title = $("h1").textContent = data.title;
say($("#about"), data.about);
$("#scrub").max = END;
$("#waiting-key").hidden = data.runs.every((run) => run.deepens);
$("#h-key").hidden = !data.runs.some((run) => run.h);
$("#better-key").hidden = !data.runs.some((run) => run.better.length);
$("#wrong-key").hidden = !data.runs.some((run) => run.missteps.length);
$("#wall-key").hidden = !data.grid?.some((row) => row.includes(0));
for (const panel of panels) {
  $(".code", panel.section).onclick = () => single(alone ? null : panel);
  $(".badge", panel.section).onclick = () => single(panel);
  $(".line-back", panel.section).onclick = () => stepLine(-1);
  $(".line-forward", panel.section).onclick = () => stepLine(1);
  for (const { step } of panel.run.missteps) add($("#track"), "b", {}, CROSS).style.left = `${(100 * step) / END}%`;
  new ResizeObserver(() => panel.section.hidden || update(panel, true)).observe($(".scene", panel.section));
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
