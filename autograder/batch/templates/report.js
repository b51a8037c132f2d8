// Sorts and searches the list of everyone.
const body = document.querySelector("#everyone tbody");
const rows = [...body.rows];
const headings = [...document.querySelectorAll("#everyone th")];
const search = document.querySelector("#search");
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const withoutAccents = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function filter() {
  const words = withoutAccents(search.value).split(/\s+/);
  for (const row of rows) {
    const text = withoutAccents(`${row.textContent} ${row.dataset.also}`);
    row.hidden = !words.every((word) => text.includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.querySelector("#shown").textContent = `${shown} of ${rows.length}`;
}

search.addEventListener("input", filter);
// After Back, a browser puts the words in the box again, but sends no "input".
window.addEventListener("pageshow", () => setTimeout(filter));

headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    const ascending = heading.getAttribute("aria-sort") !== "ascending";
    headings.forEach((each) => each.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    const text = (row) => row.cells[column].textContent.trim();
    const order = heading.classList.contains("number")
      ? (a, b) => parseFloat(text(a) || -1) - parseFloat(text(b) || -1)
      : (a, b) => collator.compare(text(a), text(b));
    body.append(...rows.sort((a, b) => (ascending ? order(a, b) : order(b, a))));
  });
});
