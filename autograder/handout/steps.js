// Lets a reader step through each worked trace. A trace is a picture that holds one group for each
// step, and then a table with a row for each step but the first.

function add(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

function makeSteppable(picture) {
  const [paragraph, table] = [picture.parentElement, picture.parentElement.nextElementSibling];
  const trace = Object.assign(document.createElement("div"), { className: "trace" });
  paragraph.before(trace);
  trace.append(paragraph, table);

  const controls = Object.assign(add(paragraph, "span"), { className: "controls" });
  const [back, next] = [add(controls, "button", "Back"), add(controls, "button", "Next")];
  const [counter, caption] = [add(controls, "span"), add(controls, "output")];
  const steps = [...picture.querySelectorAll(".step")];
  const last = steps.length - 1;
  let now = 0;

  function show(step) {
    now = Math.max(0, Math.min(step, last));
    steps.forEach((group, index) => group.classList.toggle("now", index === now));
    [...table.tBodies[0].rows].forEach((row, index) => row.classList.toggle("now", index + 1 === now));
    counter.textContent = `Step ${now} of ${last}`;
    caption.textContent = steps[now].dataset.caption;
    // A button that was really disabled would lose the keyboard's focus.
    back.setAttribute("aria-disabled", now === 0);
    next.setAttribute("aria-disabled", now === last);
  }
  back.onclick = () => show(now - 1);
  next.onclick = () => show(now + 1);
  show(0);
}

document.querySelectorAll(".figure:has(.step)").forEach(makeSteppable);
