// Searches and sorts the report's tables, and names their cells for a narrow screen.
const search = document.querySelector("#search");
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const withoutAccents = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const all = (selector) => [...document.querySelectorAll(selector)];

function filter() {
  const words = withoutAccents(search.value).split(/\s+/);
  for (const row of all(".searched tbody tr")) {
    const text = withoutAccents(`${row.textContent} ${row.dataset.also}`);
    row.hidden = !words.every((word) => text.includes(word));
  }
  const people = all("#everyone tbody tr");
  const shown = people.filter((row) => !row.hidden).length;
  document.querySelector("#shown").textContent = `${shown} of ${people.length}`;
}

// A ranking of mistakes starts with the largest, and any other table with the smallest.
function sortBy(heading) {
  const table = heading.closest("table");
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : table.classList.contains("searched");
  for (const each of heading.parentElement.cells) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const text = (row) => row.cells[heading.cellIndex].textContent.trim();
  const number = (row) => (isNaN(parseFloat(text(row))) ? -1 : parseFloat(text(row)));
  const order = heading.classList.contains("number")
    ? (a, b) => number(a) - number(b)
    : (a, b) => collator.compare(text(a), text(b));
  const [body] = table.tBodies;
  body.append(...[...body.rows].sort((a, b) => (ascending ? order(a, b) : order(b, a))));
}

search.addEventListener("input", filter);
// After Back, a browser puts the words in the box again, but sends no "input".
window.addEventListener("pageshow", () => setTimeout(filter));

for (const heading of all("th:has(button)")) {
  heading.addEventListener("click", () => sortBy(heading));
}
for (const cell of all(".wide td")) {
  cell.dataset.column = cell.closest("table").rows[0].cells[cell.cellIndex].textContent;
}
