// Shows the student's own program at one moment: its source, its variables and its prints.

const GAP = "..."; // stands for the items that were left out of a large container
const FOLLOWS = 5; // where a moment says that no line ran between it and the one before
const EVENTS = { return: "returning from line", stop: "stopped at line" };

function momentOf(program, index) {
  if (index === null || index === undefined) return null;
  const [event, calls, depth, frames] = program.moments[index];
  return { event, calls, depth, frames: frames.map(([file, title, line, rows]) => ({ file, title, line, rows })) };
}

function drawVariables(program, moment, before, list) {
  list.replaceChildren();
  moment.frames.forEach((frame, index) => {
    const earlier = before?.frames[index]?.title === frame.title ? before.frames[index] : before?.frames.findLast(({ title }) => title === frame.title);
    if (frame.rows.length) add(list, "h4", {}, frame.line ? `${frame.title}, line ${frame.line}` : frame.title);
    const simple = add(list, "div", { class: "simple" }); // what is no container shares a line
    for (const row of frame.rows) {
      const [name, kind, ...items] = program.rows[row];
      const old = earlier?.rows.map((each) => program.rows[each]).find(([other]) => other === name) ?? [];
      const changed = Boolean(before) && !earlier?.rows.includes(row);
      const line = add(kind ? list : simple, "div", { class: changed ? "variable changed" : "variable" });
      add(line, "b", {}, name);
      const value = add(line, "span");
      if (kind) add(value, "i", {}, kind);
      // An item that was hidden in the gap before may not be new.
      const isNew = (item) => changed && item !== GAP && (!kind || (!old.includes(GAP) && !old.slice(2).includes(item)));
      for (const item of items) add(value, isNew(item) ? "mark" : "code", {}, item);
    }
  });
}

function programView(run, view) {
  const { program } = run;
  const places = run.faults.flatMap((fault) => fault.places);
  const [source, prints] = [$(".source", view), $(".prints", view)];
  const printsAnything = program.printed_last || program.moments.some((moment) => moment[4]);
  let shownFile;

  function showSource(file, current) {
    if (file !== shownFile) {
      source.replaceChildren();
      program.sources[file].forEach((text, index) => {
        const located = places.some(([name, line]) => name === file && line === index + 1);
        const row = add(source, "div", located ? { class: "located" } : {});
        add(row, "span", {}, `${located ? CROSS : ""} ${index + 1}`);
        add(row, "code", {}, text);
      });
      shownFile = file;
    }
    $(".current", source)?.classList.remove("current");
    source.children[current - 1]?.classList.add("current");
    reveal([file, current]);
  }

  function reveal([file, line]) {
    const row = file === shownFile && source.children[line - 1];
    const top = row ? row.offsetTop - source.scrollTop : 0;
    if (top < 0 || top > source.clientHeight * 0.7) source.scrollTop = row.offsetTop - source.clientHeight / 5;
  }

  function showPrints(index, earlier, ended) {
    const upTo = (end) => program.moments.slice(0, end).map((moment) => moment[4]).join("");
    const all = ended ? upTo(Infinity) + program.printed_last : upTo(index + 1);
    const old = earlier === null ? 0 : Math.min(upTo(earlier + 1).length, all.length);
    prints.replaceChildren(all.slice(0, old));
    add(prints, "mark", {}, all.slice(old));
    prints.scrollTop = prints.scrollHeight;
  }

  // Changes are marked against the moment `earlier`.
  function showProgram(index, earlier, ended) {
    const moment = momentOf(program, index);
    prints.parentElement.hidden = !printsAnything || (!moment && !ended);
    if (!prints.parentElement.hidden) showPrints(index, earlier, ended);
    if (!moment) {
      const why = "Its variables and prints were not recorded at this step. In a long run, they are kept near the start, the wrong steps and the end.";
      $(".where", view).textContent = program.moments.length ? why : "None of its lines ran.";
      $(".current", source)?.classList.remove("current");
      return $(".variables", view).replaceChildren();
    }
    const { file, line } = moment.frames.at(-1);
    const deep = moment.depth > 2 ? `, ${count(moment.depth)} calls deep` : "";
    $(".where", view).textContent = `${file}, ${EVENTS[moment.event] ?? "about to run line"} ${line}${deep}`;
    drawVariables(program, moment, momentOf(program, earlier), $(".variables", view));
    showSource(file, line);
  }

  return { showProgram, reveal };
}
