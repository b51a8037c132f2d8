// The controls, and what each search's panel says at a position: the number of steps taken.
// An entry is [state, ...scores]. A step is the expanded entry, then the entries it reached.

const data = JSON.parse(document.getElementById("data").textContent);
const $ = (selector, within = document) => within.querySelector(selector);
const count = (number) => number.toLocaleString("en");
const ROWS = data.runs.length > 1 ? 5 : 14;
const END = Math.max(...data.runs.map((run) => run.steps.length)) + 1; // the last step returns
let position = 0;
let playing = null;

function frameAt(run, position) {
  const taken = Math.min(position, run.steps.length);
  const expanded = new Uint8Array(data.names.length);
  const waiting = new Map([[run.first[0], run.first]]);
  for (let index = 0; index < taken; index++) {
    const step = run.steps[index];
    expanded[step[0][0]] = 1;
    waiting.delete(step[0][0]);
    for (let child = 1; child < step.length; child++) waiting.set(step[child][0], step[child]);
  }
  const ended = position > run.steps.length;
  const ordered = [...waiting.values()];
  if (run.newestFirst) ordered.reverse();
  else ordered.sort((one, other) => one.at(-1) - other.at(-1));
  const wrong = run.illegal && taken >= run.illegal.step && run.steps[run.illegal.step];
  return {
    taken, ended, expanded, waiting,
    head: ordered.slice(0, ROWS),
    current: taken && !ended ? run.steps[taken - 1][0][0] : null,
    next: run.steps[taken]?.[0],
    path: ended ? run.path : [],
    wrong: wrong ? wrong[0][0] : null,
  };
}

function describe(run, frame) {
  const since = run.illegal ? frame.taken - run.illegal.step : NaN;
  if (frame.ended) return [run.summary, run.failed];
  if (since === 0 || since === 1) return [`\u2715 Step ${count(run.illegal.step + 1)} is illegal. ${run.illegal.text}`, true];
  if (!frame.taken) return ["Only the start is waiting.", false];
  const [[state, ...scores], ...reached] = run.steps[frame.taken - 1];
  const figures = scores.map((score, index) => `${run.columns[index]}\u00a0=\u00a0${score}`).join(", ");
  return [`Expanded ${data.names[state]} at ${figures}. New or improved: ${reached.length}.`, false];
}

function tabulate(run, frame, body) {
  const illegal = run.illegal?.step === frame.taken;
  const entries = [...frame.head];
  if (frame.next && !entries.some((entry) => entry[0] === frame.next[0])) entries.splice(ROWS - 1, 1, frame.next);
  body.replaceChildren();
  for (const [state, ...scores] of entries) {
    const next = state === frame.next?.[0];
    const row = add(body, "tr", { class: next ? (illegal ? "wrong" : "next") : "" });
    let note = illegal && run.illegal.legal.includes(state) ? "\u2713 could go next" : "";
    if (next) note = illegal ? "\u2715 you took this" : "\u2190 next";
    for (const cell of [data.names[state], ...scores, note]) add(row, "td", {}, cell);
  }
}

function panel(run) {
  const section = $("main").appendChild($("section", $("template").content).cloneNode(true));
  $(".label", section).textContent = run.label;
  const heading = add($("thead", section), "tr");
  for (const name of ["frontier", ...run.columns, ""]) add(heading, "th", {}, name);
  if (run.illegal) {
    const button = $(".illegal", section);
    button.textContent = `\u2715 Go to the first illegal step (${count(run.illegal.step + 1)})`;
    button.hidden = $("#illegal-key").hidden = false;
    button.onclick = () => jump(run.illegal.step);
    add($("#track"), "b", {}, "\u2715").style.left = `${100 * Math.min(run.illegal.step / END, 1)}%`;
  }
  const draw = SCENES[data.scene](data, run, $(".scene", section));
  return (resized) => {
    const frame = frameAt(run, position);
    const [text, wrong] = describe(run, frame);
    $(".counts", section).textContent = `${count(frame.taken)} expanded \u00b7 ${count(frame.waiting.size)} waiting`;
    $(".status", section).textContent = text;
    $(".status", section).classList.toggle("wrong", wrong);
    tabulate(run, frame, $("tbody", section));
    draw(frame, resized);
  };
}

function show(wanted, resized = false) {
  position = Math.max(0, Math.min(END, wanted));
  $("#scrub").value = position;
  $("#position").textContent = position === END ? "finished" : `step ${count(position)} of ${count(END - 1)}`;
  for (const update of panels) update(resized);
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  $("#play").textContent = "Play";
}

function jump(wanted) {
  pause();
  show(wanted);
}

function toggle() {
  if (playing !== null) return pause();
  if (position === END) show(0);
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

document.title = $("h1").textContent = data.title;
$("#about").textContent = data.about;
$("#scrub").max = END;
const panels = data.runs.map(panel);
$("#play").onclick = toggle;
$("#back").onclick = () => jump(position - 1);
$("#forward").onclick = () => jump(position + 1);
$("#scrub").oninput = () => jump(Number($("#scrub").value));
addEventListener("keydown", (event) => {
  const stride = event.shiftKey ? 10 : 1;
  const action = {
    " ": toggle,
    arrowleft: () => jump(position - stride),
    arrowright: () => jump(position + stride),
    home: () => jump(0),
    end: () => jump(END),
    x: () => jump(data.runs.find((run) => run.illegal)?.illegal.step ?? position),
  }[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
new ResizeObserver(() => show(position, true)).observe($("main"));
show(0);
