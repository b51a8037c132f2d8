"use strict";
// The page's scripts share one scope, in the order of SCRIPTS in page.py. Students' text reaches
// the page only through textContent and fillText, so it stays text.

const data = JSON.parse(document.getElementById("data").textContent);
const $ = (selector, within = document) => within.querySelector(selector);
const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const figure = (number) => (number >= 1e15 ? "\u221e" : String(+number.toFixed(4))); // JSON has no infinity
const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const [CROSS, TICK] = ["\u2715", "\u2713"];

// Each takes (run, box), sets itself up in the box, and returns a function that draws a frame.
const SCENES = {};

function add(parent, tag, attributes = {}, text = "") {
  const space = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  const element = parent.appendChild(document.createElementNS(space, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

// Fills an element with text, or hides it if there is none.
function say(element, text) {
  element.textContent = text;
  element.hidden = !text;
}

// Shows the whole of a shortened state while the pointer or the focus is on `element`.
function revealsState(element, state) {
  if (data.labels[state] === data.names[state]) return;
  const [tip, whole] = [$("#whole-state"), `${data.labels[state]} is ${data.names[state]}`];
  element.setAttribute("tabindex", 0);
  element.setAttribute("aria-label", whole);
  const show = () => {
    say(tip, whole);
    const { left, top, bottom } = element.getBoundingClientRect();
    tip.style.left = `${Math.max(4, Math.min(left, document.documentElement.clientWidth - tip.offsetWidth - 4))}px`;
    tip.style.top = `${scrollY + (top > tip.offsetHeight + 8 ? top - tip.offsetHeight - 4 : bottom + 4)}px`;
  };
  for (const event of ["mouseenter", "focus"]) element.addEventListener(event, show);
  for (const event of ["mouseleave", "blur"]) element.addEventListener(event, () => say(tip, ""));
}

// An entry is [state, ...scores], with the scores in the order of run.columns.
const scoresOf = (run, entry) => run.columns.map((name, index) => `${name}\u00a0=\u00a0${figure(entry[index + 1])}`);
