// One search's panel: what is wrong with it, the true picture, and the student's own program.

// Returns a sentence on the step, and a second one for where there is room.
function describe(run, frame) {
  if (frame.misstep) return [`${CROSS} ${frame.misstep.text}`, ""];
  if (frame.ended) return [run.result, ""];
  if (!frame.taken) return [run.deepens ? "The first bound is h(start)." : "Only the start is waiting.", ""];
  const [entry, ...reached] = run.steps[frame.taken - 1];
  const expanded = `Expanded ${data.names[entry[0]]}: ${scoresOf(run, entry).join(", ")}.`;
  if (!run.deepens) return [expanded, `${run.store === "stack" ? "Pushed" : "New or improved"}: ${reached.length}.`];
  const beyond = reached.filter((child) => child.at(-1) > frame.bound + 1e-6);
  const named = beyond.slice(0, 4).map((child) => `${data.names[child[0]]} (f\u00a0=\u00a0${figure(child.at(-1))})`);
  return [expanded, `Turned back: ${named.join(", ") || "nothing"}${beyond.length > 4 ? ", \u2026" : ""}.`];
}

function tabulate(run, frame, table) {
  const before = frame.misstep && (frame.ended ? " at the end" : ` before step ${count(frame.misstep.step)}`);
  $("th", table).textContent = run.store + (before || "");
  $("tbody", table).replaceChildren();
  for (const [state, ...scores] of frame.rows) {
    const kind = frame.marks.findLast(([marked]) => marked === state)?.[2] ?? (state === frame.next ? "next" : "");
    const note = { wrong: `${CROSS} you took this`, right: `${TICK} could go next`, next: "\u2190 next" }[kind];
    const row = add($("tbody", table), "tr", { class: kind });
    for (const cell of [data.names[state], ...scores.map(figure), note ?? ""]) add(row, "td", {}, cell);
  }
}

// This stands above the picture at every step.
function showVerdict(run, box) {
  const { complaints, review } = run;
  box.hidden = !complaints.length && !review.headline;
  say($(".complaints", box), complaints.length ? `${CROSS} Wrong. ${complaints.join(" ")}` : "");
  say($(".headline", box), review.headline);
  say($(".hint", box), review.hint);
  say($(".located", box), review.located);
  $("details", box).hidden = !review.message;
  $("details pre", box).textContent = review.message;
  $(".illegal", box).hidden = !run.misstep;
  if (!run.misstep) return;
  const where = run.misstep.step > run.steps.length ? "the wrong ending" : `step ${count(run.misstep.step)}`;
  $(".illegal", box).textContent = `Go to ${where}`;
}

function makePanel(run) {
  const section = $("main").appendChild($("section", $("template").content).cloneNode(true));
  $(".label", section).textContent = run.label;
  $(".order", section).textContent = run.order.replace("*", "\u00d7");
  for (const name of [run.store, ...run.columns, ""]) add($("thead tr", section), "th", {}, name);
  showVerdict(run, $(".verdict", section));
  const draw = SCENES[data.scene](run, $(".scene", section));

  function update(position, resized) {
    const frame = frameAt(run, position, section.matches(".alone") ? 6 : 5);
    const held = run.deepens ? `round ${frame.round}, bound ${figure(frame.bound)}` : `${count(frame.waiting.size)} waiting`;
    $(".counts", section).textContent = `${count(frame.taken)} expanded \u00b7 ${held}`;
    const [sentence, more] = describe(run, frame);
    $(".status", section).textContent = `${sentence} `;
    add($(".status", section), "span", { class: "more" }, more);
    $(".status", section).classList.toggle("wrong", Boolean(frame.misstep) || (frame.ended && run.complaints.length > 0));
    tabulate(run, frame, $("table", section));
    draw(frame, resized);
  }

  return { run, section, update, showProgram: programView(run, $(".program", section)) };
}
