// One search's panel: what is wrong with it, the true picture, and the student's own program.

// Returns a sentence on the step, and a second one for where there is room.
function describe(run, frame) {
  if (frame.misstep) return [`${CROSS} ${frame.misstep.text}`, ""];
  if (frame.ended) return [run.result, ""];
  if (!frame.taken) return [run.deepens ? "The first bound is h(start)." : "Only the start is waiting.", ""];
  const [entry, ...reached] = run.steps[frame.taken - 1];
  const expanded = `Expanded ${data.labels[entry[0]]}: ${scoresOf(run, entry).join(", ")}.`;
  if (!run.deepens) return [expanded, `${run.store === "stack" ? "Pushed" : "New or improved"}: ${reached.length}.`];
  const beyond = reached.filter((child) => child.at(-1) > frame.bound + 1e-6);
  const named = beyond.slice(0, 4).map((child) => `${data.labels[child[0]]} (f\u00a0=\u00a0${figure(child.at(-1))})`);
  return [expanded, `Over the bound: ${named.join(", ") || "nothing"}${beyond.length > 4 ? ", \u2026" : ""}.`];
}

function tabulate(run, frame, table) {
  const before = frame.misstep?.isChoice && (frame.ended ? " at the end" : ` before step ${count(frame.misstep.step)}`);
  $("th", table).textContent = run.store + (before || "");
  table.hidden = frame.onlyPath && !frame.misstep;
  $("tbody", table).replaceChildren();
  for (const [state, ...scores] of frame.rows) {
    const kind = frame.marks.findLast(([marked]) => marked === state)?.[2] ?? (state === frame.next ? "next" : "");
    const note = { wrong: `${CROSS} ${frame.misstep?.isChoice ? "you took this" : "two ways to it"}`, right: `${TICK} could go next`, next: "\u2190 next" }[kind];
    const row = add($("tbody", table), "tr", { class: kind });
    revealsState(add(row, "td", {}, data.labels[state]), state);
    for (const cell of [...scores.map(figure), note ?? ""]) add(row, "td", {}, cell);
  }
}

const stepName = (run, step) => (step > run.steps.length ? "the end" : `step ${count(step)}`);

function addGoButton(parent, run, step, go) {
  add(parent, "button", { class: "go small" }, `Go to ${stepName(run, step)}`).onclick = go;
}

// One fault at a time is open, so that the picture stays in view.
function addFault(list, run, fault, go) {
  const item = add(list, "div", { class: "fault" });
  const details = add(item, "details", { name: `faults of ${run.label}` });
  const summary = add(details, "summary");
  add(summary, "b", {}, `Fault ${fault.number} in your code. `);
  fault.places.forEach(([file, line, source, , role], index) => {
    add(index ? add(details, "p") : summary, "span", {}, `${file}, line ${line}: ${role}`);
    add(details, "pre", { class: "located" }, `${line} | ${source}`);
  });
  add(details, "p", { class: "hint" }, fault.hint);
  details.open = fault === (run.faults.find(({ step }) => step) ?? run.faults[0]);
  if (fault.blocked) add(summary, "b", { class: "blocked" }, fault.blocked);
  if (!fault.step) return fault.command && add(add(details, "p", { class: "command" }, "To see it happen: "), "code", {}, fault.command);
  addGoButton(item, run, fault.step, () => {
    details.open = true;
    go(fault.step, fault);
  });
}

// This stands above the picture at every step.
function showVerdict(run, section, go) {
  const { complaints, faults, missteps, isWrong } = run;
  const [box, badge, thisRun, list] = [".verdict", ".badge", ".this-run", ".faults"].map((name) => $(name, section));
  box.hidden = !complaints.length && !faults.length;
  say(badge, box.hidden ? "" : isWrong ? `${CROSS} Wrong` : complaints.length ? "Not written yet" : `${counted(faults.length, "fault")} elsewhere`);
  for (const element of [box, badge]) element.classList.toggle("wrong", isWrong);
  const said = complaints.map((text) => text + (text.includes("\n") ? "\n" : " ")).join("").trim(); // a traceback ends its line
  $(".complaints", box).textContent = isWrong ? `${CROSS} Wrong. ${said}` : said || "This run breaks no rule, but your code fails on other problems.";
  for (const { step } of missteps) addGoButton(thisRun, run, step, () => go(step));
  list.hidden = !faults.length;
  for (const fault of faults) addFault(list, run, fault, go);
}

// `go` moves the player to a step, and is told if that is for the sake of one fault.
function makePanel(run, go) {
  const section = $("main").appendChild($("section", $("template").content).cloneNode(true));
  $(".label", section).textContent = run.label;
  $(".order", section).textContent = run.order.replace("*", "\u00d7");
  for (const name of [run.store, ...run.columns, ""]) add($("thead tr", section), "th", {}, name);
  showVerdict(run, section, go);
  const draw = SCENES[data.scene](run, $(".scene", section));

  function update(position, resized, pastTheChoice) {
    const frame = frameAt(run, position, section.matches(".alone") ? 6 : 5, pastTheChoice);
    const held = run.deepens ? `round ${frame.round}, bound ${figure(frame.bound)}` : `${count(frame.waiting.size)} waiting`;
    $(".counts", section).textContent = `${count(frame.taken)} expanded \u00b7 ${held}`;
    const [sentence, more] = describe(run, frame);
    $(".status", section).textContent = `${sentence} `;
    add($(".status", section), "span", { class: "more" }, more);
    $(".status", section).classList.toggle("wrong", Boolean(frame.misstep) || (frame.ended && run.isWrong));
    tabulate(run, frame, $("table", section));
    draw(frame, resized);
  }

  return { run, section, update, ...programView(run, $(".program", section)) };
}
